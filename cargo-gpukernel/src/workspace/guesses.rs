//! The kernels' names that a package may declare through `macro_rules!`, which only rustc expands.
//!
//! Whatever name such a macro gives a declaration is an identifier or a string in its definition or
//! in a call of it. The compiler passes over those that name no kernel.

use std::collections::BTreeSet;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::ext::IdentExt;

use super::scan::mentions_declaration;

/// A macro's definition or a call of it.
struct Mention {
    name: String,
    defines: bool,
    tokens: TokenStream,
}

pub fn guesses<'a>(files: impl Iterator<Item = &'a Path>) -> BTreeSet<String> {
    let mut mentions = Vec::new();
    for text in files.filter_map(|file| std::fs::read_to_string(file).ok()) {
        find_mentions(text.parse().unwrap_or_default(), &mut mentions);
    }
    // A macro declares kernels if it holds a declaration, or names a macro that does.
    let (mut declaring, mut guesses) = (BTreeSet::new(), BTreeSet::new());
    loop {
        let mut found = mentions.extract_if(.., |mention| {
            declaring.contains(&mention.name)
                || mentions_declaration(mention.tokens.clone())
                || !words(mention.tokens.clone()).is_disjoint(&declaring)
        });
        let Some(mention) = found.next() else {
            return guesses;
        };
        drop(found);
        guesses.extend(words(mention.tokens));
        declaring.extend(mention.defines.then_some(mention.name));
    }
}

fn find_mentions(tokens: TokenStream, mentions: &mut Vec<Mention>) {
    use TokenTree::{Group, Ident, Punct};
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let Group(group) = token else {
            continue;
        };
        let (name, defines) = match &tokens[..index] {
            [.., Ident(rules), Punct(_), Ident(name)] if rules == "macro_rules" => (name, true),
            [.., Ident(name), Punct(mark)] if mark.as_char() == '!' => (name, false),
            _ => {
                find_mentions(group.stream(), mentions);
                continue;
            }
        };
        mentions.push(Mention { name: name.to_string(), defines, tokens: group.stream() });
    }
}

/// Every identifier and every string of one line.
fn words(tokens: TokenStream) -> BTreeSet<String> {
    let of = |token| match token {
        TokenTree::Group(group) => words(group.stream()),
        TokenTree::Ident(name) => [name.unraw().to_string()].into(),
        TokenTree::Literal(literal) => match syn::Lit::new(literal) {
            syn::Lit::Str(text) if !text.value().contains('\n') => [text.value()].into(),
            _ => BTreeSet::new(),
        },
        TokenTree::Punct(_) => BTreeSet::new(),
    };
    tokens.into_iter().flat_map(of).collect()
}
