//! Records what a call of each function may do.
//!
//! A pass that gives a function a new effect makes the summaries of it and its callers stale.

use rustc_hash::FxHashSet;

use crate::analysis::Calls;
use crate::ir::*;

pub fn run(m: &mut Module) {
    let calls = Calls::new(m);
    for group in calls.groups.iter().filter(|group| group[0] != Module::KERNEL) {
        group.iter().for_each(|&member| m.functions[member].effects = Effects::empty());
        let effects = group.iter().map(|&member| of_body(m, &calls, member)).collect();
        group.iter().for_each(|&member| m.functions[member].effects = effects);
    }
}

fn of_body(m: &Module, calls: &Calls, function: FunctionId) -> Effects {
    let mut effects = Effects::empty();
    // The pointers into the function's own variables, which no caller can see.
    let mut own = FxHashSet::<Value>::default();
    for block in m.body(function).into_iter().map(|block| &m.blocks[block]) {
        for inst in &block.insts {
            let is_own = inst.args.first().is_some_and(|first| own.contains(first));
            match inst.op {
                Op::Address(object) if calls.is_local(m, object) => own.extend(&inst.results),
                Op::Address(object) if m.objects[object].kind.space() == Space::Private => {
                    effects |= Effects::THREAD;
                }
                Op::Offset { .. } if is_own => own.extend(&inst.results),
                Op::Load(_) | Op::Store(_) if is_own => {}
                _ => effects |= m.effects(&inst.op),
            }
        }
        if block.term.flow == Flow::Exit {
            effects |= Effects::EXITS;
        }
    }
    effects
}
