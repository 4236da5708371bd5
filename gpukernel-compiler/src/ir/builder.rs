//! Appends instructions to a block, folding those whose result is already known.

use std::borrow::Cow;
use std::cmp::Reverse;

use gpukernel_abi::convention::header;

use super::*;

pub struct Builder<'m> {
    pub m: &'m mut Module,
    pub block: BlockId,
    pub loc: Loc,
}

impl<'m> Builder<'m> {
    pub fn new(m: &'m mut Module, block: BlockId) -> Self {
        Self { m, block, loc: Loc::default() }
    }

    pub fn push(&mut self, inst: Inst) {
        self.m.blocks[self.block].insts.push(inst);
    }

    pub fn emit(&mut self, op: Op, args: &[Value], types: &[Ty]) -> Values {
        let gives_vector = op.is_elementwise() && args.iter().any(|&arg| self.m.is_vector(arg));
        let new = if gives_vector { Module::new_vector } else { Module::new_value };
        let results: Values = types.iter().map(|&ty| new(self.m, ty)).collect();
        self.push(Inst { op, args: args.into(), results: results.clone(), loc: self.loc });
        results
    }

    pub fn value(&mut self, op: Op, args: &[Value], ty: Ty) -> Value {
        fold(self.m, &op, args, ty).unwrap_or_else(|| self.emit(op, args, &[ty])[0])
    }

    /// Defines `result`, which an instruction that was removed used to define, as `value`.
    pub fn define(&mut self, result: Value, value: Value) {
        let (args, results) = ([value][..].into(), [result][..].into());
        self.push(Inst { op: Op::Copy, args, results, loc: self.loc });
    }

    pub fn define_all(&mut self, results: &[Value], values: &[Value]) {
        for (&result, &value) in results.iter().zip(values) {
            self.define(result, value);
        }
    }

    pub fn ty(&self, value: Value) -> Ty {
        self.m.ty(value)
    }

    pub fn constant(&mut self, ty: Ty, bits: u64) -> Value {
        self.m.constant(ty, bits)
    }

    pub fn i32(&mut self, bits: u32) -> Value {
        self.constant(Ty::I32, bits.into())
    }

    pub fn i64(&mut self, bits: u64) -> Value {
        self.constant(Ty::I64, bits)
    }

    pub fn int(&mut self, op: IntOp, a: Value, b: Value) -> Value {
        self.value(Op::Int(op), &[a, b], self.ty(a))
    }

    /// An integer operation whose second operand is a constant.
    pub fn int_by(&mut self, op: IntOp, a: Value, bits: u64) -> Value {
        let b = self.constant(self.ty(a), bits);
        self.int(op, a, b)
    }

    pub fn not(&mut self, a: Value) -> Value {
        self.int_by(IntOp::Xor, a, u64::MAX)
    }

    pub fn compare(&mut self, cond: Cond, a: Value, b: Value) -> Value {
        self.value(Op::Compare(cond), &[a, b], Ty::Bool)
    }

    pub fn compare_to(&mut self, cond: Cond, a: Value, bits: u64) -> Value {
        let b = self.constant(self.ty(a), bits);
        self.compare(cond, a, b)
    }

    pub fn select(&mut self, condition: Value, a: Value, b: Value) -> Value {
        self.value(Op::Select, &[condition, a, b], self.ty(a))
    }

    pub fn cast(&mut self, cast: Cast, a: Value, ty: Ty) -> Value {
        self.value(Op::Cast(cast), &[a], ty)
    }

    pub fn resize(&mut self, a: Value, ty: Ty) -> Value {
        self.cast(Cast::Resize, a, ty)
    }

    /// The same bits as another type of the same width.
    pub fn reinterpret(&mut self, a: Value, ty: Ty) -> Value {
        match (self.ty(a), ty) {
            (Ty::Ptr(_), Ty::Ptr(_)) => a,
            (Ty::Ptr(_), _) => {
                let address = self.cast(Cast::PtrToInt, a, Ty::I64);
                self.cast(Cast::Bits, address, ty)
            }
            (_, Ty::Ptr(_)) => {
                let address = self.cast(Cast::Bits, a, Ty::I64);
                self.cast(Cast::IntToPtr, address, ty)
            }
            _ => self.cast(Cast::Bits, a, ty),
        }
    }

    pub fn builtin(&mut self, name: impl Into<Cow<'static, str>>, args: &[Value], ty: Ty) -> Value {
        self.value(Op::Builtin(name.into()), args, ty)
    }

    pub fn effect(&mut self, name: &'static str, args: &[Value], types: &[Ty]) -> Values {
        self.emit(Op::Effect(name.into()), args, types)
    }

    pub fn special(&mut self, special: Special) -> Value {
        self.value(Op::Special(special), &[], Ty::I32)
    }

    /// How many threads a block has.
    pub fn thread_count(&mut self) -> Value {
        let [x, y, z] = Special::BLOCK_DIM.map(|special| self.special(special));
        let plane = self.int(IntOp::MulNsw, x, y);
        self.int(IntOp::MulNsw, plane, z)
    }

    /// A pointer to `object`, typed with its space.
    pub fn address(&mut self, object: ObjectId) -> Value {
        let space = self.m.objects[object].kind.space();
        self.value(Op::Address(object), &[], Ty::Ptr(space))
    }

