//! Lets constants name a generic declaration's types as they are in one instance. In a block, an
//! alias or a constant takes the place of each generic parameter.

use gpukernel_build::declaration::{Function, Instance, Parameter, Rust};
use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::visit_mut::{self, VisitMut};
use syn::{GenericParam, Generics, Type, TypePath};

use crate::parse::{with_static_lifetimes, without_own_lifetimes};

pub struct Scope<'a> {
    function: &'a Function,
    /// The types and constants, with the bounds that name none of the declaration's lifetimes.
    generics: Generics,
    parameters: Vec<Parameter>,
    /// Types such as `T::Sum`. An alias has no bounds that could tell whose `Sum` that is, so each
    /// becomes an associated type of the kernel.
    associated: Vec<TypePath>,
}

impl<'a> Scope<'a> {
    pub fn new(function: &'a Function) -> Self {
        let generics = without_own_lifetimes(&function.generics);
        let mut scope = Self { function, generics, parameters: Vec::new(), associated: Vec::new() };
        for Parameter { ident, ty, specialize } in &function.params {
            let mut ty = with_static_lifetimes(ty);
            scope.visit_type_mut(&mut ty);
            scope.parameters.push(Parameter { ident: ident.clone(), ty, specialize: *specialize });
        }
        scope
    }

    pub fn generics(&self) -> &Generics {
        &self.generics
    }

    /// The declared parameters, for use inside [`Self::around`].
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// What those need beside them.
    pub fn items(&self) -> TokenStream {
        let (parameters, arguments, conditions) = self.generics.split_for_impl();
        let ident = &self.function.ident;
        let each = self.associated.iter().enumerate().map(|(index, ty)| {
            let name = format_ident!("__Associated{index}");
            quote! {
                trait #name {
                    type Type;
                }
                impl #parameters #name for #ident #arguments #conditions {
                    type Type = #ty;
                }
            }
        });
        each.collect()
    }

    /// A block with `body` in it. It takes two steps, since an argument may have a parameter's name.
    pub fn around(&self, instance: &Instance, body: &TokenStream) -> TokenStream {
        let (mut outer, mut inner) = (TokenStream::new(), TokenStream::new());
        let allow = quote!(#[allow(dead_code, nonstandard_style, clippy::upper_case_acronyms)]);
        for ((name, parameter), value) in
            self.function.generic_parameters().zip(&instance.arguments)
        {
            match (parameter, &value.rust) {
                (GenericParam::Const(parameter), _) => {
                    let ty = &parameter.ty;
                    inner.extend(quote!(#allow const #name: #ty = #value;));
                }
                (_, Rust::Type(ty)) => {
                    let (step, ty) = (format_ident!("__Given{}", name), with_static_lifetimes(ty));
                    outer.extend(quote!(#allow type #step = #ty;));
                    inner.extend(quote!(#allow type #name = #step;));
                }
                (_, Rust::Const(_)) => unreachable!("the parser gives a type parameter types"),
            }
        }
        quote!({ #outer { #inner #body } })
    }
}

impl VisitMut for Scope<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        if let Type::Path(path @ TypePath { qself: None, .. }) = ty
            && path.path.leading_colon.is_none()
            && path.path.segments.len() > 1
            && self.generics.type_params().any(|it| it.ident == path.path.segments[0].ident)
        {
            let name = format_ident!("__Associated{}", self.associated.len());
            self.associated.push(path.clone());
            let (ident, arguments) = (&self.function.ident, self.generics.split_for_impl().1);
            let arguments = arguments.to_token_stream();
            *ty = syn::parse_quote!(<#ident #arguments as #name>::Type);
        } else {
            visit_mut::visit_type_mut(self, ty);
        }
    }
}
