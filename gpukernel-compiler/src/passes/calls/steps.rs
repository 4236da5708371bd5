//! Builds the loop of `share`. Each step runs the code that leads to one call, and then that call.

use rustc_hash::FxHashMap;

use crate::analysis::Cfg;
use crate::ir::*;

/// Calls of one function's body, in one loop or in none.
pub struct Run {
    /// The block that each call starts, in order.
    pub calls: Vec<BlockId>,
    /// Whether a thread makes all of them or none.
    pub is_chain: bool,
}

pub struct Rolled {
    pub preheader: BlockId,
    /// The blocks that make the calls.
    pub callers: Vec<BlockId>,
}

/// Where one function's arguments and results travel.
struct Slots {
    args: Vec<Slot>,
    results: Vec<usize>,
}

enum Slot {
    /// Every call passes this.
    Same(Value),
    Parameter(usize),
}

/// With `converges`, lanes that finish a call early do not run ahead into the next.
pub fn roll(m: &mut Module, cfg: &Cfg, run: &Run, converges: bool) -> Rolled {
    let is_above = |&block: &BlockId| {
        cfg.loop_of(block) == cfg.loop_of(run.calls[0])
            && run.calls.iter().all(|&call| cfg.dominates(block, call))
    };
    let before = cfg.order[..cfg.position[run.calls[0]]].iter().copied().rfind(is_above);
    let preheader = before.expect("a call starts no loop and no function");
    let start = m.split_block(preheader, m.blocks[preheader].insts.len());
    let cut = |&block: &BlockId| {
        let after = m.split_block(block, 1);
        (m.blocks[block].insts.remove(0), after)
    };
    let (calls, resumes): (Vec<_>, Vec<_>) = run.calls.iter().map(cut).unzip();

    // Both lists start with the number of a step.
    let (mut arg_types, mut result_types) = (vec![Ty::I32], vec![Ty::I32]);
    let mut slots = FxHashMap::default();
    for call in &calls {
        slots.entry(call.op.callee()).or_insert_with(|| Slots {
            args: argument_slots(m, call, &calls, &mut arg_types),
            results: place(&mut result_types, &m.types(&call.results)),
        });
    }
    let (header, join) = (m.new_block(&result_types), m.new_block(&arg_types));
    let (no_args, no_results) = (m.zeros(&arg_types), m.zeros(&result_types));
    let (args, results) = (m.blocks[join].params.clone(), m.blocks[header].params.clone());
    m.blocks[preheader].term = Terminator::jump(Edge::new(header, &no_results));

    let dispatch = m.new_block(&[]);
    let mut b = Builder::new(m, header);
    // A chain counts its steps, so that they stay uniform whatever happens within them.
    let next = if run.is_chain { b.int_by(IntOp::Add, results[0], 1) } else { args[0] };
    let is_done = b.compare_to(Cond::Eq, results[0], calls.len() as u64);
    b.end(Terminator::branch(is_done, resumes[calls.len() - 1], dispatch), dispatch);
    let cases = (1..).zip(resumes[..calls.len() - 1].iter().map(|&block| block.into()));
    b.terminate(Terminator::switch(results[0], cases.collect(), start));
    if run.is_chain {
        m.blocks[dispatch].hint = LoopHint::Compact;
    }

    let mut callers = FxHashMap::default();
    let mut choices = Vec::new();
    for (step, (call, (&block, &resume))) in
        (1..).zip(calls.iter().zip(run.calls.iter().zip(&resumes)))
    {
        let slots = &slots[&call.op.callee()];
        let mut passed = no_args.clone();
        passed[0] = m.constant(Ty::I32, step);
        for (slot, &arg) in slots.args.iter().zip(&call.args) {
            if let Slot::Parameter(index) = slot {
                passed[*index] = arg;
            }
        }
        m.blocks[block].term = Terminator::jump(Edge::new(join, &passed));
        let received: Values = slots.results.iter().map(|&slot| results[slot]).collect();
        m.prepend(resume, |b| b.define_all(&call.results, &received));

        let caller = *callers.entry(call.op.callee()).or_insert_with(|| {
            let mut passed = no_results.clone();
            passed[0] = next;
            emit_call(m, call, slots, &args, Edge::new(header, &passed))
        });
        choices.push((step, caller));
    }
    let first = choices[0].1;
    let others = choices.iter().filter(|(_, caller)| *caller != first);
    let cases = others.map(|&(step, caller)| (step, caller.into())).collect();
    m.blocks[join].term = Terminator::switch(next, cases, first);
    let callers: Vec<_> = callers.into_values().collect();
    if converges {
        let latch = m.gather_edges(&callers, header);
        Builder::new(m, latch).sync(Sync::Converge, &[]);
    }
    Rolled { preheader, callers }
}

/// Returns a new block that calls what `call` does, and passes the results on along `edge`.
fn emit_call(
    m: &mut Module,
    call: &Inst,
    slots: &Slots,
    params: &[Value],
    mut edge: Edge,
) -> BlockId {
    let argument = |slot: &Slot| match *slot {
        Slot::Same(value) => value,
        Slot::Parameter(index) => params[index],
    };
    let (args, types): (Values, _) =
        (slots.args.iter().map(argument).collect(), m.types(&call.results));
    let block = m.new_block(&[]);
    let mut b = Builder { m, block, loc: call.loc };
    for (&slot, result) in slots.results.iter().zip(b.emit(call.op.clone(), &args, &types)) {
        edge.args[slot] = result;
    }
    b.terminate(Terminator::jump(edge));
    block
}

fn argument_slots(m: &Module, call: &Inst, all: &[Inst], types: &mut Vec<Ty>) -> Vec<Slot> {
    let alike = || all.iter().filter(|other| other.op == call.op);
    let differs = |&index: &usize| alike().any(|other| other.args[index] != call.args[index]);
    let differing: Vec<_> = (0..call.args.len()).filter(differs).collect();
    let wanted: Vec<_> = differing.iter().map(|&index| m.ty(call.args[index])).collect();
    let mut slots: Vec<_> = call.args.iter().copied().map(Slot::Same).collect();
    for (index, place) in differing.into_iter().zip(place(types, &wanted)) {
        slots[index] = Slot::Parameter(place);
    }
    slots
}

/// Finds a different one of `all`, other than the first, for each of `wanted`. Adds what is missing.
fn place(all: &mut Vec<Ty>, wanted: &[Ty]) -> Vec<usize> {
    let mut slots = Vec::new();
    for &ty in wanted {
        let free = (1..all.len()).find(|slot| all[*slot] == ty && !slots.contains(slot));
        slots.push(free.unwrap_or_else(|| {
            all.push(ty);
            all.len() - 1
        }));
    }
    slots
}
