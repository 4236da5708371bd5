//! Replaces each sync point by a call that does it on the spot: with the hardware's own operations,
//! or through shared memory and barriers.

use super::{Operands, exchange_area};
use crate::capabilities::Waves;
use crate::ir::{Builder, Cond, Module, Named, ObjectKind, Op, Special, Sync, Table, Ty, Value};

/// Two words for each thread, which exchanges use in turn.
const EXCHANGE_BYTES: u64 = 8;

/// Without `waves`, every sync point must be converged.
pub fn run(m: &mut Module, waves: Option<Waves>) {
    let is_counted = used_beyond_a_test(m);
    let (mut turns, mut votes) = (None, false);
    m.rewrite(|b, inst| {
        let Some(sync) = inst.op.sync() else {
            return b.push(inst);
        };
        let mut turns = |b: &mut Builder<'_>| {
            let object = *turns.get_or_insert_with(|| b.m.new_object(ObjectKind::Private, 8, 4));
            b.address(object)
        };
        let Operands { mask, value, lane } = Operands::new(b, sync, &inst.args);
        let mut args = vec![b.i32(sync.code() as u32), mask, value, lane[0], lane[1]];
        let result = match (waves, sync) {
            (_, Sync::Barrier) | (None, Sync::Warp | Sync::Converge | Sync::Yield) => {
                b.effect("gk_barrier", &[], &[Ty::I32])
            }
            (Some(waves), _) if sync != Sync::Count || waves.counts_votes => {
                b.effect(waves.primitive, &args, &[Ty::I32])
            }
            (_, Sync::Count) => {
                votes = true;
                let counts = b.constant(Ty::Bool, is_counted[inst.results[0]].into());
                let area = exchange_area(b, 0);
                let cast = [value, counts, area, turns(b), b.special(Special::Thread)];
                let tally = b.effect("gk_vote", &cast, &[Ty::I32])[0];
                b.effect("gk_barrier", &[], &[]);
                b.effect("gk_votes", &[area, tally], &[Ty::I32])
            }
            _ => {
                let (area, turns) = (exchange_area(b, EXCHANGE_BYTES), turns(b));
                let (thread, threads) = (b.special(Special::Thread), b.thread_count());
                let posted = [value, area, turns, thread, threads];
                let start = b.effect("gk_post", &posted, &[Ty::I32])[0];
                b.effect("gk_local_barrier", &[], &[]);
                args.extend([area, start, thread, threads]);
                b.effect("gk_exchange", &args, &[Ty::I32])
            }
        };
        b.define_all(&inst.results, &result);
    });
    m.prepend(Module::ENTRY, |b| {
        if let Some(turns) = turns {
            let turns = b.address(turns);
            b.effect("gk_start_turns", &[turns], &[]);
        }
        if votes {
            let args = [exchange_area(b, 0), b.special(Special::Thread)];
            b.effect("gk_start_votes", &args, &[]);
            b.effect("gk_local_barrier", &[], &[]);
        }
    });
}

/// The values of which more matters than whether they are zero.
fn used_beyond_a_test(m: &Module) -> Table<Value, bool> {
    let mut used = m.values.with(false);
    for block in m.blocks.iter() {
        block.term.operands().for_each(|value| used[value] = true);
        for inst in &block.insts {
            let is_test = matches!(inst.op, Op::Compare(Cond::Eq | Cond::Ne))
                && m.constant_of(inst.args[1]) == Some(0);
            inst.args.iter().for_each(|&arg| used[arg] |= !is_test);
        }
    }
    used
}
