//! Structural edits that several passes share.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use super::*;

/// A call that [`Module::cut_calls`] took out.
pub struct CutCall {
    pub block: BlockId,
    pub callee: FunctionId,
    pub args: Values,
    pub after: BlockId,
    pub loc: Loc,
}

impl Module {
    /// Hands each instruction to `visit`, which pushes it again or emits what replaces it.
    pub fn rewrite(&mut self, mut visit: impl FnMut(&mut Builder<'_>, Inst)) {
        for block in self.blocks.ids() {
            self.rewrite_block(block, &mut visit);
        }
    }

    /// Returns the block that ends up with the terminator.
    pub fn rewrite_block(
        &mut self,
        block: BlockId,
        mut visit: impl FnMut(&mut Builder<'_>, Inst),
    ) -> BlockId {
        let insts = take(&mut self.blocks[block].insts);
        let term = take(&mut self.blocks[block].term);
        self.blocks[block].insts.reserve(insts.len());
        let mut b = Builder::new(self, block);
        for inst in insts {
            b.loc = inst.loc;
            visit(&mut b, inst);
        }
        b.terminate(term);
        b.block
    }

    /// Emits code before everything else in `block`. It must not start other blocks.
    pub fn prepend<T>(&mut self, block: BlockId, emit: impl FnOnce(&mut Builder<'_>) -> T) -> T {
        let rest = take(&mut self.blocks[block].insts);
        let result = emit(&mut Builder::new(self, block));
        self.blocks[block].insts.extend(rest);
        result
    }

    /// Takes `insts`, which have one result each, from where they are to the end of `block`.
    pub fn move_to_end(&mut self, block: BlockId, insts: Vec<Inst>) {
        let moved: FxHashSet<_> = insts.iter().map(|inst| inst.results[0]).collect();
        for block in self.blocks.iter_mut() {
            block.insts.retain(|inst| inst.results.first().is_none_or(|it| !moved.contains(it)));
        }
        self.blocks[block].insts.extend(insts);
    }

    /// Moves the instructions from `index` on into a new block, and returns that.
    pub fn split_block(&mut self, block: BlockId, index: usize) -> BlockId {
        let insts = self.blocks[block].insts.split_off(index);
        let term = take(&mut self.blocks[block].term);
        let tail = self.blocks.push(Block { insts, term, ..Block::default() });
        self.blocks[block].term = Terminator::jump(tail);
        tail
    }

    /// Makes each instruction that `starts` accepts the first of a block with one predecessor.
    pub fn split_before(&mut self, starts: impl Fn(&Op) -> bool) {
        for block in self.blocks.ids() {
            for index in (0..self.blocks[block].insts.len()).rev() {
                if starts(&self.blocks[block].insts[index].op) {
                    self.split_block(block, index);
                }
            }
        }
    }

    /// Puts a new block on edge `index` of `block`, and returns it.
    pub fn split_edge(&mut self, block: BlockId, index: usize) -> BlockId {
        let middle = self.new_block(&[]);
        let edge = std::mem::replace(&mut self.blocks[block].term.edges[index], middle.into());
        self.blocks[middle].term = Terminator::jump(edge);
        middle
    }

    /// Leads the edges from `sources` to `target` through one new block, and returns it.
    pub fn gather_edges(&mut self, sources: &[BlockId], target: BlockId) -> BlockId {
        let middle = self.new_block(&self.types(&self.blocks[target].params));
        let args = self.blocks[middle].params.clone();
        self.blocks[middle].term = Terminator::jump(Edge { target, args });
        for &source in sources {
            let edges = self.blocks[source].term.edges.iter_mut();
            edges.filter(|edge| edge.target == target).for_each(|edge| edge.target = middle);
        }
        middle
    }

    /// Copies `blocks` with fresh values. Edges and operands that lead outside them are kept.
    pub fn clone_blocks(&mut self, blocks: &[BlockId]) -> FxHashMap<BlockId, BlockId> {
        let mut copies = FxHashMap::default();
        let mut values = FxHashMap::default();
        for &block in blocks {
            let mut copy = self.blocks[block].clone();
            let results = copy.insts.iter_mut().flat_map(|inst| &mut inst.results);
            for value in copy.params.iter_mut().chain(results) {
                let fresh = self.new_value(self.ty(*value));
                values.insert(std::mem::replace(value, fresh), fresh);
            }
            copies.insert(block, self.blocks.push(copy));
        }
        for copy in copies.values() {
            let copy = &mut self.blocks[*copy];
            copy.operands_mut().for_each(|value| *value = *values.get(value).unwrap_or(value));
            for edge in &mut copy.term.edges {
                edge.target = *copies.get(&edge.target).unwrap_or(&edge.target);
            }
        }
        copies
    }

    /// Copies a function's blocks, and those of its objects that `is_variable` accepts. The first
    /// block of the result is the entry.
    pub fn clone_body(
        &mut self,
        function: FunctionId,
        is_variable: impl Fn(&Self, ObjectId) -> bool,
    ) -> Vec<BlockId> {
        let body = self.body(function);
        let copies = self.clone_blocks(&body);
        let body: Vec<_> = body.iter().map(|block| copies[block]).collect();
        let mut objects = FxHashMap::default();
        for &block in &body {
            for index in 0..self.blocks[block].insts.len() {
                if let Op::Address(object) = self.blocks[block].insts[index].op
                    && is_variable(self, object)
                {
                    let copy = || self.objects.push(self.objects[object].clone());
                    let copy = *objects.entry(object).or_insert_with(copy);
                    self.blocks[block].insts[index].op = Op::Address(copy);
                }
            }
        }
        body
    }

    /// Takes the calls that `wanted` accepts out of `blocks`. Each ends its block, which jumps to
    /// a new one whose parameters are the call's results. That jump is for the caller to replace.
    pub fn cut_calls(
        &mut self,
        blocks: &[BlockId],
        wanted: impl Fn(FunctionId) -> bool,
    ) -> Vec<CutCall> {
        let mut calls = Vec::<CutCall>::new();
        for &block in blocks {
            let first = calls.len();
            // From the end, so that each instruction moves once.
            for index in (0..self.blocks[block].insts.len()).rev() {
                let callee = self.blocks[block].insts[index].op.callee();
                let Some(callee) = callee.filter(|&callee| wanted(callee)) else {
                    continue;
                };
                let after = self.split_block(block, index + 1);
                let Inst { args, results, loc, .. } = self.blocks[block].insts.remove(index);
                self.blocks[after].params = results;
                if let Some(later) = calls[first..].last_mut() {
                    later.block = after;
                }
                calls.push(CutCall { block, callee, args, after, loc });
            }
            calls[first..].reverse();
        }
        calls
    }

    /// The blocks that can be reached from `start` without entering one that `stop` accepts, in
    /// reverse postorder.
    pub fn reachable(&self, start: BlockId, stop: impl Fn(BlockId) -> bool) -> Vec<BlockId> {
        let successors = |block: BlockId| {
            let all = self.blocks[block].term.successors().rev();
            all.filter(|&next| !stop(next))
        };
        graph::reverse_postorder(start, successors)
    }
}
