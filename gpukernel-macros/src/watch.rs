//! The items that make cargo expand a declaration again when an input changes.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use gpukernel_build::store::Premise;
use proc_macro2::TokenStream;
use quote::quote;

/// An unnamed constant is never part of the binary.
pub fn watch(
    files: &BTreeSet<PathBuf>,
    variables: &BTreeSet<String>,
    premises: &[Premise],
) -> TokenStream {
    // A crate's declarations have most of their premises in common, and one mention is enough.
    static MENTIONED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let mut mentioned = MENTIONED.lock().unwrap_or_else(PoisonError::into_inner);
    let premises = premises.iter().filter_map(Premise::variable);
    let premises = premises.filter(|name| mentioned.insert(name.clone()));
    let files = files.iter().filter(|file| file.is_file()).filter_map(|file| file.to_str());
    quote! {
        const _: () = {
            #(let _ = ::core::include_bytes!(#files);)*
            #(let _ = ::core::option_env!(#variables);)*
            #(let _ = ::core::option_env!(#premises);)*
        };
    }
}
