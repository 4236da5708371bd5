//! Arrive/wait barriers, and the asynchronous copies that report to them.
//!
//! A barrier's first word counts what its phase still awaits: [`ARRIVAL`] for each arrival, and one
//! for each byte. The second holds twice the arrivals of a whole phase, plus this phase's parity.
//! Whoever brings the first to zero refills it, and then flips the parity, which waiting threads
//! poll with a volatile load. A token is the second word above the first, as the arrival found them.

use super::{Kind, Machine};
use crate::ir::{AtomicOp, Builder, Cond, IntOp, Mem, Op, Scope, Space, Ty, Value};

/// More than the bytes that may be awaited. It is odd, so that no number of arrivals wraps to zero.
const ARRIVAL: u32 = (1 << 20) + 1;
const ARRIVAL_INVERSE: u32 = 1u32.wrapping_sub(1 << 20);
const _: () = assert!(ARRIVAL.wrapping_mul(ARRIVAL_INVERSE) == 1);

const POLLED: Mem = Mem { align: 4, volatile: true, atomic: true };
const TOKEN: Kind = Kind::unsigned(Ty::I64);

impl Machine<'_, '_> {
    pub(super) fn mbarrier(&mut self) -> Option<()> {
        self.take_any(&["b64"])?;
        // The strongest order serves for all, and each block is a cluster of its own.
        self.take_any(&["relaxed", "acquire", "release"]);
        self.take_any(&["cta", "cluster"]);
        let space = self.block_space();
        let operation = self.modifiers.first().copied()?;
        self.take(operation);
        match (operation, &self.operands.clone()[..]) {
            ("init", &[place, count]) => {
                let (barrier, count) = (self.address(place, space)?, self.read(count, Kind::U32)?);
                let awaited = self.b.int_by(IntOp::Mul, count, ARRIVAL.into());
                let (second, phase) =
                    (self.b.offset(barrier, 4), self.b.int_by(IntOp::Shl, count, 1));
                self.b.store(barrier, awaited);
                self.b.store(second, phase);
                Some(())
            }
            ("inval", &[_]) => Some(()),
            ("arrive" | "arrive_drop", &[_, place, ref amount @ ..]) if amount.len() <= 1 => {
                let barrier = self.address(place, space)?;
                let amount = self.read(amount.first().unwrap_or(&"1"), Kind::U32)?;
                self.arrive(barrier, amount, operation == "arrive_drop")
            }
            ("expect_tx" | "complete_tx", &[place, bytes]) => {
                let (barrier, bytes) = (self.address(place, space)?, self.read(bytes, Kind::U32)?);
                let amount = if operation == "expect_tx" { negate(self.b, bytes) } else { bytes };
                count_down(self.b, barrier, amount);
                Some(())
            }
            ("test_wait", &[_, place, phase])
            | ("try_wait", &[_, place, phase] | &[_, place, phase, _]) => {
                let barrier = self.address(place, space)?;
                self.test(barrier, phase)
            }
            ("pending_count", &[_, token]) => {
                let token = self.read(token, TOKEN)?;
                let awaited = self.b.resize(token, Ty::I32);
                let count = self.b.int_by(IntOp::Mul, awaited, ARRIVAL_INVERSE.into());
                self.give(count, false)
            }
            _ => None,
        }
    }

    /// `cp.async.mbarrier.arrive`, whose copies have all finished.
    pub(super) fn arrive_after_copies(&mut self) -> Option<()> {
        self.take_any(&["arrive"]).and(self.take_any(&["b64"]))?;
        let space = self.block_space();
        let barrier = self.address(self.operands.first()?, space)?;
        // Without `.noinc` it adds one to the arrivals that are awaited, and so cancels itself.
        if self.take("noinc") {
            let one = self.b.i32(ARRIVAL);
            count_down(self.b, barrier, one);
        }
        Some(())
    }

