//! Every pass in order, each with its reason.

use gpukernel_abi::{Layout, Target};
use gpukernel_build::Options;

use super::calls::{clone, context, exits, inline, recursion, share, summarise};
use super::{
    arguments, atomics, checked, contract, lower, overflow, simplify, spaces, vectors, waits,
};
use crate::analysis::{Legal, Stage, verify};
use crate::ir::{Effects, Module, Op, Result, SourceMap, Ty};

/// What every target needs.
pub fn prepare(
    m: &mut Module,
    layout: &Layout,
    options: &Options,
    map: &mut SourceMap,
) -> Result<()> {
    simplify::run(m);
    if m.has_functions() {
        // OpenCL C has no recursion.
        recursion::run(m, map);
        simplify::run(m);
        // LLVM could not inline what is recursive or called through a pointer.
        inline::small(m)?;
        simplify::run(m);
    }
    // A kernel gets its parameters as one block of bytes and a buffer for each pointer.
    arguments::run(m, layout, options.checked);
    // Drivers differ in what they fuse, so nvcc's choices are made here.
    contract::run(m);
    simplify::run(m);
    // Drivers differ in what they make of signed overflow, too.
    overflow::run(m);
    if options.checked {
        // Guards come last, so that they change nothing of what is fused.
        checked::run(m, layout, map);
        simplify::run(m);
    }
    verify(m, Stage::Ssa)
}

/// Settles what differs between NVIDIA's native lowering (`ptx`) and all the others.
pub fn specialise(prepared: &Module, ptx: bool) -> Result<Module> {
    let mut m = prepared.clone();
    // Library code chooses between a PTX instruction and its emulation.
    m.rewrite(|b, inst| match inst.op {
        Op::IsPtx => {
            let answer = b.constant(Ty::Bool, ptx.into());
            b.define(inst.results[0], answer);
        }
        _ => b.push(inst),
    });
    simplify::run(&mut m);
    if m.has_functions() {
        summarise::run(&mut m);
        if !ptx {
            // Each copy of a sync point is long, so many calls share one.
            share::run(&mut m);
        }
        // A lowering sees only the kernel's own sync points.
        inline::with(&mut m, if ptx { Effects::SYNCS } else { share::IN_KERNEL })?;
        simplify::run(&mut m);
    }
    if !ptx {
        // NVIDIA's hardware keeps a warp in step and lets a spinning thread's peers run.
        waits::run(&mut m);
    }
    if m.has_functions() {
        // A function that waits has just gained a sync point.
        summarise::run(&mut m);
        inline::with(&mut m, Effects::SYNCS)?;
        simplify::run(&mut m);
        // Only a kernel can end its thread.
        exits::run(&mut m);
        // A pointer parameter has one address space.
        clone::run(&mut m);
    }
    // OpenCL C 1.2 has no generic pointer.
    spaces::run(&mut m, ptx);
    simplify::run(&mut m);
    // Only a kernel can name its arguments, its shared memory and, under `cpu`, its thread.
    context::run(&mut m);
    if m.has_functions() {
        simplify::run(&mut m);
        summarise::run(&mut m);
    }
    verify(&m, Stage::Ssa)?;
    Ok(m)
}

/// The function for each of `targets` that the kernel needs a program for.
pub fn finish<'a>(
    specialised: &'a Module,
    targets: &'a [Target],
    map: &'a mut SourceMap,
) -> impl Iterator<Item = Result<(Target, Legal)>> {
    let forms = match targets {
        [] | [Target::Nvidia] => lower::Forms::default(),
        _ => lower::Forms::of(specialised),
    };
    targets.iter().filter(move |&&target| forms.has(target)).map(move |&target| {
        let mut m = specialised.clone();
        // Vector accesses keep local arrays out of registers, and loops over threads from vectorising.
        vectors::run(&mut m, target);
        // OpenCL C has few atomics, and none on floats.
        atomics::run(&mut m, target);
        // OpenCL C has no warps, and allows no barrier that some work-items miss.
        lower::run(&mut m, target, forms, map)?;
        Ok((target, Legal::new(m)?))
    })
}
