//! The `launch` and `module` functions, which both forms share.

use gpukernel_abi::{Kernel, Param, Signature, TypeKind, Types};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};

use super::cxx_doc;
use crate::parse::Slice;
use crate::paths::{Private, Runtime};

pub struct Argument {
    pub name: Ident,
    pub ty: TokenStream,
    /// Hands the value to the `__writer` in scope.
    pub write: TokenStream,
}

impl Argument {
    pub fn slice(name: Ident, slice: Slice<impl ToTokens>) -> Self {
        let accepted = match (slice.nullable, slice.mutable) {
            (false, false) => quote!(SliceArg),
            (false, true) => quote!(SliceMutArg),
            (true, false) => quote!(NullableArg),
            (true, true) => quote!(NullableMutArg),
        };
        let element = slice.element;
        Self {
            ty: quote!(impl #Runtime::#accepted<#element>),
            write: quote!(__writer.pointer(&#name)),
            name,
        }
    }
}

/// Which kernel a launch runs, and how its arguments are written.
pub struct Callee {
    /// The `EmbeddedModule`.
    pub module: TokenStream,
    pub index: usize,
    /// A reference to the `Step`s.
    pub plan: TokenStream,
    /// The index of each specialised parameter.
    pub specialize: Vec<u32>,
}

/// The names of the two leading parameters, which no kernel parameter can shadow.
fn leading() -> [Ident; 2] {
    ["stream", "config"].map(|name| Ident::new(name, Span::mixed_site()))
}

pub fn body(callee: &Callee, arguments: &[Argument]) -> TokenStream {
    let Callee { module, index, plan, specialize } = callee;
    let [stream, config] = leading();
    let writes = arguments.iter().map(|argument| &argument.write);
    quote! {
        let __write = |__packer: &mut #Private::Packer| {
            let __writer = &mut #Private::Writer::new(__packer, #plan);
            #(#writes;)*
            __writer.finish()
        };
        // The caller vouches for the kernel, and the plan was made from this artifact.
        unsafe { #module.launch(#index, #stream, #config, &[#(#specialize),*], __write) }
    }
}

/// Everything of `launch` but its body.
pub fn head(vis: &impl ToTokens, generics: &syn::Generics, arguments: &[Argument]) -> TokenStream {
    let [stream, config] = leading();
    let params = (arguments.iter()).map(|Argument { name, ty, .. }| quote!(#name: #ty));
    let conditions = &generics.where_clause;
    quote! {
        /// Queues the kernel on `stream`, and returns without waiting for it.
        ///
        /// # Errors
        ///
        /// If the device cannot build the kernel or run it with `config`, or if a buffer belongs to
        /// another device.
        ///
        /// # Safety
        ///
        /// With this `config` and these arguments, the kernel must stay within the memory that it
        /// is given, must not write through a `const` pointer, and must be free of data races.
        #[allow(dead_code, non_snake_case, unused_variables, clippy::too_many_arguments)]
        #vis unsafe fn launch #generics(
            #stream: &#Runtime::Stream,
            #config: #Runtime::LaunchConfig,
            #(#params),*
        ) -> #Runtime::Result<()> #conditions
    }
}

/// The function `module`, whose body is `value`.
pub fn module_function(
    vis: &impl ToTokens,
    bound: Option<&syn::WherePredicate>,
    value: &TokenStream,
) -> TokenStream {
    let bound = bound.iter();
    quote! {
        /// The compiled module, for its variables and for launches by name.
        #[allow(dead_code)]
        #vis fn module() -> #Runtime::Module #(where #bound)* {
            #value
        }
    }
}

pub fn signatures_doc(signatures: &[&Signature]) -> TokenStream {
    let (mut text, mut last) = (String::new(), None);
    for signature in signatures {
        if let Some(place) = &signature.location
            && last.replace(place) != Some(place)
        {
            text += &format!("// {place}\n");
        }
        text += &format!("__global__ void {signature};\n");
    }
    cxx_doc(text.trim_end())
}

/// The offset of a parameter in the argument block, and its first pointer slot.
pub fn position(kernel: &Kernel, index: usize) -> (u32, usize) {
    let (offset, slots) = (kernel.layout.params[index], &kernel.layout.pointers);
    (offset, slots.partition_point(|slot| slot.offset < offset))
}

pub fn require_scalar(types: &Types, param: &Param, span: Span) -> syn::Result<()> {
    use TypeKind::{BFloat16, Bool, Char, Enum, Float, Half, Int, Signless};
    let ty = &types[param.ty];
    match ty.kind {
        Bool | Int { .. } | Char | Signless | Float | Half | BFloat16 | Enum { .. }
            if ty.size <= 8 =>
        {
            Ok(())
        }
        _ => Err(syn::Error::new(
            span,
            format!("only a scalar of up to 8 bytes can be specialised, and `{param}` is not one"),
        )),
    }
}
