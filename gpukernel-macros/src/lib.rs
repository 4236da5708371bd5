//! The `#[kernel]` attribute and the derives. Use them through `gpukernel-rt`.

#![forbid(unsafe_code)]

mod compile;
mod derive;
mod generate;
mod lints;
mod messages;
mod parse;
mod paths;
mod warning;
mod watch;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Compiles a CUDA, OpenCL C or LLVM IR source, embeds the result, and generates typed launches.
///
/// On `fn name(parameters);` it checks the parameters against the kernel of that name, and
/// generates `name::launch(&stream, config, arguments...)` and `name::module()`. On `mod name {}`
/// it generates a `launch` for every kernel of the source, a Rust type for every struct and enum,
/// and an accessor for every `__device__` and `__constant__` variable.
///
/// | Key | Meaning |
/// |---|---|
/// | `source = "kernels/a.cu"` | The file, relative to `Cargo.toml`. `${VAR}` is expanded. |
/// | `code = r#"..."#` | CUDA text, instead of a file. |
/// | `name = "scale<float, 4>"` | On a `fn`: the C++ name, if it differs. Instantiates templates. |
/// | `instances(T = [f32, f16], N = [1, 4])` | On a generic `fn`: the instances to compile. |
/// | `only = ["affine_*"]` | On a `mod`: the kernels to compile. |
/// | `specialize = ["radius"]` | On a `mod`: the parameters to treat as `#[specialize]`. |
/// | `defines = ["N=4"]`, `include = ["dir"]` | Macros and include folders. |
/// | `std = "c++17"`, `arch = "sm_80"` | The language standard, and what `__CUDA_ARCH__` follows. |
/// | `fast_math = true` | Allows approximate maths. |
///
/// `#[specialize]` on a scalar parameter builds the kernel for each value that is passed, with the
/// value as a constant.
#[proc_macro_attribute]
pub fn kernel(arguments: TokenStream, item: TokenStream) -> TokenStream {
    generate::expand(arguments.into(), item.into()).into()
}

/// Implements `DeviceCopy` for a `#[repr(C)]` struct or union whose fields all implement it.
#[proc_macro_derive(DeviceCopy)]
pub fn derive_device_copy(item: TokenStream) -> TokenStream {
    derive::device_copy(&parse_macro_input!(item as DeriveInput))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Implements `KernelArg` for a struct whose fields all implement it, or for an enum without
/// fields.
#[proc_macro_derive(KernelArg)]
pub fn derive_kernel_arg(item: TokenStream) -> TokenStream {
    derive::kernel_arg(&parse_macro_input!(item as DeriveInput))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
