//! Lets a called function end its thread: it returns one more result, which tells each caller to
//! do the same.
//!
//! Needs simplified IR without recursion. Guarantees that only the kernel has an `Exit`.

use smallvec::SmallVec;

use crate::analysis::Calls;
use crate::ir::*;

pub fn run(m: &mut Module) {
    let mut results = m.functions.with(SmallVec::new());
    for inst in m.insts() {
        if let Some(callee) = inst.op.callee() {
            results[callee] = m.types(&inst.results);
        }
    }
    let mut exits = m.functions.with(false);
    for function in Calls::new(m).bottom_up() {
        for block in m.body(function) {
            m.rewrite_block(block, |b, mut inst| {
                if !inst.op.callee().is_some_and(|callee| exits[callee]) {
                    return b.push(inst);
                }
                let ended = b.m.new_value(Ty::Bool);
                inst.results.push(ended);
                b.push(inst);
                let (exit, next) = (b.m.new_block(&[]), b.m.new_block(&[]));
                b.end(Terminator::branch(ended, exit, next), next);
            });
        }
        let body = m.body(function);
        exits[function] = function != Module::KERNEL
            && body.iter().any(|&block| m.blocks[block].term.flow == Flow::Exit);
        for block in body.into_iter().filter(|_| exits[function]) {
            let (mut passed, ends) = match m.blocks[block].term.flow {
                Flow::Exit => (m.zeros(&results[function]), true),
                Flow::Return => (m.blocks[block].term.args.clone(), false),
                _ => continue,
            };
            passed.push(m.constant(Ty::Bool, ends.into()));
            m.blocks[block].term = Terminator::returning(&passed);
        }
    }
}
