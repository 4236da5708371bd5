//! Makes one sync point of a warp's reduction by shuffles, such as
//! `for (d = 16; d > 0; d /= 2) v += __shfl_down_sync(~0u, v, d)`.
//!
//! Each shuffle would end a loop over threads. [`Sync::Fold`] does the same steps in the same order,
//! in registers, and gives every lane what the shuffles would.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{normalise, sync_at};
use crate::analysis::{Cfg, Defs, Group, Uniformity};
use crate::ir::*;
use crate::passes::lower::converge::unroll;
use crate::passes::simplify;
use crate::prelude::fold;

/// A shuffle, and the operation that combines what it gives with the lane's own value.
struct Step {
    sync: Sync,
    distance: u32,
    combines: u32,
    own: Value,
    shuffled: Value,
    result: Value,
}

pub fn run(m: &mut Module) {
    if !m.insts().any(|inst| matches!(inst.op, Op::Sync(Sync::ShuffleDown | Sync::ShuffleXor))) {
        return;
    }
    let mut folded = m.clone();
    simplify::run(&mut folded);
    unroll::run(&mut folded);
    simplify::run(&mut folded);
    let [in_warp, in_block] = [Group::warp(true), Group::Block].map(|it| together(&folded, it));
    let chains = chains(&folded, &in_warp);
    if chains.is_empty() {
        return;
    }
    *m = folded;
    let shuffles: FxHashSet<_> = chains.iter().flatten().map(|step| step.shuffled).collect();
    let ends: FxHashMap<_, _> = chains.iter().map(|it| (it[it.len() - 1].result, it)).collect();
    m.rewrite(|b, inst| match inst.results.first() {
        Some(result) if shuffles.contains(result) => b.define(*result, inst.args[1]),
        Some(result) if ends.contains_key(result) => {
            let chain = ends[result];
            let value = if in_block.contains(&chain[0].shuffled) {
                in_one_step(b, chain)
            } else {
                // In other blocks, a condition on `threadIdx` can part the lanes of a warp.
                let width = b.special(Special::BlockDimX);
                let rest = b.int_by(IntOp::And, width, 31);
                let is_whole = b.compare_to(Cond::Eq, rest, 0);
                b.either(is_whole, |b, is_whole| {
                    [if is_whole {
                        in_one_step(b, chain)
                    } else {
                        step_by_step(b, chain, &inst.op)
                    }][..]
                        .into()
                })[0]
            };
            b.define(*result, value);
        }
        _ => b.push(inst),
    });
    simplify::run(m);
}

fn in_one_step(b: &mut Builder<'_>, chain: &[Step]) -> Value {
    let own = chain[0].own;
    let args = [b.i32(u32::MAX), b.reinterpret(own, Ty::I32), b.i32(recipe(chain))];
    let bits = b.sync(Sync::Fold, &args);
    b.reinterpret(bits, b.ty(own))
}

/// As a loop, which costs a driver less to compile.
fn step_by_step(b: &mut Builder<'_>, chain: &[Step], combine: &Op) -> Value {
    let ty = b.ty(chain[0].own);
    let distances = b.i32(chain.iter().rfold(0, |later, step| later << 5 | step.distance));
    let (round, done) = (b.m.new_block(&[ty, Ty::I32]), b.m.new_block(&[]));
    let params = b.jump(round, &[chain[0].own, distances]);
    let (own, distance) = (b.reinterpret(params[0], Ty::I32), b.int_by(IntOp::And, params[1], 31));
    let args = [b.i32(u32::MAX), own, distance, b.i32(31)];
    let bits = b.sync(chain[0].sync, &args);
    let other = b.reinterpret(bits, ty);
    let result = b.value(combine.clone(), &[params[0], other], ty);
    let later = b.int_by(IntOp::LShr, params[1], 5);
    let more = b.compare_to(Cond::Ne, later, 0);
    b.end(Terminator::branch(more, Edge::new(round, &[result, later]), done), done);
    result
}

/// The results of the sync points that a group's threads come to together. At others, lanes may meet
/// those that stand elsewhere.
fn together(m: &Module, group: Group) -> FxHashSet<Value> {
    let mut m = m.clone();
    normalise(&mut m);
    let cfg = Cfg::new(&m);
    let uniformity = Uniformity::new(&m, &cfg, group, &[]);
    let converged = cfg.order.iter().filter(|&&block| uniformity.is_converged(block));
    converged.filter_map(|&block| Some(sync_at(&m, block)?.1.results[0])).collect()
}

