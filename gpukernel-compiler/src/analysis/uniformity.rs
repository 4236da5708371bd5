//! Which values are the same for all threads of a group, and which blocks they all run together.
//!
//! A block is *converged* if every thread of the group runs it, the same number of times and with
//! the same sync points behind it. Two things end that:
//!
//! - A branch on a varying value, until its post-dominator.
//! - A sync point that is not converged. It may pair with a later one that other threads have run
//!   ahead to, so what follows is out of step too: until the next converged barrier or, if it is a
//!   barrier itself, for good.
//!
//! A value is *uniform* if it is computed from uniform values in a converged block.
//!
//! Each sync point must start a block.

use super::Cfg;
use crate::ir::{
    BlockId, Cast, Cond, Inst, IntOp, Module, Op, Space, Special, Sync, Table, Ty, Value,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Block,
    /// In blocks whose `x` is a multiple of 32.
    Warp,
}

/// What is known of a value across the group.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// Not reached yet.
    Unknown,
    /// Uniform, and a multiple of 32.
    Aligned,
    Uniform,
    /// A uniform multiple of 32 plus the lane. Only tracked for warps.
    Lanes,
    Varying,
}

pub struct Uniformity {
    shapes: Table<Value, Shape>,
    converged: Table<BlockId, bool>,
    /// Blocks whose branch may send threads different ways.
    divergent: Table<BlockId, bool>,
    pub post_dominators: Table<BlockId, Option<BlockId>>,
}

impl Uniformity {
    /// Treats the branches of `apart` as divergent, whatever their conditions.
    pub fn new(m: &Module, cfg: &Cfg, group: Group, apart: &[BlockId]) -> Self {
        let mut this = Self {
            shapes: m.values.with(Shape::Unknown),
            converged: m.blocks.with(true),
            divergent: m.blocks.with(false),
            post_dominators: cfg.post_dominators(m),
        };
        for value in m.values.ids() {
            if let Some(bits) = m.constant_of(value) {
                this.shapes[value] = if bits % 32 == 0 { Shape::Aligned } else { Shape::Uniform };
            }
        }
        apart.iter().for_each(|&block| this.diverge(m, block));
        let mut skewed = m.blocks.with(Skew::None);
        loop {
            let before = (
                this.shapes.clone(),
                this.converged.clone(),
                this.divergent.clone(),
                skewed.clone(),
            );
            for &block in &cfg.order {
                this.visit(m, block, group);
                if group == Group::Block {
                    this.spread_skew(m, block, &mut skewed);
                }
            }
            if before.0 == this.shapes
                && before.1 == this.converged
                && before.2 == this.divergent
                && before.3 == skewed
            {
                return this;
            }
        }
    }

    pub fn is_uniform(&self, value: Value) -> bool {
        self.shapes[value] <= Shape::Uniform
    }

    pub fn is_converged(&self, block: BlockId) -> bool {
        self.converged[block]
    }

    /// Whether all threads run `block` together and leave it by the same edge.
    pub fn is_coherent(&self, block: BlockId) -> bool {
        self.converged[block] && !self.divergent[block]
    }

    fn visit(&mut self, m: &Module, id: BlockId, group: Group) {
        let block = &m.blocks[id];
        if !self.converged[id] {
            block.defined().for_each(|value| self.shapes[value] = Shape::Varying);
        }
        for inst in &block.insts {
            let shape = self.shape_of(m, inst, group);
            inst.results.iter().for_each(|&result| self.merge(result, shape));
        }
        if block.term.args.iter().any(|&arg| !self.converged[id] || !self.is_uniform(arg)) {
            self.diverge(m, id);
        }
        for edge in &block.term.edges {
            for (&param, &arg) in m.blocks[edge.target].params.iter().zip(&edge.args) {
                let shape = if self.is_coherent(id) { self.shapes[arg] } else { Shape::Varying };
                self.merge(param, shape);
            }
        }
    }

    fn merge(&mut self, value: Value, shape: Shape) {
        let old = self.shapes[value];
        let mixed = old != Shape::Unknown && (old == Shape::Lanes) != (shape == Shape::Lanes);
        self.shapes[value] = if mixed { Shape::Varying } else { old.max(shape) };
    }

    /// Marks the blocks that depend on the branch that ends `block`.
    fn diverge(&mut self, m: &Module, block: BlockId) {
        if std::mem::replace(&mut self.divergent[block], true) {
            return;
        }
        for successor in m.blocks[block].term.successors() {
            let mut next = Some(successor);
            while let Some(inside) = next.filter(|_| next != self.post_dominators[block]) {
                self.converged[inside] = false;
                next = self.post_dominators[inside];
            }
        }
    }

