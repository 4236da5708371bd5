//! Addresses, loads, stores, atomics, and copies of whole runs of bytes.

use inkwell::llvm_sys::LLVMAtomicOrdering as Ordering;

use super::bits::{memory_pieces, regroup};
use super::shape::Leaf;
use super::{Importer, Parts, one};
use crate::frontend::llvm::{RmwOp, Type, Val};
use crate::ir::{
    AtomicOp, Builder, Cond, Error, IntOp, Mem, ObjectKind, Op, Result, Scope, Ty, Value,
};

/// CUDA's limit on a thread's local memory.
const LOCAL_LIMIT: u64 = 512 << 10;
/// A copy of constant length in at most this many accesses is not a loop.
const UNROLLED_ACCESSES: u64 = 32;

/// Groups `pieces` into the widest vector accesses that `mem` allows.
fn vectors(pieces: &[Leaf], mem: Mem) -> Vec<std::ops::Range<usize>> {
    let mut groups = Vec::new();
    let mut start = 0;
    while let Some(first) = pieces.get(start) {
        let fits = |&lanes: &usize| {
            let follows = |(lane, piece): (u64, &Leaf)| {
                piece.ty == first.ty && piece.at == first.at + lane * u64::from(first.bits)
            };
            lanes as u32 * first.ty.bytes() <= mem.at(first.at / 8).align.min(16)
                && first.ty != Ty::PTR
                && pieces.get(start..start + lanes).is_some_and(|run| (0..).zip(run).all(follows))
        };
        let lanes = [16, 8, 4, 2].into_iter().find(fits).unwrap_or(1);
        groups.push(start..start + lanes);
        start += lanes;
    }
    groups
}

fn load_pieces(b: &mut Builder<'_>, address: Value, pieces: &[Leaf], mem: Mem) -> Parts {
    let mut parts = Parts::new();
    for group in vectors(pieces, mem) {
        let Leaf { ty, at, .. } = pieces[group.start];
        let address = b.offset(address, at / 8);
        parts.extend(b.emit(Op::Load(mem.at(at / 8)), &[address], &vec![ty; group.len()]));
    }
    parts
}

fn store_pieces(b: &mut Builder<'_>, address: Value, pieces: &[Leaf], parts: &[Value], mem: Mem) {
    for group in vectors(pieces, mem) {
        let offset = pieces[group.start].at / 8;
        let address = b.offset(address, offset);
        b.emit(Op::Store(mem.at(offset)), &[&[address], &parts[group]].concat(), &[]);
    }
}

/// Integers that cover `len` bytes, none wider than the alignment.
fn byte_pieces(len: u64, align: u32) -> Vec<Leaf> {
    let mut pieces = Vec::new();
    let mut at = 0;
    while at < len {
        let widest = if align == 8 { 8 } else { align.min(4) };
        let bytes = 1 << (len - at).min(widest.into()).ilog2();
        pieces.push(Leaf { ty: Ty::int(8 * bytes), bits: 8 * bytes, at: 8 * at });
        at += u64::from(bytes);
    }
    pieces
}

/// What a `memcpy`, `memmove` or `memset` writes.
#[derive(Clone, Copy)]
pub enum Bytes {
    Copy(Value),
    Move(Value),
    Fill(Value),
}

/// Writes `len` bytes at `offset` in straight-line code. All are read before any is written.
fn write_run(b: &mut Builder<'_>, to: Value, bytes: Bytes, offset: Value, len: u64, mem: Mem) {
    let pieces = byte_pieces(len, mem.align);
    let parts = match bytes {
        Bytes::Copy(from) | Bytes::Move(from) => {
            let from = b.index(from, offset, 1);
            load_pieces(b, from, &pieces, mem)
        }
        Bytes::Fill(byte) => {
            let spread = |piece: &Leaf| {
                let wide = b.resize(byte, piece.ty);
                b.int_by(IntOp::Mul, wide, u64::MAX / 255)
            };
            pieces.iter().map(spread).collect()
        }
    };
    let to = b.index(to, offset, 1);
    store_pieces(b, to, &pieces, &parts, mem);
}

