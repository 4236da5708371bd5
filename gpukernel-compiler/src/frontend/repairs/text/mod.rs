//! A source after the preprocessor: one list of tokens, each with the place where it was written.

mod align;
mod edits;
mod sources;
pub mod tokens;

use std::ops::{Deref, Range};
use std::path::Path;

use gpukernel_abi::Location;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::edits::{Edits, Rendered};
pub use self::sources::{File, Written};
use self::tokens::{Token, Tokens};
use crate::frontend::clang::ECHO;
use crate::frontend::lexer::{self, Kind};
use crate::frontend::{HEADER_PREFIX, probes, source};

pub struct Text<'a> {
    tokens: Tokens<'a>,
    /// What follows the preamble. A token's `start` counts from here.
    bytes: &'a [u8],
    /// The headers that precede every source. They are never edited.
    preamble: String,
    pub files: Vec<Named>,
    pub written: Vec<Written<'a>>,
    /// The source's own comes first.
    pub visits: Vec<Visit>,
    /// The preprocessor's line markers, each with the token that follows it and the line that it sets.
    markers: Vec<(usize, u32, Range<usize>)>,
    /// For each `#pragma unroll`, the macros in it, which the preprocessor leaves unexpanded.
    pragma_macros: FxHashMap<usize, Vec<(&'a str, &'a str)>>,
    mentions: FxHashMap<&'a str, Vec<usize>>,
}

pub struct Named {
    pub name: String,
    pub is_system: bool,
    /// An index into [`Text::written`].
    pub written: Option<usize>,
}

/// One reading of a file.
#[derive(Default)]
pub struct Visit {
    pub file: usize,
    pub includes: Vec<Include>,
    /// Where each of its lines starts among the tokens, for those that gave any.
    lines: Vec<(u32, usize)>,
    end: usize,
}

pub struct Include {
    pub line: u32,
    /// With its quotes or angle brackets.
    pub spelling: String,
    /// The token that follows it, if it gave none.
    pub position: usize,
    /// Absent for a header that is missing, or that has been read before.
    pub visit: Option<usize>,
}

impl Visit {
    /// The first token from that line or a later one.
    pub fn position(&self, line: u32) -> usize {
        self.lines.get(self.lines.partition_point(|it| it.0 < line)).map_or(self.end, |it| it.1)
    }
}

impl<'a> Deref for Text<'a> {
    type Target = Tokens<'a>;

    fn deref(&self) -> &Self::Target {
        &self.tokens
    }
}

/// A line marker's number, its file and its flags.
fn marker(directive: &str) -> Option<(u32, String, &str)> {
    let (line, rest) = directive.strip_prefix("# ")?.split_once(" \"")?;
    let (escaped, flags) = rest.rsplit_once('"')?;
    let (mut name, mut bytes) = (Vec::new(), escaped.bytes());
    while let Some(byte) = bytes.next() {
        name.push(match if byte == b'\\' { bytes.next() } else { None } {
            Some(b't') => b'\t',
            Some(b'n') => b'\n',
            Some(first @ b'0'..=b'3') => {
                (bytes.by_ref().take(2)).fold(first - b'0', |sum, digit| sum << 3 | digit & 7)
            }
            other => other.unwrap_or(byte),
        });
    }
    let name = String::from_utf8_lossy(&name).trim_start_matches("./").to_owned();
    Some((line.parse().ok()?, name, flags))
}

fn macro_name(definition: &str) -> &str {
    definition.split([' ', '(']).next().unwrap_or_default()
}

impl<'a> Text<'a> {
    /// `bytes` is what `clang -E -dD -dI` wrote, and `ascii` the same as text.
    pub fn read(bytes: &'a [u8], ascii: &'a str, root: &Path, files: &'a [File]) -> Option<Self> {
        let first = ascii.lines().next()?;
        let start = ascii.find(&format!("\n{first} 2\n"))? + 1;
        let (mut preamble, mut macros) = (String::new(), FxHashMap::default());
        for line in ascii[..start].lines() {
            if let Some(definition) = line.strip_prefix("#define ") {
                macros.insert(macro_name(definition), definition);
            } else if !line.starts_with("#undef ") && !line.ends_with(ECHO) {
                preamble += line;
            }
            preamble.push('\n');
        }
        let mut text = Self {
            tokens: Tokens::new(Vec::new())?,
            bytes: &bytes[start..],
            preamble,
            files: Vec::new(),
            written: files.iter().map(Written::new).collect(),
            visits: vec![Visit::default()],
            markers: Vec::new(),
            pragma_macros: FxHashMap::default(),
            mentions: FxHashMap::default(),
        };
        text.tokens = Tokens::new(text.place(&ascii[start..], root, macros)?)?;
        for (at, token) in text.tokens.iter().enumerate().filter(|it| it.1.is_identifier()) {
            text.mentions.entry(token.text).or_default().push(at);
        }
        Some(text)
    }

