//! Whether `#[allow(deprecated)]` may cover a declaration.
//!
//! rustc does not tell a macro the level of a lint, so this reads the crate's files. It may say yes
//! in error, since the warning is then left to rustc's lint, which knows.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use proc_macro2::TokenTree::{Group, Ident, Literal, Punct};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

const LINT: &str = "deprecated";

/// What a crate's files say of the lint.
#[derive(Default)]
pub struct Allowances {
    has_any: bool,
    declarations: Vec<Declared>,
    read: HashSet<(PathBuf, bool)>,
}

struct Declared {
    name: String,
    /// The text of its attributes.
    attributes: String,
    may_be_covered: bool,
}

/// Where a `mod name;` looks for its file, without and with a `#[path]`.
#[derive(Clone, Copy)]
struct Folders<'a> {
    plain: &'a Path,
    with_path: &'a Path,
}

impl Allowances {
    /// Reads a file and its modules.
    pub fn of(root: &Path) -> Self {
        let mut allowances = Self::default();
        allowances.read(root, None, false);
        allowances
    }

    /// `source` is the literal of its `source` or `code`, and `file` the one that it is written in.
    pub fn may_cover(&self, name: &str, source: &str, file: Option<&Path>) -> bool {
        let all = self.declarations.iter();
        let same: Vec<_> =
            all.filter(|it| it.name == name && it.attributes.contains(source)).collect();
        match same.is_empty() {
            // A macro has made it, or it is in a file that no `mod` leads to.
            true => self.has_any || file.is_some_and(|file| Self::of(file).has_any),
            false => self.has_any && same.iter().any(|it| it.may_be_covered),
        }
    }

    /// The file's own modules are in `nested`, else beside it.
    fn read(&mut self, file: &Path, nested: Option<&Path>, covered: bool) -> Option<()> {
        self.read.insert((file.canonicalize().ok()?, covered)).then_some(())?;
        let text = std::fs::read_to_string(file).ok()?;
        [LINT, "kernel", "mod"].iter().any(|word| text.contains(word)).then_some(())?;
        let folder = file.parent()?;
        let folders = Folders { plain: nested.unwrap_or(folder), with_path: folder };
        self.walk(text.trim_start_matches('\u{feff}').parse().ok()?, folders, covered);
        Some(())
    }

    fn walk(&mut self, tokens: TokenStream, folders: Folders<'_>, mut covered: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        // Those of the item that is being read.
        let mut attributes = TokenStream::new();
        for (index, token) in tokens.iter().enumerate() {
            let before = &tokens[..index];
            let is_covered = || covered || allows(attributes.clone());
            match (before, token) {
                ([.., hash], Group(attribute)) if is_mark(hash, '#') => {
                    self.has_any |= allows(attribute.stream());
                    attributes.extend(attribute.stream());
                }
                ([.., hash, bang], Group(inner)) if is_mark(hash, '#') && is_mark(bang, '!') => {
                    self.has_any |= allows(inner.stream());
                    covered |= allows(inner.stream());
                }
                ([.., Ident(form)], Ident(name)) if form == "fn" || form == "mod" => {
                    let (name, text) = (name.to_string(), attributes.to_string());
                    let declared =
                        Declared { name, attributes: text, may_be_covered: is_covered() };
                    self.declarations
                        .extend(declared.attributes.contains("kernel").then_some(declared));
                }
                ([.., Ident(form), Ident(name)], _) if form == "mod" => {
                    let name = folders.plain.join(name.to_string().trim_start_matches("r#"));
                    let paths = paths(attributes.clone()).map(|it| folders.with_path.join(it));
                    self.enter(token, name, paths.collect(), is_covered());
                }
                (_, Group(group)) => {
                    // A macro may put its tokens anywhere.
                    let is_macro = before.iter().rev().take(2).any(|it| is_mark(it, '!'));
                    self.walk(group.stream(), folders, is_macro || is_covered());
                }
                _ => {}
            }
            if is_mark(token, ';')
                || matches!(token, Group(it) if it.delimiter() == Delimiter::Brace)
            {
                attributes = TokenStream::new();
            }
        }
    }

    /// `body` is what follows a module's name.
    fn enter(&mut self, body: &TokenTree, by_name: PathBuf, paths: Vec<PathBuf>, covered: bool) {
        if let Group(body) = body {
            let folder = paths.first().unwrap_or(&by_name);
            return self.walk(body.stream(), Folders { plain: folder, with_path: folder }, covered);
        }
        self.read(&by_name.with_extension("rs"), Some(&by_name), covered);
        for file in paths.into_iter().chain([by_name.join("mod.rs")]) {
            self.read(&file, None, covered);
        }
    }
}

fn is_mark(token: &TokenTree, mark: char) -> bool {
    matches!(token, Punct(punct) if punct.as_char() == mark)
}

/// Whether attributes allow or expect the lint, even if only under a `cfg_attr`.
pub fn allows(attributes: TokenStream) -> bool {
    let tokens: Vec<_> = attributes.into_iter().collect();
    tokens.windows(2).any(|pair| match pair {
        [Ident(level), Group(lints)] if level == "allow" || level == "expect" => {
            lints.stream().into_iter().any(|lint| matches!(lint, Ident(lint) if lint == LINT))
        }
        [_, Group(group)] => allows(group.stream()),
        _ => false,
    })
}

/// The values of `path` among attributes, under any `cfg_attr`.
fn paths(attributes: TokenStream) -> std::vec::IntoIter<String> {
    let tokens: Vec<_> = attributes.into_iter().collect();
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match (&tokens[..index], token) {
            ([.., Ident(key), _], Literal(value)) if key == "path" => {
                if let syn::Lit::Str(path) = syn::Lit::new(value.clone()) {
                    found.push(path.value());
                }
            }
            (_, Group(group)) => found.extend(paths(group.stream())),
            _ => {}
        }
    }
    found.into_iter()
}
