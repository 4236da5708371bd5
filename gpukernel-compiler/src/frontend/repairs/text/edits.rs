//! Changes to a [`Text`], and the source that results. Tokens keep their lines and columns in it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Text;
use crate::frontend::lexer::Kind;

/// The longest run of empty lines that is written in place of a line marker.
const MOST_EMPTY_LINES: u32 = 8;

#[derive(Default)]
pub struct Edits {
    removed: Vec<bool>,
    /// What goes before and after a token, whether or not it is removed.
    added: FxHashMap<usize, [String; 2]>,
    /// What follows the source.
    pub appendix: String,
    /// Texts of the preamble, each with what takes its place.
    pub withdrawn: Vec<(&'static str, &'static str)>,
    /// Grows with each change.
    pub count: usize,
}

impl Edits {
    pub fn new(text: &Text<'_>) -> Self {
        Self { removed: vec![false; text.len()], ..Self::default() }
    }

    pub fn is_removed(&self, at: usize) -> bool {
        self.removed[at]
    }

    pub fn is_changed(&self, at: usize) -> bool {
        self.removed[at] || self.added.contains_key(&at)
    }

    /// Removes the tokens, and all that was put around them.
    pub fn remove(&mut self, range: Range<usize>) {
        for at in range {
            let was_kept = !std::mem::replace(&mut self.removed[at], true);
            self.count += usize::from(self.added.remove(&at).is_some() || was_kept);
        }
    }

    pub fn restore(&mut self, range: Range<usize>) {
        self.removed[range].fill(false);
    }

    pub fn replace(&mut self, range: Range<usize>, with: &str) {
        let has = |it: &[String; 2]| it[0].trim() == with.trim() && it[1].is_empty();
        let is_done = self.added.get(&range.start).is_some_and(has) && self.removed[range.start];
        if !is_done {
            self.remove(range.start..range.start + 1);
            self.insert(range.start, with);
        }
        self.remove(range.start + 1..range.end);
    }

    /// Puts `text` before a token, unless it is there already.
    pub fn insert(&mut self, at: usize, text: &str) {
        self.add(at, 0, text);
    }

    /// Puts `text` after a token, unless it is there already.
    pub fn append(&mut self, at: usize, text: &str) {
        self.add(at, 1, text);
    }

    fn add(&mut self, at: usize, side: usize, text: &str) {
        let (added, text) = (&mut self.added.entry(at).or_default()[side], format!(" {text} "));
        if !added.contains(&text) {
            *added += &text;
            self.count += 1;
        }
    }

    /// `support` goes between the preamble and the source.
    pub fn render(&self, text: &Text<'_>, support: &str) -> Rendered {
        let mut out = Writer { row: 1, ..Writer::default() };
        let withdraw = |preamble: String, (old, new): &(&str, &str)| preamble.replacen(old, new, 1);
        out.write(self.withdrawn.iter().fold(text.preamble.clone(), withdraw).as_bytes());
        out.write(support.as_bytes());
        let (mut markers, mut starts) = (text.markers.iter().peekable(), Vec::new());
        for (at, token) in text.iter().enumerate() {
            while let Some((_, line, span)) = markers.next_if(|marker| marker.0 == at) {
                out.directive(&text.bytes[span.clone()]);
                out.line = *line;
            }
            let bytes = &text.bytes[token.start..token.start + token.text.len()];
            let [before, after] = match self.added.get(&at) {
                Some([before, after]) => [before.as_bytes(), after.as_bytes()],
                None => [&[][..]; 2],
            };
            // `#pragma pack` goes on to hold for what follows the code that it was in.
            let is_pragma = token.kind == Kind::Directive
                && (!self.removed[at] || token.parts().get(1) == Some(&"pack"));
            if self.removed[at] && !is_pragma && before.is_empty() && after.is_empty() {
                continue;
            }
            if is_pragma {
                out.write(before);
                let macros = text.pragma_macros.get(&at).map_or(&[][..], Vec::as_slice);
                macros.iter().for_each(|it| out.directive(format!("#define {}", it.1).as_bytes()));
                out.start_line(token.line);
                starts.push(((out.row, 0), at));
                out.directive(bytes);
                macros.iter().for_each(|it| out.directive(format!("#undef {}", it.0).as_bytes()));
                out.write(after);
                continue;
            }
            if !token.is_joined || self.is_changed(at - 1) {
                out.go_to(token.line, token.column - 1, token.is_written);
            }
            starts.push(((out.row, out.column + 1), at));
            out.write(before);
            if !self.removed[at] {
                if !before.is_empty() {
                    out.go_to(token.line, token.column - 1, token.is_written);
                }
                out.write(bytes);
            }
            out.write(after);
        }
        markers.for_each(|(_, _, span)| out.directive(&text.bytes[span.clone()]));
        out.write(b"\n");
        let end = out.row;
        out.write(self.appendix.as_bytes());
        Rendered { bytes: out.bytes, starts, end }
    }
}

pub struct Rendered {
    pub bytes: Vec<u8>,
    /// The row and column at which each token, or what was put before it, starts.
    starts: Vec<((u32, u32), usize)>,
    end: u32,
}

impl Rendered {
    /// The token at a place in `bytes`, unless that is in the preamble or the appendix.
    pub fn token(&self, row: u32, column: u32) -> Option<usize> {
        let count = self.starts.partition_point(|it| it.0 <= (row, column));
        count.checked_sub(1).filter(|_| row < self.end).map(|last| self.starts[last].1)
    }
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// The line of `bytes`, and the line that clang takes it for.
    row: u32,
    line: u32,
    /// How many bytes the row has so far.
    column: u32,
}

impl Writer {
    fn write(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if !bytes.contains(&b'\n') {
            self.column += bytes.len() as u32;
            return;
        }
        let rows = bytes.iter().filter(|&&byte| byte == b'\n').count() as u32;
        (self.row, self.line) = (self.row + rows, self.line.saturating_add(rows));
        self.column = bytes.iter().rev().take_while(|&&byte| byte != b'\n').count() as u32;
    }

    fn directive(&mut self, bytes: &[u8]) {
        if self.column > 0 {
            self.write(b"\n");
        }
        self.write(bytes);
        self.write(b"\n");
    }

    fn start_line(&mut self, line: u32) {
        match line.checked_sub(self.line) {
            Some(0) if self.column == 0 => {}
            Some(count @ 1..=MOST_EMPTY_LINES) => self.write(&b"\n".repeat(count as usize)),
            _ => {
                self.directive(format!("# {line}").as_bytes());
                self.line = line;
            }
        }
    }

    /// Leaves `indent` bytes before the next token, or more if its place need not be exact.
    fn go_to(&mut self, line: u32, indent: u32, is_exact: bool) {
        if line != self.line || is_exact && self.column > indent {
            self.start_line(line);
        }
        let is_apart = self.bytes.last().is_some_and(|last| b"\n ()[]{};,".contains(last));
        let least = u32::from(!is_apart && (!is_exact || self.column != indent));
        for _ in 0..indent.saturating_sub(self.column).max(least) {
            self.bytes.push(b' ');
            self.column += 1;
        }
    }
}
