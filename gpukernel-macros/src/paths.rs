//! The paths that generated code starts from.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// The path of `gpukernel-rt`.
pub struct Runtime;

/// The path of what `gpukernel-rt` exports for generated code.
pub struct Private;

impl ToTokens for Runtime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(quote!(::gpukernel_rt));
    }
}

impl ToTokens for Private {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(quote!(#Runtime::__private));
    }
}
