//! Folds constants and branches, and removes what nothing needs.
//!
//! Needs SSA form. Guarantees that every function is called, that every block is reachable and
//! numbered in reverse postorder, that no `Copy` is left, and that a block with parameters is an
//! entry or has several predecessors.

use std::mem::take;

use rustc_hash::FxHashMap;

use crate::analysis::Calls;
use crate::ir::{BlockId, Cast, Flow, Id, Module, Op, Table, Terminator, Ty, Value, fold};

pub fn run(m: &mut Module) {
    let mut aliases = Aliases::default();
    loop {
        let folded_branch = fold_blocks(m, &mut aliases);
        drop_unreachable(m);
        if !forward_params(m, &mut aliases) && !folded_branch {
            break;
        }
    }
    for block in m.blocks.iter_mut() {
        block.operands_mut().for_each(|value| *value = aliases.resolve(*value));
    }
    drop_unused(m);
    merge_blocks(m);
    drop_unreachable(m);
}

#[derive(Default)]
struct Aliases(FxHashMap<Value, Value>);

impl Aliases {
    fn resolve(&self, mut value: Value) -> Value {
        while let Some(&other) = self.0.get(&value) {
            value = other;
        }
        value
    }
}

/// Returns whether a branch became a jump.
fn fold_blocks(m: &mut Module, aliases: &mut Aliases) -> bool {
    let mut changed = false;
    let (mut pointer_of, mut shared_of) = (FxHashMap::default(), FxHashMap::default());
    for block in m.functions.ids().flat_map(|function| m.body(function)).collect::<Vec<_>>() {
        let mut insts = take(&mut m.blocks[block].insts);
        insts.retain_mut(|inst| {
            inst.args.iter_mut().for_each(|arg| *arg = aliases.resolve(*arg));
            let [result] = inst.results[..] else {
                return true;
            };
            let ty = m.ty(result);
            let known = match &inst.op {
                Op::Cast(Cast::IntToPtr) if ty == Ty::PTR => pointer_of.get(&inst.args[0]).copied(),
                // The driver cannot see through these two, and so not that addresses are neighbours.
                Op::Builtin(name) if name == "gk_generic_to_shared" => {
                    shared_of.get(&inst.args[0]).copied()
                }
                Op::Builtin(name) if name == "gk_shared_to_generic" => {
                    shared_of.insert(result, inst.args[0]);
                    None
                }
                Op::Cast(Cast::PtrToInt) => {
                    pointer_of.insert(result, inst.args[0]);
                    None
                }
                _ => None,
            };
            let known = known.or_else(|| fold(m, &inst.op, &inst.args, ty));
            aliases.0.extend(known.map(|value| (result, value)));
            known.is_none()
        });
        m.blocks[block].insts = insts;
        m.blocks[block].term.operands_mut().for_each(|value| *value = aliases.resolve(*value));
        if let Some(taken) = taken_edge(m, &m.blocks[block].term) {
            let term = &mut m.blocks[block].term;
            *term = Terminator::jump(term.edges.swap_remove(taken));
            changed = true;
        }
    }
    changed
}

fn taken_edge(m: &Module, term: &Terminator) -> Option<usize> {
    let selector = m.constant_of(*term.args.first()?);
    match &term.flow {
        Flow::Return => None,
        _ if term.edges.iter().all(|edge| *edge == term.edges[0]) => Some(0),
        Flow::Switch(keys) => {
            selector.map(|key| keys.iter().position(|&case| case == key).unwrap_or(keys.len()))
        }
        _ => selector.map(|condition| 1 - condition as usize),
    }
}

fn drop_uncalled(m: &mut Module) {
    let mut called: Vec<_> = Calls::new(m).bottom_up().collect();
    called.sort_unstable();
    let old = take(&mut m.functions);
    let mut numbers = old.with(Module::KERNEL);
    for function in called {
        numbers[function] = m.functions.push(old[function].clone());
    }
    for inst in m.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        if let Op::Call(callee) = &mut inst.op {
            *callee = numbers[*callee];
        }
    }
}

