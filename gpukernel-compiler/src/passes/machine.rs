//! Answers the question with which library code chooses between a PTX instruction and its emulation.
//!
//! Guarantees that no `IsPtx` or `HasPtxAddresses` is left.

use crate::capabilities::Machine;
use crate::ir::{Module, Op, Ty};

pub fn run(m: &mut Module, machine: Machine) {
    m.rewrite(|b, inst| {
        let answer = match inst.op {
            Op::IsPtx => machine.inline_ptx,
            Op::HasPtxAddresses => machine.inline_ptx && machine.generic_addresses,
            _ => return b.push(inst),
        };
        let answer = b.constant(Ty::Bool, answer.into());
        b.define(inst.results[0], answer);
    });
}
