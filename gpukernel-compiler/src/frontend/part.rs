//! One translation serves many selections: their parts are merged before it, and cut out after it.

use gpukernel_abi::{Artifact, Kernel, Refusal, TypeId, Types};
use gpukernel_build::prune;
use inkwell::module::Module;
use rustc_hash::FxHashSet;

use super::debug_info::handles;
use super::unit::{KernelDecl, Unit, VariableDecl};

/// What one selection picks from a source. Its types are its own, so that what is generated for a
/// declaration does not depend on the others.
pub struct Part {
    pub types: Types,
    pub kernels: Vec<KernelDecl>,
    pub variables: Vec<VariableDecl>,
    /// The kernels whose parameters cannot be passed, or that need code with errors.
    pub refused: Vec<Refusal>,
}

/// Has each kernel and each variable of the parts once.
pub fn merge<'a, 'ctx>(
    module: Module<'ctx>,
    parts: impl Iterator<Item = &'a Part>,
    is_cuda: bool,
) -> Unit<'ctx> {
    let (mut types, mut kernels, mut variables) = (Types::default(), Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for part in parts {
        let start = types.0.len() as u32;
        for mut ty in part.types.0.iter().cloned() {
            prune::inner_types(&mut ty.kind).into_iter().for_each(|inner| *inner += start);
            types.0.push(ty);
        }
        for kernel in part.kernels.iter().filter(|it| seen.insert(&it.signature.symbol)) {
            let mut kernel = kernel.clone();
            kernel.signature.params.iter_mut().for_each(|param| param.ty.0 += start);
            kernels.push(kernel);
        }
        for variable in part.variables.iter().filter(|it| seen.insert(&it.symbol)) {
            variables.push(VariableDecl { ty: TypeId(variable.ty.0 + start), ..variable.clone() });
        }
    }
    Unit { module, types, kernels, variables, is_cuda }
}

impl Part {
    /// Its own artifact, from that of the merged parts.
    pub fn cut_from(mut self, whole: &Artifact) -> Artifact {
        let (mut kernels, mut refused) = (Vec::new(), Vec::new());
        for KernelDecl { signature, handles, .. } in self.kernels {
            let symbol = &signature.symbol;
            if let Some(kernel) = whole.kernels.iter().find(|it| it.signature.symbol == *symbol) {
                let mut kernel = Kernel { signature, ..kernel.clone() };
                handles::retype(&mut self.types, &mut kernel, &handles);
                kernels.push(kernel);
            } else if let Some(it) = whole.refused.iter().find(|it| it.signature.symbol == *symbol)
            {
                refused.push(Refusal { signature, reason: it.reason.clone() });
            }
        }
        refused.extend(self.refused);

        let index = |decl: &VariableDecl| {
            let mut all = whole.variables.iter();
            Some(all.position(|it| it.symbol == decl.symbol && it.declared.is_some())? as u32)
        };
        let declared = self.variables.iter().filter_map(index);
        let mut variables = prune::variables(&whole.variables, declared, &mut kernels);
        for variable in &mut variables {
            let own = self.variables.iter().find(|decl| decl.symbol == variable.symbol);
            variable.declared =
                (variable.declared.take().and(own)).map(|it| (it.name.clone(), it.ty));
        }
        Artifact { types: self.types, kernels, variables, refused }
    }
}
