//! The values of a twin, and its instructions other than plain loads and stores.

use super::division::{divide, divide_word};
use super::shapes::Shape;
use super::{Source, Twin};
use crate::ir::*;
use crate::prelude;

/// Forms that nothing uses are dropped at the end.
#[derive(Clone, Copy)]
pub enum Form {
    Uniform(Value),
    /// The first lane, and all of them.
    Linear(Value, Value),
    /// A pointer's lanes are addresses. Folding may have left a scalar.
    Varying(Value),
}

impl Source<'_> {
    pub fn lane_type(&self, value: Value) -> Ty {
        let ty = self.m.ty(value);
        if ty.space().is_some() { Ty::I64 } else { ty }
    }

    /// Whether vectors have no form of the instruction.
    pub fn runs_by_lane(&self, inst: &Inst) -> bool {
        match &inst.op {
            Op::Load(mem) | Op::Store(mem) => mem.volatile,
            Op::Builtin(name) => prelude::in_vectors(name).is_none(),
            Op::Offset { .. } => false,
            op => !op.is_elementwise(),
        }
    }

    /// Whether it is an `atomicAdd` of integers whose result nothing uses.
    pub fn only_counts(&self, inst: &Inst) -> bool {
        inst.op == Op::Atomic(AtomicOp::Add)
            && self.m.ty(inst.results[0]) == Ty::I32
            && !self.used[inst.results[0]]
    }
}