fn chains(m: &Module, together: &FxHashSet<Value>) -> Vec<Vec<Step>> {
    let cfg = Cfg::new(m);
    let defs = Defs::new(m, &cfg);
    let mut uses = m.values.with(0);
    m.blocks.iter().flat_map(Block::operands).for_each(|value| uses[value] += 1);
    // A shuffle moves to the end of its chain, and must not pass an access or another sync point.
    let is_fixed =
        |inst: &Inst| !inst.op.is_pure() && !inst.op.sync().is_some_and(Sync::is_shuffle);
    let mut found = Vec::new();
    for stretch in cfg.order.iter().flat_map(|&block| m.blocks[block].insts.split(is_fixed)) {
        let mut chains = Vec::<Vec<Step>>::new();
        for step in stretch.iter().filter_map(|inst| step(m, &defs, &uses, inst)) {
            let is_here = stretch.iter().any(|inst| inst.results.contains(&step.shuffled));
            if is_here && together.contains(&step.shuffled) {
                match chains.iter_mut().find(|chain| continues(chain, &step, &uses)) {
                    Some(chain) => chain.push(step),
                    None => chains.push(vec![step]),
                }
            }
        }
        found.extend(chains.into_iter().filter(|chain| chain.len() > 1));
    }
    found
}

/// Distances must all fall or all rise, and nothing else may use what lies between two steps.
fn continues(chain: &[Step], next: &Step, uses: &Table<Value, u32>) -> bool {
    let (first, last) = (&chain[0], &chain[chain.len() - 1]);
    let order = next.distance.cmp(&last.distance);
    last.result == next.own
        && uses[last.result] == 2
        && (last.sync, last.combines) == (next.sync, next.combines)
        && order.is_ne()
        && (chain.len() == 1 || order == last.distance.cmp(&first.distance))
}

/// The step that ends in `inst`, if there is one.
fn step(m: &Module, defs: &Defs<'_>, uses: &Table<Value, u32>, inst: &Inst) -> Option<Step> {
    let combines = match (&inst.op, m.ty(*inst.results.first()?)) {
        (Op::Float { op: FloatOp::Add, .. }, Ty::F32) => fold::FLOAT_SUM,
        (Op::Int(IntOp::Add | IntOp::AddNsw), Ty::I32) => fold::SUM,
        (Op::Builtin(name), _) if name == "gk_ordered_max_f32" => fold::FLOAT_MAX,
        (Op::Builtin(name), _) if name == "gk_ordered_min_f32" => fold::FLOAT_MIN,
        _ => return None,
    };
    let without_cast = |value: Value| match defs.inst(value) {
        Some(Inst { op: Op::Cast(Cast::Bits), args, .. }) if uses[value] == 1 => args[0],
        _ => value,
    };
    [[0, 1], [1, 0]].into_iter().find_map(|order| {
        let [own, other] = order.map(|index| inst.args[index]);
        let shuffled = without_cast(other);
        let Inst { op, args, .. } = defs.inst(shuffled)?;
        let sync = op.sync().filter(|sync| matches!(sync, Sync::ShuffleDown | Sync::ShuffleXor))?;
        let distance = m.constant_of(args[2]).filter(|&it| it.is_power_of_two() && it < 32)? as u32;
        let is_whole_warp =
            m.signed_constant_of(args[0]) == Some(-1) && m.constant_of(args[3]) == Some(31);
        (is_whole_warp && uses[shuffled] == 1 && without_cast(args[1]) == own).then_some(Step {
            sync,
            distance,
            combines,
            own,
            shuffled,
            result: inst.results[0],
        })
    })
}

fn recipe(chain: &[Step]) -> u32 {
    let distances = chain.iter().fold(0, |all, step| all | step.distance);
    let down = if chain[0].sync == Sync::ShuffleDown { fold::DOWN } else { 0 };
    let rising = if chain[0].distance < chain[1].distance { fold::RISING } else { 0 };
    distances | down | rising | chain[0].combines
}
