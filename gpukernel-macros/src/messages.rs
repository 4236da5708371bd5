//! Shows the compiler's diagnostics through rustc, each once however many declarations meet it.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use gpukernel_abi::Diagnostic;
use gpukernel_build::Request;
use gpukernel_build::render::Sources;

/// A diagnostic with its source line, less the `error: ` that rustc puts before it.
pub fn describe(request: &Request, diagnostic: &Diagnostic) -> String {
    let text = Sources::of(request).render(diagnostic, false);
    text.split_once(": ").map_or(&*text, |(_, rest)| rest).into()
}

/// Whether the declaration of this name and request is the one of its crate that shows a diagnostic.
/// It stays that one, because an editor expands declarations again in one process.
pub fn is_shown_by(name: &syn::Ident, request: &Request, diagnostic: &Diagnostic) -> bool {
    static SHOWN: Mutex<BTreeMap<[String; 2], (String, Request)>> = Mutex::new(BTreeMap::new());
    let krate = std::env::var("CARGO_CRATE_NAME").unwrap_or_default();
    let key = [krate, Sources::of(request).gist(diagnostic)];
    let own = (name.to_string(), request.clone());
    *SHOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(own.clone()) == own
}
