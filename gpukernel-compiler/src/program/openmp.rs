//! Makes the OpenMP of a host half run on libgomp, the library that the rest of the program uses.

use gpukernel_abi::Diagnostic;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};

use super::native;
use crate::frontend::clang;
use crate::frontend::llvm::Val;

/// How the names in LLVM's own library start.
const PREFIX: &str = "__kmpc_";
/// As in `openmp.c`.
const MOST_CAPTURES: u64 = 64;

pub fn link<'ctx>(context: &'ctx Context, module: &Module<'ctx>) -> Result<(), Diagnostic> {
    let is_libraries = |it: &Val<'_>| it.name().starts_with(PREFIX);
    if !Val::functions(module).any(|it| is_libraries(&it)) {
        return Ok(());
    }
    let regions = Val::function(module, "__kmpc_fork_call").into_iter().flat_map(Val::users);
    if regions.filter_map(|call| call.operand(1).int_value()).any(|it| it > MOST_CAPTURES) {
        return Err(unsupported(&format!(
            "a region that uses more than {MOST_CAPTURES} variables"
        )));
    }
    let bitcode =
        native::compile_c(include_str!("openmp.c"), &["-c", "-emit-llvm", "-O1", "-std=c2x"])?;
    let library = clang::parse(context, &bitcode)?;
    module.link_in_module(library).map_err(|error| Diagnostic::error(error.to_string()))?;
    for function in module.get_functions() {
        let name = function.get_name().to_string_lossy();
        match name.strip_prefix(PREFIX) {
            Some(name) if function.as_global_value().is_declaration() => {
                return Err(unsupported(&format!("`{}`", name.trim_start_matches("omp_"))));
            }
            Some(_) => function.set_linkage(Linkage::Internal),
            None => {}
        }
    }
    Ok(())
}

fn unsupported(what: &str) -> Diagnostic {
    Diagnostic::error(format!("in a CUDA file, OpenMP is not supported with {what}"))
        .with_help("move that code to a C++ file, which the host compiler takes")
}
