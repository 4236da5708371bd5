//! Adds a converged fast path to two kinds of divergent code, so that the loops inside them end up
//! around the loop over threads and their sync points need no scheduler.
//!
//! - A bounds guard, such as `if (row < n)`, holds for every thread in all but the last blocks. A
//!   vote sends those blocks through a copy without the guard.
//! - A counted loop, such as `for (i = threadIdx.x; i < n; i += blockDim.x)`, runs in a copy for as
//!   long as all threads go on, which a vote or its [`Pace`] tells. The original loop then finishes each thread.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pace::Pace;
use super::{analyse, is_thread_local, normalise};
use crate::analysis::{Cfg, Defs, Loop, Uniformity};
use crate::ir::*;
use crate::passes::simplify;

/// Each round reaches one level deeper.
const ROUNDS: usize = 4;
/// The most instructions that the copies may add.
const GROWTH: usize = 4000;

/// The branch that ends `block` gets a vote on taking its edge `side`.
struct Candidate {
    block: BlockId,
    side: usize,
    copied: Vec<BlockId>,
    /// For a loop, the block that enters it.
    preheader: Option<BlockId>,
    pace: Option<Pace>,
}

pub fn run(m: &mut Module) {
    let mut budget = GROWTH;
    // The conditions of the loops that have been copied, and now only finish each thread.
    let mut finishing = FxHashSet::default();
    for _ in 0..ROUNDS {
        simplify::run(m);
        if m.insts().all(|inst| inst.op.sync().is_none()) && Cfg::new(m).loops.is_empty() {
            return;
        }
        normalise(m);
        let cfg = Cfg::new(m);
        let survey =
            Survey { m, cfg: &cfg, defs: Defs::new(m, &cfg), uniformity: analyse(m, &cfg) };
        let loops = cfg
            .loops
            .iter()
            .filter_map(|each| survey.counted_loop(each))
            .filter(|candidate| !finishing.contains(&m.blocks[candidate.block].term.args[0]))
            .filter(|candidate| may_vote_in_loop(m, candidate));
        let mut candidates: Vec<_> =
            loops.chain(cfg.order.iter().filter_map(|&block| survey.guard(block))).collect();
        candidates.retain(|candidate| {
            let size = candidate.copied.iter().map(|&block| m.blocks[block].insts.len() + 1).sum();
            budget.checked_sub(size).inspect(|&left| budget = left).is_some()
        });
        if candidates.is_empty() {
            return;
        }
        for candidate in &candidates {
            finishing.extend(candidate.preheader.map(|_| m.blocks[candidate.block].term.args[0]));
            apply(m, candidate);
        }
    }
}

/// A vote is a barrier. In a loop it would hang a thread that waits for another's later iteration,
/// unless all threads reach each wait of the copy together.
fn may_vote_in_loop(m: &Module, candidate: &Candidate) -> bool {
    let waits = |block: &&BlockId| {
        let sync = super::sync_at(m, **block);
        sync.is_some_and(|(sync, _)| !matches!(sync, Sync::Converge | Sync::ActiveMask))
    };
    let waiting: Vec<_> = candidate.copied.iter().filter(waits).collect();
    waiting.is_empty() || {
        let mut trial = m.clone();
        let copies = apply(&mut trial, candidate);
        let uniformity = analyse(&trial, &Cfg::new(&trial));
        (waiting.into_iter()).all(|block| uniformity.is_converged(copies[block]))
    }
}

/// Returns the copy of each block.
fn apply(
    m: &mut Module,
    &Candidate { block, side, ref copied, preheader, ref pace }: &Candidate,
) -> FxHashMap<BlockId, BlockId> {
    let copies = m.clone_blocks(copied);
    let (voter, fallback) = match preheader {
        Some(preheader) => {
            let header = copies[&block];
            m.blocks[preheader].term.edges[0].target = header;
            if let Some(pace) = pace {
                pace.apply(m, preheader, header, block);
                return copies;
            }
            (header, Edge::new(block, &m.blocks[header].params))
        }
        None => {
            let fallback = m.split_block(block, m.blocks[block].insts.len());
            m.blocks[block].term = m.blocks[fallback].term.clone();
            let edge = &mut m.blocks[block].term.edges[side];
            edge.target = copies[&edge.target];
            (block, fallback.into())
        }
    };
    let term = m.blocks[voter].term.clone();
    let mut b = Builder::new(m, voter);
    let dissents = if side == 0 { b.not(term.args[0]) } else { term.args[0] };
    let dissents = b.resize(dissents, Ty::I32);
    let count = b.sync(Sync::Count, &[dissents]);
    let unanimous = b.compare_to(Cond::Eq, count, 0);
    b.terminate(Terminator::branch(unanimous, term.edges[side].clone(), fallback));
    copies
}

