//! Builds each atomic that OpenCL C lacks: from a PTX instruction on NVIDIA, from a loop of
//! compare-and-swap elsewhere, and from a plain load and store where no other thread can run.
//!
//! Needs pointers with known spaces. Must run after `waits`, which would take its loops for spins.

use crate::capabilities::Capabilities;
use crate::ir::*;

pub fn run(m: &mut Module, target: &Capabilities) {
    m.rewrite(|b, inst| {
        let Op::Atomic(op) = inst.op else {
            return b.push(inst);
        };
        let (address, operands, ty) = (inst.args[0], &inst.args[1..], b.ty(inst.results[0]));
        let space = b.ty(address).space();
        let has_ptx = target.machine.inline_ptx
            && (target.machine.generic_addresses || space == Some(Space::Global));
        let old = if space == Some(Space::Private)
            || (space == Some(Space::Shared) && target.has_thread_loops())
        {
            // Volatile, so that the loop over threads is not taken for a parallel one.
            let mem = Mem { volatile: space == Some(Space::Shared), ..Mem::aligned(ty.bytes()) };
            let old = b.value(Op::Load(mem), &[address], ty);
            let new = apply(b, op, old, operands);
            b.emit(Op::Store(mem), &[address, new], &[]);
            old
        } else if let Some(suffix) = ptx_suffix(op, ty).filter(|_| has_ptx) {
            ptx(b, &suffix, address, operands)
        } else if op.in_opencl(ty).is_some() {
            return b.push(inst);
        } else {
            retry_loop(b, op, address, operands)
        };
        b.define(inst.results[0], old);
    });
}

/// What the cell holds after the operation.
fn apply(b: &mut Builder<'_>, op: AtomicOp, old: Value, operands: &[Value]) -> Value {
    let (operand, ty) = (operands[0], b.ty(old));
    let (condition, then, otherwise) = match op {
        AtomicOp::Exchange => return operand,
        AtomicOp::Add => return b.int(IntOp::Add, old, operand),
        AtomicOp::And => return b.int(IntOp::And, old, operand),
        AtomicOp::Or => return b.int(IntOp::Or, old, operand),
        AtomicOp::Xor => return b.int(IntOp::Xor, old, operand),
        AtomicOp::FAdd => {
            return b.value(Op::Float { op: FloatOp::Add, fusable: false }, &[old, operand], ty);
        }
        AtomicOp::FMin => return b.builtin("fmin", &[old, operand], ty),
        AtomicOp::FMax => return b.builtin("fmax", &[old, operand], ty),
        AtomicOp::SMin => (b.compare(Cond::SLt, old, operand), old, operand),
        AtomicOp::SMax => (b.compare(Cond::SLt, old, operand), operand, old),
        AtomicOp::UMin => (b.compare(Cond::ULt, old, operand), old, operand),
        AtomicOp::UMax => (b.compare(Cond::ULt, old, operand), operand, old),
        AtomicOp::Inc => {
            (b.compare(Cond::ULt, old, operand), b.int_by(IntOp::Add, old, 1), b.constant(ty, 0))
        }
        AtomicOp::Dec => {
            // Zero wraps past any limit.
            let less = b.int_by(IntOp::Sub, old, 1);
            (b.compare(Cond::ULt, less, operand), less, operand)
        }
        AtomicOp::CompareSwap => (b.compare(Cond::Eq, old, operand), operands[1], old),
    };
    b.select(condition, then, otherwise)
}

/// Works on the whole word around an 8- or 16-bit cell. The first guess is zero, not a load, which
/// would race with other threads' atomics.
fn retry_loop(b: &mut Builder<'_>, op: AtomicOp, mut address: Value, operands: &[Value]) -> Value {
    let ty = b.ty(operands[0]);
    let (cell, word) = (Ty::int(ty.bits()), Ty::int(ty.bits().max(32)));
    let zero = b.constant(word, 0);
    let mut shift = zero;
    if cell != word {
        let number = b.cast(Cast::PtrToInt, address, Ty::I64);
        let low = b.int_by(IntOp::And, number, 3);
        let back = b.int_by(IntOp::Mul, low, u64::MAX);
        address = b.index(address, back, 1);
        let low = b.resize(low, word);
        shift = b.int_by(IntOp::Shl, low, 3);
    }
    let (again, done) = (b.m.new_block(&[word]), b.m.new_block(&[]));
    let guess = b.jump(again, &[zero])[0];
    let old = b.int(IntOp::LShr, guess, shift);
    let old_bits = b.resize(old, cell);
    let old = b.reinterpret(old_bits, ty);
    let new = apply(b, op, old, operands);
    let new = b.reinterpret(new, cell);
    let flipped = b.int(IntOp::Xor, old_bits, new);
    let flipped = b.resize(flipped, word);
    let flipped = b.int(IntOp::Shl, flipped, shift);
    let wanted = b.int(IntOp::Xor, guess, flipped);
    let seen = b.value(Op::Atomic(AtomicOp::CompareSwap), &[address, guess, wanted], word);
    let swapped = b.compare(Cond::Eq, seen, guess);
    b.end(Terminator::branch(swapped, done, Edge::new(again, &[seen])), done);
    old
}

/// The operation and type of PTX's `atom`, if it has this one.
fn ptx_suffix(op: AtomicOp, ty: Ty) -> Option<String> {
    use AtomicOp::*;
    let name = match (op, ty.bits()) {
        (CompareSwap, 16) => "cas.b",
        (_, ..32) | (FMin | FMax, _) | (Inc | Dec, 64) => return None,
        (Add, _) => "add.u",
        (FAdd, _) => "add.f",
        (SMin, _) => "min.s",
        (SMax, _) => "max.s",
        (UMin, _) => "min.u",
        (UMax, _) => "max.u",
        (Inc, _) => "inc.u",
        (Dec, _) => "dec.u",
        (Exchange | And | Or | Xor | CompareSwap, bits) => {
            return Some(format!("{}.b{bits}", op.name()));
        }
    };
    Some(format!("{name}{}", ty.bits()))
}

fn ptx(b: &mut Builder<'_>, suffix: &str, address: Value, operands: &[Value]) -> Value {
    let (ty, space) = (b.ty(operands[0]), b.ty(address).name());
    let register = match ty {
        Ty::I16 => "h",
        Ty::I32 => "r",
        Ty::F32 => "f",
        Ty::F64 => "d",
        _ => "l",
    };
    let mut constraints = vec![format!("={register}"), "l".into()];
    constraints.resize(2 + operands.len(), register.into());
    let second = if operands.len() == 2 { ", %3" } else { "" };
    let text = format!("atom.{space}.{suffix} %0, [%1], %2{second};");
    let asm = Asm { text, constraints, volatile: true, clobbers_memory: true };
    let address = b.cast(Cast::PtrToInt, address, Ty::I64);
    b.value(Op::Asm(Box::new(asm)), &[&[address], operands].concat(), ty)
}
