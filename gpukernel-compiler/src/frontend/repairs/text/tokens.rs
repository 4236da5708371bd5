//! C++'s tokens with their places, and how brackets pair among them.

use std::ops::{Deref, Range};

use crate::frontend::lexer::{self, Kind};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// Its offset in the text that it was read from.
    pub start: usize,
    /// An index into the names of files.
    pub file: usize,
    pub line: u32,
    pub column: u32,
    /// Whether nothing may stand between it and the token before, as in `<=` or `1.5`.
    pub is_joined: bool,
    /// Whether the user wrote it at that place. If not, a macro there or a system header did.
    pub is_written: bool,
}

impl Token<'_> {
    pub fn is_identifier(&self) -> bool {
        self.kind == Kind::Word && !self.text.as_bytes()[0].is_ascii_digit()
    }

    /// The words and signs of a directive, after its `#`.
    pub fn parts(&self) -> Vec<&str> {
        lexer::tokens(&self.text[1..]).iter().map(|part| part.text).collect()
    }
}

/// Text of the same length, whatever the encoding of its comments and literals.
pub fn ascii(bytes: &[u8]) -> String {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => {
            bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect()
        }
    }
}

/// Each sign is a token of its own, except for `::` and `->`.
pub fn read(text: &str) -> Vec<Token<'_>> {
    let stands_alone = |text: &str| matches!(text, "(" | ")" | "[" | "]" | "{" | "}" | ";" | ",");
    let mut tokens: Vec<Token<'_>> = Vec::new();
    let (mut line, mut line_start, mut counted) = (1, 0, 0);
    for lexer::Token { kind, text: spelling, start } in lexer::tokens(text) {
        while counted < start {
            counted += 1;
            if text.as_bytes()[counted - 1] == b'\n' {
                (line, line_start) = (line + 1, counted);
            }
        }
        let mut is_joined = false;
        if let Some(last) = tokens.last_mut().filter(|last| last.start + last.text.len() == start) {
            if matches!((last.text, spelling), (":", ":") | ("-", ">")) {
                last.text = &text[last.start..=start];
                continue;
            }
            is_joined = !stands_alone(last.text) && !stands_alone(spelling);
        }
        let column = (start - line_start + 1) as u32;
        let (text, file, is_written) = (spelling, 0, false);
        tokens.push(Token { kind, text, start, file, line, column, is_joined, is_written });
    }
    tokens
}

/// Tokens whose brackets all pair up.
pub struct Tokens<'a> {
    list: Vec<Token<'a>>,
    /// For a bracket the other one, and for any other token itself.
    partners: Vec<usize>,
}

impl<'a> Deref for Tokens<'a> {
    type Target = [Token<'a>];

    fn deref(&self) -> &Self::Target {
        &self.list
    }
}

impl<'a> Tokens<'a> {
    pub fn new(list: Vec<Token<'a>>) -> Option<Self> {
        let (mut partners, mut open): (Vec<_>, Vec<usize>) = ((0..list.len()).collect(), vec![]);
        for (at, token) in list.iter().enumerate() {
            match token.text.as_bytes() {
                [b'(' | b'[' | b'{'] => open.push(at),
                [b')' | b']' | b'}'] => {
                    let first = open.pop()?;
                    let pair = (list[first].text, token.text);
                    if !matches!(pair, ("(", ")") | ("[", "]") | ("{", "}")) {
                        return None;
                    }
                    partners.swap(first, at);
                }
                _ => {}
            }
        }
        open.is_empty().then_some(Self { list, partners })
    }

    /// A token's text, which is empty past either end.
    pub fn at(&self, index: usize) -> &'a str {
        self.list.get(index).map_or("", |token| token.text)
    }

    pub fn before(&self, index: usize) -> &'a str {
        self.at(index.wrapping_sub(1))
    }

    pub fn is_name(&self, index: usize) -> bool {
        self.list.get(index).is_some_and(Token::is_identifier)
    }

    pub fn partner(&self, index: usize) -> usize {
        self.partners.get(index).copied().unwrap_or(index)
    }

    /// What follows a token, or the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.partner(index).max(index) + 1
    }

    /// The tokens of `range` that no bracket in it encloses, without the closing brackets.
    pub fn outermost(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let all = std::iter::successors(Some(range.start), |&at| Some(self.after(at)));
        all.take_while(move |&at| at < range.end)
    }

    /// Whether one of the outermost tokens is among `words`.
    pub fn has(&self, range: Range<usize>, words: &[&str]) -> bool {
        self.outermost(range).any(|at| words.contains(&self.at(at)))
    }

    /// The bracket that opens the innermost group around a token.
    pub fn enclosing(&self, index: usize) -> Option<usize> {
        let mut at = index.checked_sub(1)?;
        while self.partner(at) <= at {
            at = self.partner(at).checked_sub(1)?;
        }
        Some(at)
    }

    /// The `>` for the `<` at `open`, if that starts template arguments.
    pub fn closing_angle(&self, open: usize) -> Option<usize> {
        let (mut depth, mut shallowest) = (1, None);
        for at in self.outermost(open + 1..self.len()) {
            let is_operator = || self.at(at + 1) == "=" && self[at + 1].is_joined;
            match self.at(at) {
                "<" if self.is_name(at - 1) && self.at(at + 1) != "<" && !is_operator() => {
                    depth += 1;
                }
                ">" if depth == 1 && !is_operator() => return Some(at),
                ">" if !is_operator() => {
                    depth -= 1;
                    if shallowest.is_none_or(|(least, _)| depth < least) {
                        shallowest = Some((depth, at));
                    }
                }
                "{" if matches!(self.at(self.after(at)), "," | ">") => {}
                ";" | "{" | ")" | "]" | "}" => break,
                _ => {}
            }
        }
        // A template's parameters always end, so a `<` among them was a comparison.
        shallowest.map(|(_, at)| at).filter(|_| self.before(open) == "template")
    }

    /// What follows a name and its template arguments.
    pub fn after_name(&self, name: usize) -> usize {
        let has_angle = self.at(name + 1) == "<" && self.at(name + 2) != "<";
        has_angle.then(|| self.closing_angle(name + 1)).flatten().unwrap_or(name) + 1
    }

    /// The parts of `range` between its commas.
    pub fn items(&self, range: Range<usize>) -> Vec<Range<usize>> {
        let (mut items, mut start, mut at) = (Vec::new(), range.start, range.start);
        while at < range.end {
            if self.at(at) == "," {
                items.push(start..at);
                start = at + 1;
            }
            at = if self.is_name(at) { self.after_name(at) } else { self.after(at) };
        }
        items.extend((start < range.end).then_some(start..range.end));
        items
    }

    pub fn spell(&self, range: Range<usize>) -> String {
        let mut text = String::new();
        for at in range.clone() {
            let is_apart = self.before(at) == ","
                || self[at].kind == Kind::Word && at > 0 && self[at - 1].kind == Kind::Word;
            if at > range.start && is_apart {
                text.push(' ');
            }
            text += self.at(at);
        }
        text
    }
}
