//! Formatting for constant evaluation, where `format!` is not available.

use crate::typed::shape::{Kind, Shape};

/// A value for a `{}` of a template.
pub enum Part<'a> {
    Str(&'a str),
    Num(i128),
    Rust(&'a Shape),
}

/// Text of at most `N` bytes. A piece that does not fit is left out whole.
#[derive(Clone, Copy)]
pub struct Text<const N: usize> {
    bytes: [u8; N],
    pub len: usize,
}

impl<const N: usize> Text<N> {
    pub const EMPTY: Self = Self { bytes: [0; N], len: 0 };

    pub const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.len).0) {
            Ok(text) => text,
            Err(_) => panic!("only whole strings are pushed"),
        }
    }

    pub const fn write(&mut self, mut template: &str, mut parts: &[Part]) {
        while let [part, rest @ ..] = parts
            && let Some(at) = placeholder(template)
        {
            let (before, after) = template.split_at(at);
            self.push(before);
            match *part {
                Part::Str(text) => self.push(text),
                Part::Num(number) => self.number(number),
                Part::Rust(shape) => self.shape(shape),
            }
            (template, parts) = (after.split_at(2).1, rest);
        }
        self.push(template);
    }

    const fn push(&mut self, text: &str) {
        let free = self.bytes.split_at_mut(self.len).1;
        if let Some((target, _)) = free.split_at_mut_checked(text.len()) {
            target.copy_from_slice(text.as_bytes());
            self.len += text.len();
        }
    }

    const fn number(&mut self, number: i128) {
        if number / 10 != 0 {
            self.number(number / 10);
        } else if number < 0 {
            self.push("-");
        }
        let digit = (number % 10).unsigned_abs() as usize;
        self.push("0123456789".split_at(digit).1.split_at(1).0);
    }

    const fn shape(&mut self, shape: &Shape) {
        match shape.kind {
            Kind::Array(element, len) => self.write("[{}; {}]", &[Part::Rust(element), size(len)]),
            Kind::View(Some(element), _)
            | Kind::Local(Some(element))
            | Kind::Handle(Some(element), _) => {
                self.write(shape.name, &[Part::Rust(element)]);
            }
            _ => self.push(shape.name),
        }
    }
}

/// A type's name.
pub type Spelling = Text<512>;

impl Spelling {
    pub const fn of(shape: &Shape) -> Self {
        let mut text = Self::EMPTY;
        text.shape(shape);
        text
    }
}

pub const fn size(number: usize) -> Part<'static> {
    Part::Num(number as i128)
}

const fn placeholder(template: &str) -> Option<usize> {
    let mut bytes = template.as_bytes();
    loop {
        match bytes {
            [b'{', b'}', ..] => return Some(template.len() - bytes.len()),
            [_, rest @ ..] => bytes = rest,
            [] => return None,
        }
    }
}

/// Whether two field names are the same apart from case and underscores, as `row_stride` and
/// `rowStride` are.
pub const fn same_name(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    loop {
        match (a, b) {
            ([b'_', rest @ ..], _) => a = rest,
            (_, [b'_', rest @ ..]) => b = rest,
            ([x, xs @ ..], [y, ys @ ..]) if x.eq_ignore_ascii_case(y) => (a, b) = (xs, ys),
            _ => return a.is_empty() && b.is_empty(),
        }
    }
}
