//! How one value is written as words, and read back in the next phase.
//!
//! A driver may give arrays other addresses in each enqueue, and PoCL does. So a pointer is kept as
//! its distance from what it points into, which also lets the analyses go on seeing that.

use super::frames::Cells;
use crate::analysis::Defs;
use crate::ir::*;

pub struct Kept {
    ty: Ty,
    pub is_uniform: bool,
    /// For a global or private pointer, what gives each start that it may be derived from. There are
    /// none if it may have been made from an integer, which stays good.
    bases: Vec<Op>,
}

impl Kept {
    pub fn new(m: &Module, defs: &Defs<'_>, value: Value, is_uniform: bool) -> Self {
        let (ty, mut bases) = (m.ty(value), Vec::new());
        if matches!(ty, Ty::Ptr(Space::Global | Space::Private)) {
            for origin in defs.origins([value]) {
                if !bases.contains(&origin.op) {
                    bases.push(origin.op.clone());
                }
            }
        }
        if !bases.iter().all(|op| matches!(op, Op::Address(_) | Op::PointerArgument(_))) {
            bases.clear();
        }
        Self { ty, is_uniform, bases }
    }

    pub fn words(&self) -> u32 {
        self.ty.bits().div_ceil(32) + u32::from(!self.bases.is_empty())
    }

    pub fn save(&self, b: &mut Builder<'_>, cells: &mut Cells, value: Value) {
        let mut bits =
            if self.ty.is_int() { value } else { b.reinterpret(value, Ty::int(self.ty.bits())) };
        if self.ty == Ty::Ptr(Space::Shared) {
            let origin = b.shared_origin();
            bits = b.int(IntOp::Sub, bits, origin);
        } else if !self.bases.is_empty() {
            let (base, distance) = self.nearest_base(b, bits);
            cells.store(b, self.is_uniform, base);
            bits = distance;
        }
        for shift in (0..self.ty.bits().into()).step_by(32) {
            let word = if shift == 0 { bits } else { b.int_by(IntOp::LShr, bits, shift) };
            let word = b.resize(word, Ty::I32);
            cells.store(b, self.is_uniform, word);
        }
    }

    pub fn restore(&self, b: &mut Builder<'_>, cells: &mut Cells) -> Value {
        let base = (!self.bases.is_empty()).then(|| cells.load(b, self.is_uniform));
        let mut bits = cells.load(b, self.is_uniform);
        if self.ty.bits() == 64 {
            let high = cells.load(b, self.is_uniform);
            let [low, high] = [bits, high].map(|word| b.resize(word, Ty::I64));
            let high = b.int_by(IntOp::Shl, high, 32);
            bits = b.int(IntOp::Or, low, high);
        }
        if let Some(base) = base {
            return self.pointer(b, base, bits);
        }
        if self.ty == Ty::Ptr(Space::Shared) {
            let origin = b.shared_origin();
            bits = b.int(IntOp::Add, bits, origin);
        }
        match self.ty {
            ty if ty.is_int() => b.resize(bits, ty),
            Ty::Ptr(_) => b.emit(Op::Cast(Cast::IntToPtr), &[bits], &[self.ty])[0],
            ty => b.reinterpret(bits, ty),
        }
    }

    /// The number of the last base at or before `address`, and the distance from it. Null has the
    /// number after those of the bases.
    fn nearest_base(&self, b: &mut Builder<'_>, address: Value) -> (Value, Value) {
        let (mut nearest, mut least) = (b.i32(0), b.i64(u64::MAX));
        for (number, op) in (0..).zip(&self.bases) {
            let (number, base) = (b.i32(number), b.value(op.clone(), &[], self.ty));
            let start = b.reinterpret(base, Ty::I64);
            let distance = b.int(IntOp::Sub, address, start);
            let is_nearer = b.compare(Cond::ULe, distance, least);
            (nearest, least) =
                (b.select(is_nearer, number, nearest), b.select(is_nearer, distance, least));
        }
        if self.ty == Ty::Ptr(Space::Global) {
            let (is_null, null) =
                (b.compare_to(Cond::Eq, address, 0), b.i32(self.bases.len() as u32));
            nearest = b.select(is_null, null, nearest);
        }
        (nearest, least)
    }

    fn pointer(&self, b: &mut Builder<'_>, number: Value, distance: Value) -> Value {
        let mut start = b.value(self.bases[0].clone(), &[], self.ty);
        for (index, op) in (0..).zip(&self.bases).skip(1) {
            let (is_this, base) =
                (b.compare_to(Cond::Eq, number, index), b.value(op.clone(), &[], self.ty));
            start = b.select(is_this, base, start);
        }
        let pointer = b.index(start, distance, 1);
        if self.ty != Ty::Ptr(Space::Global) {
            return pointer;
        }
        let (is_null, null) =
            (b.compare_to(Cond::Eq, number, self.bases.len() as u64), b.constant(self.ty, 0));
        b.select(is_null, null, pointer)
    }
}
