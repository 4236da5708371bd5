//! Runs a loop's blocks in one order for all lanes.
//!
//! Each node is followed by those that it dominates, and is skipped with them if no lane has come
//! to it. An edge only records who takes it and what they pass, until its target's turn.

use std::collections::BTreeMap;
use std::mem::replace;

use super::Twin;
use super::compute::Form;
use super::guards::Guard;
use super::shapes::Shape;
use super::structure::Level;
use crate::ir::*;

/// An arm with no more instructions than this costs less than the test that would skip it.
const SHORT_ARM: usize = 12;

/// What edges have recorded for a block that is still to run. Without an entry, it is zero.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pending {
    /// The lanes that have come. It is a scalar where all of the dominator's come, or none.
    Arrived(BlockId),
    Param(Value),
    /// A value of the ragged loop with this header, as each lane last had it.
    Last(BlockId, Value),
}

impl Twin<'_> {
    /// Emits a node whose lanes and parameters are set, and all that it dominates.
    pub(super) fn node(&mut self, level: &Level, index: usize) {
        let (mask, mut done) = (self.mask, None);
        match &level.nodes[index].inner {
            Some(inner) => self.inner_loop(inner),
            None => done = self.block(level, index),
        }
        self.mask = mask;
        for child in level.children(index).filter(|&child| Some(child) != done) {
            self.child(level, child);
        }
    }

    fn child(&mut self, level: &Level, index: usize) {
        let (head, mask) = (level.nodes[index].head, self.mask);
        let arrived = self.take(Pending::Arrived(head), Ty::Bool);
        self.receive(head);
        self.mask = if self.shapes.is_partial(head) { arrived } else { mask };
        if level.is_certain(index) || self.is_short_arm(level, index) {
            self.node(level, index);
        } else {
            let any = self.any(arrived);
            self.either(any, |this| this.node(level, index), |_| ());
        }
        self.mask = mask;
    }

    /// Whether running the node for no lane is cheap, and changes nothing.
    fn is_short_arm(&self, level: &Level, index: usize) -> bool {
        let node = &level.nodes[index];
        let block = &self.source.m.blocks[node.head];
        let is_cheap = |inst: &Inst| inst.op.is_pure() && !self.source.runs_by_lane(inst);
        node.inner.is_none()
            && node.entries == 1
            && self.shapes.is_partial(node.head)
            && level.children(index).next().is_none()
            && matches!(node.next[..], [next] if level.nodes.get(next).is_some_and(|it| self.shapes.is_mixed(it.head)))
            && block.insts.len() <= SHORT_ARM
            && block.insts.iter().all(is_cheap)
    }

    /// Returns the child that it has emitted too, if the block ends with a guard.
    fn block(&mut self, level: &Level, index: usize) -> Option<usize> {
        let id = level.nodes[index].head;
        let block = &self.source.m.blocks[id];
        self.block = id;
        block.insts.iter().for_each(|inst| self.instruction(inst));
        let Some(Guard { arm, edge, is_open }) = self.guard(level, index) else {
            self.leave(id);
            return None;
        };
        let all_pass = |this: &mut Self| {
            let (edge, always) = (&block.term.edges[edge], this.b.constant(Ty::Bool, 1));
            this.edge(id, edge, always);
            this.pending.remove(&Pending::Arrived(edge.target));
            this.receive(edge.target);
            this.node(level, arm);
        };
        self.either(is_open, all_pass, |this| {
            this.leave(id);
            this.child(level, arm);
        });
        Some(arm)
    }

    fn leave(&mut self, id: BlockId) {
        let block = &self.source.m.blocks[id];
        let selector = block.term.args.first().map(|&arg| self.all(arg));
        let mut rest = self.b.constant(Ty::Bool, 1);
        for (index, edge) in block.term.edges.iter().enumerate() {
            let taken = match (&block.term.flow, selector) {
                (Flow::Branch, Some(condition)) if index == 0 => condition,
                (Flow::Switch(keys), Some(key)) if index < keys.len() => {
                    self.b.compare_to(Cond::Eq, key, keys[index])
                }
                _ => rest,
            };
            let others = self.b.not(taken);
            rest = self.b.int(IntOp::And, rest, others);
            self.edge(id, edge, taken);
        }
    }

    fn edge(&mut self, from: BlockId, edge: &Edge, condition: Value) {
        let (m, shapes, target) = (self.source.m, self.shapes, edge.target);
        let goes_back = self.source.cfg.dominates(target, from);
        let lanes = self.b.int(IntOp::And, self.mask, condition);
        let arriving = match goes_back {
            true if shapes.is_ragged(target) => lanes,
            false if shapes.is_partial(target) => lanes,
            // The other lanes are bound to follow.
            _ if self.b.m.is_vector(condition) => self.b.constant(Ty::Bool, 1),
            _ => condition,
        };
        let before = self.take(Pending::Arrived(target), Ty::Bool);
        let arrived = self.b.int(IntOp::Or, before, arriving);
        self.pending.insert(Pending::Arrived(target), arrived);

        let is_mixed = !goes_back && shapes.is_mixed(target);
        for (&param, &arg) in m.blocks[target].params.iter().zip(&edge.args) {
            let value =
                if shapes.of(param) == Shape::Varying { self.all(arg) } else { self.first(arg) };
            self.record(Pending::Param(param), if is_mixed { lanes } else { arriving }, value);
        }
        for level in shapes.ragged.iter().filter(|it| it.contains(from) && !it.contains(target)) {
            for value in self.outliving(level) {
                if self
                    .source
                    .defs
                    .block(value)
                    .is_some_and(|it| self.source.cfg.dominates(it, from))
                {
                    let last = self.all(value);
                    self.record(Pending::Last(level.blocks[0], value), lanes, last);
                }
            }
        }
    }

    /// Sets a pending value for `lanes`. A scalar is set if any lane is, since no others will come.
    fn record(&mut self, what: Pending, lanes: Value, value: Value) {
        let merged = match self.pending.get(&what) {
            None => value,
            Some(&old) if self.is_scalar(what) => {
                let any = self.any(lanes);
                self.b.select(any, value, old)
            }
            Some(&old) => self.b.select(lanes, value, old),
        };
        self.pending.insert(what, merged);
    }

    fn is_scalar(&self, what: Pending) -> bool {
        match what {
            Pending::Arrived(block) => !self.shapes.is_partial(block),
            Pending::Param(param) => self.shapes.of(param) != Shape::Varying,
            Pending::Last(..) => false,
        }
    }

    fn type_of(&self, what: Pending) -> Ty {
        match what {
            Pending::Arrived(_) => Ty::Bool,
            Pending::Param(value) if self.is_scalar(what) => self.source.m.ty(value),
            Pending::Param(value) | Pending::Last(_, value) => self.source.lane_type(value),
        }
    }

    fn take(&mut self, what: Pending, ty: Ty) -> Value {
        self.pending.remove(&what).unwrap_or_else(|| self.b.constant(ty, 0))
    }

    /// Takes what is pending for the block's parameters.
    fn arguments(&mut self, block: BlockId) -> Vec<Value> {
        let params = self.source.m.blocks[block].params.iter().map(|&param| Pending::Param(param));
        params.map(|what| self.take(what, self.type_of(what))).collect()
    }

    fn receive(&mut self, block: BlockId) {
        let args = self.arguments(block);
        let params = &self.source.m.blocks[block].params;
        params.iter().zip(args).for_each(|(&param, arg)| self.define(param, arg));
    }

    /// The values of a loop that are used after it.
    fn outliving(&self, level: &Level) -> Vec<Value> {
        let (m, cfg) = (self.source.m, self.source.cfg);
        let after = &cfg.order[cfg.position[level.blocks[0]] + level.blocks.len()..];
        let used = after.iter().take_while(|&&it| self.shapes.body.contains(it));
        let used = used.flat_map(|&block| m.blocks[block].operands());
        let is_inside =
            |&value: &Value| self.source.defs.block(value).is_some_and(|it| level.contains(it));
        let mut found: Vec<_> = used.filter(is_inside).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// What a ragged loop's exits record, over all its rounds.
    fn gathered_by(&self, level: &Level) -> Vec<Pending> {
        let m = self.source.m;
        let targets = level.blocks.iter().flat_map(|&block| m.blocks[block].term.successors());
        let mut found = Vec::new();
        for target in targets.filter(|&target| !level.contains(target)) {
            found.push(Pending::Arrived(target));
            found.extend(m.blocks[target].params.iter().map(|&param| Pending::Param(param)));
            let is_left = |it: &&&Level| it.contains(level.blocks[0]) && !it.contains(target);
            for left in self.shapes.ragged.iter().filter(is_left) {
                let values = self.outliving(left).into_iter();
                found.extend(values.map(|value| Pending::Last(left.blocks[0], value)));
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn inner_loop(&mut self, level: &Level) {
        let (m, head) = (self.source.m, level.blocks[0]);
        let is_ragged = self.shapes.is_ragged(head);
        let gathered = if is_ragged { self.gathered_by(level) } else { Vec::new() };
        let own: Vec<_> =
            m.blocks[head].params.iter().map(|&param| Pending::Param(param)).collect();
        for (&what, &param) in own.iter().zip(&m.blocks[head].params) {
            let value = if self.is_scalar(what) { self.first(param) } else { self.all(param) };
            self.pending.insert(what, value);
        }
        let carried = [own, gathered].concat();
        let header = self.b.m.new_block(&[]);
        self.b.m.blocks[header].hint = match m.blocks[head].hint {
            LoopHint::Row => LoopHint::Unroll,
            hint => hint,
        };
        let vectors = carried.iter().map(|&what| (self.type_of(what), !self.is_scalar(what)));
        let types: Vec<_> = vectors.chain(is_ragged.then_some((Ty::Bool, true))).collect();
        self.give_params(header, &types);

        let mut args: Vec<_> = carried.iter().map(|&it| self.take(it, self.type_of(it))).collect();
        args.extend(is_ragged.then_some(self.mask));
        let entry = self.edge_to(header, &args);
        let params = self.b.end(Terminator::jump(entry), header);
        self.pending.extend(carried.iter().copied().zip(params.iter().copied()));
        self.mask = params.get(carried.len()).copied().unwrap_or(self.mask);
        self.receive(head);
        self.node(level, 0);

        let again = self.take(Pending::Arrived(head), Ty::Bool);
        let mut args = self.arguments(head);
        args.extend(carried[args.len()..].iter().map(|what| self.pending[what]));
        args.extend(is_ragged.then_some(again));
        let (back, after, any) =
            (self.edge_to(header, &args), self.b.m.new_block(&[]), self.any(again));
        self.b.end(Terminator::branch(any, back, after), after);
        for value in self.outliving(level).into_iter().filter(|_| is_ragged) {
            let all = self.take(Pending::Last(head, value), self.source.lane_type(value));
            self.forms.insert(value, Form::Varying(all));
        }
    }

    /// Emits the two sides of a scalar condition, and merges what they have recorded.
    fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let [taken, skipped, after] = [(); 3].map(|()| self.b.m.new_block(&[]));
        self.b.end(Terminator::branch(condition, taken, skipped), taken);
        let before = self.pending.clone();
        then(self);
        let first = replace(&mut self.pending, before.clone());
        let first_end = replace(&mut self.b.block, skipped);
        otherwise(self);
        let second = replace(&mut self.pending, before);

        let recorded = first.iter().chain(&second);
        let changed = recorded.filter(|&(what, value)| self.pending.get(what) != Some(value));
        let changed: BTreeMap<_, _> = changed.map(|(&what, &it)| (what, self.b.ty(it))).collect();
        let [first, second] = [first, second].map(|side| {
            let value = |(what, &ty)| side.get(what).copied().unwrap_or(self.b.constant(ty, 0));
            Vec::from_iter(changed.iter().map(value))
        });
        let is_vector = |value: Value| self.b.m.is_vector(value);
        let types =
            first.iter().zip(&second).map(|(&a, &b)| (self.b.ty(a), is_vector(a) || is_vector(b)));
        self.give_params(after, &types.collect::<Vec<_>>());
        let edge = self.edge_to(after, &second);
        self.b.end(Terminator::jump(edge), first_end);
        let edge = self.edge_to(after, &first);
        let merged = self.b.end(Terminator::jump(edge), after);
        self.pending.extend(changed.into_keys().zip(merged));
    }

    /// Each has a type, and is a vector or not.
    pub(super) fn give_params(&mut self, block: BlockId, types: &[(Ty, bool)]) {
        for &(ty, is_vector) in types {
            let param = if is_vector { self.b.m.new_vector(ty) } else { self.b.m.new_value(ty) };
            self.b.m.blocks[block].params.push(param);
        }
    }

    pub(super) fn edge_to(&mut self, target: BlockId, args: &[Value]) -> Edge {
        let params = self.b.m.blocks[target].params.clone();
        let pass = |(&param, &arg)| if self.b.m.is_vector(param) { self.vector(arg) } else { arg };
        Edge { target, args: params.iter().zip(args).map(pass).collect() }
    }
}
