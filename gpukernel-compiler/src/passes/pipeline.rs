//! Every pass in order, each with its reason.
//!
//! LLVM's passes, which run before import, are in `frontend/cleanup.rs`. `simplify` follows each
//! pass that leaves copies or dead code behind.

use gpukernel_abi::Layout;
use gpukernel_build::Options;

use super::calls::{clone, context, exits, inline, recursion, share, summarise};
use super::lower::{Form, cpu, in_place, isolate_syncs, join_exits, scheduler};
use super::{
    alignment, arguments, atomics, checked, contract, machine, matrices, named_barriers, overflow,
    own_maths, phases, reducible, repeatable, shared_addresses, simplify, spaces, textures, unread,
    vectors, waits,
};
use crate::analysis::{Legal, Stage, verify};
use crate::capabilities::{Capabilities, Lowering, Machine};
use crate::ir::{Effects, Handle, Module, Result, SourceMap};

/// What every target needs.
pub fn prepare(
    m: &mut Module,
    layout: &mut Layout,
    handles: &[Handle],
    options: &Options,
    map: &mut SourceMap,
) -> Result<()> {
    simplify::run(m);
    if m.has_functions() {
        // OpenCL C has no recursion.
        recursion::run(m, map);
        simplify::run(m);
        // LLVM could not inline what is recursive or called through a pointer.
        inline::small(m, map)?;
        simplify::run(m);
    }
    // A kernel gets its parameters as one block of bytes and a buffer for each pointer.
    arguments::run(m, layout, options.checked);
    // Only NVIDIA has 32-bit addresses of shared memory.
    shared_addresses::run(m, map);
    // Drivers differ in what they fuse, so nvcc's choices are made here.
    contract::run(m, options.fast_math);
    simplify::run(m);
    // A texture is a buffer and a descriptor, which the runtime finds from its handle.
    if textures::run(m, layout, handles, options.checked) {
        simplify::run(m);
    }
    // Drivers differ in what they make of signed overflow, too.
    overflow::run(m);
    if options.checked {
        // Guards come last, so that they change nothing of what is fused.
        checked::run(m, layout, map);
        simplify::run(m);
        // A fault in a called function also names the calls that lead there.
        checked::callers::run(m, map);
    }
    verify(m, Stage::Ssa)
}

/// What all the targets with one machine need.
pub fn adapt(prepared: &Module, machine: Machine) -> Result<Module> {
    let mut m = prepared.clone();
    // Library code chooses between a PTX instruction and its emulation.
    machine::run(&mut m, machine);
    simplify::run(&mut m);
    if m.has_functions() {
        // What a call may do decides what is inlined, dropped, or found uniform.
        summarise::run(&mut m);
        if !machine.schedules_threads {
            // Each copy of a sync point is long, so many calls share one.
            share::run(&mut m);
        }
        // A lowering sees only the kernel's own sync points.
        let needed = if machine.schedules_threads { Effects::SYNCS } else { share::IN_KERNEL };
        inline::with(&mut m, needed)?;
        simplify::run(&mut m);
    }
    if !machine.schedules_threads {
        // CUDA code counts on a warp staying in step, and on a spinning thread's peers running.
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
    spaces::run(&mut m, machine);
    // Only NVIDIA has tensor cores that we can name.
    matrices::run(&mut m, machine);
    simplify::run(&mut m);
    // OpenCL C has one barrier, which waits for the whole block.
    named_barriers::run(&mut m);
    if !machine.inline_ptx {
        // Mesa crashes on some arrays that are never read.
        unread::run(&mut m);
    }
    // Only a kernel can name its arguments, its shared memory and, under `cpu`, its thread.
    context::run(&mut m);
    if m.has_functions() {
        simplify::run(&mut m);
        summarise::run(&mut m);
    }
    // Blocks need not run at once, so they can meet only between two enqueues.
    phases::run(&mut m);
    // Checked mode's records of shared memory start anew in each enqueue.
    checked::open_shadow(&mut m);
    verify(&m, Stage::Ssa)?;
    Ok(m)
}

/// What one target needs. [`Forms`](super::lower::Forms) has brought threads together where it can.
pub fn finish(form: Form<'_>, target: &Capabilities, map: &mut SourceMap) -> Result<Legal> {
    let mut m = form.m.clone();
    // Vector accesses keep local arrays out of registers, and loops over threads from vectorising.
    vectors::run(&mut m, target);
    // Mesa reads and writes a packed struct's members at the wrong address.
    alignment::run(&mut m, target);
    if target.has_thread_loops() {
        let rows = thread_loops(&mut m, map)?;
        // A driver vectorises few of those loops. Each atomic is still one step here.
        cpu::simd::run(&mut m, &rows);
    }
    // OpenCL C has few atomics, and none on floats.
    atomics::run(&mut m, target);
    if !target.has_thread_loops() {
        // A variant's constants must not change a float's bits. `cpu` has maths of its own for that.
        repeatable::run(&mut m);
    }
    // OpenCL C has no warps, and allows no barrier that some work-items miss.
    match target.lowering {
        Lowering::ThreadLoops => {}
        _ if m.insts().all(|inst| inst.op.sync().is_none()) => {}
        Lowering::Waves(waves) => in_place::run(&mut m, Some(waves)),
        Lowering::Barriers if form.is_converged => in_place::run(&mut m, None),
        Lowering::Barriers | Lowering::OneBarrierSite => schedule(&mut m, target, map)?,
    }
    if target.needs_structure() {
        // `goto`, recursion and the scheduler all jump into loops.
        reducible::run(&mut m);
    }
    Legal::new(m)
}

pub fn schedule(m: &mut Module, target: &Capabilities, map: &mut SourceMap) -> Result<()> {
    isolate_syncs(m);
    if target.lowering == Lowering::OneBarrierSite {
        // PoCL crashes on a loop with two entries beside a barrier.
        scheduler::untangle(m);
    }
    scheduler::run(m, map)
}

pub fn thread_loops(m: &mut Module, map: &mut SourceMap) -> Result<Vec<cpu::simd::Row>> {
    // A driver's maths need not give the same bits for vectors as for scalars.
    own_maths::run(m);
    // Threads that end at different places meet again there.
    join_exits(m);
    // A bounds guard or a strided loop would put all that is inside it under a scheduler.
    cpu::lockstep::run(m);
    // Each shuffle of a reduction would end a loop over threads.
    cpu::folds::run(m);
    // A counter that is kept in an array hides that neighbouring threads touch neighbouring memory.
    cpu::induction::run(m);
    simplify::run(m);
    // A rolled loop keeps a thread's arrays out of registers.
    cpu::unrolling::run(m);
    // Where variables move to a buffer, this runs `context` and `summarise` once more.
    cpu::run(m, map)
}
