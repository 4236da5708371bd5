//! Answers the question with which library code chooses between a PTX instruction and its emulation.
//!
//! Guarantees that no `IsPtx`, `HasPtxAddresses` or `HasWholeProducts` is left.

use crate::capabilities::Machine;
use crate::ir::{Module, ObjectKind, Op, REAL_SHARED_ALIGN, Ty};

pub fn run(m: &mut Module, machine: Machine) {
    // Only NVIDIA's own addresses need more, and only its driver is known to give it.
    for object in m
        .objects
        .iter_mut()
        .filter(|it| it.kind == ObjectKind::DynamicShared && !machine.generic_addresses)
    {
        object.align = object.align.min(REAL_SHARED_ALIGN);
    }
    m.rewrite(|b, inst| {
        let answer = match inst.op {
            Op::IsPtx => machine.inline_ptx,
            Op::HasPtxAddresses => machine.inline_ptx && machine.generic_addresses,
            Op::HasWholeProducts => machine.whole_products,
            _ => return b.push(inst),
        };
        let answer = b.constant(Ty::Bool, answer.into());
        b.define(inst.results[0], answer);
    });
}
