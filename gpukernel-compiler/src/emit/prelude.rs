//! Picks the support code that a program needs from `prelude/*.cl`.
//!
//! Blank lines cut those files into items. An item defines the `gk_` or `GK_` names that it
//! `#define`s, the name of its `typedef`, or else its function's name.

use std::sync::LazyLock;

use gpukernel_abi::convention::{header, status};
use include_dir::{Dir, include_dir};
use rustc_hash::FxHashMap;

use crate::ir::{Named, Sync};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/prelude");
static PRELUDE: LazyLock<Prelude> = LazyLock::new(Prelude::new);

struct Prelude {
    items: Vec<String>,
    definitions: FxHashMap<String, usize>,
}

/// The items that `code` uses, directly or not, each after those that it uses.
pub fn needed_by(code: &str) -> Vec<&'static str> {
    let mut items = Vec::new();
    PRELUDE.append(code, &mut vec![false; PRELUDE.items.len()], &mut items);
    items
}

impl Prelude {
    fn new() -> Self {
        let texts = FILES.files().filter_map(|file| file.contents_utf8());
        let mut items: Vec<_> = texts.flat_map(split).chain(shared_constants()).collect();
        items.retain(|item| !item.is_empty());
        let mut definitions = FxHashMap::default();
        for (index, item) in items.iter().enumerate() {
            for name in defined_by(item) {
                let earlier = definitions.insert(name.to_owned(), index);
                assert!(
                    earlier.is_none_or(|earlier| earlier == index),
                    "the prelude defines {name} twice"
                );
            }
        }
        Self { items, definitions }
    }

    fn append<'a>(&'a self, code: &str, included: &mut [bool], items: &mut Vec<&'a str>) {
        for &index in names(code).filter_map(|name| self.definitions.get(name)) {
            if !std::mem::replace(&mut included[index], true) {
                self.append(&self.items[index], included, items);
                items.push(&self.items[index]);
            }
        }
    }
}

/// The items of a file, without their comment lines.
fn split(file: &str) -> Vec<String> {
    let lines: Vec<_> = file.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let item = |lines: &[&str]| lines.iter().flat_map(|line| [line, "\n"]).collect();
    lines.split(|line| line.is_empty()).map(item).collect()
}

fn names(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| word.starts_with("gk_") || word.starts_with("GK_"))
}

fn defined_by(item: &str) -> Vec<&str> {
    let first = item.lines().find(|line| !line.starts_with("#if")).unwrap_or_default();
    if first.starts_with("#define") {
        let macros = item.lines().filter_map(|line| line.strip_prefix("#define "));
        macros.filter_map(|rest| names(rest).next().filter(|name| rest.starts_with(name))).collect()
    } else if first.starts_with("typedef") {
        names(item).last().into_iter().collect()
    } else {
        names(item).find(|name| name.starts_with("gk_")).into_iter().collect()
    }
}

/// The numbers that the prelude shares with Rust code.
fn shared_constants() -> Vec<String> {
    let define = |name: &str, value: usize| format!("#define GK_{} {value}\n", name.to_uppercase());
    let syncs = Sync::ALL.iter().map(|(sync, name)| define(&format!("SYNC_{name}"), sync.code()));
    let others = [
        ("HEADER_GRID", header::GRID as usize),
        ("HEADER_BLOCK", header::BLOCK as usize),
        ("STATUS_CLAIMED", status::CLAIMED),
        ("STATUS_TOKEN", status::TOKEN),
        ("STATUS_SITE", status::SITE),
        ("STATUS_BLOCK", status::BLOCK),
        ("STATUS_THREAD", status::THREAD),
        ("STATUS_PROBLEM", status::PROBLEM),
        ("STATUS_OBJECT", status::OBJECT),
        ("STATUS_OFFSET", status::OFFSET),
        ("STATUS_LENGTH", status::LENGTH),
        ("STATUS_WAITING", status::WAITING.start),
        ("STATUS_WAITING_LEN", status::WAITING.len()),
    ];
    syncs.chain(others.map(|(name, value)| define(name, value))).collect()
}
