//! Walks a crate's module tree for `#[kernel]` declarations.
//!
//! What cannot be read or parsed is passed over: rustc and the macro report it better.

use std::collections::HashSet;
use std::mem::replace;
use std::path::{Path, PathBuf};

use gpukernel_build::declaration::Declaration;
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, LitStr, Meta, Token};

pub struct Found {
    pub declaration: Declaration,
    pub file: PathBuf,
    /// The `cfg` predicates that must all hold for it to be compiled.
    pub conditions: Vec<String>,
}

#[derive(Default)]
pub struct Scan {
    pub found: Vec<Found>,
    /// Every file of the module tree.
    pub files: HashSet<PathBuf>,
    /// The files that have a declaration inside a macro, which only rustc can expand.
    pub hidden_in: Vec<PathBuf>,
    conditions: Vec<String>,
    /// The files being read, outermost first.
    open: Vec<PathBuf>,
    folders: Folders,
}

/// Where a `mod name;` at the current place looks for its file.
#[derive(Clone, Default)]
struct Folders {
    plain: PathBuf,
    with_path_attribute: PathBuf,
}

impl Folders {
    fn both(folder: &Path) -> Self {
        Self { plain: folder.to_owned(), with_path_attribute: folder.to_owned() }
    }
}

impl Scan {
    pub fn of_crate(root: &Path) -> Self {
        let mut scan = Self::default();
        scan.read(root, None);
        scan
    }

    /// Reads a file and the modules that it leads to, unless it has been read already.
    pub fn add(&mut self, file: &Path) -> bool {
        let is_new = file.canonicalize().is_ok_and(|real| !self.files.contains(&real));
        if is_new {
            self.read(file, None);
        }
        is_new
    }

    /// Reads a module's file. Its own modules are in `nested`, else beside it.
    fn read(&mut self, file: &Path, nested: Option<PathBuf>) {
        let (Ok(text), Ok(real)) = (std::fs::read_to_string(file), file.canonicalize()) else {
            return;
        };
        self.files.insert(real.clone());
        // Most files are leaves without kernels, and parsing them would be most of the time taken.
        let relevant = ["kernel", "mod ", "include!"].map(|word| text.contains(word));
        if !relevant.contains(&true) || self.open.contains(&real) {
            return;
        }
        let (Ok(syntax), Some(folder)) = (syn::parse_file(&text), file.parent()) else {
            return;
        };
        let mut folders = Folders::both(folder);
        folders.plain = nested.unwrap_or(folders.plain);
        self.open.push(real);
        self.within(folders, |scan| scan.visit_file(&syntax));
        self.open.pop();
    }

    fn within(&mut self, folders: Folders, visit: impl FnOnce(&mut Self)) {
        let outer = replace(&mut self.folders, folders);
        self.scoped(visit);
        self.folders = outer;
    }

    /// Visits a node. syn visits its attributes first, and their conditions end with it.
    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.conditions.len();
        visit(self);
        self.conditions.truncate(outer);
    }

    fn file(&self) -> &Path {
        self.open.last().expect("only files are visited")
    }

    /// Records the item if one of its attributes is `#[kernel]`.
    fn declare(&mut self, attributes: &[Attribute], item: impl Fn() -> TokenStream) {
        for (conditions, arguments) in named(attributes, "kernel") {
            if let Meta::List(arguments) = arguments
                && let Ok(declaration) = Declaration::parse(arguments.tokens, item())
            {
                self.found.push(Found {
                    declaration,
                    file: self.file().to_owned(),
                    conditions: [&self.conditions[..], &conditions].concat(),
                });
            }
        }
    }

    fn enter(&mut self, module: &syn::ItemMod, path: Option<String>) {
        let name = module.ident.unraw().to_string();
        let by_name = self.folders.plain.join(&name);
        let by_path = path.map(|path| self.folders.with_path_attribute.join(path));
        match (&module.content, by_path) {
            (Some((_, items)), folder) => {
                self.within(Folders::both(&folder.unwrap_or(by_name)), |scan| {
                    items.iter().for_each(|item| scan.visit_item(item));
                });
            }
            (None, Some(file)) => self.read(&file, None),
            (None, None) => {
                self.read(&by_name.join("mod.rs"), None);
                self.read(&by_name.with_extension("rs"), Some(by_name));
            }
        }
    }
}

/// Overrides the visits of nodes that can carry `#[cfg]` and hold a declaration.
macro_rules! scoped_visits {
    ($($method:ident($node:ident)),*) => {$(
        fn $method(&mut self, node: &syn::$node) {
            self.scoped(|scan| visit::$method(scan, node));
        }
    )*};
}

