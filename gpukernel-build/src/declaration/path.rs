//! `${VAR}` in paths.

use std::path::PathBuf;

use proc_macro2::Span;

/// A path names a variable that is not set. The command meets this whenever a build script is to
/// provide the value, and leaves that declaration to the macro.
#[derive(Debug, thiserror::Error)]
#[error(
    "the environment variable `{name}` is not set; a build script sets it by printing \
     `cargo::rustc-env={name}=...`"
)]
pub struct UnsetVariable {
    pub name: String,
    pub span: Span,
}

impl From<UnsetVariable> for syn::Error {
    fn from(error: UnsetVariable) -> Self {
        Self::new(error.span, error)
    }
}

pub(super) fn expand(
    mut text: &str,
    span: Span,
    env: &impl Fn(&str) -> Option<String>,
) -> Result<PathBuf, UnsetVariable> {
    let mut path = String::new();
    while let Some((before, after)) = text.split_once("${")
        && let Some((name, rest)) = after.split_once('}')
    {
        let unset = || UnsetVariable { name: name.to_owned(), span };
        path += before;
        path += &env(name).ok_or_else(unset)?;
        text = rest;
    }
    Ok((path + text).into())
}