fn drop_unreachable(m: &mut Module) {
    if m.has_functions() {
        drop_uncalled(m);
    }
    let order: Vec<_> = m.functions.ids().flat_map(|function| m.body(function)).collect();
    let mut old = take(&mut m.blocks);
    let mut numbers = old.with(Module::ENTRY);
    for &block in &order {
        numbers[block] = m.blocks.push(take(&mut old[block]));
    }
    m.functions.iter_mut().for_each(|function| function.entry = numbers[function.entry]);
    let edges = m.blocks.iter_mut().flat_map(|block| &mut block.term.edges);
    edges.for_each(|edge| edge.target = numbers[edge.target]);
}

/// What the edges pass for each parameter.
fn incoming(m: &Module) -> FxHashMap<Value, Vec<Value>> {
    let mut passed = FxHashMap::<_, Vec<_>>::default();
    for edge in m.blocks.iter().flat_map(|block| &block.term.edges) {
        for (&param, &arg) in m.blocks[edge.target].params.iter().zip(&edge.args) {
            passed.entry(param).or_default().push(arg);
        }
    }
    passed
}

/// Replaces each parameter that only ever gets one value. Returns whether there was any.
fn forward_params(m: &Module, aliases: &mut Aliases) -> bool {
    let passed = incoming(m);
    let before = aliases.0.len();
    for &param in m.blocks.iter().flat_map(|block| &block.params) {
        let args = passed.get(&param).into_iter().flatten().map(|&arg| aliases.resolve(arg));
        let mut others = args.filter(|&arg| arg != param);
        if let Some(only) = others.next().filter(|&first| others.all(|arg| arg == first)) {
            aliases.0.entry(param).or_insert(only);
        }
    }
    aliases.0.len() != before
}

/// This step alone needs no SSA form.
pub fn drop_unused(m: &mut Module) {
    let passed = incoming(m);
    let mut sources: Table<Value, &[Value]> = m.values.with(&[]);
    passed.iter().for_each(|(&param, args)| sources[param] = args);
    let must_run = m.functions.iter().map(|it| it.effects.must_run()).collect::<Vec<_>>();
    let must_run = |op: &Op| op.callee().map_or_else(|| op.has_effect(), |it| must_run[it.index()]);
    let mut work: Vec<Value> = m.functions.ids().flat_map(|it| m.params(it)).copied().collect();
    for block in m.blocks.iter() {
        work.extend(&block.term.args);
        for inst in &block.insts {
            inst.results.iter().for_each(|&result| sources[result] = &inst.args);
            work.extend(inst.args.iter().filter(|_| must_run(&inst.op)));
        }
    }
    let mut used = m.values.with(false);
    while let Some(value) = work.pop() {
        if !std::mem::replace(&mut used[value], true) {
            work.extend(sources[value]);
        }
    }
    let mut kept: Table<BlockId, Vec<bool>> = m.blocks.with(Vec::new());
    for id in m.blocks.ids() {
        let block = &mut m.blocks[id];
        kept[id] = block.params.iter().map(|&param| used[param]).collect();
        block.params.retain(|param| used[*param]);
        block
            .insts
            .retain(|inst| must_run(&inst.op) || inst.results.iter().any(|&result| used[result]));
    }
    for edge in m.blocks.iter_mut().flat_map(|block| &mut block.term.edges) {
        let mut keep = kept[edge.target].iter();
        edge.args.retain(|_| keep.next() == Some(&true));
    }
}

fn merge_blocks(m: &mut Module) {
    let mut entries = m.blocks.with(0);
    m.blocks.iter().flat_map(|block| block.term.successors()).for_each(|next| entries[next] += 1);
    for block in m.blocks.ids() {
        while let [edge] = &m.blocks[block].term.edges[..]
            && entries[edge.target] == 1
        {
            let next = edge.target;
            let next = take(&mut m.blocks[next]);
            m.blocks[block].insts.extend(next.insts);
            m.blocks[block].term = next.term;
        }
    }
}
