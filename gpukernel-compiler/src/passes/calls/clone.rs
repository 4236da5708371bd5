//! Gives a function one copy for each combination of address spaces that its callers pass.
//!
//! This is only an optimisation: `spaces` can pass any pointer as an integer. Needs a module
//! without recursion.

use crate::analysis::{Calls, Cfg, Defs, Spaces};
use crate::ir::*;

/// The most instructions that the copies may add.
const GROWTH: usize = 20_000;

/// The calls of one function that pass the same spaces, each as its block and its index there.
#[derive(Clone)]
struct Variant {
    spaces: Vec<Option<Space>>,
    calls: Vec<(BlockId, usize)>,
}

pub fn run(m: &mut Module) {
    let mut budget = GROWTH;
    // Copying a function tells more about the calls inside it, so callers go first, in rounds.
    loop {
        let (calls, variants) = (Calls::new(m), variants(m));
        let mut waits = m.functions.with(false);
        for function in calls.bottom_up().rev() {
            let others = variants[function].get(1..).unwrap_or_default();
            let growth = others.len() * m.body_insts(function).count().max(1);
            if !waits[function] && (1..=budget).contains(&growth) {
                budget -= growth;
                others.iter().for_each(|variant| copy(m, &calls, function, variant));
                waits[function] = true;
            }
            if waits[function] {
                calls.callees[function].iter().for_each(|&callee| waits[callee] = true);
            }
        }
        if !waits.iter().any(|&waits| waits) {
            return;
        }
    }
}

fn variants(m: &Module) -> Table<FunctionId, Vec<Variant>> {
    let cfg = Cfg::whole(m);
    let sets = Spaces::new(m, &cfg, &Defs::new(m, &cfg)).0;
    let mut found = m.functions.with(Vec::<Variant>::new());
    for &block in &cfg.order {
        for (index, inst) in m.blocks[block].insts.iter().enumerate() {
            let Some(callee) = inst.op.callee() else {
                continue;
            };
            let pointers = inst.args.iter().filter(|&&arg| m.ty(arg).space().is_some());
            let spaces: Vec<_> = pointers.map(|&arg| sets[arg].single()).collect();
            match found[callee].iter_mut().find(|variant| variant.spaces == spaces) {
                Some(variant) => variant.calls.push((block, index)),
                None => found[callee].push(Variant { spaces, calls: vec![(block, index)] }),
            }
        }
    }
    found
}

fn copy(m: &mut Module, calls: &Calls, function: FunctionId, variant: &Variant) {
    let entry = m.clone_body(function, |m, object| calls.is_variable(m, object))[0];
    let copy = m.functions.push(Function { entry, ..m.functions[function].clone() });
    for &(block, index) in &variant.calls {
        m.blocks[block].insts[index].op = Op::Call(copy);
    }
}