    fn spread_skew(&mut self, m: &Module, block: BlockId, skewed: &mut Table<BlockId, Skew>) {
        let sync = m.blocks[block].insts.first().and_then(|inst| inst.op.sync());
        let is_barrier = sync.is_some_and(Sync::is_barrier);
        if self.converged[block] && is_barrier && skewed[block] != Skew::Barriers {
            return;
        }
        self.converged[block] &= skewed[block] == Skew::None;
        let own = match sync {
            Some(_) if self.converged[block] => Skew::None,
            Some(_) if is_barrier => Skew::Barriers,
            Some(_) => Skew::Warps,
            None => Skew::None,
        };
        for next in m.blocks[block].term.successors() {
            let skew = skewed[next].max(skewed[block]).max(own);
            skewed[next] = skew;
            let barrier_next = m.blocks[next].insts.first().and_then(|inst| inst.op.sync());
            let stops = skew == Skew::Warps && barrier_next.is_some_and(Sync::is_barrier);
            self.converged[next] &= skew == Skew::None || stops;
        }
    }

    fn shape_of(&self, m: &Module, inst: &Inst, group: Group) -> Shape {
        let uniform_if = |holds: bool| {
            if holds { Shape::Uniform } else { Shape::Varying }
        };
        let args_uniform = inst.args.iter().all(|&arg| self.is_uniform(arg));
        if group == Group::Warp
            && let Some(shape) = self.warp_shape_of(m, inst)
        {
            return shape;
        }
        match &inst.op {
            Op::Special(special) => uniform_if(!special.differs_by_thread()),
            Op::Address(object) => uniform_if(m.objects[*object].kind.space() != Space::Private),
            Op::Load(mem) => {
                let private = m.ty(inst.args[0]) == Ty::Ptr(Space::Private);
                uniform_if(args_uniform && !mem.volatile && !private)
            }
            Op::Sync(sync) => uniform_if(sync.is_barrier()),
            op => uniform_if(args_uniform && m.effects(op).is_empty()),
        }
    }

    /// The rules that hold within a warp but not across a block.
    fn warp_shape_of(&self, m: &Module, inst: &Inst) -> Option<Shape> {
        use IntOp::*;
        use Shape::{Aligned, Lanes, Uniform};
        let shapes: smallvec::SmallVec<[_; 4]> =
            inst.args.iter().map(|&arg| self.shapes[arg]).collect();
        let constant = |index: usize| m.constant_of(inst.args[index]);
        let whole_warp = || constant(0) == Some(u32::MAX.into());
        Some(match (&inst.op, &shapes[..]) {
            (Op::Special(Special::ThreadX | Special::Thread | Special::Lane), _) => Lanes,
            (Op::Special(Special::ThreadY | Special::ThreadZ), _) => Uniform,
            (Op::Special(Special::BlockDimX), _) => Aligned,
            (Op::Int(Add | AddNsw), [Aligned, Aligned])
            | (Op::Int(Mul | MulNsw), [Aligned, Aligned | Uniform] | [Uniform, Aligned]) => Aligned,
            (Op::Int(Add | AddNsw), [Aligned, Lanes] | [Lanes, Aligned]) => Lanes,
            (Op::Cast(Cast::Resize | Cast::SignExtend), &[shape @ (Aligned | Lanes)])
                if m.ty(inst.results[0]).is_int() && m.ty(inst.results[0]) != Ty::Bool =>
            {
                shape
            }
            (Op::Int(UDiv | And), [Lanes, Aligned])
            | (Op::Compare(Cond::ULt | Cond::SLt), [Lanes, Aligned])
            | (Op::Compare(Cond::ULe | Cond::SLe), [Aligned, Lanes]) => Uniform,
            (Op::Int(LShr | AShr), [Lanes, _]) if constant(1)? >= 5 => Uniform,
            (Op::Sync(Sync::ShuffleIndex), [_, _, Aligned | Uniform, _]) if constant(3)? == 31 => {
                Uniform
            }
            (Op::Sync(Sync::ActiveMask), _) => Uniform,
            (Op::Sync(sync), [_, _]) if *sync != Sync::Match && whole_warp() => Uniform,
            _ => return None,
        })
    }
}

/// How far the threads that reach a block may be out of step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Skew {
    None,
    Warps,
    Barriers,
}