    /// `cp.async.bulk` of plain bytes, which finishes at once.
    pub(super) fn bulk_copy(&mut self) -> Option<()> {
        if self.take_any(&["commit_group", "wait_group"]).is_some() {
            self.take("read");
            return Some(());
        }
        if self.modifiers.iter().any(|it| ["tensor", "prefetch"].contains(it)) {
            return self.fail("of the forms of `cp.async.bulk`, only a plain copy is emulated");
        }
        self.drop_cache_hints();
        let (to_space, from_space) = (self.block_space(), self.block_space());
        let reports =
            self.take_any(&["mbarrier::complete_tx::bytes", "bulk_group"])? != "bulk_group";
        let (to, from, bytes, barrier) = match (reports, &self.operands[..]) {
            (false, &[to, from, bytes]) => (to, from, bytes, None),
            (true, &[to, from, bytes, barrier]) => (to, from, bytes, Some(barrier)),
            _ => return None,
        };
        let (to, from) = (self.address(to, to_space)?, self.address(from, from_space)?);
        let bytes = self.read(bytes, Kind::U32)?;
        let (zero, pieces) = (self.b.i32(0), self.b.int_by(IntOp::LShr, bytes, 4));
        self.b.repeat(zero, pieces, |b, index| {
            let (to, from) = (b.index(to, index, 16), b.index(from, index, 16));
            let words = b.emit(Op::Load(Mem::aligned(16)), &[from], &[Ty::I32; 4]);
            b.emit(Op::Store(Mem::aligned(16)), &[&[to], &words[..]].concat(), &[]);
        });
        if let Some(barrier) = barrier {
            let barrier = self.address(barrier, Some(Space::Shared))?;
            count_down(self.b, barrier, bytes);
        }
        Some(())
    }

    /// Takes the first space among the modifiers, where the cluster's shared memory is the block's.
    fn block_space(&mut self) -> Option<Space> {
        let of_cluster = self.modifiers.iter_mut().filter(|it| **it == "shared::cluster");
        of_cluster.for_each(|space| *space = "shared");
        self.space()
    }

    /// `amount` is a number of arrivals, or with `.expect_tx` the bytes that one arrival announces.
    fn arrive(&mut self, barrier: Value, amount: Value, leaves: bool) -> Option<()> {
        self.take("noComplete");
        let (arrivals, bytes) = match self.take("expect_tx") {
            true => (self.b.i32(1), amount),
            false => (amount, self.b.i32(0)),
        };
        let b = &mut *self.b;
        // The phase cannot end before this arrival, so its parity is read first.
        let second = b.offset(barrier, 4);
        let leaving = b.int_by(IntOp::Mul, arrivals, if leaves { 2 } else { 0 });
        let change = negate(b, leaving);
        let phase = b.value(Op::Atomic(AtomicOp::Add), &[second, change], Ty::I32);
        let weight = b.int_by(IntOp::Mul, arrivals, ARRIVAL.into());
        let amount = b.int(IntOp::Sub, weight, bytes);
        let awaited = count_down(b, barrier, amount);
        let (low, high) = (b.resize(awaited, Ty::I64), b.resize(phase, Ty::I64));
        let high = b.int_by(IntOp::Shl, high, 32);
        let token = b.int(IntOp::Or, high, low);
        self.give(token, false)
    }

    /// Whether the phase of a token, or with `.parity` of a number, has ended.
    fn test(&mut self, barrier: Value, phase: &str) -> Option<()> {
        let phase = if self.take("parity") {
            self.read(phase, Kind::U32)?
        } else {
            let token = self.read(phase, TOKEN)?;
            self.split(token, 2)[1]
        };
        let second = self.b.offset(barrier, 4);
        let current = self.b.value(Op::Load(POLLED), &[second], Ty::I32);
        self.b.emit(Op::Fence(Scope::Block), &[], &[]);
        let difference = self.b.int(IntOp::Xor, current, phase);
        let parity = self.b.int_by(IntOp::And, difference, 1);
        let has_ended = self.b.compare_to(Cond::Ne, parity, 0);
        self.give(has_ended, false)
    }
}

fn negate(b: &mut Builder<'_>, value: Value) -> Value {
    let zero = b.i32(0);
    b.int(IntOp::Sub, zero, value)
}

/// Takes `amount` from what is awaited, and returns what that was. Nobody counts towards the next
/// phase before seeing its parity.
fn count_down(b: &mut Builder<'_>, barrier: Value, amount: Value) -> Value {
    let fence = |b: &mut Builder<'_>| drop(b.emit(Op::Fence(Scope::Block), &[], &[]));
    let atomic = |b: &mut Builder<'_>, op, place, operand| {
        b.value(Op::Atomic(op), &[place, operand], Ty::I32)
    };
    fence(b);
    let change = negate(b, amount);
    let awaited = atomic(b, AtomicOp::Add, barrier, change);
    let is_last = b.compare(Cond::Eq, awaited, amount);
    b.when(is_last, |b| {
        fence(b);
        let (second, zero, one) = (b.offset(barrier, 4), b.i32(0), b.i32(1));
        let phase = atomic(b, AtomicOp::Or, second, zero);
        let arrivals = b.int_by(IntOp::LShr, phase, 1);
        let refill = b.int_by(IntOp::Mul, arrivals, ARRIVAL.into());
        atomic(b, AtomicOp::Add, barrier, refill);
        fence(b);
        atomic(b, AtomicOp::Xor, second, one);
    });
    awaited
}
