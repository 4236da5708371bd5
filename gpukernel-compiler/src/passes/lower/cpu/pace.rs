//! Spares a loop in [`lockstep`](super::lockstep) its vote in each round.
//!
//! Where threads count up by one step to one limit, the thread that starts highest is the first to
//! stop. That is nearly always the block's last. One vote before the loop checks so, and the loop
//! then follows that thread's counter alone.

use rustc_hash::FxHashMap;

use super::placement::counter_step;
use crate::analysis::{Cfg, Defs, Loop, Uniformity};
use crate::ir::*;

/// A loop that runs while its counter is below a limit.
pub struct Pace {
    /// The counter's place among the header's parameters.
    counter: usize,
    step: Value,
    /// What computes the start, the step and the header's condition, each after its operands.
    insts: Vec<Inst>,
}

impl Pace {
    /// `each` goes on by the first edge of its header, and is entered from `preheader`.
    pub fn of(
        m: &Module,
        cfg: &Cfg,
        defs: &Defs<'_>,
        uniformity: &Uniformity,
        each: &Loop,
        preheader: BlockId,
    ) -> Option<Self> {
        let header = &m.blocks[each.header];
        let condition = defs.inst(header.term.args[0])?;
        let Op::Compare(Cond::ULt | Cond::ULe | Cond::SLt | Cond::SLe) = condition.op else {
            return None;
        };
        let value =
            match defs.inst(condition.args[0]) {
                Some(Inst {
                    op: Op::Cast(Cast::Resize | Cast::SignExtend), args, results, ..
                }) if m.ty(args[0]).bits() < m.ty(results[0]).bits() => args[0],
                _ => condition.args[0],
            };
        let counter = header.params.iter().position(|&param| param == value)?;
        let (step, start) =
            (counter_step(defs, value)?, m.blocks[preheader].term.edges[0].args[counter]);
        let [latch] = each.latches[..] else {
            return None;
        };
        let next = defs.inst(m.blocks[latch].term.edges[0].args[counter])?;
        if !next.args.contains(&value)
            || !next.args.contains(&step)
            || !matches!(next.op, Op::Int(IntOp::Add | IntOp::AddNsw))
        {
            return None;
        }

        let is_inside = |value: Value| defs.block(value).is_some_and(|it| cfg.contains(each, it));
        let is_ready = |value: Value| !is_inside(value) && uniformity.is_uniform(value);
        let slice = |root: Value| {
            let operands = |it: Value| {
                let inst = defs.inst(it).filter(|_| !is_ready(it));
                inst.into_iter().flat_map(|inst| inst.args.iter().copied())
            };
            let mut found = graph::reverse_postorder(root, operands);
            found.retain(|&it| !is_ready(it));
            found.reverse();
            found
        };
        let pure = |it: &Value| {
            defs.inst(*it).filter(|inst| inst.op.is_pure() && inst.results.len() == 1).cloned()
        };
        let same_for_all = |it: &Value| pure(it).filter(|inst| inst.op.effects().is_empty());
        let mut insts: Vec<_> = slice(start).iter().map(pure).collect::<Option<_>>()?;
        for root in [step, condition.args[1]] {
            insts.extend(slice(root).iter().map(same_for_all).collect::<Option<Vec<_>>>()?);
        }
        insts.extend(defs.inst(condition.args[0]).cloned());
        insts.push(condition.clone());
        Some(Self { counter, step, insts })
    }

    /// `header` heads the loop's copy, which `preheader` enters. It is left for `original`.
    pub fn apply(&self, m: &mut Module, preheader: BlockId, header: BlockId, original: BlockId) {
        let entry = m.blocks[preheader].term.edges[0].clone();
        let (counter, start) = (m.blocks[original].params[self.counter], entry.args[self.counter]);
        let rest = m.new_block(&[]);
        let mut b = Builder::new(m, preheader);
        // Below 2^31 or 2^63, numbers are in one order with a sign and without, and no sum wraps.
        let highest = b.constant(b.ty(start), low_bits(b.ty(start).bits() - 1));
        let mut copies = FxHashMap::default();
        let (test, before): (Vec<_>, Vec<_>) = self.insts.iter().partition(|inst| {
            inst.args.contains(&counter) || inst.results[0] == b.m.blocks[original].term.args[0]
        });
        before.into_iter().for_each(|inst| _ = for_last_thread(&mut b, inst, &mut copies));
        let [last, step] = [start, self.step].map(|it| copies.get(&it).copied().unwrap_or(it));
        let (is_ahead, is_long) =
            (b.compare(Cond::ULt, last, start), b.compare(Cond::ULt, highest, step));
        let dissents = b.int(IntOp::Or, is_ahead, is_long);
        let dissents = b.resize(dissents, Ty::I32);
        let count = b.sync(Sync::Count, &[dissents]);
        let (is_led, never) = (b.compare_to(Cond::Eq, count, 0), b.constant(b.ty(start), u64::MAX));
        let first = b.select(is_led, last, never);
        b.m.blocks[preheader].term.edges[0].args.push(first);

        let leader = b.m.new_value(b.ty(start));
        b.m.blocks[rest].term = Terminator::jump(Edge::new(original, &b.m.blocks[header].params));
        b.m.blocks[header].params.push(leader);
        b.block = header;
        copies.insert(counter, leader);
        let mut goes_on = b.compare(Cond::ULe, leader, highest);
        if let Some(holds) =
            test.into_iter().map(|inst| for_last_thread(&mut b, inst, &mut copies)).last()
        {
            goes_on = b.int(IntOp::And, goes_on, holds);
        }
        let next = b.int(IntOp::Add, leader, step);
        let body = b.m.blocks[header].term.edges[0].clone();
        b.terminate(Terminator::branch(goes_on, body, rest));
        for block in m.blocks.ids().filter(|&block| block != preheader) {
            let back = m.blocks[block].term.edges.iter_mut().filter(|edge| edge.target == header);
            back.for_each(|edge| edge.args.push(next));
        }
    }
}

/// Emits the instruction as the block's last thread would run it.
fn for_last_thread(
    b: &mut Builder<'_>,
    inst: &Inst,
    copies: &mut FxHashMap<Value, Value>,
) -> Value {
    let last_of = |b: &mut Builder<'_>, count| b.int_by(IntOp::Sub, count, 1);
    let value = match inst.op {
        Op::Special(special) if special.differs_by_thread() => {
            let count = match Special::THREAD.iter().position(|&axis| axis == special) {
                Some(axis) => b.special(Special::BLOCK_DIM[axis]),
                None if special == Special::Lane => b.i32(32),
                None => b.thread_count(),
            };
            last_of(b, count)
        }
        _ => {
            let args: Values =
                inst.args.iter().map(|arg| *copies.get(arg).unwrap_or(arg)).collect();
            b.value(inst.op.clone(), &args, b.ty(inst.results[0]))
        }
    };
    copies.insert(inst.results[0], value);
    value
}