impl Twin<'_> {
    pub(super) fn form(&mut self, value: Value) -> Form {
        let m = self.source.m;
        match m.constant_of(value) {
            Some(bits) => Form::Uniform(self.b.constant(m.ty(value), bits)),
            None => self.forms.get(&value).copied().unwrap_or(Form::Uniform(value)),
        }
    }

    /// `with` is the first lane, unless the value is varying.
    pub(super) fn define(&mut self, value: Value, with: Value) {
        let form = match self.shapes.of(value).stride() {
            None => Form::Varying(with),
            Some(0) => Form::Uniform(with),
            Some(stride) => {
                let first = self.number(with);
                Form::Linear(with, self.progression(first, stride))
            }
        };
        self.forms.insert(value, form);
    }

    /// The vector that starts at `first`, and grows by `stride` with each lane.
    pub(super) fn progression(&mut self, first: Value, stride: i64) -> Value {
        let ramp = self.simd(Simd::Ramp, &[], Ty::I32);
        let ramp = self.b.resize(ramp, self.b.ty(first));
        let steps = self.b.int_by(IntOp::Mul, ramp, stride as u64);
        self.b.int(IntOp::Add, first, steps)
    }

    pub(super) fn first(&mut self, value: Value) -> Value {
        match self.form(value) {
            Form::Uniform(first) | Form::Linear(first, _) => first,
            Form::Varying(all) => {
                let first = self.across(Simd::First, all);
                self.b.reinterpret(first, self.source.m.ty(value))
            }
        }
    }

    /// A vector, or a scalar that stands for every lane.
    pub(super) fn all(&mut self, value: Value) -> Value {
        match self.form(value) {
            Form::Uniform(scalar) => self.number(scalar),
            Form::Linear(_, all) | Form::Varying(all) => all,
        }
    }

    pub(super) fn number(&mut self, scalar: Value) -> Value {
        if self.b.ty(scalar).space().is_some() {
            self.b.reinterpret(scalar, Ty::I64)
        } else {
            scalar
        }
    }

    pub(super) fn vector(&mut self, value: Value) -> Value {
        if self.b.m.is_vector(value) {
            value
        } else {
            self.simd(Simd::Spread, &[value], self.b.ty(value))
        }
    }

    pub(super) fn any(&mut self, mask: Value) -> Value {
        self.across(Simd::Any, mask)
    }

    /// `First`, `Any` or `All`, which leave a scalar as it is.
    pub(super) fn across(&mut self, simd: Simd, value: Value) -> Value {
        if self.b.m.is_vector(value) { self.simd(simd, &[value], self.b.ty(value)) } else { value }
    }

    pub(super) fn simd(&mut self, simd: Simd, args: &[Value], ty: Ty) -> Value {
        let result = self.b.emit(Op::Simd(simd), args, &[ty])[0];
        self.b.m.values[result].is_vector = simd.gives_vector();
        result
    }

    pub(super) fn is_full(&self) -> bool {
        self.b.m.constant_of(self.mask) == Some(1)
    }

    pub(super) fn instruction(&mut self, inst: &Inst) {
        self.b.loc = inst.loc;
        let is_uniform = |this: &mut Self, value| matches!(this.form(value), Form::Uniform(_));
        let runs_once = match inst.op {
            Op::Fence(_) => true,
            Op::Store(mem) => !mem.volatile && inst.args.iter().all(|&arg| is_uniform(self, arg)),
            _ => inst.results.first().is_some_and(|&it| self.shapes.of(it) != Shape::Varying),
        };
        let results = match inst.op {
            Op::Simd(Simd::Ramp) => [self.b.i32(0)][..].into(),
            _ if runs_once => self.for_first_lane(inst),
            _ if self.source.only_counts(inst) && is_uniform(self, inst.args[0]) => {
                return self.count(inst);
            }
            _ if self.source.runs_by_lane(inst) => self.by_lane(inst),
            Op::Load(mem) | Op::Store(mem) => self.access(inst, mem),
            _ => [self.elementwise(inst, self.source.lane_type(inst.results[0]))][..].into(),
        };
        inst.results.iter().zip(results).for_each(|(&result, with)| self.define(result, with));
    }

    fn for_first_lane(&mut self, inst: &Inst) -> Values {
        let args: Values = inst.args.iter().map(|&arg| self.first(arg)).collect();
        // What the first lane computes while it is off may overflow.
        let op = if self.is_full() { inst.op.clone() } else { wrapping(&inst.op) };
        match self.source.m.types(&inst.results)[..] {
            [ty] => [self.b.value(op, &args, ty)][..].into(),
            ref types => self.b.emit(op, &args, types),
        }
    }

    fn count(&mut self, inst: &Inst) {
        let (cell, each, zero) = (self.first(inst.args[0]), self.all(inst.args[1]), self.b.i32(0));
        let each = self.b.select(self.mask, each, zero);
        let each = self.vector(each);
        // The votes of `lockstep` are nearly always zero.
        let counts = self.b.compare_to(Cond::Ne, each, 0);
        let any = self.any(counts);
        self.b.when(any, |b| {
            let sum = b.value(Op::Simd(Simd::Sum), &[each], Ty::I32);
            b.emit(inst.op.clone(), &[cell, sum], &[Ty::I32]);
        });
    }

    fn elementwise(&mut self, inst: &Inst, ty: Ty) -> Value {
        use IntOp::*;
        let args: Values = inst.args.iter().map(|&arg| self.all(arg)).collect();
        let is_safe_divisor = |by: Option<i64>| by.is_some_and(|by| by != 0 && by != -1);
        match inst.op {
            Op::Offset { scale, .. } => {
                let bytes = self.b.int_by(Mul, args[1], scale);
                self.b.int(Add, args[0], bytes)
            }
            Op::Cast(Cast::PtrToInt | Cast::IntToPtr) => args[0],
            Op::Int(op @ (UDiv | SDiv | URem | SRem))
                if !is_safe_divisor(self.b.m.signed_constant_of(args[1])) =>
            {
                let is_word = self.source.bounds.of(inst.args[0]).most <= u32::MAX.into();
                if ty == Ty::I64 && is_word && matches!(op, UDiv | URem) {
                    return divide_word(&mut self.b, op, args[0], args[1]);
                }
                divide(&mut self.b, op, args[0], args[1])
            }
            _ => self.b.value(wrapping(&inst.op), &args, ty),
        }
    }

    /// Runs the instruction for one lane after another, with its vectors in memory.
    fn by_lane(&mut self, inst: &Inst) -> Values {
        let types = self.source.m.types(&inst.results);
        let mut operands = Vec::new();
        for &arg in &inst.args {
            let value = match self.form(arg) {
                Form::Uniform(scalar) => scalar,
                Form::Linear(_, all) | Form::Varying(all) => all,
            };
            operands.push((Spilled::new(&mut self.b, value), self.source.m.ty(arg)));
        }
        let mask = Spilled::new(&mut self.b, self.mask);
        let results: Vec<_> = inst.results.iter().map(|&it| self.source.lane_type(it)).collect();
        let arrays: Vec<_> = results.iter().map(|&ty| array_of(&mut self.b, ty)).collect();
        let (zero, lanes) = (self.b.i32(0), self.b.i32(LANES));
        let header = self.b.repeat(zero, lanes, |b, lane| {
            let is_on = mask.lane(b, lane);
            b.when(is_on, |b| {
                let operand = |(spilled, ty): &(Spilled, Ty)| {
                    let value = spilled.lane(b, lane);
                    b.reinterpret(value, *ty)
                };
                let args: Values = operands.iter().map(operand).collect();
                let given = b.emit(inst.op.clone(), &args, &types);
                for ((&array, &ty), value) in arrays.iter().zip(&results).zip(given) {
                    let (place, value) =
                        (b.index(array, lane, ty.bytes().into()), b.reinterpret(value, ty));
                    b.store(place, value);
                }
            });
        });
        self.b.m.blocks[header].hint = LoopHint::Compact;
        let reload = |(array, ty): (Value, Ty)| {
            let all = self.load_neighbours(
                array,
                Mem::aligned(ty.bytes()),
                if ty == Ty::Bool { Ty::I8 } else { ty },
            );
            self.b.resize(all, ty)
        };
        arrays.into_iter().zip(results).map(reload).collect()
    }
}

/// A value whose lanes can be read by number.
struct Spilled {
    value: Value,
    array: Option<Value>,
}

impl Spilled {
    fn new(b: &mut Builder<'_>, value: Value) -> Self {
        let array = b.m.is_vector(value).then(|| array_of(b, b.ty(value)));
        if let Some(array) = array {
            b.store(array, value);
        }
        Self { value, array }
    }

    fn lane(&self, b: &mut Builder<'_>, lane: Value) -> Value {
        let Some(array) = self.array else {
            return self.value;
        };
        let ty = b.ty(self.value);
        let place = b.index(array, lane, ty.bytes().into());
        b.load(place, ty)
    }
}

fn array_of(b: &mut Builder<'_>, ty: Ty) -> Value {
    let bytes = ty.bytes() * LANES;
    let object = b.m.new_object(ObjectKind::Private, bytes.into(), bytes.min(64));
    b.address(object)
}

pub fn wrapping(op: &Op) -> Op {
    match op {
        Op::Int(IntOp::AddNsw) => Op::Int(IntOp::Add),
        Op::Int(IntOp::SubNsw) => Op::Int(IntOp::Sub),
        Op::Int(IntOp::MulNsw) => Op::Int(IntOp::Mul),
        _ => op.clone(),
    }
}
