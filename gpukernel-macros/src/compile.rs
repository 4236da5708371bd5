//! Gets a declaration's artifact, and tells cargo and the user what that involved.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use gpukernel_abi::{Artifact, Diagnostic, Severity};
use gpukernel_build::declaration::{
    Attribute, Declaration, Function, Instance, Item, Package, blame_instance,
};
use gpukernel_build::store::recording::{self, Expansion};
use gpukernel_build::store::{self, Obtained, Premise};
use gpukernel_build::{Request, Response, Written, warnings};
use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use crate::messages::{describe, is_shown_by};
use crate::warning::warning;
use crate::watch::watch;

pub struct Compiled {
    pub request: Request,
    /// The Rust name of a generic declaration's instance.
    pub instance: Option<String>,
    pub artifact: Artifact,
    /// An array that is equal for the declarations that share their variables.
    pub unit: TokenStream,
}

/// What cargo must watch for a declaration.
#[derive(Default)]
struct Watched {
    files: BTreeSet<PathBuf>,
    premises: Vec<Premise>,
}

/// Answers each of the declaration's selections, up to the first that fails. Whatever the outcome,
/// `side_items` receives the warnings and the items that cargo watches.
///
/// The error is what reports it, which is nothing if another declaration of the crate does.
pub fn compile(
    declaration: &Declaration,
    side_items: &mut TokenStream,
) -> Result<Vec<Compiled>, TokenStream> {
    let root = std::env::var_os("CARGO_MANIFEST_DIR")
        .ok_or_else(|| fail(declaration, "CARGO_MANIFEST_DIR is not set; build with cargo"))?;
    let package = Package::load(Path::new(&root)).map_err(|error| fail(declaration, error))?;

    // The places of the tool and of the cache are not watched: `cargo gpukernel build` sets those
    // and plain `cargo build` does not, and taking turns must not rebuild anything.
    let variables = RefCell::new(BTreeSet::from([recording::VARIABLE.to_owned()]));
    let first = declaration.written(&package, |name| {
        variables.borrow_mut().insert(name.to_owned());
        std::env::var(name).ok()
    });
    let selections = declaration.selections();
    let declared_in = proc_macro::Span::call_site().local_file();
    let expansion = Expansion {
        requests: selections.iter().map(|it| first.with_selection(it.clone())).collect(),
        declared_in: declared_in.and_then(|file| std::path::absolute(file).ok()),
    };
    if let Some(folder) = recording::folder() {
        let cannot = |error| fail(declaration, format!("cannot record this declaration: {error}"));
        expansion.save(&folder).map_err(cannot)?;
    }

    let mut watched = Watched::default();
    watched.files.insert(package.manifest());
    watched.premises.extend(Premise::file(&package.manifest()));
    let answer = |(index, written): (usize, &Written)| {
        let request = written.expanded();
        let obtained = store::obtain(written, &selections, expansion.declared_in.clone());
        let Obtained { response, rust_files, premises } = obtained.map_err(|error| {
            match is_shown_by(declaration.name(), &request, &Diagnostic::error(error.to_string())) {
                true => fail(declaration, error),
                false => TokenStream::new(),
            }
        })?;
        watched.files.extend(response.inputs.iter().cloned().chain(rust_files));
        watched.premises.extend(premises);
        accept(declaration, declaration.instances.get(index), request, response, side_items)
    };
    let compiled = expansion.requests.iter().enumerate().map(answer).collect();
    side_items.extend(watch(&watched.files, &variables.into_inner(), &watched.premises));
    compiled
}

/// Shows a response's diagnostics, and takes its artifact.
fn accept(
    declaration: &Declaration,
    instance: Option<&Instance>,
    request: Request,
    response: Response,
    side_items: &mut TokenStream,
) -> Result<Compiled, TokenStream> {
    let nvidia_only = response.artifact.iter().flat_map(warnings::nvidia_only);
    let mut diagnostics: Vec<_> = response.diagnostics.into_iter().chain(nvidia_only).collect();
    if let Some(instance) = instance {
        let errors = diagnostics.iter_mut().filter(|it| it.severity == Severity::Error);
        errors.for_each(|error| blame_instance(&instance.rust, error));
    }
    let span = declaration.attribute.origin.span();
    let is_shown = |diagnostic: &Diagnostic| is_shown_by(declaration.name(), &request, diagnostic);
    let mut errors = TokenStream::new();
    for diagnostic in diagnostics.iter().filter(|it| is_shown(it)) {
        let text = describe(&request, diagnostic);
        let span = selector_in(declaration, diagnostic).unwrap_or(span);
        match diagnostic.severity {
            Severity::Warning => {
                side_items.extend(warning(declaration, &request, diagnostic, span))
            }
            Severity::Error => errors.extend(syn::Error::new(span, text).into_compile_error()),
        }
    }
    if diagnostics.iter().any(|it| it.severity == Severity::Error) {
        return Err(errors);
    }
    let artifact = (response.artifact)
        .ok_or_else(|| fail(declaration, "the compiler failed and gave no reason"))?;
    let [name, version] =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|it| std::env::var(it).unwrap_or_default());
    let unit = Literal::byte_string(&request.unit([&name, &version], &response.inputs));
    let instance = instance.map(|instance| instance.rust.clone());
    Ok(Compiled { request, instance, artifact, unit: quote!(*#unit) })
}

fn fail(declaration: &Declaration, message: impl std::fmt::Display) -> TokenStream {
    syn::Error::new(declaration.attribute.origin.span(), message).into_compile_error()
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
