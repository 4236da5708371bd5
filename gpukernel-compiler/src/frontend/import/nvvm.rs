//! The NVVM intrinsics: special registers, barriers, warp operations and a few accesses.

use super::{Importer, Parts, one};
use crate::frontend::llvm::Val;
use crate::ir::{
    AtomicOp, Builder, Cond, IntOp, Mem, Named, Op, Result, Scope, Space, Special, Sync, Ty, Value,
};

const REGISTERS: &[(&str, Special)] = &[
    ("tid.x", Special::ThreadX),
    ("tid.y", Special::ThreadY),
    ("tid.z", Special::ThreadZ),
    ("ctaid.x", Special::BlockX),
    ("ctaid.y", Special::BlockY),
    ("ctaid.z", Special::BlockZ),
    ("ntid.x", Special::BlockDimX),
    ("ntid.y", Special::BlockDimY),
    ("ntid.z", Special::BlockDimZ),
    ("nctaid.x", Special::GridDimX),
    ("nctaid.y", Special::GridDimY),
    ("nctaid.z", Special::GridDimZ),
    ("laneid", Special::Lane),
];

/// The value of a PTX special register, named without its `%` and with `.` for `_`.
pub fn special_register(b: &mut Builder<'_>, name: &str) -> Option<Value> {
    if let Some(&(_, special)) = REGISTERS.iter().find(|(register, _)| *register == name) {
        return Some(b.special(special));
    }
    let (bits, inverted) = match name {
        "warpsize" => return Some(b.i32(32)),
        "nwarpid" => return Some(b.i32(64)),
        "warpid" => {
            let thread = b.special(Special::Thread);
            return Some(b.int_by(IntOp::LShr, thread, 5));
        }
        "dynamic.smem.size" => {
            let offset = gpukernel_abi::convention::header::DYNAMIC_SHARED_BYTES;
            return Some(b.value(Op::Argument(offset), &[], Ty::I32));
        }
        "lanemask.eq" => (1, false),
        "lanemask.ge" => (!0, false),
        "lanemask.gt" => (!1, false),
        "lanemask.lt" => (!0, true),
        "lanemask.le" => (!1, true),
        _ => return None,
    };
    let (bits, lane) = (b.i32(bits), b.special(Special::Lane));
    let lane = b.int_by(IntOp::And, lane, 31);
    let mask = b.int(IntOp::Shl, bits, lane);
    Some(if inverted { b.not(mask) } else { mask })
}

/// A vote of a warp's lanes in `mask`, or else of the block, by PTX's name for it.
pub fn vote(
    b: &mut Builder<'_>,
    mode: &str,
    mask: Option<Value>,
    condition: Value,
) -> Option<Value> {
    tally(b, mode, condition, &|b, vote| match mask {
        Some(mask) => b.sync(Sync::Ballot, &[mask, vote]),
        None => b.sync(Sync::Count, &[vote]),
    })
}

/// Any vote, from a `meeting` that takes 0 or 1 from each thread and gives zero if all gave 0.
pub fn tally(
    b: &mut Builder<'_>,
    mode: &str,
    condition: Value,
    meeting: &dyn Fn(&mut Builder<'_>, Value) -> Value,
) -> Option<Value> {
    let poll = |b: &mut Builder<'_>, condition| {
        let vote = b.resize(condition, Ty::I32);
        meeting(b, vote)
    };
    Some(match mode {
        "ballot" | "popc" => poll(b, condition),
        "any" | "or" => {
            let count = poll(b, condition);
            b.compare_to(Cond::Ne, count, 0)
        }
        "all" | "and" => {
            let negated = b.not(condition);
            let count = poll(b, negated);
            b.compare_to(Cond::Eq, count, 0)
        }
        "uni" => {
            let any = tally(b, "any", condition, meeting)?;
            let all = tally(b, "all", condition, meeting)?;
            b.compare(Cond::Eq, any, all)
        }
        _ => return None,
    })
}

/// A shuffle of any 32-bit type by PTX's name for its mode, and whether the source was in range.
pub fn shuffle(
    b: &mut Builder<'_>,
    mode: &str,
    [mask, value, lane, clamp]: [Value; 4],
) -> Option<[Value; 2]> {
    let sync = Sync::from_name(&format!("shfl_{mode}"))?;
    let bits = b.reinterpret(value, Ty::I32);
    let result = b.sync(sync, &[mask, bits, lane, clamp]);
    let args = [b.i32(sync.code() as u32), b.special(Special::Lane), lane, clamp];
    Some([b.reinterpret(result, b.ty(value)), b.builtin("gk_shuffle_in_range", &args, Ty::Bool)])
}

