//! Splits a converged loop's varying counter into its start and a uniform distance.
//!
//! The counter is then recomputed from the thread's index, not read from an array, so the driver
//! sees that neighbouring threads touch neighbouring memory.

use super::{analyse, normalise};
use crate::analysis::{Cfg, Defs};
use crate::ir::*;

pub fn run(m: &mut Module) {
    if Cfg::new(m).loops.is_empty() {
        return;
    }
    crate::passes::simplify::run(m);
    normalise(m);
    let cfg = Cfg::new(m);
    let (uniformity, defs) = (analyse(m, &cfg), Defs::new(m, &cfg));
    let mut counters = Vec::new();
    for each in &cfg.loops {
        let [first, second] = cfg.predecessors[each.header][..] else {
            continue;
        };
        let (preheader, latch) =
            if cfg.contains(each, first) { (second, first) } else { (first, second) };
        if !uniformity.is_coherent(preheader) || !uniformity.is_coherent(latch) {
            continue;
        }
        for (index, &param) in m.blocks[each.header].params.iter().enumerate() {
            let Some(next) = defs.inst(m.blocks[latch].term.edges[0].args[index]) else {
                continue;
            };
            let (op, step) = match (&next.op, &next.args[..]) {
                (Op::Int(IntOp::Add | IntOp::AddNsw), &[x, step] | &[step, x]) if x == param => {
                    (Op::Int(IntOp::Add), step)
                }
                (&Op::Offset { scale, .. }, &[x, step]) if x == param => {
                    (Op::Offset { scale, len: None }, step)
                }
                _ => continue,
            };
            if uniformity.is_uniform(step) && !uniformity.is_uniform(param) {
                counters.push(([preheader, each.header, latch], index, op, step));
            }
        }
    }
    for ([preheader, header, latch], index, op, step) in counters {
        let (zero, distance) = (m.constant(m.ty(step), 0), m.new_value(m.ty(step)));
        let counter = std::mem::replace(&mut m.blocks[header].params[index], distance);
        let start = std::mem::replace(&mut m.blocks[preheader].term.edges[0].args[index], zero);
        m.prepend(header, |b| {
            let value = b.value(op, &[start, distance], b.ty(counter));
            b.define(counter, value);
        });
        m.blocks[latch].term.edges[0].args[index] =
            Builder::new(m, latch).int(IntOp::Add, distance, step);
    }
}
