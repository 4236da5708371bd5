//! Replaces each sync point by a call that does it on the spot: with PTX, with sub-group built-ins,
//! or through shared memory and barriers.

use super::{Operands, exchange_area, thread_count};
use crate::capabilities::Waves;
use crate::ir::{Module, Named, Special, Sync, Ty};

/// Without `waves`, every sync point must be converged.
pub fn run(m: &mut Module, waves: Option<Waves>) {
    m.rewrite(|b, inst| {
        let Some(sync) = inst.op.sync() else {
            return b.push(inst);
        };
        let Operands { mask, value, lane } = Operands::new(b, sync, &inst.args);
        let mut args = vec![b.i32(sync.code() as u32), mask, value, lane[0], lane[1]];
        let function = match (waves, sync) {
            (_, Sync::Barrier) | (None, Sync::Warp | Sync::Converge | Sync::Yield) => {
                args.clear();
                "gk_barrier"
            }
            (Some(waves), _) if sync != Sync::Count || waves.counts_votes => waves.primitive,
            (_, Sync::Count) => {
                args = vec![value, exchange_area(b, 0), b.special(Special::Thread)];
                "gk_count"
            }
            _ => {
                args.extend([exchange_area(b, 4), b.special(Special::Thread), thread_count(b)]);
                "gk_exchange"
            }
        };
        let result = b.effect(function, &args, &[Ty::I32]);
        b.define_all(&inst.results, &result);
    });
}
