//! Replaces each sync point by a call that does it on the spot: with PTX, with sub-group built-ins,
//! or through shared memory and barriers.

use gpukernel_abi::Target;

use super::{Operands, exchange_area, thread_count};
use crate::ir::{Module, Named, Special, Sync, Ty};

pub fn run(m: &mut Module, target: Target) {
    m.rewrite(|b, inst| {
        let Some(sync) = inst.op.sync() else {
            return b.push(inst);
        };
        let Operands { mask, value, lane } = Operands::new(b, sync, &inst.args);
        let mut args = vec![b.i32(sync.code() as u32), mask, value, lane[0], lane[1]];
        let function = match (target, sync) {
            (_, Sync::Barrier) | (Target::Portable, Sync::Warp | Sync::Converge | Sync::Yield) => {
                args.clear();
                "gk_barrier"
            }
            (Target::Nvidia, _) => "gk_ptx_sync",
            (_, Sync::Count) => {
                args = vec![value, exchange_area(b, 0), b.special(Special::Thread)];
                "gk_count"
            }
            (Target::SubGroup, _) => "gk_sub_group_sync",
            _ => {
                args.extend([exchange_area(b, 4), b.special(Special::Thread), thread_count(b)]);
                "gk_exchange"
            }
        };
        let result = b.effect(function, &args, &[Ty::I32]);
        b.define_all(&inst.results, &result);
    });
}
