//! Answers the question with which library code chooses between a PTX instruction and its emulation.
//!
//! Guarantees that no `IsPtx` is left.

use crate::capabilities::Machine;
use crate::ir::{Module, Op, Ty};

pub fn run(m: &mut Module, machine: Machine) {
    m.rewrite(|b, inst| match inst.op {
        Op::IsPtx => {
            let answer = b.constant(Ty::Bool, machine.inline_ptx.into());
            b.define(inst.results[0], answer);
        }
        _ => b.push(inst),
    });
}
