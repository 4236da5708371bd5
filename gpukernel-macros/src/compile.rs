//! Gets a declaration's artifact, and tells cargo and the user what that involved.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gpukernel_abi::{Artifact, Diagnostic, Severity};
use gpukernel_build::declaration::{Attribute, Declaration, Errors, Function, Item, Package};
use gpukernel_build::render::Sources;
use gpukernel_build::{Request, store};
use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;

pub struct Compiled {
    pub request: Request,
    pub artifact: Artifact,
    /// An array that is equal for the declarations that share their variables.
    pub unit: TokenStream,
}

/// Whatever the outcome, `side_items` receives the warnings and the items that make cargo expand
/// the declaration again when an input changes.
pub fn compile(declaration: &Declaration, side_items: &mut TokenStream) -> syn::Result<Compiled> {
    let span = declaration.attribute.origin.span();
    let root = std::env::var_os("CARGO_MANIFEST_DIR")
        .ok_or_else(|| syn::Error::new(span, "CARGO_MANIFEST_DIR is not set; build with cargo"))?;
    let package = Package::load(Path::new(&root)).map_err(|error| syn::Error::new(span, error))?;

    let watched = store::watched_variables().iter().map(ToString::to_string);
    let variables = RefCell::new(watched.collect::<BTreeSet<_>>());
    let request = declaration.request(&package, |name| {
        variables.borrow_mut().insert(name.to_owned());
        std::env::var(name).ok()
    })?;
    let response = store::obtain(&request).map_err(|error| syn::Error::new(span, error))?;

    let [name, version] =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|it| std::env::var(it).unwrap_or_default());
    let unit = Literal::byte_string(&request.unit([&name, &version], &response.inputs));
    let mut files = BTreeSet::from_iter(response.inputs);
    files.insert(package.manifest());
    side_items.extend(watch(&files, &variables.into_inner()));

    let mut errors = Errors::default();
    for diagnostic in &response.diagnostics {
        let text = describe(&request, diagnostic);
        let span = selector_in(declaration, diagnostic).unwrap_or(span);
        match diagnostic.severity {
            Severity::Warning => side_items.extend(warning(&text, span)),
            Severity::Error => errors.push(syn::Error::new(span, text)),
        }
    }
    errors.finish()?;
    let artifact = (response.artifact)
        .ok_or_else(|| syn::Error::new(span, "the compiler failed and gave no reason"))?;
    Ok(Compiled { request, artifact, unit: quote!(*#unit) })
}

/// The kernel's name or the glob that a diagnostic is about, unless it is about the source.
fn selector_in(declaration: &Declaration, diagnostic: &Diagnostic) -> Option<Span> {
    let Attribute { name, only, .. } = &declaration.attribute;
    let literals = name.iter().chain(only.iter().flatten());
    let mut selectors: Vec<_> = literals.map(|text| (text.value(), text.span())).collect();
    if let Item::Function(Function { ident, .. }) = &declaration.item {
        selectors.push((ident.unraw().to_string(), ident.span()));
    }
    selectors.retain(|(text, _)| diagnostic.message.contains(&format!("`{text}`")));
    let (_, span) = selectors.first()?;
    diagnostic.location.is_none().then_some(*span)
}

/// A diagnostic with its source line, less the `error: ` that rustc puts before it.
pub fn describe(request: &Request, diagnostic: &Diagnostic) -> String {
    let text = Sources::of(request).render(diagnostic, false);
    text.split_once(": ").map_or(&*text, |(_, rest)| rest).into()
}

/// An unnamed constant is never part of the binary.
fn watch(files: &BTreeSet<PathBuf>, variables: &BTreeSet<String>) -> TokenStream {
    let files = files.iter().filter(|file| file.is_file());
    let files = files.filter_map(|file| file.to_str());
    quote! {
        const _: () = {
            #(let _ = ::core::include_bytes!(#files);)*
            #(let _ = ::core::option_env!(#variables);)*
        };
    }
}

/// On stable Rust, a macro can warn only by using something deprecated. A warning about a C++ file,
/// which may be someone else's, stays a warning in a crate that denies Rust's.
fn warning(text: &str, span: Span) -> TokenStream {
    let usage = quote_spanned!(span=> kernel_warning);
    quote! {
        #[warn(warnings)]
        const _: () = {
            #[deprecated(note = #text)]
            const fn kernel_warning() {}
            #usage();
        };
    }
}
