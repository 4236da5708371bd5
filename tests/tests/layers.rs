//! Imports go one way in each crate.
//!
//! A file imports the file that defines what it names, past any `pub use`. Paths in types,
//! expressions and macros count as `use`s do. Tests, `mod` lines and re-exports do not.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// Between which parts of a crate there may be no cycle.
#[derive(Clone, Copy)]
enum Between {
    /// The modules that the crate's root declares, each with all that is inside it.
    TopLevelModules,
    /// Those, and also single files.
    Files,
}

const CRATES: &[(&str, Between)] = &[
    ("cargo-gpukernel", Between::Files),
    ("gpukernel-abi", Between::Files),
    ("gpukernel-build", Between::Files),
    ("gpukernel-compiler", Between::TopLevelModules),
    ("gpukernel-cuda", Between::Files),
    ("gpukernel-macros", Between::TopLevelModules),
    ("gpukernel-rt", Between::Files),
    ("gpukernel-rtc", Between::Files),
];

/// A path from the crate's root.
type Name = Vec<String>;
type Graph = BTreeMap<Name, BTreeSet<Name>>;

/// What one file says.
#[derive(Default)]
struct Module {
    /// The paths that it mentions, as written.
    mentions: Vec<Name>,
    /// The path behind each name that it imports or re-exports.
    imports: BTreeMap<String, Name>,
    /// How many inline modules enclose the item being visited.
    depth: usize,
}

impl Module {
    fn mention(&mut self, mut path: Name) {
        // An inline module is part of its file.
        let inside = path.iter().take(self.depth).take_while(|it| *it == "super").count();
        path.drain(..inside);
        self.mentions.push(path);
    }

    fn import(&mut self, tree: &UseTree, mut path: Name, is_reexport: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return (group.items.iter())
                    .for_each(|it| self.import(it, path.clone(), is_reexport));
            }
            UseTree::Name(name) => (name.ident.to_string(), None),
            UseTree::Rename(name) => (name.ident.to_string(), Some(name.rename.to_string())),
            UseTree::Glob(_) => ("*".to_owned(), None),
        };
        path.extend((name != "self").then_some(name));
        if self.depth == 0 {
            self.imports
                .insert(alias.unwrap_or_else(|| path.last().unwrap().clone()), path.clone());
        }
        if !is_reexport {
            self.mention(path);
        }
    }

    /// Finds the paths among a macro's tokens.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Name::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(punct) if punct.as_char() == ':' => colons += 1,
                TokenTree::Ident(ident) if colons == 2 => {
                    path.push(ident.to_string());
                    colons = 0;
                }
                other => {
                    self.mention(std::mem::take(&mut path));
                    colons = 0;
                    match other {
                        TokenTree::Ident(ident) => path.push(ident.to_string()),
                        TokenTree::Group(group) => self.scan(group.stream()),
                        _ => {}
                    }
                }
            }
        }
        self.mention(path);
    }
}

