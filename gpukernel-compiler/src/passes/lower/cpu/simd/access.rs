//! Loads and stores in a twin.
//!
//! An access is quick if its lanes are neighbours, have one address, or are all on and evenly spaced.
//! What the shapes leave open is tested when it runs. Any other goes through a function, one lane at a time.

use super::compute::{Form, wrapping};
use super::shapes::{Shape, Shapes};
use super::{Source, Twin};
use crate::ir::*;

/// How far an address is traced back.
const DEPTH: usize = 8;

/// A part of an address that the shapes do not cover. The address grows by `scale` with it.
#[derive(Clone, Copy)]
pub struct Term {
    value: Value,
    scale: i64,
    /// How a 32-bit index is widened.
    cast: Option<Cast>,
    /// `None` if it must be looked at.
    stride: Option<i64>,
}

/// An address as a sum.
#[derive(Default)]
pub struct Sum {
    /// The bytes from lane to lane that are known, if no term wraps.
    pub stride: i64,
    terms: Vec<Term>,
    /// The instructions that join the parts, each after those that it uses.
    steps: Vec<Value>,
}

impl Sum {
    pub fn of(source: &Source<'_>, shapes: &Shapes<'_>, pointer: Value, block: BlockId) -> Self {
        let mut sum = Self::default();
        sum.add(&Tracer { source, shapes, block }, pointer, 1, DEPTH);
        sum
    }

    fn add(&mut self, tracer: &Tracer<'_>, value: Value, scale: i64, depth: usize) {
        let shape = |value| tracer.shapes.at(value, tracer.block);
        if let Some(stride) = shape(value).stride() {
            self.stride = self.stride.wrapping_add(stride.wrapping_mul(scale));
            return;
        }
        let m = tracer.source.m;
        let inst = tracer.source.defs.inst(value);
        let inst = inst.filter(|_| depth > 0 && !tracer.shapes.is_outlived(value, tracer.block));
        let constant = |inst: &Inst| m.signed_constant_of(inst.args[1]);
        let factors = inst.and_then(|inst| match inst.op {
            Op::Copy => Some([1, 0]),
            Op::Offset { scale, .. } => Some([1, scale as i64]),
            Op::Int(IntOp::Add | IntOp::AddNsw) => Some([1, 1]),
            Op::Int(IntOp::Sub | IntOp::SubNsw) => Some([1, -1]),
            Op::Int(IntOp::Mul | IntOp::MulNsw) => Some([constant(inst)?, 0]),
            Op::Int(IntOp::Shl) => {
                Some([1 << constant(inst).filter(|by| (0..32).contains(by))?, 0])
            }
            _ => None,
        });
        match (inst, factors) {
            (Some(inst), Some(factors)) => {
                for (&arg, factor) in inst.args.iter().zip(factors) {
                    self.add(tracer, arg, scale.wrapping_mul(factor), depth - 1);
                }
            }
            (
                Some(Inst { op: Op::Cast(cast @ (Cast::Resize | Cast::SignExtend)), args, .. }),
                _,
            ) if m.ty(args[0]) == Ty::I32 => {
                let stride = shape(args[0]).stride();
                self.stride = self.stride.wrapping_add(stride.unwrap_or(0).wrapping_mul(scale));
                self.terms.push(Term { value: args[0], scale, cast: Some(*cast), stride });
            }
            _ => return self.terms.push(Term { value, scale, cast: None, stride: None }),
        }
        self.steps.push(value);
    }

    pub fn is_known(&self) -> bool {
        self.terms.iter().all(|term| term.stride.is_some())
    }

    /// The terms with the strides that would put lanes `stride` bytes apart.
    fn guess(&self, stride: i64) -> Option<Vec<Term>> {
        let mut missing = stride.wrapping_sub(self.stride);
        let mut terms = self.terms.clone();
        for term in terms.iter_mut().rev().filter(|term| term.stride.is_none()) {
            let fits =
                term.scale > 0 && (0..=stride).contains(&missing) && missing % term.scale == 0;
            term.stride = Some(if fits { std::mem::take(&mut missing) / term.scale } else { 0 });
        }
        (missing == 0).then_some(terms)
    }
}

