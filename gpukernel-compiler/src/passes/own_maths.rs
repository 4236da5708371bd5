//! Gives elementary maths to the functions of `prelude/lanewise/`, in place of the driver's.
//!
//! Those have forms for vectors with the same bits, so that a thread's result does not depend on
//! whether it ran in a vector.

use crate::ir::{Module, Op, Ty};
use crate::prelude;

pub fn run(m: &mut Module) {
    m.rewrite(|b, mut inst| {
        if let Op::Builtin(name) = &mut inst.op
            && let Some(own) = prelude::on_cpu(name, b.m.ty(inst.results[0]) == Ty::F64)
        {
            *name = own.into();
        }
        b.push(inst);
    });
}