fn is_test(attributes: &[Attribute]) -> bool {
    let condition = |it: &Attribute| it.parse_args::<syn::Ident>().ok();
    attributes
        .iter()
        .any(|it| it.path().is_ident("cfg") && condition(it).is_some_and(|it| it == "test"))
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_test(&module.attrs) => {}
            Item::Mod(module) => {
                self.depth += 1;
                visit::visit_item_mod(self, module);
                self.depth -= 1;
            }
            Item::Use(import) => {
                self.import(
                    &import.tree,
                    Name::new(),
                    !matches!(import.vis, Visibility::Inherited),
                );
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.mention(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.scan(call.tokens.clone());
    }
}

struct Crate(BTreeMap<Name, Module>);

impl Crate {
    fn read(src: &Path) -> Self {
        let mut modules = BTreeMap::new();
        for entry in walkdir::WalkDir::new(src) {
            let path = entry.unwrap().into_path();
            if path.extension().is_none_or(|extension| extension != "rs") {
                continue;
            }
            let stem = path.strip_prefix(src).unwrap().with_extension("");
            let mut name: Name = stem.iter().map(|it| it.to_str().unwrap().to_owned()).collect();
            match &name.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                [.., "tests"] | ["bin", ..] => continue,
                ["main"] if src.join("lib.rs").exists() => continue,
                [.., "mod"] | ["lib" | "main"] => drop(name.pop()),
                _ => {}
            }
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
            modules.insert(name, module);
        }
        Self(modules)
    }

    /// The file that defines what `path` means in the file `from`, if it is in this crate.
    fn resolve(&self, from: &Name, path: &[String], is_first: bool) -> Option<Name> {
        let Some((step, rest)) = path.split_first() else {
            return (!is_first).then(|| from.clone());
        };
        let child = [&from[..], std::slice::from_ref(step)].concat();
        let import = self.0[from].imports.get(step).filter(|import| import[0] != *step);
        match step.as_str() {
            "crate" => self.resolve(&Name::new(), rest, false),
            "self" if !rest.is_empty() => self.resolve(from, rest, false),
            "super" => self.resolve(&from.split_last()?.1.to_vec(), rest, false),
            // A single word is a local variable more often than a module.
            _ if self.0.contains_key(&child) && !(is_first && rest.is_empty()) => {
                self.resolve(&child, rest, false)
            }
            _ => match import {
                Some(import) => self.resolve(from, &[import, rest].concat(), true),
                None => (!is_first).then(|| from.clone()),
            },
        }
    }

    /// Between files, with their names cut to at most `depth` parts.
    fn graph(&self, depth: usize) -> Graph {
        let cut = |name: &Name| name[..depth.min(name.len())].to_vec();
        let mut graph = Graph::new();
        for (name, module) in &self.0 {
            let used = module.mentions.iter().filter_map(|path| self.resolve(name, path, true));
            let others = used.map(|used| cut(&used)).filter(|used| *used != cut(name));
            graph.entry(cut(name)).or_default().extend(others);
        }
        graph
    }

    fn cycle(&self, between: Between) -> Option<String> {
        let depths: &[usize] = match between {
            Between::TopLevelModules => &[1],
            Between::Files => &[1, usize::MAX],
        };
        depths.iter().find_map(|&depth| cycle(self.graph(depth)))
    }
}

fn cycle(mut graph: Graph) -> Option<String> {
    // What imports nothing is in no cycle. Once those are gone, every walk ends in one.
    while let Some(leaf) = graph.iter().find(|(_, used)| used.is_empty()).map(|it| it.0.clone()) {
        graph.remove(&leaf);
        graph.values_mut().for_each(|used| _ = used.remove(&leaf));
    }
    let mut walk = vec![graph.keys().next()?];
    loop {
        let next = graph[*walk.last()?].first()?;
        let start = walk.iter().position(|name| *name == next);
        walk.push(next);
        if let Some(start) = start {
            let spell = |name: &&Name| [&["crate".to_owned()], &name[..]].concat().join("::");
            return Some(Vec::from_iter(walk[start..].iter().map(spell)).join(" -> "));
        }
    }
}

#[test]
fn imports_go_one_way() {
    let cycles = CRATES.iter().filter_map(|&(name, between)| {
        let src = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src");
        Some(format!("{name}: {}", Crate::read(&src).cycle(between)?))
    });
    assert_eq!(Vec::from_iter(cycles), [""; 0]);
}

#[test]
fn a_cycle_is_found_however_it_is_spelt() {
    let cycle = |inner: &str, between| {
        let src = tempfile::tempdir().unwrap();
        fs::create_dir(src.path().join("low")).unwrap();
        let files = [
            ("lib.rs", "mod high; mod low; pub use high::High;"),
            ("high.rs", "use crate::low::Low; pub struct High(Low);"),
            ("low/mod.rs", "mod inner; mod outer; pub use self::outer::Low;"),
            ("low/outer.rs", "pub struct Low(super::inner::Inner);"),
            ("low/inner.rs", inner),
        ];
        files.iter().for_each(|(name, text)| fs::write(src.path().join(name), text).unwrap());
        Crate::read(src.path()).cycle(between)
    };
    assert_eq!(cycle("#[cfg(test)] mod tests { use crate::High; }", Between::Files), None);
    for upward in [
        "use crate::{High as Renamed};",
        "fn f() -> super::super::high::High {}",
        "macro_rules! m { () => { $crate::High::new() } }",
    ] {
        let found = cycle(upward, Between::TopLevelModules);
        assert_eq!(found.as_deref(), Some("crate::high -> crate::low -> crate::high"), "{upward}");
    }
    assert_eq!(cycle("use super::Low;", Between::TopLevelModules), None);
    let found = cycle("use super::Low;", Between::Files).unwrap();
    assert_eq!(found, "crate::low::outer -> crate::low::inner -> crate::low::outer");
}
