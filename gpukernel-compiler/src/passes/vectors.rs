//! Splits vector accesses into scalar ones: those of private memory, and all for a target that
//! gains nothing by them.
//!
//! Needs pointers with known spaces.

use crate::capabilities::Capabilities;
use crate::ir::{Inst, Module, Op, Space, Ty, Values};

pub fn run(m: &mut Module, target: &Capabilities) {
    m.rewrite(|b, inst| {
        let (mem, lanes) = match inst.op {
            Op::Load(mem) => (mem, &inst.results[..]),
            Op::Store(mem) => (mem, &inst.args[1..]),
            _ => return b.push(inst),
        };
        if lanes.len() == 1
            || (target.vector_accesses && b.ty(inst.args[0]) != Ty::Ptr(Space::Private))
        {
            return b.push(inst);
        }
        for (index, &lane) in (0..).zip(lanes) {
            let offset = index * u64::from(b.ty(lane).bytes());
            let address = b.offset(inst.args[0], offset);
            let (op, args, results) = match inst.op {
                Op::Load(_) => (Op::Load(mem.at(offset)), [address][..].into(), [lane][..].into()),
                _ => (Op::Store(mem.at(offset)), [address, lane][..].into(), Values::new()),
            };
            b.push(Inst { op, args, results, loc: inst.loc });
        }
    });
}
