//! The `fn` or `mod` under the attribute.

use proc_macro2::{Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Error, FnArg, GenericParam, Ident, Pat, ReturnType};

use super::Errors;

pub enum Item {
    Function(Function),
    Module(syn::ItemMod),
}

/// `fn name(parameters);`
pub struct Function {
    pub attrs: Vec<syn::Attribute>,
    pub vis: syn::Visibility,
    pub ident: Ident,
    pub generics: syn::Generics,
    pub params: Vec<Parameter>,
    /// The parentheses around the parameters.
    pub params_span: Span,
}

pub struct Parameter {
    /// Absent for `_`.
    pub ident: Option<Ident>,
    pub ty: syn::Type,
    /// The `#[specialize]` attribute, if it has one.
    pub specialize: Option<Span>,
}

impl Item {
    pub fn parse(tokens: TokenStream) -> syn::Result<Self> {
        let error = match syn::parse2(tokens.clone()) {
            Ok(function) => return Function::new(function).map(Self::Function),
            Err(error) => error,
        };
        match syn::parse2(tokens).map_err(|_| error)? {
            syn::Item::Mod(module) if module.content.is_some() => Ok(Self::Module(module)),
            syn::Item::Mod(module) => Err(Error::new(
                module.ident.span(),
                format!("write `mod {} {{}}`, with braces", module.ident),
            )),
            syn::Item::Fn(function) => Err(Error::new(
                function.block.span(),
                "the kernel's body is in its source file; replace this body with `;`",
            )),
            _ => Err(Error::new(
                Span::call_site(),
                "`#[kernel]` goes on `fn name(parameters);` or on `mod name {}`",
            )),
        }
    }
}

impl Function {
    /// The parameters that are types or constants.
    pub fn generic_parameters(&self) -> impl Iterator<Item = (&Ident, &GenericParam)> {
        self.generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Type(it) => Some((&it.ident, parameter)),
            GenericParam::Const(it) => Some((&it.ident, parameter)),
            GenericParam::Lifetime(_) => None,
        })
    }

    fn new(function: syn::ForeignItemFn) -> syn::Result<Self> {
        let sig = function.sig;
        let mut errors = Errors::default();
        let returned = match &sig.output {
            ReturnType::Type(_, ty) => Some(ty.span()),
            ReturnType::Default => None,
        };
        for (span, message) in [
            (returned, "a kernel returns nothing; remove the return type"),
            (
                sig.asyncness.map(|word| word.span),
                "remove `async`: a launch never waits for the device",
            ),
            (sig.constness.map(|word| word.span), "remove `const`"),
            (sig.variadic.as_ref().map(Spanned::span), "a kernel cannot be variadic"),
        ] {
            if let Some(span) = span {
                errors.push(Error::new(span, message));
            }
        }
        let params = (sig.inputs.into_iter())
            .filter_map(|input| errors.keep(Parameter::new(input)))
            .collect();
        errors.finish()?;
        Ok(Self {
            attrs: function.attrs,
            vis: function.vis,
            ident: sig.ident,
            generics: sig.generics,
            params,
            params_span: sig.paren_token.span.join(),
        })
    }
}

impl Parameter {
    fn new(input: FnArg) -> syn::Result<Self> {
        let expected = "expected `name: Type`";
        let FnArg::Typed(input) = input else {
            return Err(Error::new_spanned(input, expected));
        };
        let ident = match *input.pat {
            Pat::Ident(name) => Some(name.ident),
            Pat::Wild(_) => None,
            pattern => return Err(Error::new_spanned(pattern, expected)),
        };
        let mut specialize = None;
        for attr in &input.attrs {
            if !attr.path().is_ident("specialize") {
                let message = "the only attribute of a kernel's parameter is `#[specialize]`";
                return Err(Error::new_spanned(attr, message));
            }
            specialize = Some(attr.meta.require_path_only()?.span());
        }
        Ok(Self { ident, ty: *input.ty, specialize })
    }
}