/// The lanes of `mask` whose 32- or 64-bit value equals this one's.
pub fn match_any(b: &mut Builder<'_>, mask: Value, value: Value) -> Value {
    let low = b.resize(value, Ty::I32);
    let lanes = b.sync(Sync::Match, &[mask, low]);
    if b.ty(value) == Ty::I32 {
        return lanes;
    }
    let high = b.int_by(IntOp::LShr, value, 32);
    let high = b.resize(high, Ty::I32);
    let high = b.sync(Sync::Match, &[mask, high]);
    b.int(IntOp::And, lanes, high)
}

/// The lanes that took part if all have the same value, else zero; and which it was.
pub fn match_all(b: &mut Builder<'_>, mask: Value, value: Value) -> [Value; 2] {
    let (peers, yes, zero) = (match_any(b, mask, value), b.i32(1), b.i32(0));
    let present = b.sync(Sync::Ballot, &[mask, yes]);
    let agree = b.compare(Cond::Eq, peers, present);
    [b.select(agree, present, zero), agree]
}

impl<'m> Importer<'_, 'm> {
    /// `name` comes without `llvm.nvvm.`.
    pub(super) fn nvvm_intrinsic(&mut self, call: Val<'m>, name: &str) -> Result<Parts> {
        let (args, types) = (self.flat_arguments(call)?, self.types(call.ty())?);
        let words: Vec<_> = name.split('.').collect();
        if let (["ldg" | "ldu", "global", ..], &[address, align]) = (&words[..], &args[..]) {
            let align = self.b.m.constant_of(align).unwrap_or(1).max(1) as u32;
            return self.load(address, call.ty(), Mem::aligned(align));
        }
        if let (["atomic", "load", op @ ("inc" | "dec"), ..], &[address, limit]) =
            (&words[..], &args[..])
        {
            let op = if *op == "inc" { AtomicOp::Inc } else { AtomicOp::Dec };
            return Ok(one(self.atomic(op, address, &[limit])));
        }
        let Some(mut parts) = register_or_sync(&mut self.b, &words, &args) else {
            return self.unsupported(format_args!("the intrinsic `llvm.nvvm.{name}`"));
        };
        parts.truncate(types.len());
        let convert = |(part, &ty)| {
            if self.b.ty(part) == Ty::Bool { self.b.resize(part, ty) } else { part }
        };
        Ok(parts.into_iter().zip(&types).map(convert).collect())
    }
}

fn register_or_sync(b: &mut Builder<'_>, words: &[&str], args: &[Value]) -> Option<Parts> {
    let is_barrier_0 =
        |b: &Builder<'_>| args.first().is_some_and(|&id| b.m.constant_of(id) == Some(0));
    Some(one(match (words, args) {
        (["read", "ptx", "sreg", register @ ..], []) => special_register(b, &register.join("."))?,
        (["barrier0"], []) => b.sync(Sync::Barrier, &[]),
        (["bar" | "barrier", "sync" | "n"] | ["barrier", "cta", "sync", .., "all"], [_])
            if is_barrier_0(b) =>
        {
            b.sync(Sync::Barrier, &[])
        }
        (["barrier0", mode], &[condition]) => {
            let condition = b.compare_to(Cond::Ne, condition, 0);
            vote(b, mode, None, condition)?
        }
        (["barrier", "cta", "red", mode, .., "all"], &[_, condition]) if is_barrier_0(b) => {
            vote(b, mode, None, condition)?
        }
        (["bar", "warp", "sync"], [_]) => b.sync(Sync::Warp, args),
        (["activemask"], []) => b.sync(Sync::ActiveMask, &[]),
        (["vote", mode, "sync"], &[mask, condition]) => vote(b, mode, Some(mask), condition)?,
        (["shfl", "sync", mode, _], &[mask, value, lane, clamp]) => {
            return Some(shuffle(b, mode, [mask, value, lane, clamp])?[..].into());
        }
        (["match", "any", "sync", _], &[mask, value]) => match_any(b, mask, value),
        (["match", "all", "sync", _], &[mask, value]) => {
            return Some(match_all(b, mask, value)[..].into());
        }
        (["redux", "sync", op], &[value, mask]) => {
            b.sync(Sync::from_name(&format!("redux_{op}"))?, &[mask, value])
        }
        (["membar", scope], []) => {
            return Some(b.emit(Op::Fence(Scope::from_name(scope)?), &[], &[]));
        }
        (["isspacep", "const"], [_]) => b.constant(Ty::Bool, 0),
        (["isspacep", "local"], [_]) => b.value(Op::InSpace(Space::Private), args, Ty::Bool),
        (["isspacep", space], [_]) => {
            b.value(Op::InSpace(Space::from_name(space)?), args, Ty::Bool)
        }
        _ => return None,
    }))
}
