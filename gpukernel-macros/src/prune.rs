//! Cuts an artifact down to one kernel, so that a `fn` declaration embeds nothing else.

use std::collections::BTreeSet;

use gpukernel_abi::{Artifact, DriverArg, Kernel, TypeId, TypeKind, Types, Variable};

pub fn to_kernel(artifact: &Artifact, kernel: &Kernel) -> Artifact {
    let mut kernel = kernel.clone();
    let used = variable_uses(&mut kernel).map(|index| *index).collect();
    let kept = closure(used, |index| {
        let relocations = &artifact.variables[index as usize].relocations;
        relocations.iter().map(|entry| entry.target).collect()
    });
    let mut variables = select(&artifact.variables, &kept);
    let targets = (variables.iter_mut())
        .flat_map(|variable| &mut variable.relocations)
        .map(|entry| &mut entry.target);
    renumber(variable_uses(&mut kernel).chain(targets), &kept);

    let used = type_uses(&mut kernel, &mut variables).map(|index| *index);
    let kept = closure(used.collect(), |index| {
        let mut kind = artifact.types[TypeId(index)].kind.clone();
        parts(&mut kind).into_iter().map(|index| *index).collect()
    });
    let mut types = select(&artifact.types.0, &kept);
    let inner = types.iter_mut().flat_map(|ty| parts(&mut ty.kind));
    renumber(type_uses(&mut kernel, &mut variables).chain(inner), &kept);

    Artifact { types: Types(types), kernels: vec![kernel], variables, refused: Vec::new() }
}

fn variable_uses(kernel: &mut Kernel) -> impl Iterator<Item = &mut u32> {
    let args = (kernel.programs.iter_mut()).flat_map(|program| &mut program.args);
    args.filter_map(|arg| match arg {
        DriverArg::Variable(index, _) => Some(index),
        _ => None,
    })
}

fn type_uses<'a>(
    kernel: &'a mut Kernel,
    variables: &'a mut [Variable],
) -> impl Iterator<Item = &'a mut u32> {
    let params = (kernel.signature.params.iter_mut()).map(|param| &mut param.ty.0);
    let declared = variables.iter_mut().flat_map(|variable| &mut variable.declared);
    params.chain(declared.map(|(_, ty)| &mut ty.0))
}

fn parts(kind: &mut TypeKind) -> Vec<&mut u32> {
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