pub fn write_bytes(b: &mut Builder<'_>, to: Value, bytes: Bytes, len: Value, mem: Mem) {
    let mem = mem.at(16);
    let (zero, len) = (b.i64(0), b.resize(len, Ty::I64));
    let known = b.m.constant_of(len);
    if let Some(len) = known.filter(|&len| len <= UNROLLED_ACCESSES * u64::from(mem.align)) {
        return write_run(b, to, bytes, zero, len, mem);
    }
    let mem = mem.at(known.unwrap_or(1));
    let step = u64::from(mem.align);
    let backward = match bytes {
        Bytes::Move(from) => b.compare(Cond::ULt, from, to),
        _ => b.constant(Ty::Bool, 0),
    };
    let count = b.int_by(IntOp::LShr, len, step.ilog2().into());
    let last = b.int_by(IntOp::Sub, count, 1);
    b.repeat(zero, count, |b, index| {
        let mirrored = b.int(IntOp::Sub, last, index);
        let index = b.select(backward, mirrored, index);
        let offset = b.int_by(IntOp::MulNsw, index, step);
        write_run(b, to, bytes, offset, step, mem);
    });
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn load(&mut self, address: Value, ty: Type<'m>, mem: Mem) -> Result<Parts> {
        let leaves = self.leaves(ty)?;
        let pieces = memory_pieces(&leaves);
        let parts = load_pieces(&mut self.b, address, &pieces, mem);
        Ok(regroup(&mut self.b, &parts, &pieces, &leaves))
    }

    pub(super) fn load_instruction(&mut self, inst: Val<'m>) -> Result<Parts> {
        let address = self.scalar(inst, 0)?;
        self.ordered(inst.ordering(), |this| this.load(address, inst.ty(), access(inst)))
    }

    pub(super) fn store_instruction(&mut self, inst: Val<'m>) -> Result<Parts> {
        let (parts, address) = (self.operand(inst, 0)?, self.scalar(inst, 1)?);
        self.ordered(inst.ordering(), |this| {
            this.store(address, inst.operand(0).ty(), &parts, access(inst))?;
            Ok(Parts::new())
        })
    }

    pub(super) fn store(
        &mut self,
        address: Value,
        ty: Type<'m>,
        parts: &[Value],
        mem: Mem,
    ) -> Result<()> {
        let leaves = self.leaves(ty)?;
        let pieces = memory_pieces(&leaves);
        let parts = regroup(&mut self.b, parts, &leaves, &pieces);
        store_pieces(&mut self.b, address, &pieces, &parts, mem);
        Ok(())
    }

    /// Puts fences around an access that is stronger than relaxed.
    fn ordered(
        &mut self,
        ordering: Ordering,
        emit: impl FnOnce(&mut Self) -> Result<Parts>,
    ) -> Result<Parts> {
        let fenced = ordering as u32 > Ordering::LLVMAtomicOrderingMonotonic as u32;
        let fence =
            |this: &mut Self| fenced.then(|| this.b.emit(Op::Fence(Scope::Device), &[], &[]));
        fence(self);
        let parts = emit(self)?;
        fence(self);
        Ok(parts)
    }

    pub(super) fn alloca(&mut self, inst: Val<'m>) -> Result<Parts> {
        let Some(count) = inst.operand(0).int_value() else {
            return self.unsupported("a local array whose size is not a constant");
        };
        let size = self.module.data.size(inst.allocated_type()).saturating_mul(count);
        if size > LOCAL_LIMIT {
            let message =
                format!("a local variable takes {size} bytes, but CUDA's limit is {LOCAL_LIMIT}");
            return Err(Error::refused(message, self.b.loc));
        }
        let align = array_alignment(size, inst.alignment());
        let object = self.b.m.new_object(ObjectKind::Private, size, align);
        // Inlining appends `.i` and numbers to the variable's name.
        self.b.m.objects[object].name = inst.name().split('.').next().unwrap_or_default().into();
        Ok(one(self.b.address(object)))
    }

    pub(super) fn read_modify_write(&mut self, inst: Val<'m>) -> Result<Parts> {
        use RmwOp::*;
        let (address, mut operand) = (self.scalar(inst, 0)?, self.scalar(inst, 1)?);
        let ty = self.b.ty(operand);
        let op = match inst.rmw_op() {
            LLVMAtomicRMWBinOpXchg => AtomicOp::Exchange,
            LLVMAtomicRMWBinOpAdd => AtomicOp::Add,
            LLVMAtomicRMWBinOpSub => {
                operand = self.b.int_by(IntOp::Mul, operand, u64::MAX);
                AtomicOp::Add
            }
            LLVMAtomicRMWBinOpAnd => AtomicOp::And,
            LLVMAtomicRMWBinOpOr => AtomicOp::Or,
            LLVMAtomicRMWBinOpXor => AtomicOp::Xor,
            LLVMAtomicRMWBinOpMax => AtomicOp::SMax,
            LLVMAtomicRMWBinOpMin => AtomicOp::SMin,
            LLVMAtomicRMWBinOpUMax => AtomicOp::UMax,
            LLVMAtomicRMWBinOpUMin => AtomicOp::UMin,
            LLVMAtomicRMWBinOpUIncWrap => AtomicOp::Inc,
            LLVMAtomicRMWBinOpUDecWrap => AtomicOp::Dec,
            LLVMAtomicRMWBinOpFAdd if ty.is_float() => AtomicOp::FAdd,
            LLVMAtomicRMWBinOpFSub if ty.is_float() => {
                operand = self.b.value(Op::Negate, &[operand], ty);
                AtomicOp::FAdd
            }
            LLVMAtomicRMWBinOpFMax if ty.is_float() => AtomicOp::FMax,
            LLVMAtomicRMWBinOpFMin if ty.is_float() => AtomicOp::FMin,
            _ => return self.unsupported(format_args!("the atomic `{}`", inst.print().trim())),
        };
        self.ordered(inst.ordering(), |this| Ok(one(this.atomic(op, address, &[operand]))))
    }

    pub(super) fn compare_exchange(&mut self, inst: Val<'m>) -> Result<Parts> {
        let (address, expected, new) =
            (self.scalar(inst, 0)?, self.scalar(inst, 1)?, self.scalar(inst, 2)?);
        self.ordered(inst.success_ordering(), |this| {
            let old = this.atomic(AtomicOp::CompareSwap, address, &[expected, new]);
            Ok([old, this.b.compare(Cond::Eq, old, expected)][..].into())
        })
    }

    /// An exchange of floats or pointers works on their bits.
    pub(super) fn atomic(&mut self, op: AtomicOp, address: Value, operands: &[Value]) -> Value {
        let ty = self.b.ty(operands[0]);
        let moves_bits = matches!(op, AtomicOp::Exchange | AtomicOp::CompareSwap);
        let held = if moves_bits { Ty::int(ty.bits()) } else { ty };
        let mut args = one(address);
        args.extend(operands.iter().map(|&operand| self.b.reinterpret(operand, held)));
        let old = self.b.value(Op::Atomic(op), &args, held);
        self.b.reinterpret(old, if ty.space().is_some() { Ty::PTR } else { ty })
    }
}

fn access(inst: Val<'_>) -> Mem {
    let atomic = inst.ordering() != Ordering::LLVMAtomicOrderingNotAtomic;
    Mem { align: inst.alignment(), volatile: atomic || inst.is_volatile(), atomic }
}

/// CUDA code reads a plain `float` array as `float4`s, which works wherever nvcc happens to align it.
pub fn array_alignment(size: u64, declared: u32) -> u32 {
    declared.max(1 << size.trailing_zeros().min(4))
}
