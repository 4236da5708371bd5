//! The keys between the parentheses of `#[kernel(...)]`.

use proc_macro2::{Span, TokenStream};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprLit, Lit, LitStr, Meta, Token};

use super::instances::Table;
use super::package::Settings;
use super::{Errors, Item};

pub struct Attribute {
    pub origin: Origin,
    pub name: Option<LitStr>,
    pub instances: Option<Table>,
    pub only: Option<Vec<LitStr>>,
    /// Each is `parameter` or `kernel::parameter`.
    pub specialize: Vec<LitStr>,
    pub(super) settings: Settings,
}

/// Where the kernel's text comes from.
pub enum Origin {
    File(LitStr),
    Code(LitStr),
}

impl Origin {
    pub fn span(&self) -> Span {
        let (Self::File(literal) | Self::Code(literal)) = self;
        literal.span()
    }
}

#[derive(Default)]
struct Keys {
    seen: Vec<String>,
    origin: Option<Origin>,
    name: Option<LitStr>,
    instances: Option<Table>,
    only: Option<Vec<LitStr>>,
    specialize: Vec<LitStr>,
    settings: Settings,
}

impl Attribute {
    pub(super) fn parse(arguments: TokenStream) -> syn::Result<Self> {
        let mut errors = Errors::default();
        let mut keys = Keys::default();
        let entries =
            Punctuated::<Meta, Token![,]>::parse_terminated.parse2(arguments).map_err(|error| {
                let expected = "expected `key = value`, as in `source = \"kernels/file.cu\"`";
                Error::new(error.span(), expected)
            })?;
        for entry in &entries {
            errors.keep(keys.read(entry));
        }
        errors.finish()?;
        let missing = "say where the kernel is: add `source = \"kernels/file.cu\"` or \
                       `code = r#\"...\"#`";
        Ok(Self {
            origin: keys.origin.ok_or_else(|| Error::new(Span::call_site(), missing))?,
            name: keys.name,
            instances: keys.instances,
            only: keys.only,
            specialize: keys.specialize,
            settings: keys.settings,
        })
    }

    /// Refuses the keys that belong to the other form.
    pub(super) fn check_form(&self, item: &Item, errors: &mut Errors) {
        let misplaced = match item {
            Item::Function(_) => vec![
                (
                    self.only.as_ref().and_then(|globs| globs.first()).map(LitStr::span),
                    "`only` is for the `mod` form; a `fn` names its kernel with `name = \"...\"`",
                ),
                (
                    self.specialize.first().map(LitStr::span),
                    "`specialize` is for the `mod` form; in a `fn`, put `#[specialize]` on the \
                     parameter",
                ),
            ],
            Item::Module(_) => vec![
                (
                    self.name.as_ref().map(LitStr::span),
                    "`name` is for the `fn` form; a `mod` selects kernels with `only = [\"...\"]`",
                ),
                (
                    self.instances.as_ref().map(|table| table.span),
                    "`instances` is for the `fn` form; declare each template with a generic `fn`",
                ),
            ],
        };
        for (span, message) in misplaced {
            if let Some(span) = span {
                errors.push(Error::new(span, message));
            }
        }
    }
}

impl Keys {
    fn read(&mut self, entry: &Meta) -> syn::Result<()> {
        let key = entry.path().require_ident()?.to_string();
        let fail = |message: String| Err(Error::new(entry.path().span(), message));
        if self.seen.contains(&key) {
            return fail(format!("`{key}` is given twice"));
        }
        let values = |list: Vec<LitStr>| list.iter().map(LitStr::value).collect();
        match key.as_str() {
            "source" | "code" if self.origin.is_some() => {
                return fail("give either `source` or `code`, not both".into());
            }
            "source" => self.origin = Some(Origin::File(string(entry)?)),
            "code" => self.origin = Some(Origin::Code(string(entry)?)),
            "name" => self.name = Some(string(entry)?),
            "instances" => self.instances = Some(Table::parse(entry)?),
            "only" => match strings(entry)? {
                globs if globs.is_empty() => {
                    return fail("an empty `only` selects nothing; remove it to get all".into());
                }
                globs => self.only = Some(globs),
            },
            "specialize" => self.specialize = strings(entry)?,
            "defines" => self.settings.defines = values(strings(entry)?),
            "include" => self.settings.include = values(strings(entry)?),
            "std" => self.settings.std = Some(string(entry)?.value()),
            "arch" => self.settings.arch = Some(string(entry)?.value()),
            "fast_math" => self.settings.fast_math = Some(flag(entry)?),
            _ => {
                return fail(format!(
                    "unknown key `{key}`; the keys are `source`, `code`, `name`, `instances`, \
                     `defines`, `include`, `std`, `arch`, `fast_math`, `only` and `specialize`"
                ));
            }
        }
        self.seen.push(key);
        Ok(())
    }
}

/// Looks through the invisible group that `macro_rules!` puts around a substituted value.
fn ungrouped(value: &Expr) -> &Expr {
    match value {
        Expr::Group(group) => ungrouped(&group.expr),
        value => value,
    }
}

fn literal(value: &Expr) -> Option<&Lit> {
    match ungrouped(value) {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        _ => None,
    }
}

fn string_literal(value: &Expr) -> syn::Result<LitStr> {
    match literal(value) {
        Some(Lit::Str(text)) => Ok(text.clone()),
        _ => Err(Error::new_spanned(value, "expected a string literal")),
    }
}

fn string(entry: &Meta) -> syn::Result<LitStr> {
    string_literal(&entry.require_name_value()?.value)
}

/// A list of strings, or one string that stands for a list of one.
fn strings(entry: &Meta) -> syn::Result<Vec<LitStr>> {
    match ungrouped(&entry.require_name_value()?.value) {
        Expr::Array(list) => list.elems.iter().map(string_literal).collect(),
        value => string_literal(value).map(|text| vec![text]).map_err(|_| {
            Error::new_spanned(value, "expected a list of strings, as in `[\"a\", \"b\"]`")
        }),
    }
}

fn flag(entry: &Meta) -> syn::Result<bool> {
    if let Meta::Path(_) = entry {
        return Ok(true);
    }
    let value = &entry.require_name_value()?.value;
    match literal(value) {
        Some(Lit::Bool(flag)) => Ok(flag.value),
        _ => Err(Error::new_spanned(value, "expected `true` or `false`")),
    }
}