struct Survey<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    defs: Defs<'a>,
    uniformity: Uniformity,
}

impl Survey<'_> {
    /// The instructions behind a condition, unless it rests on data that differs by thread.
    fn index_arithmetic(&self, condition: Value) -> Option<Vec<&Inst>> {
        let (mut work, mut seen, mut found) = (vec![condition], FxHashSet::default(), Vec::new());
        while let Some(value) = work.pop() {
            match self.defs.inst(value) {
                _ if !seen.insert(value) => {}
                None => work.extend(self.defs.incoming(value)),
                Some(inst) if inst.op.is_pure() && !self.m.ty(value).is_float() => {
                    work.extend(&inst.args);
                    found.push(inst);
                }
                Some(_) if self.uniformity.is_uniform(value) => {}
                Some(_) => return None,
            }
        }
        Some(found)
    }

    fn counted_loop(&self, each: &Loop) -> Option<Candidate> {
        let (header, body) = (&self.m.blocks[each.header], self.cfg.body(each));
        let inside = |block: BlockId| self.cfg.contains(each, block);
        let outside: Vec<_> = self.cfg.predecessors[each.header]
            .iter()
            .copied()
            .filter(|&block| !inside(block))
            .collect();
        let [preheader] = outside[..] else {
            return None;
        };
        let side = header.term.successors().position(inside)?;
        let fits = self.uniformity.is_coherent(preheader)
            && !self.uniformity.is_converged(each.header)
            && header.term.flow == Flow::Branch
            && !header.term.successors().all(inside)
            && header.insts.iter().all(|inst| !inst.op.has_effect())
            && body[1..].iter().all(|&block| self.m.blocks[block].term.successors().all(inside))
            && !is_thread_local(self.m, body);
        // A thread that steps by one walks its own run of memory, which suits the cache as it is.
        let steps_by_one = |inst: &&Inst| {
            matches!(inst.op, Op::Int(IntOp::Add | IntOp::AddNsw))
                && header.params.contains(&inst.args[0])
                && self.m.constant_of(inst.args[1]) == Some(1)
        };
        if !fits || self.index_arithmetic(header.term.args[0])?.iter().any(steps_by_one) {
            return None;
        }
        let pace = Pace::of(self.m, self.cfg, &self.defs, &self.uniformity, each, preheader);
        let pace = pace.filter(|_| side == 0);
        // Arithmetic alone runs faster under a mask than with a vote in each round.
        let mut insts = body.iter().flat_map(|&block| &self.m.blocks[block].insts);
        let gains = pace.is_some() || insts.any(|inst| !inst.op.is_pure());
        let (block, copied, preheader) = (each.header, body.to_vec(), Some(preheader));
        gains.then_some(Candidate { block, side, copied, preheader, pace })
    }

    /// Whether `block` is reached when an earlier round's vote fails.
    fn is_remainder(&self, block: BlockId) -> bool {
        let [voter] = self.cfg.predecessors[block][..] else {
            return false;
        };
        let voter = &self.m.blocks[voter];
        voter.insts.first().is_some_and(|inst| inst.op == Op::Sync(Sync::Count))
            && voter.term.edges.get(1).is_some_and(|edge| edge.target == block)
    }

    fn guard(&self, block: BlockId) -> Option<Candidate> {
        let term = &self.m.blocks[block].term;
        let diverges = self.uniformity.is_converged(block) && !self.uniformity.is_coherent(block);
        if !diverges || term.flow != Flow::Branch || self.is_remainder(block) {
            return None;
        }
        let names_block = |inst: &&Inst| matches!(inst.op, Op::Special(special) if Special::BLOCK.contains(&special));
        self.index_arithmetic(term.args[0])?.into_iter().find(names_block)?;
        let join = self.uniformity.post_dominators[block]?;
        let gains = |side: usize| {
            let copied = self.m.reachable(term.edges[side].target, |next| next == join);
            let syncs = copied.iter().any(|&next| super::sync_at(self.m, next).is_some());
            let loops = self.cfg.loops.iter().any(|each| {
                copied.contains(&each.header) && !is_thread_local(self.m, self.cfg.body(each))
            });
            (copied[0] != join && (syncs || loops)).then_some(Candidate {
                block,
                side,
                copied,
                preheader: None,
                pace: None,
            })
        };
        gains(0).xor(gains(1))
    }
}