/// Whether lanes that far apart lie in a few whole vectors, as `prelude/simd_strided.cl` takes them.
pub fn is_close(stride: i64, size: i64) -> bool {
    (2..=4).any(|step| stride == step * size)
}

struct Tracer<'a> {
    source: &'a Source<'a>,
    shapes: &'a Shapes<'a>,
    block: BlockId,
}

/// An access, with the vector that a store writes.
#[derive(Clone, Copy)]
struct Access {
    pointer: Value,
    mem: Mem,
    ty: Ty,
    stored: Option<Value>,
}

impl Twin<'_> {
    pub(super) fn access(&mut self, inst: &Inst, mem: Mem) -> Values {
        let stored = inst.args.get(1).map(|&value| {
            let all = self.all(value);
            self.vector(all)
        });
        let ty = stored.map_or_else(|| self.source.lane_type(inst.results[0]), |it| self.b.ty(it));
        let access = Access { pointer: inst.args[0], mem, ty, stored };
        let size = i64::from(ty.bytes());
        if self.source.is_own_vector(self.shapes, access.pointer, self.block, size) {
            return self.own(access);
        }
        let sum = Sum::of(self.source, self.shapes, access.pointer, self.block);
        // Lanes that share a row often read one element, though the compiler cannot tell.
        let strides = if sum.is_known() { vec![sum.stride] } else { vec![size, 0] };
        let strides = strides.into_iter().filter(|&stride| stride != 0 || stored.is_none());
        let ways: Vec<_> = strides.filter_map(|it| Some((it, sum.guess(it)?))).collect();

        let first = self.first_of(access.pointer, &sum.steps);
        let done = self.b.m.new_block(&[]);
        self.give_params(done, &[(ty, true)][..inst.results.len()]);
        if ways.first().is_some_and(|&(stride, _)| stride == size || is_close(stride, size)) {
            self.prefetch(access.pointer);
        }
        for (stride, terms) in ways {
            let needs_all = stride != size && stride != 0;
            let holds = self.holds(&terms, needs_all);
            if self.b.m.constant_of(holds) == Some(1) {
                return self.spaced(access, first, stride);
            }
            let (quick, other) = (self.b.m.new_block(&[]), self.b.m.new_block(&[]));
            self.b.end(Terminator::branch(holds, quick, other), quick);
            let results = self.spaced(access, first, stride);
            let edge = self.edge_to(done, &results);
            self.b.end(Terminator::jump(edge), other);
        }
        let results = self.scattered(access);
        self.b.jump(done, &results)
    }

    /// The first lane's address, computed from scalars.
    fn first_of(&mut self, value: Value, steps: &[Value]) -> Value {
        let Some(inst) = self.source.defs.inst(value).filter(|_| steps.contains(&value)) else {
            return self.first(value);
        };
        let args: Values = inst.args.iter().map(|&arg| self.first_of(arg, steps)).collect();
        self.b.value(wrapping(&inst.op), &args, self.source.m.ty(value))
    }

    /// Whether each term has its stride and does not wrap, and all lanes are on if they must be.
    fn holds(&mut self, terms: &[Term], needs_all: bool) -> Value {
        let mut holds = self.b.constant(Ty::Bool, 1);
        let mut lanes = if needs_all { self.mask } else { holds };
        for term in terms {
            let (first, stride) = (self.first(term.value), term.stride.unwrap_or(0));
            if let Form::Varying(all) = self.form(term.value) {
                let first = self.number(first);
                let expected = self.progression(first, stride);
                let agrees = self.b.compare(Cond::Eq, all, expected);
                lanes = self.b.int(IntOp::And, lanes, agrees);
            }
            let is_signed = term.cast == Some(Cast::SignExtend);
            // With the first lane off, a rising index could wrap only from below -2^31.
            let is_exact = is_signed
                && self.shapes.at(term.value, self.block).is_exact()
                && (stride > 0 || needs_all);
            if term.cast.is_some() && stride != 0 && !is_exact {
                let from_lowest = self.b.int_by(IntOp::Xor, first, u64::from(is_signed) << 31);
                let room = if stride > 0 { self.b.not(from_lowest) } else { from_lowest };
                let span = self.b.constant(Ty::I32, stride.unsigned_abs() * u64::from(LANES - 1));
                let fits = self.b.compare(Cond::ULe, span, room);
                holds = self.b.int(IntOp::And, holds, fits);
            }
        }
        let all = self.across(Simd::All, lanes);
        self.b.int(IntOp::And, holds, all)
    }

    fn spaced(&mut self, access: Access, first: Value, stride: i64) -> Values {
        let Access { mem, ty, stored, .. } = access;
        let (is_dense, step) = (stride == i64::from(ty.bytes()), self.b.i64(stride as u64));
        let (mask, is_masked) = (self.mask, is_dense && self.b.m.is_vector(self.mask));
        let loaded = match stored {
            Some(all) if is_masked => {
                return self.b.emit(Op::Simd(Simd::StoreSome), &[first, mask, all], &[]);
            }
            None if is_masked => self.simd(Simd::LoadSome, &[first, mask], ty),
            Some(all) if is_dense => return self.b.emit(Op::Store(mem), &[first, all], &[]),
            Some(all) => {
                return self.b.emit(Op::Simd(Simd::StoreStrided), &[first, step, all], &[]);
            }
            None if is_dense => self.load_neighbours(first, mem, ty),
            None if stride == 0 => self.b.value(Op::Load(mem), &[first], ty),
            None => self.simd(Simd::LoadStrided, &[first, step], ty),
        };
        [loaded][..].into()
    }

    fn scattered(&mut self, access: Access) -> Values {
        let addresses = self.all(access.pointer);
        let [addresses, mask] = [addresses, self.mask].map(|it| self.vector(it));
        match access.stored {
            Some(all) => self.b.emit(Op::Simd(Simd::Scatter), &[addresses, mask, all], &[]),
            None => [self.simd(Simd::Gather, &[addresses, mask], access.ty)][..].into(),
        }
    }

    /// Lanes that are off may read their own variables, and write back what they have read.
    fn own(&mut self, access: Access) -> Values {
        let first = self.first(access.pointer);
        let old = self.load_neighbours(first, access.mem, access.ty);
        let Some(new) = access.stored else {
            return [old][..].into();
        };
        let merged = self.b.select(self.mask, new, old);
        self.b.emit(Op::Store(access.mem), &[first, merged], &[])
    }

    pub(super) fn load_neighbours(&mut self, first: Value, mem: Mem, ty: Ty) -> Value {
        let loaded = self.b.emit(Op::Load(mem), &[first], &[ty])[0];
        self.b.m.values[loaded].is_vector = true;
        loaded
    }
}

impl Source<'_> {
    /// Whether `pointer` leads to one element of each lane's own memory, and those are neighbours.
    pub fn is_own_vector(
        &self,
        shapes: &Shapes<'_>,
        pointer: Value,
        block: BlockId,
        size: i64,
    ) -> bool {
        let shape = |value| shapes.at(value, block);
        let mut base = pointer;
        while let Some(inst) = self.defs.inst(base).filter(|_| shape(base).stride() == Some(size)) {
            base = match inst.op {
                // The only index that differs among lanes is the one that chose the thread's copy.
                Op::Offset { .. } if shape(inst.args[1]) != Shape::UNIFORM => {
                    return self.m.ty(base) == Ty::Ptr(Space::Private)
                        && shape(inst.args[0]) == Shape::UNIFORM;
                }
                Op::Offset { .. } | Op::Copy => inst.args[0],
                _ => break,
            };
        }
        false
    }
}
