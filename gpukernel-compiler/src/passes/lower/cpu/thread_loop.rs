//! The loop that runs one region for each thread.

use rustc_hash::FxHashMap;

use super::cells::{Cell, RESULT, STATE};
use super::columns::Range;
use super::regions::Region;
use super::simd::Row;
use super::{Lowering, sync_at};
use crate::ir::*;

/// The thread that an iteration runs.
#[derive(Clone, Copy)]
pub struct Thread {
    index: [Value; 3],
    pub linear: Value,
}

impl Lowering<'_> {
    /// With `warps`, a mask of the warps worth visiting, only the threads whose state is the
    /// region's run it.
    pub(super) fn thread_loop(&mut self, index: usize, warps: Option<Value>) {
        let region = &self.regions.list[index];
        let Some(columns) = self.columns(region, warps) else {
            return;
        };
        let (dims, b) = (self.dims, &mut self.b);
        let zero = b.i32(0);
        let mut bounds = vec![columns, Range::below(b, dims[1]), Range::below(b, dims[2])];
        if !self.names_rows {
            // Each loop costs the driver time, and nothing tells these two apart.
            let rows = b.int(IntOp::MulNsw, dims[1], dims[2]);
            bounds = vec![columns, Range::below(b, rows)];
        }
        let mut thread = Thread { index: [zero; 3], linear: zero };
        let mut loops = Vec::new();
        let mut before = b.block;
        for axis in (0..bounds.len()).rev() {
            let header = b.m.new_block(&[Ty::I32]);
            before = b.block;
            thread.index[axis] = b.jump(header, &[bounds[axis].start])[0];
            let rows = b.int(IntOp::MulNsw, thread.linear, dims[axis]);
            thread.linear = b.int(IntOp::AddNsw, rows, thread.index[axis]);
            loops.push((header, axis));
        }
        let (innermost, latch) = (b.block, b.m.new_block(&[]));
        let top = b.m.new_block(&[]);
        b.jump(top, &[]);
        let branches = warps.is_some() || region.blocks.len() > 1;
        let hint = self.hint(region);
        self.staged =
            (branches && hint != LoopHint::Compact && self.is_innermost(region)).then(Vec::new);
        if warps.is_some() {
            let state = self.read(Cell::Lane(STATE), Ty::I32, thread);
            let due = self.b.compare_to(Cond::Eq, state, self.states[index].0.into());
            let body = self.b.m.new_block(&[]);
            self.b.end(Terminator::branch(due, body, latch), body);
        }
        self.body(index, thread, latch);
        self.b.m.blocks[innermost].hint = hint;
        self.write_staged(thread, innermost, latch);
        let b = &mut self.b;
        b.block = latch;
        let step = b.m.new_block(&[]);
        b.jump(step, &[]);
        if columns.step == 1 && columns.start != columns.end && hint != LoopHint::Compact {
            let Range { end, .. } = columns;
            self.rows.push(Row {
                before,
                header: innermost,
                step,
                end,
                index: thread.index[..bounds.len()].to_vec(),
                is_converged: region.converged,
            });
        }
        for (header, axis) in loops.into_iter().rev() {
            let next = b.int_by(IntOp::AddNsw, thread.index[axis], bounds[axis].step);
            let (more, after) = (b.compare(Cond::SLt, next, bounds[axis].end), b.m.new_block(&[]));
            b.end(Terminator::branch(more, Edge::new(header, &[next]), after), after);
        }
    }

    /// Emits the region's blocks, which keep their own values. Leaving it leads to `latch`.
    fn body(&mut self, index: usize, thread: Thread, latch: BlockId) {
        let (source, region) = (self.source, &self.regions.list[index]);
        self.fetch_inputs(index, thread);
        let mut copies = FxHashMap::from_iter([(region.head, self.b.block)]);
        for &id in &region.blocks[1..] {
            let Block { params, hint, .. } = &source.blocks[id];
            copies.insert(
                id,
                self.b.m.blocks.push(Block {
                    params: params.clone(),
                    hint: *hint,
                    ..Block::default()
                }),
            );
        }
        for &id in &region.blocks {
            let block = &source.blocks[id];
            self.b.block = copies[&id];
            if id != region.head {
                self.save(&block.params, thread);
            }
            for inst in &block.insts {
                if !self.is_hoisted(inst) {
                    self.instruction(inst, thread);
                }
            }
            let mut term = block.term.clone();
            term.operands_mut().for_each(|operand| *operand = self.current(*operand));
            let own = self.b.block;
            for edge in &mut term.edges {
                if self.regions.is_head(edge.target) {
                    self.b.block = self.b.m.new_block(&[]);
                    let leaving = std::mem::replace(edge, self.b.block.into());
                    self.leave(region, &leaving, thread);
                    self.b.jump(latch, &[]);
                } else {
                    edge.target = copies[&edge.target];
                }
            }
            self.b.m.blocks[own].term = term;
        }
    }

    /// Loads or recomputes all that the region uses of other regions' values, and its parameters.
    fn fetch_inputs(&mut self, index: usize, thread: Thread) {
        let (source, region) = (self.source, &self.regions.list[index]);
        self.known.clear();
        let own_sync = sync_at(source, region.head).map_or(0, |(_, inst)| inst.args.len());
        let operands =
            region.blocks.iter().flat_map(|&block| source.blocks[block].operands()).skip(own_sync);
        let next_syncs = region
            .successors
            .iter()
            .filter_map(|&next| sync_at(source, self.regions.list[next].head));
        let posted: Vec<_> = next_syncs.flat_map(|(_, inst)| inst.args.clone()).collect();
        for value in operands.chain(posted) {
            let foreign = self.defs.block(value).is_some_and(|home| self.regions.of[home] != index);
            if foreign || source.blocks[region.head].params.contains(&value) {
                self.fetch(value, thread);
            }
        }
    }

    fn fetch(&mut self, value: Value, thread: Thread) -> Value {
        if self.uniformity.is_uniform(value) {
            return value;
        }
        if let Some(&known) = self.known.get(&value) {
            return known;
        }
        let ty = self.b.ty(value);
        let inst = self.defs.inst(value).filter(|_| !self.storage.values.contains_key(&value));
        let fetched = match inst {
            Some(inst) => self.thread_value(inst, thread).unwrap_or_else(|| {
                let args: Values = inst.args.iter().map(|&arg| self.fetch(arg, thread)).collect();
                self.b.value(inst.op.clone(), &args, ty)
            }),
            None => self.read(Cell::Value(value), ty, thread),
        };
        self.known.insert(value, fetched);
        fetched
    }

    pub(super) fn current(&self, value: Value) -> Value {
        self.known.get(&value).copied().unwrap_or(value)
    }

    /// The result of an instruction whose meaning this lowering changes.
    fn thread_value(&mut self, inst: &Inst, thread: Thread) -> Option<Value> {
        Some(match inst.op {
            Op::Special(Special::Thread) => thread.linear,
            Op::Special(Special::Lane) => self.b.int_by(IntOp::And, thread.linear, 31),
            Op::Special(special) => {
                thread.index[Special::THREAD.iter().position(|&axis| axis == special)?]
            }
            Op::Address(object) => {
                self.storage.objects.get(&object)?.element(&mut self.b, thread.linear, self.scratch)
            }
            Op::Sync(Sync::Barrier | Sync::Converge | Sync::Yield | Sync::Warp) => self.b.i32(0),
            Op::Sync(_) => self.read(Cell::Lane(RESULT), Ty::I32, thread),
            _ => return None,
        })
    }

    fn instruction(&mut self, inst: &Inst, thread: Thread) {
        self.b.loc = inst.loc;
        match self.thread_value(inst, thread) {
            Some(value) => self.b.define(inst.results[0], value),
            None => {
                let args = inst.args.iter().map(|&arg| self.current(arg)).collect();
                self.b.push(Inst { args, ..inst.clone() });
            }
        }
        self.save(&inst.results, thread);
    }

    fn save(&mut self, values: &[Value], thread: Thread) {
        values.iter().for_each(|&value| self.assign(value, value, thread));
    }

    fn assign(&mut self, variable: Value, value: Value, thread: Thread) {
        if self.storage.values.contains_key(&variable) {
            self.write(Cell::Value(variable), value, thread);
        }
    }

    /// Hands the next region its parameters and its sync point's operands.
    fn leave(&mut self, region: &Region, edge: &Edge, thread: Thread) {
        let source = self.source;
        for (&param, &arg) in source.blocks[edge.target].params.iter().zip(&edge.args) {
            if arg != self.current(param) {
                self.assign(param, arg, thread);
            }
        }
        let next = self.regions.of[edge.target];
        if let Some((sync, inst)) = sync_at(source, edge.target) {
            self.post(sync, inst, self.regions.list[next].converged, thread);
        }
        if !region.converged || self.zones.entered_from(region).is_some() {
            let state = self.arrival(next);
            self.write(Cell::Lane(STATE), state, thread);
        }
    }
}