    /// The bare address of the kernel's most aligned shared array. All of its shared memory keeps its
    /// distance from that, wherever a driver puts it for one enqueue.
    pub fn shared_origin(&mut self) -> Value {
        let objects = &self.m.objects;
        let arrays = objects.ids().filter(|&id| objects[id].kind.is_shared_array());
        let Some(array) = arrays.max_by_key(|&id| (objects[id].align, Reverse(id))) else {
            return self.i64(0);
        };
        let start = self.address(array);
        self.cast(Cast::PtrToInt, start, Ty::I64)
    }

    pub fn index(&mut self, pointer: Value, index: Value, scale: u64) -> Value {
        let index = self.cast(Cast::SignExtend, index, Ty::I64);
        self.value(Op::Offset { scale, len: None }, &[pointer, index], self.ty(pointer))
    }

    pub fn offset(&mut self, pointer: Value, bytes: u64) -> Value {
        let bytes = self.i64(bytes);
        self.index(pointer, bytes, 1)
    }

    /// A naturally aligned load. A `Bool` takes a byte.
    pub fn load(&mut self, pointer: Value, ty: Ty) -> Value {
        let stored = if ty == Ty::Bool { Ty::I8 } else { ty };
        let value = self.value(Op::Load(Mem::aligned(ty.bytes())), &[pointer], stored);
        self.resize(value, ty)
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        let ty = self.ty(value);
        let value = if ty == Ty::Bool { self.resize(value, Ty::I8) } else { value };
        self.emit(Op::Store(Mem::aligned(ty.bytes())), &[pointer, value], &[]);
    }

    pub fn sync(&mut self, sync: Sync, args: &[Value]) -> Value {
        self.value(Op::Sync(sync), args, Ty::I32)
    }

    /// The arguments with which each reporting function of the prelude starts: the status buffer,
    /// the launch's token and the block's index.
    pub fn reporter(&mut self) -> Values {
        let status = self.m.singleton(ObjectKind::Status);
        let status = self.address(status);
        let token = self.value(Op::Argument(header::TOKEN), &[], Ty::I32);
        let block = Special::BLOCK.map(|special| self.special(special));
        [status, token].into_iter().chain(block).collect()
    }

    /// Calls the reporting function `name` for this thread and `site`, and ends the thread.
    pub fn fault(&mut self, name: &'static str, site: u32, details: &[Value]) {
        let site = self.i32(site);
        self.fault_at(name, site, details);
    }

    pub fn fault_at(&mut self, name: &'static str, site: Value, details: &[Value]) {
        self.report(name, site, details);
        self.exit();
    }

    /// Calls the reporting function `name`, and lets the thread go on.
    pub fn report(&mut self, name: &'static str, site: Value, details: &[Value]) {
        let mut args = self.reporter();
        args.extend(Special::THREAD.map(|special| self.special(special)));
        args.push(site);
        args.extend_from_slice(details);
        self.effect(name, &args, &[]);
    }

    /// Ends the thread. What is emitted next is unreachable.
    pub fn exit(&mut self) {
        let dead = self.m.new_block(&[]);
        self.end(Terminator::default(), dead);
    }

    pub fn terminate(&mut self, term: Terminator) {
        self.m.blocks[self.block].term = term;
    }

    /// Terminates the current block and continues in `next`, whose parameters it returns.
    pub fn end(&mut self, term: Terminator, next: BlockId) -> Values {
        self.terminate(term);
        self.block = next;
        self.m.blocks[next].params.clone()
    }

    pub fn jump(&mut self, target: BlockId, args: &[Value]) -> Values {
        self.end(Terminator::jump(Edge::new(target, args)), target)
    }

    /// Emits `then` under a condition.
    pub fn when(&mut self, condition: Value, then: impl FnOnce(&mut Self)) {
        let (taken, after) = (self.m.new_block(&[]), self.m.new_block(&[]));
        self.end(Terminator::branch(condition, taken, after), taken);
        then(self);
        self.jump(after, &[]);
    }

    /// Emits `arm(true)` and `arm(false)` on the two sides of a branch and merges what they give.
    pub fn either(
        &mut self,
        condition: Value,
        mut arm: impl FnMut(&mut Self, bool) -> Values,
    ) -> Values {
        let (then, otherwise) = (self.m.new_block(&[]), self.m.new_block(&[]));
        self.end(Terminator::branch(condition, then, otherwise), then);
        let first = arm(self, true);
        let after = self.m.new_block(&self.m.types(&first));
        self.end(Terminator::jump(Edge::new(after, &first)), otherwise);
        let second = arm(self, false);
        self.jump(after, &second)
    }

    /// Emits `body` for each index from `start` up to `end`, and returns the loop's header.
    pub fn repeat(
        &mut self,
        start: Value,
        end: Value,
        body: impl FnOnce(&mut Self, Value),
    ) -> BlockId {
        let header = self.m.new_block(&[self.ty(start)]);
        let (inside, after) = (self.m.new_block(&[]), self.m.new_block(&[]));
        let index = self.jump(header, &[start])[0];
        let more = self.compare(Cond::SLt, index, end);
        self.end(Terminator::branch(more, inside, after), inside);
        body(self, index);
        let next = self.int_by(IntOp::AddNsw, index, 1);
        self.end(Terminator::jump(Edge::new(header, &[next])), after);
        header
    }
}
