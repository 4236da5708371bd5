//! Splits C-like text into tokens without preprocessing it, so that all its branches are seen.

use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An identifier, a keyword or a number.
    Word,
    /// A whole preprocessor line, without its line end.
    Directive,
    /// A quoted literal or one character of punctuation.
    Other,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit()) && text.bytes().all(in_word)
}

fn in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let bytes = text.as_bytes();
    let mut tokens = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let (mut kind, len) = scan(&bytes[start..]);
        let mut end = start + len;
        if bytes[start] == b'#' {
            kind = Some(Kind::Directive);
            while end < bytes.len() && bytes[end] != b'\n' {
                end += scan(&bytes[end..]).1;
            }
        }
        if let Some(kind) = kind {
            let text = &text[start..end];
            tokens.push(Token { kind, text, start });
        }
        start = end;
    }
    tokens
}

/// The kind and length of the first token, with no kind for a comment or white space.
fn scan(rest: &[u8]) -> (Option<Kind>, usize) {
    match rest {
        [b'/', b'*', body @ ..] => {
            let end = body.windows(2).position(|pair| pair == b"*/");
            (None, end.map_or(rest.len(), |end| end + 4))
        }
        [b'/', b'/', ..] => {
            let goes_on = |line: &[u8]| line.ends_with(b"\\") || line.ends_with(b"\\\r");
            let end = (2..rest.len()).find(|&at| rest[at] == b'\n' && !goes_on(&rest[..at]));
            (None, end.unwrap_or(rest.len()))
        }
        [b'\\', b'\n', ..] => (None, 2),
        [b'\\', b'\r', b'\n', ..] => (None, 3),
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while at < rest.len() && rest[at] != b'\n' && rest[at] != *quote {
                at += if rest[at] == b'\\' { 2 } else { 1 };
            }
            let closed = rest.get(at) == Some(quote);
            (Some(Kind::Other), if closed { at + 1 } else { 1 })
        }
        [first, ..] if in_word(*first) => {
            let mut len = 1;
            // A number may hold `'` between its digits.
            while len < rest.len()
                && (in_word(rest[len])
                    || rest[len] == b'\''
                        && first.is_ascii_digit()
                        && rest.get(len + 1).is_some_and(u8::is_ascii_alphanumeric))
            {
                len += 1;
            }
            let is_raw = rest.get(len) == Some(&b'"')
                && matches!(&rest[..len], b"R" | b"LR" | b"uR" | b"UR" | b"u8R");
            match is_raw.then(|| raw_string(&rest[len..])).flatten() {
                Some(more) => (Some(Kind::Other), len + more),
                None => (Some(Kind::Word), len),
            }
        }
        [first, ..] if first.is_ascii_whitespace() => (None, 1),
        _ => (Some(Kind::Other), 1),
    }
}

/// The length of a raw string, from its first quote.
fn raw_string(rest: &[u8]) -> Option<usize> {
    let open = rest.iter().take(18).position(|&byte| byte == b'(')?;
    let end = [b")", &rest[1..open], b"\""].concat();
    Some(open + rest[open..].windows(end.len()).position(|it| it == end)? + end.len())
}

/// The index of the `)` that closes the `(` at `open`.
pub fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    for (index, token) in tokens.iter().enumerate().skip(open) {
        match token.text {
            "(" => depth += 1,
            ")" => depth -= 1,
            _ => {}
        }
        if depth <= 0 {
            return (index > open).then_some(index);
        }
    }
    None
}
