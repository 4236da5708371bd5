//! Which address spaces each pointer may point into.
//!
//! A pointer read from memory or made from an integer may point to global memory, or into any
//! space that some pointer of the kernel was stored from or made an integer from.

use super::{Cfg, Defs};
use crate::ir::{Cast, Inst, IntOp, Module, Op, Space, Table, Value};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct SpaceSet(u8);

impl SpaceSet {
    /// Null is a global pointer that nothing is read through.
    const NULL: Self = Self(1 << Space::Generic as u8);

    pub fn of(space: Space) -> Self {
        Self(1 << space as u8)
    }

    pub fn contains(self, space: Space) -> bool {
        self.0 & Self::of(space).0 != 0
    }

    /// The spaces that an access may reach; global memory, the one that has no tag, comes last.
    pub fn spaces(self) -> Vec<Space> {
        let all = [Space::Shared, Space::Private, Space::Global].into_iter();
        let found: Vec<_> = all.filter(|&space| self.contains(space)).collect();
        if found.is_empty() { vec![Space::Global] } else { found }
    }

    /// The one space whose pointer type can hold the value.
    pub fn single(self) -> Option<Space> {
        match self.spaces()[..] {
            [space] if space == Space::Global || self == Self::of(space) => Some(space),
            _ => None,
        }
    }

    /// Returns whether that changed the set.
    pub fn add(&mut self, other: Self) -> bool {
        let before = self.0;
        self.0 |= other.0;
        self.0 != before
    }
}

pub struct Spaces(pub Table<Value, SpaceSet>);

impl Spaces {
    pub fn new(m: &Module, cfg: &Cfg, defs: &Defs<'_>) -> Self {
        let is_pointer = |value: &&Value| m.ty(**value).space().is_some();
        let mut sets = m.values.with(SpaceSet::default());
        for value in m.values.ids().filter(|&value| m.constant_of(value).is_some()) {
            sets[value] = SpaceSet::NULL;
        }
        let mut escaped = SpaceSet::of(Space::Global);
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for block in cfg.order.iter().map(|&block| &m.blocks[block]) {
                for inst in &block.insts {
                    for &pointer in escaping(inst).iter().filter(is_pointer) {
                        changed |= escaped.add(sets[pointer]);
                    }
                    if let Some(callee) = inst.op.callee() {
                        changed |= pass(m, &mut sets, &inst.args, m.params(callee));
                    }
                    for &result in inst.results.iter().filter(is_pointer) {
                        let set = result_set(m, defs, inst, result, &sets).unwrap_or(escaped);
                        changed |= sets[result].add(set);
                    }
                }
                for edge in &block.term.edges {
                    changed |= pass(m, &mut sets, &edge.args, &m.blocks[edge.target].params);
                }
            }
        }
        Self(sets)
    }
}

/// Returns whether that changed a parameter's set.
fn pass(m: &Module, sets: &mut Table<Value, SpaceSet>, args: &[Value], params: &[Value]) -> bool {
    let mut changed = false;
    for (&param, &arg) in params.iter().zip(args) {
        let set = sets[arg];
        changed |= m.ty(param).space().is_some() && sets[param].add(set);
    }
    changed
}

/// The operands whose pointers the analysis loses sight of.
pub(super) fn escaping(inst: &Inst) -> &[Value] {
    match inst.op {
        Op::Store(_) => &inst.args[1..],
        Op::Cast(Cast::PtrToInt) | Op::Asm(_) => &inst.args,
        _ => &[],
    }
}

fn result_set(
    m: &Module,
    defs: &Defs<'_>,
    inst: &Inst,
    result: Value,
    sets: &Table<Value, SpaceSet>,
) -> Option<SpaceSet> {
    Some(match inst.op {
        Op::Address(object) => SpaceSet::of(m.objects[object].kind.space()),
        Op::PointerArgument(_) => SpaceSet::of(Space::Global),
        Op::Offset { .. } | Op::Copy => sets[inst.args[0]],
        Op::Select => {
            let mut set = sets[inst.args[1]];
            set.add(sets[inst.args[2]]);
            set
        }
        Op::Call(_) => {
            let returned = defs.incoming(result).into_iter().map(|value| sets[value].0);
            returned.reduce(|a, b| a | b).map_or(SpaceSet::NULL, SpaceSet)
        }
        Op::Cast(Cast::IntToPtr) => sets[adjusted_pointer(m, defs, inst.args[0])?],
        _ => return None,
    })
}

/// The pointer that `address` was made from, if it was only moved or aligned by small constants.
fn adjusted_pointer(m: &Module, defs: &Defs<'_>, mut address: Value) -> Option<Value> {
    loop {
        let inst = defs.inst(address)?;
        let Op::Int(op) = inst.op else {
            return (inst.op == Op::Cast(Cast::PtrToInt)).then(|| inst.args[0]);
        };
        let by = m.signed_constant_of(inst.args[1]).and_then(|by| i32::try_from(by).ok())?;
        match op {
            IntOp::Add | IntOp::AddNsw | IntOp::Sub | IntOp::SubNsw => {}
            IntOp::And if by < 0 => {}
            _ => return None,
        }
        address = inst.args[0];
    }
}
