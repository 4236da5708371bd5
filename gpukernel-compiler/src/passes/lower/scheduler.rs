//! The `portable` lowering of a kernel whose threads may reach its sync points apart.
//!
//! Each thread runs to its next sync point, records what it waits for, and returns to one loop
//! whose barriers every work-item reaches. A step there decides who may go on.

use super::{Operands, State, exchange_area, sync_at};
use crate::analysis::Cfg;
use crate::ir::*;
use crate::passes::waits::yield_on_edge;
use crate::prelude::WAITER_BYTES;

/// A state, a mask and a value.
const EXCHANGE_BYTES: u64 = 12;

/// The edges that close a cycle which a thread can be resumed into the middle of, or which is
/// irreducible anyway. PoCL crashes on such a cycle in a kernel with barriers.
pub fn tangled_edges(m: &Module, cfg: &Cfg) -> Vec<(BlockId, usize)> {
    let is_tangled = |from: BlockId, to: BlockId| {
        let Some(each) =
            cfg.loops.iter().find(|each| each.header == to && cfg.contains(each, from))
        else {
            return cfg.is_irreducible(from, to) && sync_at(m, from).is_none();
        };
        let syncs = || cfg.body(each).iter().filter(|&&block| sync_at(m, block).is_some());
        syncs().next().is_some() && !syncs().any(|&block| cfg.dominates(block, from))
    };
    let edges = cfg.order.iter().flat_map(|&from| {
        m.blocks[from].term.successors().enumerate().map(move |(index, to)| (from, index, to))
    });
    edges
        .filter(|&(from, _, to)| cfg.position[to] <= cfg.position[from] && is_tangled(from, to))
        .map(|(from, index, _)| (from, index))
        .collect()
}

/// Each yield is one more place to resume into the loops around it, so this takes rounds.
pub fn untangle(m: &mut Module) {
    while let edges @ [_, ..] = &tangled_edges(m, &Cfg::new(m))[..] {
        for &(block, index) in edges {
            yield_on_edge(m, block, index);
        }
    }
}

/// Each sync point must start a block.
pub fn run(m: &mut Module, map: &mut SourceMap) -> Result<()> {
    let start = m.split_block(Module::ENTRY, 0);
    let order = Cfg::new(m).order;
    let waiter = m.new_object(ObjectKind::Private, WAITER_BYTES.into(), 4);
    let (dispatch, step, end) = (m.new_block(&[]), m.new_block(&[]), m.new_block(&[]));

    let mut b = Builder::new(m, Module::ENTRY);
    let waiter = b.address(waiter);
    let common = [
        waiter,
        exchange_area(&mut b, EXCHANGE_BYTES),
        b.special(Special::Thread),
        b.thread_count(),
    ];
    b.effect("gk_enlist", &common, &[]);
    b.effect("gk_local_barrier", &[], &[]);
    b.jump(dispatch, &[]);

    let mut cases = vec![(0, Edge::from(start))];
    for block in order {
        if b.m.blocks[block].term.flow == Flow::Exit {
            b.block = block;
            let (exited, zero) = (b.i32(State::EXITED.0), b.i32(0));
            b.effect("gk_wait", &[waiter, exited, zero, zero, zero], &[]);
            b.jump(step, &[]);
        }
        let Some((sync, inst)) = sync_at(b.m, block) else {
            continue;
        };
        let (state, inst) = (State::ready(cases.len(), Some((sync, inst)), map)?, inst.clone());
        let resume = b.m.split_block(block, 1);
        b.m.blocks[block].insts.clear();
        b.m.blocks[resume].insts.insert(
            0,
            Inst { op: Op::Effect("gk_outcome".into()), args: [waiter][..].into(), ..inst },
        );
        cases.push((state.0.into(), resume.into()));

        b.block = block;
        let (operands, lane) = (Operands::new(&mut b, sync, &inst.args), b.special(Special::Lane));
        let source = operands.source(&mut b, sync, lane);
        let waiting = b.i32(state.waiting(sync).0);
        b.effect("gk_wait", &[waiter, waiting, operands.mask, operands.value, source], &[]);
        b.jump(step, &[]);
    }

    b.block = dispatch;
    let state = b.load(waiter, Ty::I32);
    b.end(Terminator::switch(state, cases, step), step);
    b.effect("gk_arrive", &common, &[]);
    b.effect("gk_barrier", &[], &[]);
    let arrived = b.effect("gk_resolve", &common, &[Ty::I32]);
    b.effect("gk_local_barrier", &[], &[]);
    let args = [&common[..], &arrived, &b.reporter()].concat();
    let more = b.effect("gk_step", &args, &[Ty::Bool])[0];
    b.terminate(Terminator::branch(more, dispatch, end));
    Ok(())
}