impl Visit<'_> for Scan {
    scoped_visits!(
        visit_arm(Arm),
        visit_expr(Expr),
        visit_field(Field),
        visit_field_value(FieldValue),
        visit_fn_arg(FnArg),
        visit_impl_item(ImplItem),
        visit_stmt(Stmt),
        visit_trait_item(TraitItem)
    );

    fn visit_attribute(&mut self, attribute: &Attribute) {
        let attributes = std::slice::from_ref(attribute);
        for (only_if, cfg) in named(attributes, "cfg") {
            if let Meta::List(cfg) = cfg {
                let only_if = only_if.join(", ");
                let condition = format!("any(not(all({only_if})), {})", cfg.tokens);
                self.conditions.push(condition);
            }
        }
        if !named(attributes, "test").is_empty() {
            self.conditions.push("test".into());
        }
    }

    fn visit_item(&mut self, item: &syn::Item) {
        self.scoped(|scan| {
            // To syn, a `fn` without a body is only tokens.
            let split = |input: ParseStream| {
                let attributes = Attribute::parse_outer(input)?;
                Ok((attributes, input.parse::<TokenStream>()?))
            };
            if let syn::Item::Verbatim(tokens) = item
                && let Ok((attributes, rest)) = split.parse2(tokens.clone())
            {
                attributes.iter().for_each(|one| scan.visit_attribute(one));
                scan.declare(&attributes, || rest.clone());
            }
            visit::visit_item(scan, item);
        });
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        module.attrs.iter().for_each(|one| self.visit_attribute(one));
        self.declare(&module.attrs, || module.to_token_stream());
        // The first `#[path]` that applies wins.
        for (conditions, path) in named(&module.attrs, "path") {
            let Meta::NameValue(path) = path else {
                continue;
            };
            let path = syn::parse2::<LitStr>(path.value.into_token_stream());
            self.scoped(|scan| {
                scan.conditions.extend(conditions.iter().cloned());
                scan.enter(module, path.ok().map(|path| path.value()));
            });
            if conditions.is_empty() {
                return;
            }
            let otherwise = format!("not(all({}))", conditions.join(", "));
            self.conditions.push(otherwise);
        }
        self.enter(module, None);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        if call.path.is_ident("include")
            && let Ok(path) = call.parse_body::<LitStr>()
        {
            self.read(&self.file().with_file_name(path.value()), None);
        } else if mentions_declaration(call.tokens.clone()) {
            self.hidden_in.push(self.file().to_owned());
        }
    }
}

/// The attributes whose path ends in `name`, each with the predicates of the `cfg_attr`s around it.
fn named(attributes: &[Attribute], name: &str) -> Vec<(Vec<String>, Meta)> {
    fn collect(meta: &Meta, name: &str, around: &[String], found: &mut Vec<(Vec<String>, Meta)>) {
        let last = meta.path().segments.last();
        if last.is_some_and(|last| last.ident == name) {
            found.push((around.to_vec(), meta.clone()));
        } else if let Meta::List(list) = meta
            && list.path.is_ident("cfg_attr")
            && let Ok(parts) = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            && let Some(predicate) = parts.first()
        {
            let around = [around, &[predicate.to_token_stream().to_string()]].concat();
            for meta in parts.iter().skip(1) {
                collect(meta, name, &around, found);
            }
        }
    }
    let mut found = Vec::new();
    for attribute in attributes {
        collect(&attribute.meta, name, &[], &mut found);
    }
    found
}

/// Whether `#[kernel(...)]` is among these tokens, at any depth.
pub fn mentions_declaration(tokens: TokenStream) -> bool {
    let mut after_hash = false;
    tokens.into_iter().any(|token| {
        let is_hash = matches!(&token, TokenTree::Punct(mark) if mark.as_char() == '#');
        let is_attribute = replace(&mut after_hash, is_hash);
        let TokenTree::Group(group) = token else {
            return false;
        };
        let inside: Vec<_> = group.stream().into_iter().collect();
        match &inside[..] {
            [.., TokenTree::Ident(name), TokenTree::Group(_)] if is_attribute => name == "kernel",
            _ => mentions_declaration(group.stream()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follows_the_module_tree_and_nothing_else() {
        let declare = |name: &str| format!("#[kernel(source = \"k.cu\")] fn {name}();");
        let root = format!(
            "mod a; #[cfg(x)] mod b; mod c {{ #[path = \"e.rs\"] mod d; }} include!(\"i.rs\");
             #[test] fn t() {{ {} }} m! {{ {} }} {}",
            declare("in_test"),
            declare("in_macro"),
            declare("last"),
        );
        let folder = tempfile::tempdir().unwrap();
        for (path, text) in [
            ("lib.rs", root),
            ("a.rs", "mod inner; #[path = \"a.rs\"] mod cycle;".into()),
            ("a/inner.rs", declare("nested")),
            ("b/mod.rs", declare("gated")),
            ("c/e.rs", declare("moved")),
            ("i.rs", declare("included")),
            ("stray.rs", declare("stray")),
        ] {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        let scan = Scan::of_crate(&folder.path().join("lib.rs"));
        let found = scan.found.iter().map(|found| {
            let name = found.declaration.name();
            format!("{name}:{}", found.conditions.len())
        });
        assert_eq!(
            found.collect::<Vec<_>>().join(" "),
            "nested:0 gated:1 moved:0 included:0 in_test:1 last:0"
        );
        assert_eq!(scan.hidden_in.len(), 1);
    }
}