    /// Follows the line markers, and takes out every directive but `#pragma`.
    fn place(
        &mut self,
        ascii: &'a str,
        root: &Path,
        mut macros: FxHashMap<&'a str, &'a str>,
    ) -> Option<Vec<Token<'a>>> {
        let (mut list, mut stack) = (Vec::<Token<'a>>::new(), Vec::new());
        // `line` is that of the output's line `reached`. clang does not count a raw string's lines.
        let (mut file, mut line, mut reached, mut line_start) = (0, 0, 0, 0);
        for token in tokens::read(ascii) {
            if token.line > reached {
                self.align(&mut list[line_start..]);
                line_start = list.len();
            }
            line += token.line - reached;
            reached = token.line + token.text.matches('\n').count() as u32;
            let (at, top) = (list.len(), stack.last().copied().unwrap_or(0));
            if token.kind != Kind::Directive || token.parts().first() == Some(&"pragma") {
                if at == line_start && file == self.visits[top].file {
                    self.visits[top].lines.push((line, at));
                }
                if token.kind == Kind::Directive && token.text.contains("unroll") {
                    self.pragma_macros.insert(at, needed(token.text, &macros));
                }
                list.push(Token { file, line, ..token });
            } else if let Some((number, name, flags)) = marker(token.text) {
                file = self.file_named(name, flags.contains('3'), root);
                (line, reached) = (number, token.line + 1);
                self.markers.push((at, number, token.start..token.start + token.text.len()));
                if flags.contains('1') {
                    stack.push(self.visits.len());
                    self.visits[top].includes.last_mut()?.visit = stack.last().copied();
                    self.visits.push(Visit { file, ..Visit::default() });
                } else if flags.contains('2') {
                    self.visits[stack.pop().unwrap_or(0)].end = at;
                } else if top == 0 && self.files[self.visits[0].file].written.is_none() {
                    self.visits[0].file = file;
                }
            } else if let Some(definition) = token.text.strip_prefix("#define ") {
                macros.insert(macro_name(definition), definition);
            } else if let Some(name) = token.text.strip_prefix("#undef ") {
                macros.remove(name);
            } else if let Some(include) = token.text.strip_suffix(ECHO) {
                let spelling = include.split_once(' ')?.1.to_owned();
                self.visits[top].lines.push((line, at));
                self.visits[top].includes.push(Include {
                    line,
                    spelling,
                    position: at,
                    visit: None,
                });
            } else {
                return None;
            }
            // The marker's own line has no number.
            if reached > token.line && token.kind == Kind::Directive {
                self.align(&mut list[line_start..]);
                line_start = list.len();
            }
        }
        self.align(&mut list[line_start..]);
        let probes = list.iter().rev().take_while(|it| self.files[it.file].name == probes::FILE);
        self.visits[0].end = list.len() - probes.count();
        Some(list)
    }

    fn align(&self, line: &mut [Token<'a>]) {
        let written = line.first().and_then(|first| self.files[first.file].written);
        if let Some(written) = written.map(|it| &self.written[it]).filter(|it| !it.is_renumbered) {
            align::align(line, &written.tokens);
        }
    }

    fn file_named(&mut self, name: String, is_system: bool, root: &Path) -> usize {
        self.files.iter().rposition(|known| known.name == name).unwrap_or_else(|| {
            let path = source::absolute(root, name.as_ref());
            let written = self.written.iter().position(|it| it.file.path == path);
            let is_system = is_system || name.starts_with(HEADER_PREFIX);
            self.files.push(Named { name, is_system, written });
            self.files.len() - 1
        })
    }

    pub fn file(&self, at: usize) -> &Named {
        &self.files[self[at].file]
    }

    pub fn is_users(&self, at: usize) -> bool {
        !self.file(at).is_system
    }

    pub fn location(&self, at: usize) -> Location {
        Location { file: self.file(at).name.clone(), line: self[at].line, column: self[at].column }
    }

    /// Every token that is this identifier.
    pub fn mentions(&self, name: &str) -> &[usize] {
        self.mentions.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether a header that is not the user's has this identifier.
    pub fn system_mentions(&self, name: &str) -> bool {
        let in_word = |it: char| it.is_alphanumeric() || it == '_';
        let is_whole = |(at, _): (usize, &str)| {
            !self.preamble[..at].ends_with(in_word)
                && !self.preamble[at + name.len()..].starts_with(in_word)
        };
        self.mentions(name).iter().any(|&at| !self.is_users(at))
            || self.preamble.match_indices(name).any(is_whole)
    }

    /// The place in a header of a line of the preamble.
    pub fn preamble_location(&self, line: u32, column: u32) -> Option<Location> {
        let lines: Vec<_> = self.preamble.lines().take(line as usize).collect();
        let mut back = (0..).zip(lines.into_iter().rev());
        let (distance, (first, file, _)) = back.find_map(|(by, it)| Some((by, marker(it)?)))?;
        Some(Location { file, line: (first + distance).checked_sub(1)?, column })
    }
}

/// The names and definitions of the macros that a directive needs, at any depth.
fn needed<'a>(directive: &'a str, macros: &FxHashMap<&'a str, &'a str>) -> Vec<(&'a str, &'a str)> {
    let (mut found, mut seen, mut pending) = (Vec::new(), FxHashSet::default(), vec![directive]);
    while let Some(text) = pending.pop() {
        for word in lexer::tokens(text.trim_start_matches('#')) {
            if let Some(&definition) = macros.get(word.text).filter(|_| seen.insert(word.text)) {
                found.push((word.text, definition));
                pending.push(definition);
            }
        }
    }
    // clang defines these again by itself.
    found.retain(|(name, _)| *name != "__CUDA_ARCH__");
    found
}
