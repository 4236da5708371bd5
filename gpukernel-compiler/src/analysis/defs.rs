//! Where each value is defined.

use rustc_hash::FxHashSet;

use super::Cfg;
use crate::ir::{BlockId, Flow, FunctionId, Inst, Module, Op, Table, Value};

#[derive(Clone, Copy)]
enum Def {
    /// A constant, or a value of unreachable code.
    None,
    Param(BlockId, usize),
    Result(BlockId, usize),
}

pub struct Defs<'a> {
    m: &'a Module,
    cfg: &'a Cfg,
    table: Table<Value, Def>,
    calls: Table<FunctionId, Vec<&'a Inst>>,
    /// What each `Return` of a function passes.
    returns: Table<FunctionId, Vec<&'a [Value]>>,
}

impl<'a> Defs<'a> {
    pub fn new(m: &'a Module, cfg: &'a Cfg) -> Self {
        let mut table = m.values.with(Def::None);
        let (mut calls, mut returns) = (m.functions.with(Vec::new()), m.functions.with(Vec::new()));
        for &block in &cfg.order {
            let term = &m.blocks[block].term;
            if let (Flow::Return, Some(owner)) = (&term.flow, cfg.owner[block]) {
                returns[owner].push(&term.args[..]);
            }
            for (index, &param) in m.blocks[block].params.iter().enumerate() {
                table[param] = Def::Param(block, index);
            }
            for (index, inst) in m.blocks[block].insts.iter().enumerate() {
                inst.results.iter().for_each(|&result| table[result] = Def::Result(block, index));
                if let Some(callee) = inst.op.callee() {
                    calls[callee].push(inst);
                }
            }
        }
        Self { m, cfg, table, calls, returns }
    }

    pub fn block(&self, value: Value) -> Option<BlockId> {
        match self.table[value] {
            Def::None => None,
            Def::Param(block, _) | Def::Result(block, _) => Some(block),
        }
    }

    pub fn inst(&self, value: Value) -> Option<&'a Inst> {
        match self.table[value] {
            Def::Result(block, index) => Some(&self.m.blocks[block].insts[index]),
            _ => None,
        }
    }

    /// What the edges, calls or returns pass for `value`, if it is a parameter or a call's result.
    /// Only the functions that the [`Cfg`] covers are seen.
    pub fn incoming(&self, value: Value) -> Vec<Value> {
        if let Some(Inst { op: Op::Call(callee), results, .. }) = self.inst(value) {
            let index = results.iter().take_while(|&&result| result != value).count();
            return self.returns[*callee].iter().map(|results| results[index]).collect();
        }
        let Def::Param(block, index) = self.table[value] else {
            return Vec::new();
        };
        if let ([], Some(owner)) = (&self.cfg.predecessors[block][..], self.cfg.owner[block]) {
            return self.calls[owner].iter().map(|call| call.args[index]).collect();
        }
        let sources = self.cfg.predecessors[block].iter();
        let edges = sources.flat_map(|&source| &self.m.blocks[source].term.edges);
        edges.filter(|edge| edge.target == block).map(|edge| edge.args[index]).collect()
    }

    /// The instructions that make the pointers from which `pointers` are derived.
    pub fn origins(&self, pointers: impl IntoIterator<Item = Value>) -> Vec<&'a Inst> {
        let mut work: Vec<_> = pointers.into_iter().collect();
        let mut seen = FxHashSet::default();
        let mut found = Vec::new();
        while let Some(value) = work.pop() {
            if !seen.insert(value) {
                continue;
            }
            match self.inst(value) {
                Some(Inst { op: Op::Offset { .. } | Op::Copy, args, .. }) => work.push(args[0]),
                Some(Inst { op: Op::Select, args, .. }) => work.extend(&args[1..]),
                Some(inst) if inst.op.callee().is_none() => found.push(inst),
                _ => work.extend(self.incoming(value)),
            }
        }
        found
    }
}
