//! The instances of a generic declaration.

mod spelling;
mod table;

use gpukernel_abi::{Diagnostic, Note};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, GenericParam, Ident, LitStr};

pub use table::{Rust, Table, Value};

use super::errors::Errors;
use super::item::Function;
use table::join;

/// Lists multiply, and every instance is compiled.
const MOST: usize = 1024;

/// A declaration with an argument for each of its generic parameters.
pub struct Instance {
    /// In the order of [`Function::generic_parameters`].
    pub arguments: Vec<Value>,
    /// As in `axpy::<f32, 4>`.
    pub rust: String,
    /// As in `axpy<float, 4>`.
    pub cxx: String,
}

/// Adds to an error that it was met in the instance with this Rust name.
pub fn blame_instance(instance: &str, error: &mut Diagnostic) {
    let is_unknown =
        |it: &Note| ["undeclared", "unknown type"].iter().any(|word| it.message.contains(word));
    if error.location.is_none() && error.notes.iter().any(is_unknown) {
        let help = "if C++ has another name for a type, give it, as in `Real as \"float\"` or \
                    `Sum as \"ops::Sum\"`";
        error.help = Some(help.into());
    }
    let message = format!("while compiling the instance `{instance}`");
    error.notes.insert(0, Note { message, location: None });
}

/// There are none only if the function is not generic.
pub fn of(
    function: &Function,
    table: Option<&Table>,
    name: Option<&LitStr>,
) -> syn::Result<Vec<Instance>> {
    let parameters: Vec<_> = function.generic_parameters().map(|(ident, _)| ident).collect();
    let table = match (table, parameters.first()) {
        (None, None) => return Ok(Vec::new()),
        (Some(table), Some(_)) => table,
        (Some(table), None) => {
            let message = "`instances` is for a generic `fn`, such as `fn scale<T>(x: &mut [T]);`";
            return Err(Error::new(table.span, message));
        }
        (None, Some(first)) => {
            let lists: Vec<_> = parameters.iter().map(|it| format!("{it} = [...]")).collect();
            let message = format!(
                "a generic declaration lists what to compile: add `instances({})`",
                join(&lists)
            );
            return Err(Error::new(first.span(), message));
        }
    };
    check(function, table)?;
    let template = template(function, name)?;

    let mut combinations = vec![Vec::new()];
    for list in &table.lists {
        if combinations.len() * list.rows.len() > MOST {
            let message = format!(
                "these lists make more than {MOST} instances\n  \
                 help: list the combinations that you need, as in `(M, N) = [(8, 8), (16, 4)]`"
            );
            return Err(Error::new(table.span, message));
        }
        let extend = |so_far: Vec<_>| {
            let rows = list.rows.iter();
            rows.map(move |row| {
                so_far.iter().copied().chain(list.parameters.iter().zip(row)).collect()
            })
        };
        combinations = combinations.into_iter().flat_map(extend).collect();
    }
    let instance = |mut pairs: Vec<(&Ident, &Value)>| {
        pairs.sort_by_key(|(ident, _)| parameters.iter().position(|it| it == ident));
        let arguments: Vec<_> = pairs.iter().map(|&(_, value)| value.clone()).collect();
        let cxx = spelling::substitute(&template, |word| {
            pairs.iter().find(|(ident, _)| ident.unraw() == word)?.1.cxx().ok()
        });
        Instance { rust: format!("{}::<{}>", function.ident, join(&arguments)), arguments, cxx }
    };
    Ok(combinations.into_iter().map(instance).collect())
}

/// Each generic parameter must have one list, with values of its kind.
fn check(function: &Function, table: &Table) -> syn::Result<()> {
    let mut errors = Errors::default();
    let mut listed = Vec::new();
    for list in &table.lists {
        for (column, ident) in list.parameters.iter().enumerate() {
            let mut parameters = function.generic_parameters();
            let Some((_, parameter)) = parameters.find(|(it, _)| *it == ident) else {
                let known: Vec<_> =
                    function.generic_parameters().map(|(it, _)| format!("`{it}`")).collect();
                let (name, known) = (&function.ident, join(&known));
                let message =
                    format!("`{name}` has no generic parameter `{ident}`; it has {known}");
                errors.push(Error::new(ident.span(), message));
                continue;
            };
            if listed.contains(&ident) {
                errors.push(Error::new(ident.span(), format!("`{ident}` has two lists")));
            }
            listed.push(ident);
            for row in &list.rows {
                errors.keep(check_value(ident, parameter, &row[column]));
            }
        }
    }
    for (ident, _) in function.generic_parameters().filter(|(it, _)| !listed.contains(it)) {
        let message = format!("`{ident}` has no list: add `{ident} = [...]` to `instances`");
        errors.push(Error::new(ident.span(), message));
    }
    errors.finish()
}

fn check_value(ident: &Ident, parameter: &GenericParam, value: &Value) -> syn::Result<()> {
    let wanted = match (parameter, &value.rust) {
        (GenericParam::Type(_), Rust::Const(_)) => "a type",
        (GenericParam::Const(_), Rust::Type(_)) => "a literal, such as `4` or `true`",
        _ => return value.cxx().map(drop),
    };
    Err(Error::new_spanned(value, format!("each value of `{ident}` must be {wanted}")))
}

/// The C++ name, in terms of the generic parameters. A bare name takes them all, in order.
fn template(function: &Function, name: Option<&LitStr>) -> syn::Result<String> {
    let parameters: Vec<_> = function.generic_parameters().map(|(it, _)| it.unraw()).collect();
    let with_all = |name: &str| Ok(format!("{name}<{}>", join(&parameters)));
    let Some(name) = name else {
        return with_all(&function.ident.unraw().to_string());
    };
    let (text, mut unused) = (name.value(), parameters.clone());
    spelling::substitute(&text, |word| {
        unused.retain(|parameter| parameter != word);
        None
    });
    if unused.len() == parameters.len() && !text.contains('<') {
        return with_all(&text);
    }
    // One that only the parameters' types use is still compared with C++.
    let types = || function.params.iter().map(|param| param.ty.to_token_stream());
    match unused.iter().find(|&it| !types().any(|ty| mentions(ty, it))) {
        None => Ok(text),
        Some(idle) => Err(Error::new(
            name.span(),
            format!(
                "`{idle}` is in neither this name nor a parameter's type, so it would change nothing"
            ),
        )),
    }
}

fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident.unraw() == *name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}
