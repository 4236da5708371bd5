//! Where each value is defined.

use rustc_hash::FxHashSet;

use super::Cfg;
use crate::ir::{BlockId, Inst, Module, Op, Table, Value};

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
}

impl<'a> Defs<'a> {
    pub fn new(m: &'a Module, cfg: &'a Cfg) -> Self {
        let mut table = m.values.with(Def::None);
        for &block in &cfg.order {
            for (index, &param) in m.blocks[block].params.iter().enumerate() {
                table[param] = Def::Param(block, index);
            }
            for (index, inst) in m.blocks[block].insts.iter().enumerate() {
                inst.results.iter().for_each(|&result| table[result] = Def::Result(block, index));
            }
        }
        Self { m, cfg, table }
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

    /// What each edge passes for `value`, if it is a block's parameter.
    pub fn incoming(&self, value: Value) -> Vec<Value> {
        let Def::Param(block, index) = self.table[value] else {
            return Vec::new();
        };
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
                Some(inst) => found.push(inst),
                None => work.extend(self.incoming(value)),
            }
        }
        found
    }
}
