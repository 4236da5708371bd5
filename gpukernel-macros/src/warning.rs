//! Shows a C++ warning.
//!
//! Stable Rust gives a macro no way to warn. But cargo takes each line of JSON on rustc's standard
//! error for a diagnostic, which it shows, counts, replays and passes on to editors. So the macro
//! writes one itself, which no lint level can make an error. Where the user may have silenced the
//! warning, or cargo is not listening, the expansion uses something deprecated instead.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use gpukernel_abi::{Diagnostic, Location, Note};
use gpukernel_build::declaration::{Declaration, Item, Origin};
use gpukernel_build::render::Sources;
use gpukernel_build::{Request, json};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use crate::lints::{Allowances, allows};
use crate::messages::describe;

/// The run of rustc that expands the macro.
struct Rustc {
    /// Its current folder, from which it names files.
    folder: PathBuf,
    has_colours: bool,
    is_short: bool,
    allowances: Allowances,
}

/// Absent unless cargo reads the diagnostics, and the command line leaves the lint on.
static RUSTC: LazyLock<Option<Rustc>> = LazyLock::new(|| {
    let words: Vec<_> = std::env::args_os().map(|it| it.to_string_lossy().into_owned()).collect();
    let has = |flag: &str, value: &str| {
        let apart = words.windows(2).filter(|pair| pair[0] == flag).map(|pair| pair[1].as_str());
        let joined = words.iter().filter_map(|word| word.strip_prefix(flag));
        let mut lists = apart.chain(joined.map(|list| list.trim_start_matches('=')));
        lists.any(|list| list.split(',').any(|one| one == value))
    };
    let is_allowed = |lint| has("-A", lint) || has("--allow", lint);
    let is_off = has("--cap-lints", "allow") || is_allowed("deprecated") || is_allowed("warnings");
    (has("--error-format", "json") && !is_off).then_some(())?;
    let root = words.iter().find(|word| word.ends_with(".rs") && Path::new(word).is_file())?;
    Some(Rustc {
        folder: std::env::current_dir().ok()?,
        has_colours: has("--json", "diagnostic-rendered-ansi"),
        is_short: has("--json", "diagnostic-short"),
        allowances: Allowances::of(root.as_ref()),
    })
});

/// Shows the warning, or returns the items that do so at `span`.
pub fn warning(
    declaration: &Declaration,
    request: &Request,
    diagnostic: &Diagnostic,
    span: Span,
) -> TokenStream {
    let attributes = match &declaration.item {
        Item::Function(function) => &function.attrs,
        Item::Module(module) => &module.attrs,
    };
    if attributes.iter().any(|it| allows(it.meta.to_token_stream())) {
        return TokenStream::new();
    }
    let (Origin::File(source) | Origin::Code(source)) = &declaration.attribute.origin;
    let (name, file) = (declaration.name(), proc_macro::Span::call_site().local_file());
    let may_be_allowed = |rustc: &&Rustc| {
        rustc.allowances.may_cover(&name.to_string(), &source.token().to_string(), file.as_deref())
    };
    match RUSTC.as_ref().filter(|rustc| !may_be_allowed(rustc)) {
        Some(rustc) => {
            let line = rustc.line(name, request, diagnostic);
            // With that closed, nobody is there to be warned.
            let _ = std::io::stderr().write_all(line.as_bytes());
            TokenStream::new()
        }
        None => deprecation(&describe(request, diagnostic), span),
    }
}

impl Rustc {
    /// A person is shown the C++ line first. The span is the declaration, since an editor's Rust
    /// server drops what it is told about other files.
    fn line(&self, name: &syn::Ident, request: &Request, diagnostic: &Diagnostic) -> String {
        let root = &request.root;
        let prefix = root.strip_prefix(&self.folder).unwrap_or(root);
        let sources = Sources { prefix, ..Sources::of(request) };
        let span = name.span().unwrap();
        let location = span.local_file().map(|file| self.folder.join(file)).map(|file| Location {
            file: file.strip_prefix(root).unwrap_or(&file).to_string_lossy().into_owned(),
            line: span.line() as u32,
            column: span.column() as u32,
        });
        let mut shown = diagnostic.clone();
        let message = "in the source of this declaration".to_owned();
        shown.notes.push(Note { message, location: location.clone() });
        let rendered = match self.is_short {
            true => sources.short(&shown) + "\n",
            false => sources.render(&shown, self.has_colours) + "\n\n",
        };
        let message = describe(request, diagnostic);
        let spanned = Diagnostic { message, location, notes: Vec::new(), help: None, ..shown };
        format!("{}\n", json::diagnostic(&spanned, sources, &rendered))
    }
}

/// A warning about a C++ file, which may be someone else's, stays one in a crate that denies Rust's.
fn deprecation(text: &str, span: Span) -> TokenStream {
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
