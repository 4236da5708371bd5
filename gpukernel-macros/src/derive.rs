//! `#[derive(DeviceCopy)]` and `#[derive(KernelArg)]`.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, Generics, Member, Meta, Token, Type};

use crate::parse::bare;
use crate::paths::{Private, Runtime};

pub fn device_copy(input: &DeriveInput) -> syn::Result<TokenStream> {
    let shape = |ty: &Type| quote_spanned!(ty.span()=> <#ty as #Runtime::DeviceCopy>::SHAPE);
    let kind = match &input.data {
        Data::Struct(data) => {
            let fields = field_shapes(&data.fields, shape, |member| {
                quote!(::core::mem::offset_of!(Self, #member))
            });
            quote!(#Private::Kind::Struct(#fields))
        }
        Data::Union(data) => {
            let fields = field_shapes(&data.fields.clone().into(), shape, |_| quote!(0));
            quote!(#Private::Kind::Union(#fields))
        }
        Data::Enum(data) => {
            return Err(Error::new(
                data.enum_token.span,
                "an enum cannot be `DeviceCopy`, because a kernel may store any bits in a buffer\n  \
                 help: derive `KernelArg` to pass it by value, or keep its integer in the buffer",
            ));
        }
    };
    require_c_layout(input)?;
    let (name, shape) = (&input.ident, own_shape(input, &kind));
    let mut generics = input.generics.clone();
    for param in generics.type_params_mut() {
        param.bounds.push(syn::parse_quote!(#Runtime::DeviceCopy));
    }
    let (parameters, arguments, conditions) = generics.split_for_impl();
    // The shape names each field's own, so the impl compiles only if they all have one.
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #parameters #Runtime::DeviceCopy for #name #arguments #conditions {
            const SHAPE: &'static #Private::Shape = #shape;
        }
    })
}

fn require_c_layout(input: &DeriveInput) -> syn::Result<()> {
    for attr in input.attrs.iter().filter(|attr| attr.path().is_ident("repr")) {
        let hints = attr.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)?;
        let mut hints = hints.iter().map(Meta::path);
        if hints.any(|hint| hint.is_ident("C") || hint.is_ident("transparent")) {
            return Ok(());
        }
    }
    Err(Error::new(
        input.ident.span(),
        "`DeviceCopy` needs the layout that C++ uses\n  help: add `#[repr(C)]`",
    ))
}

pub fn kernel_arg(input: &DeriveInput) -> syn::Result<TokenStream> {
    let mut generics = input.generics.clone();
    let (kind, write) = match &input.data {
        Data::Struct(data) => {
            bound_fields(&mut generics, &data.fields);
            let fields = field_shapes(&data.fields, argument_shape, |_| quote!(0));
            let writes = (data.fields.iter().zip(data.fields.members()))
                .map(|(field, member)| write_value(&field.ty, &quote!(&self.#member)));
            (quote!(#Private::Kind::Flattened(#fields)), quote!(#(#writes;)*))
        }
        Data::Enum(data) => enumeration(data)?,
        Data::Union(data) => {
            let message = "a union travels as bytes\n  help: derive `DeviceCopy` instead";
            return Err(Error::new(data.union_token.span, message));
        }
    };
    let (name, shape) = (&input.ident, own_shape(input, &kind));
    let (parameters, arguments, conditions) = generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        unsafe impl #parameters #Runtime::KernelArg for #name #arguments #conditions {
            const ARGUMENT: &'static #Private::Shape = #shape;

            #[inline]
            fn write(&self, __writer: &mut #Private::Writer<'_>) {
                #write
            }
        }
    })
}

/// Requires `KernelArg` of each field that mentions a type parameter which is not yet `DeviceCopy`.
/// Bounds on other fields could only confuse rustc, when two differ in nothing but a lifetime.
fn bound_fields(generics: &mut Generics, fields: &Fields) {
    let open: Vec<_> = (generics.type_params())
        .filter(|param| !mentions(param.bounds.to_token_stream(), "DeviceCopy"))
        .map(|param| param.ident.to_string())
        .collect();
    for field in fields {
        let mut ty = bare(&field.ty);
        while let Type::Array(array) = ty {
            ty = bare(&array.elem);
        }
        if open.iter().any(|name| mentions(ty.to_token_stream(), name)) {
            let bound = syn::parse_quote!(#ty: #Runtime::KernelArg);
            generics.make_where_clause().predicates.push(bound);
        }
    }
}

fn mentions(tokens: TokenStream, name: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == name,
        TokenTree::Group(group) => mentions(group.stream(), name),
        _ => false,
    })
}

fn enumeration(data: &DataEnum) -> syn::Result<(TokenStream, TokenStream)> {
    if let Some(variant) = (data.variants.iter()).find(|variant| !variant.fields.is_empty()) {
        let message = "a C++ enum is only a number\n  help: remove this variant's fields";
        return Err(Error::new_spanned(&variant.fields, message));
    }
    let variants: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names = variants.iter().map(|variant| variant.unraw().to_string());
    Ok((
        quote!(#Private::Kind::Enum(&[#((#names, Self::#variants as ::core::primitive::i128)),*])),
        quote!(__writer.integer(match *self {
            #(Self::#variants => Self::#variants as ::core::primitive::i128,)*
        })),
    ))
}

// Arrays are spelt out, because `[T; N]` can implement `KernelArg` either through `DeviceCopy` or
// through its elements, but not both.

pub fn argument_shape(ty: &Type) -> TokenStream {
    match bare(ty) {
        Type::Array(array) => {
            let (element, len) = (argument_shape(&array.elem), &array.len);
            quote!(const { &#Private::Shape::array(#element, #len) })
        }
        _ => quote_spanned!(ty.span()=> <#ty as #Runtime::KernelArg>::ARGUMENT),
    }
}

/// Hands `value`, a reference to a `ty`, to the `__writer` in scope.
pub fn write_value(ty: &Type, value: &TokenStream) -> TokenStream {
    match bare(ty) {
        Type::Array(array) => {
            let shape = argument_shape(&array.elem);
            let element = write_value(&array.elem, &quote!(__element));
            quote! {
                __writer.array(#value, #shape, |__element, __writer| #element)
            }
        }
        _ => {
            let write = quote_spanned!(ty.span()=> <#ty as #Runtime::KernelArg>::write);
            quote!(#write(#value, __writer))
        }
    }
}

fn field_shapes(
    fields: &Fields,
    shape: impl Fn(&Type) -> TokenStream,
    offset: impl Fn(&Member) -> TokenStream,
) -> TokenStream {
    let fields = fields.iter().zip(fields.members()).map(|(field, member)| {
        let name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        };
        let (offset, shape) = (offset(&member), shape(&field.ty));
        quote!(#Private::Field { name: #name, offset: #offset, shape: #shape })
    });
    quote!(&[#(#fields),*])
}

fn own_shape(input: &DeriveInput, kind: &TokenStream) -> TokenStream {
    let name = input.ident.unraw().to_string();
    quote!(&#Private::Shape::of::<Self>(#name, #kind))
}
