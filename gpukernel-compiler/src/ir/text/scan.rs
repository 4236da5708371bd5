//! Reads one line of the text form, piece by piece.

use crate::ir::{Id, Named};

/// The error is a message without a line number.
pub type Scanned<T> = Result<T, String>;

/// Tables are as long as their largest number, so that is bounded.
const LARGEST_ID: usize = 1 << 24;

#[derive(Clone, Copy)]
pub struct Line<'t>(&'t str);

impl<'t> Line<'t> {
    pub fn new(text: &'t str) -> Self {
        Self(text.trim_start())
    }

    pub fn is_done(&self) -> bool {
        self.0.is_empty() || self.0.starts_with(';')
    }

    pub fn starts_with(&self, start: &str) -> bool {
        self.0.starts_with(start)
    }

    /// Whether a number comes next, after `prefix`.
    pub fn at_number(&self, prefix: &str) -> bool {
        self.0.strip_prefix(prefix).is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()))
    }

    pub fn expected<T>(&self, what: &str) -> Scanned<T> {
        match self.is_done() {
            true => Err(format!("expected {what} at the end of the line")),
            false => Err(format!("expected {what}, found `{}`", self.0.trim_end())),
        }
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.0.strip_prefix(text).map(|rest| *self = Self::new(rest)).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Scanned<()> {
        if self.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    /// Letters, digits, `_` and `.`; it may be empty.
    pub fn word(&mut self) -> &'t str {
        let rest = self.0.trim_start_matches(|c: char| c.is_alphanumeric() || "_.".contains(c));
        let word = &self.0[..self.0.len() - rest.len()];
        *self = Self::new(rest);
        word
    }

    /// Reads a word with `read`, which gives `None` if it is not `what`.
    pub fn word_as<T>(&mut self, what: &str, read: impl FnOnce(&str) -> Option<T>) -> Scanned<T> {
        let start = *self;
        read(self.word()).map_or_else(|| start.expected(what), Ok)
    }

    pub fn named<T: Named>(&mut self, what: &str) -> Scanned<T> {
        self.word_as(what, T::from_name)
    }

    pub fn number(&mut self) -> Scanned<u64> {
        self.word_as("a number", |word| match word.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None => word.parse().ok(),
        })
    }

    pub fn id<T: Id>(&mut self, prefix: char) -> Scanned<T> {
        self.word_as(&format!("a name such as `{prefix}1`"), |word| id(word, prefix))
    }

    pub fn string(&mut self) -> Scanned<String> {
        let mut stream = serde_json::Deserializer::from_str(self.0).into_iter();
        let Some(Ok(text)) = stream.next() else {
            return self.expected("a quoted string");
        };
        *self = Self::new(&self.0[stream.byte_offset()..]);
        Ok(text)
    }

    pub fn optional_string(&mut self) -> Scanned<String> {
        if self.starts_with("\"") { self.string() } else { Ok(String::new()) }
    }

    /// One item or more, with commas between them.
    pub fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Scanned<T>) -> Scanned<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A list in parentheses, or nothing.
    pub fn group<T>(&mut self, item: impl FnMut(&mut Self) -> Scanned<T>) -> Scanned<Vec<T>> {
        if !self.eat("(") {
            return Ok(Vec::new());
        }
        let items = self.list(item)?;
        self.expect(")")?;
        Ok(items)
    }
}

pub fn id<T: Id>(word: &str, prefix: char) -> Option<T> {
    let index = word.strip_prefix(prefix)?.parse().ok()?;
    (index <= LARGEST_ID).then(|| T::new(index))
}

pub fn alignment(word: &str) -> Option<u32> {
    word.parse().ok().filter(|align: &u32| align.is_power_of_two())
}
