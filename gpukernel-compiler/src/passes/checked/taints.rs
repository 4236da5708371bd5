//! Which values may be *tainted*: made from shared memory that no thread has written.
//!
//! Right kernels read such memory, and then discard what they make of it. So a taint follows its
//! value through arithmetic, calls, shuffles, local arrays and shared memory, and is reported only
//! where the value matters. Where it cannot follow, it is dropped.

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Targets;
use crate::analysis::{Cfg, Defs};
use crate::ir::*;

/// The most bytes of local arrays whose taints a thread keeps.
const MOST_LOCAL_BYTES: u64 = 2048;
/// The most blocks between a branch and its join for it to count as a choice of values.
const MOST_CHOICE_BLOCKS: usize = 16;

pub struct Taints {
    values: FxHashSet<Value>,
    /// The local arrays that may hold tainted values.
    pub local: Vec<ObjectId>,
    /// For each block whose branch only chooses among values, the block that receives them.
    pub choices: FxHashMap<BlockId, BlockId>,
    /// Values with bits masked out, as the write of a bit-field makes from its neighbours.
    pub masked: FxHashSet<Value>,
    /// The results of loads whose taint is dropped.
    pub copied: FxHashSet<Value>,
}

impl Taints {
    pub fn new(
        m: &Module,
        cfg: &Cfg,
        defs: &Defs<'_>,
        targets: &FxHashMap<Value, Targets>,
    ) -> Self {
        let is_mask = |inst: &&Inst| {
            inst.op == Op::Int(IntOp::And)
                && inst.args.iter().any(|&it| m.constant_of(it).is_some())
        };
        let mut this = Self {
            values: FxHashSet::default(),
            local: Vec::new(),
            choices: choices(m, cfg),
            masked: m.insts().filter(is_mask).map(|inst| inst.results[0]).collect(),
            copied: m.insts().filter_map(|inst| piece_of_copy(m, defs, inst)).collect(),
        };
        loop {
            let before = (this.values.len(), this.local.len());
            for &id in &cfg.order {
                let block = &m.blocks[id];
                block.params.iter().for_each(|&param| this.receive(defs, param));
                block.insts.iter().for_each(|inst| this.visit(m, defs, targets, inst));
                if let Some(&join) = this.choices.get(&id).filter(|_| this.any(&block.term.args)) {
                    this.values.extend(&m.blocks[join].params);
                }
            }
            if before == (this.values.len(), this.local.len()) {
                return this;
            }
        }
    }

    pub fn has(&self, value: Value) -> bool {
        self.values.contains(&value)
    }

    pub fn any(&self, values: &[Value]) -> bool {
        values.iter().any(|&value| self.has(value))
    }

    pub fn are_kept(&self, targets: &Targets) -> bool {
        targets.local.iter().any(|id| self.local.contains(id))
    }

    fn receive(&mut self, defs: &Defs<'_>, value: Value) {
        if !self.has(value) && self.any(&defs.incoming(value)) {
            self.values.insert(value);
        }
    }

    fn visit(&mut self, m: &Module, defs: &Defs<'_>, all: &FxHashMap<Value, Targets>, inst: &Inst) {
        let gives = match inst.op {
            Op::Call(_) => return inst.results.iter().for_each(|&it| self.receive(defs, it)),
            Op::Load(_) | Op::Atomic(_) => {
                let targets = &all[&inst.args[0]];
                (!targets.shared.is_empty() || self.are_kept(targets))
                    && !self.copied.contains(&inst.results[0])
            }
            Op::Store(_) if self.any(&inst.args[1..]) => {
                for id in &all[&inst.args[0]].local {
                    let bytes: u64 =
                        self.local.iter().chain([id]).map(|&it| m.objects[it].size).sum();
                    if !self.local.contains(id) && bytes <= MOST_LOCAL_BYTES {
                        self.local.push(*id);
                    }
                }
                false
            }
            Op::Sync(sync) => sync.is_shuffle() && self.has(inst.args[1]),
            _ => inst.op.is_pure() && self.any(&inst.args),
        };
        if gives {
            self.values.extend(&inst.results);
        }
    }
}

/// What `store` writes, if it is a step of the loop that the importer makes of a long `memcpy`.
/// Its piece may be all padding. Such a load and store have one place, and count in bytes.
fn piece_of_copy(m: &Module, defs: &Defs<'_>, store: &Inst) -> Option<Value> {
    let load = defs.inst(*store.args.get(1).filter(|_| matches!(store.op, Op::Store(_)))?)?;
    let address = defs.inst(*load.args.first().filter(|_| matches!(load.op, Op::Load(_)))?)?;
    let is_step = matches!(address.op, Op::Offset { scale: 1, .. })
        && m.constant_of(address.args[1]).is_none()
        && defs.inst(address.args[1]).is_some_and(|index| index.loc == load.loc);
    (is_step && store.loc == load.loc && load.loc != Loc::default()).then_some(load.results[0])
}

fn choices(m: &Module, cfg: &Cfg) -> FxHashMap<BlockId, BlockId> {
    let joins = cfg.post_dominators(m);
    let join_of = |fork: BlockId| {
        let join = joins[fork].filter(|&join| cfg.dominates(fork, join))?;
        let between = cfg.position[fork] + 1..cfg.position[join];
        let only_computes = |block: &BlockId| {
            between.contains(&cfg.position[*block])
                && m.blocks[*block]
                    .term
                    .successors()
                    .all(|next| cfg.position[next] > cfg.position[*block])
                && m.blocks[*block].insts.iter().all(|inst| !inst.op.has_effect())
        };
        let arms = || m.reachable(fork, |next| next == join);
        (between.len() <= MOST_CHOICE_BLOCKS
            && m.blocks[fork].term.successors().all(|next| next != fork)
            && arms()[1..].iter().all(only_computes))
        .then_some(join)
    };
    let forks = cfg.order.iter().filter(|&&block| m.blocks[block].term.edges.len() > 1);
    forks.filter_map(|&fork| Some((fork, join_of(fork)?))).collect()
}
