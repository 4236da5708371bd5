//! Gets a declaration's artifact, and tells cargo and the user what that involved.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use gpukernel_abi::{Artifact, Diagnostic, Severity};
use gpukernel_build::declaration::{
    Attribute, CHECKED_VARIABLE, Declaration, Function, Item, Package,
};
use gpukernel_build::store::{self, Obtained, Premise};
use gpukernel_build::{Request, warnings};
use proc_macro2::{Literal, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

use crate::messages::{describe, is_shown_by};
use crate::warning::warning;
use crate::watch::watch;

pub struct Compiled {
    pub request: Request,
    pub artifact: Artifact,
    /// An array that is equal for the declarations that share their variables.
    pub unit: TokenStream,
}

/// Whatever the outcome, `side_items` receives the warnings and the items that cargo watches.
///
/// The error is what reports it, which is nothing if another declaration of the crate does.
pub fn compile(
    declaration: &Declaration,
    side_items: &mut TokenStream,
) -> Result<Compiled, TokenStream> {
    let span = declaration.attribute.origin.span();
    let fail =
        |message: &dyn std::fmt::Display| syn::Error::new(span, message).into_compile_error();
    let root = std::env::var_os("CARGO_MANIFEST_DIR")
        .ok_or_else(|| fail(&"CARGO_MANIFEST_DIR is not set; build with cargo"))?;
    let package = Package::load(Path::new(&root)).map_err(|error| fail(&error))?;

    // The places of the tool and of the cache are not watched: `cargo gpukernel build` sets those
    // and plain `cargo build` does not, and taking turns must not rebuild anything.
    let variables = RefCell::new(BTreeSet::from([CHECKED_VARIABLE.to_owned()]));
    let request = declaration.request(&package, |name| {
        variables.borrow_mut().insert(name.to_owned());
        std::env::var(name).ok()
    });
    let request = request.map_err(|unset| syn::Error::from(unset).into_compile_error())?;
    let is_shown = |diagnostic: &Diagnostic| is_shown_by(declaration.name(), &request, diagnostic);
    let declared_in = proc_macro::Span::call_site().local_file();
    let declared_in = declared_in.and_then(|file| std::path::absolute(file).ok());
    let Obtained { response, rust_files, mut premises } = store::obtain(&request, declared_in)
        .map_err(|error| match is_shown(&Diagnostic::error(error.to_string())) {
            true => fail(&error),
            false => TokenStream::new(),
        })?;

    let files = response.inputs.iter().cloned().chain(rust_files).chain([package.manifest()]);
    premises.extend(Premise::file(&package.manifest()));
    side_items.extend(watch(&files.collect(), &variables.into_inner(), &premises));

    let nvidia_only = response.artifact.iter().flat_map(warnings::nvidia_only);
    let diagnostics: Vec<_> = response.diagnostics.into_iter().chain(nvidia_only).collect();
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
    let artifact =
        response.artifact.ok_or_else(|| fail(&"the compiler failed and gave no reason"))?;
    let [name, version] =
        ["CARGO_PKG_NAME", "CARGO_PKG_VERSION"].map(|it| std::env::var(it).unwrap_or_default());
    let unit = Literal::byte_string(&request.unit([&name, &version], &response.inputs));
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
