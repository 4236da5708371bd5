//! Cuts an artifact down to some kernels, so that a declaration embeds nothing else.

use std::collections::BTreeSet;

use gpukernel_abi::{Artifact, DriverArg, Kernel, TypeId, TypeKind, Types, Variable};

pub fn to_kernel(artifact: &Artifact, kernel: &Kernel) -> Artifact {
    let mut kernel = kernel.clone();
    let mut variables = variables(&artifact.variables, [], std::slice::from_mut(&mut kernel));
    let used = type_uses(&mut kernel, &mut variables).map(|index| *index);
    let kept = closure(used.collect(), |index| {
        let mut kind = artifact.types[TypeId(index)].kind.clone();
        inner_types(&mut kind).into_iter().map(|index| *index).collect()
    });
    let mut types = select(&artifact.types.0, &kept);
    let inner = types.iter_mut().flat_map(|ty| inner_types(&mut ty.kind));
    renumber(type_uses(&mut kernel, &mut variables).chain(inner), &kept);

    Artifact { types: Types(types), kernels: vec![kernel], variables, refused: Vec::new() }
}

/// The `wanted` ones of `all`, then those that the kernels use, then what any of them points to.
/// The kernels are changed to use the result.
pub fn variables(
    all: &[Variable],
    wanted: impl IntoIterator<Item = u32>,
    kernels: &mut [Kernel],
) -> Vec<Variable> {
    let mut places = vec![None; all.len()];
    let mut keep = |kept: &mut Vec<Variable>, index: u32| {
        *places[index as usize].get_or_insert_with(|| {
            kept.push(all[index as usize].clone());
            kept.len() as u32 - 1
        })
    };
    let mut kept = Vec::new();
    for index in wanted {
        keep(&mut kept, index);
    }
    let programs = kernels.iter_mut().flat_map(|kernel| &mut kernel.programs);
    for arg in programs.flat_map(|program| &mut program.args) {
        if let DriverArg::Variable(index, _) = arg {
            *index = keep(&mut kept, *index);
        }
    }
    let mut next = 0;
    while next < kept.len() {
        let mut relocations = std::mem::take(&mut kept[next].relocations);
        relocations.iter_mut().for_each(|entry| entry.target = keep(&mut kept, entry.target));
        kept[next].relocations = relocations;
        next += 1;
    }
    kept
}

fn type_uses<'a>(
    kernel: &'a mut Kernel,
    variables: &'a mut [Variable],
) -> impl Iterator<Item = &'a mut u32> {
    let params = (kernel.signature.params.iter_mut()).map(|param| &mut param.ty.0);
    let declared = variables.iter_mut().flat_map(|variable| &mut variable.declared);
    params.chain(declared.map(|(_, ty)| &mut ty.0))
}

/// The indices of the types that a type is made of or points to.
pub fn inner_types(kind: &mut TypeKind) -> Vec<&mut u32> {
    match kind {
        TypeKind::Pointer { pointee: ty, .. }
        | TypeKind::LocalPointer { pointee: ty }
        | TypeKind::Array { element: ty, .. } => vec![&mut ty.0],
        TypeKind::Struct { fields } | TypeKind::Union { fields } => {
            fields.iter_mut().map(|field| &mut field.ty.0).collect()
        }
        _ => Vec::new(),
    }
}

/// The indices that `pending` leads to, ascending, which keeps the order that [`Types`] promises.
fn closure(mut pending: Vec<u32>, next: impl Fn(u32) -> Vec<u32>) -> Vec<u32> {
    let mut seen = BTreeSet::new();
    while let Some(index) = pending.pop() {
        if seen.insert(index) {
            pending.extend(next(index));
        }
    }
    seen.into_iter().collect()
}

fn select<T: Clone>(all: &[T], kept: &[u32]) -> Vec<T> {
    kept.iter().map(|&at| all[at as usize].clone()).collect()
}

fn renumber<'a>(uses: impl Iterator<Item = &'a mut u32>, kept: &[u32]) {
    for index in uses {
        *index = kept.partition_point(|earlier| earlier < index) as u32;
    }
}
