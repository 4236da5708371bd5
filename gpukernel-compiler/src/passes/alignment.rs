//! Splits each access to shared or private memory that is aligned to less than its element's size
//! into aligned integers. Mesa's llvmpipe rounds such an address down, and a GPU's compiler would
//! split most of them itself.
//!
//! Needs pointers with known spaces.

use crate::capabilities::Capabilities;
use crate::ir::{Builder, IntOp, Mem, Module, Op, Space, Ty, Value};

pub fn run(m: &mut Module, target: &Capabilities) {
    if target.machine.inline_ptx || target.has_thread_loops() {
        return;
    }
    m.rewrite(|b, inst| {
        let (mem, lanes) = match inst.op {
            Op::Load(mem) => (mem, &inst.results[..]),
            Op::Store(mem) => (mem, &inst.args[1..]),
            _ => return b.push(inst),
        };
        let bytes = b.ty(lanes[0]).bytes();
        if mem.align >= bytes || b.ty(inst.args[0]) == Ty::Ptr(Space::Global) {
            return b.push(inst);
        }
        for (index, &lane) in (0..).zip(lanes) {
            let address = b.offset(inst.args[0], index * u64::from(bytes));
            if inst.op.is_write() {
                store(b, address, lane, mem);
            } else {
                let value = load(b, address, b.ty(lane), mem);
                b.define(lane, value);
            }
        }
    });
}

fn load(b: &mut Builder<'_>, address: Value, ty: Ty, mem: Mem) -> Value {
    let whole = Ty::int(ty.bits());
    let mut bits = b.constant(whole, 0);
    for offset in offsets(ty, mem) {
        let at = b.offset(address, offset);
        let piece = b.value(Op::Load(mem), &[at], Ty::int(8 * mem.align));
        let piece = b.resize(piece, whole);
        let piece = b.int_by(IntOp::Shl, piece, 8 * offset);
        bits = b.int(IntOp::Or, bits, piece);
    }
    b.reinterpret(bits, ty)
}

fn store(b: &mut Builder<'_>, address: Value, value: Value, mem: Mem) {
    let ty = b.ty(value);
    let bits = b.reinterpret(value, Ty::int(ty.bits()));
    for offset in offsets(ty, mem) {
        let piece = b.int_by(IntOp::LShr, bits, 8 * offset);
        let piece = b.resize(piece, Ty::int(8 * mem.align));
        let at = b.offset(address, offset);
        b.emit(Op::Store(mem), &[at, piece], &[]);
    }
}

fn offsets(ty: Ty, mem: Mem) -> impl Iterator<Item = u64> {
    (0..ty.bytes().into()).step_by(mem.align as usize)
}
