//! The one parser of `#[kernel]`. The macro and the command both turn a declaration into a
//! [`Request`] here, so they agree on what to compile.

mod attribute;
mod errors;
mod instances;
mod item;
mod package;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;

pub use attribute::{Attribute, Origin};
pub use errors::Errors;
pub use instances::{Instance, Rust, Value, blame_instance};
pub use item::{Function, Item, Parameter};
pub use package::{Package, PackageError};

pub use crate::written::UnsetVariable;
use crate::{Options, Request, Selection, Source, Written};

/// Set to `1`, this environment variable selects checked mode.
pub const CHECKED_VARIABLE: &str = "GPUKERNEL_CHECKED";

/// A `#[kernel(...)]` attribute and the item under it.
pub struct Declaration {
    pub attribute: Attribute,
    pub item: Item,
    /// Empty unless the item is a generic function.
    pub instances: Vec<Instance>,
}

impl Declaration {
    /// `arguments` is what stands between the attribute's parentheses. Every mistake is reported.
    pub fn parse(arguments: TokenStream, item: TokenStream) -> syn::Result<Self> {
        let mut errors = Errors::default();
        let attribute = errors.keep(Attribute::parse(arguments));
        let item = errors.keep(Item::parse(item));
        let mut instances = Vec::new();
        if let (Some(attribute), Some(item)) = (&attribute, &item) {
            attribute.check_form(item, &mut errors);
            if let Item::Function(function) = item {
                let (table, name) = (attribute.instances.as_ref(), attribute.name.as_ref());
                instances = errors.keep(instances::of(function, table, name)).unwrap_or_default();
            }
        }
        errors.finish()?;
        let (attribute, item) = attribute.zip(item).expect("neither part had an error");
        Ok(Self { attribute, item, instances })
    }

    /// The request for the first of [`Self::selections`], with each `${VAR}` read from `env`.
    pub fn request(
        &self,
        package: &Package,
        env: impl Fn(&str) -> Option<String>,
    ) -> Result<Request, UnsetVariable> {
        self.written(package, env).resolve()
    }

    /// The request for the first of [`Self::selections`], with the package's defaults filled in.
    pub fn written(&self, package: &Package, env: impl Fn(&str) -> Option<String>) -> Written {
        let (own, defaults) = (&self.attribute.settings, &package.defaults);
        let source = match &self.attribute.origin {
            Origin::File(file) => Source::File(file.value().into()),
            Origin::Code(code) => Source::Code(code.value()),
        };
        let inherited = defaults.defines.iter().filter(|default| {
            let mut names = own.defines.iter().map(|define| macro_name(define));
            !names.any(|name| name == macro_name(default))
        });
        let include = own.include.iter().chain(&defaults.include);
        let options = Options {
            defines: inherited.chain(&own.defines).cloned().collect(),
            include: include.map(Into::into).collect(),
            std: own.std.clone().or_else(|| defaults.std.clone()),
            arch: own.arch.clone().or_else(|| defaults.arch.clone()),
            fast_math: own.fast_math.or(defaults.fast_math).unwrap_or(false),
            checked: env(CHECKED_VARIABLE).as_deref() == Some("1"),
        };
        let selection = self.selections().swap_remove(0);
        Written::new(&Request { root: package.root.clone(), source, selection, options }, env)
    }

    /// Its Rust name.
    pub fn name(&self) -> &syn::Ident {
        match &self.item {
            Item::Function(function) => &function.ident,
            Item::Module(module) => &module.ident,
        }
    }

    /// One for each instance, or else one.
    pub fn selections(&self) -> Vec<Selection> {
        match &self.instances[..] {
            [] => vec![self.selection()],
            all => all.iter().map(|instance| Selection::Named(instance.cxx.clone())).collect(),
        }
    }

    fn selection(&self) -> Selection {
        let Attribute { name, only, .. } = &self.attribute;
        match (&self.item, name, only) {
            (Item::Function(_), Some(name), _) => Selection::Named(name.value()),
            (Item::Function(function), None, _) => {
                Selection::Named(function.ident.unraw().to_string())
            }
            (Item::Module(_), _, Some(globs)) => {
                Selection::Matching(globs.iter().map(syn::LitStr::value).collect())
            }
            (Item::Module(_), _, None) => Selection::All,
        }
    }
}

fn macro_name(define: &str) -> &str {
    define.split(['=', '(']).next().unwrap_or(define)
}

#[cfg(test)]
mod tests;
