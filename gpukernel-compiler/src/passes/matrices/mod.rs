//! Builds each [`Matrix`] operation from one sync point: every lane posts its operands in a
//! staging area of shared memory, and after the sync point reads what it needs of the others'.
//!
//! The area has two halves, which operations use in turn, so that none is written while a slower
//! lane may still read it. Only where both may be in use does an operation wait beforehand too.
//!
//! Needs pointers with known spaces, and those operations in the kernel alone. Guarantees that none
//! is left.

mod products;
mod whole;

use self::products::Products;
use crate::analysis::Cfg;
use crate::capabilities::Machine;
use crate::ir::*;

/// The bytes that a warp posts of one 32-bit register: an 8x8 matrix of 16-bit elements.
const MATRIX_BYTES: u64 = 128;

/// What other lanes may have done since the warp last met.
#[derive(Clone, Copy, Default)]
struct Unsettled {
    reads_half: [bool; 2],
    writes: bool,
}

impl Unsettled {
    const ALL: Self = Self { reads_half: [true; 2], writes: true };

    fn or(self, other: Self) -> Self {
        let reads_half = [0, 1].map(|half| self.reads_half[half] || other.reads_half[half]);
        Self { reads_half, writes: self.writes || other.writes }
    }
}

/// A lane's view of its warp's part of the area.
#[derive(Clone, Copy)]
struct Stage {
    start: Value,
    lane: Value,
}

/// Whether a machine with [`Machine::whole_products`] would get other code.
pub fn has_whole_product(m: &Module) -> bool {
    m.insts().any(|inst| whole::format(&inst.op).is_some())
}

pub fn run(m: &mut Module, machine: Machine) {
    let whole = |inst: &Inst| whole::format(&inst.op).filter(|_| machine.whole_products);
    let bytes = |inst| Some(posted_bytes(m, inst)? + whole(inst).map_or(0, |_| whole::SUM_BYTES));
    let Some(most) = m.insts().filter_map(bytes).max() else {
        return;
    };
    let area = m.new_object(ObjectKind::Staging, 2 * most, 16);
    let halves = m.prepend(Module::ENTRY, |b| {
        let (area, thread, lane) =
            (b.address(area), b.special(Special::Thread), b.special(Special::Lane));
        let first = b.int_by(IntOp::And, thread, !31);
        let own = b.index(area, first, 2 * most);
        [0, 32 * most].map(|half| Stage { start: b.offset(own, half), lane })
    });
    let (cfg, mut products) = (Cfg::new(m), Products::default());
    // A block that closes a loop comes after the loop's header, which must assume the worst of it
    // unless the loop leaves the area alone.
    let mut at_end = m.blocks.with(Unsettled::ALL);
    for each in &cfg.loops {
        let mut insts = cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts);
        if !insts.any(|inst| matches!(inst.op, Op::Matrix(_))) {
            let closes_only_this = |&&latch: &&BlockId| {
                let mut next = m.blocks[latch].term.successors();
                next.all(|to| to == each.header || cfg.position[to] > cfg.position[latch])
            };
            for &latch in each.latches.iter().filter(closes_only_this) {
                at_end[latch].reads_half = [false; 2];
            }
        }
    }
    for &block in &cfg.order {
        let before = cfg.predecessors[block].iter().map(|&from| at_end[from]);
        let mut now = before.fold(Unsettled::default(), Unsettled::or);
        m.rewrite_block(block, |b, inst| match inst.op {
            Op::Matrix(Matrix::AwaitWrites) if now.writes => meet(b, &mut now),
            Op::Matrix(Matrix::AwaitWrites) => {}
            Op::Matrix(matrix) => {
                if now.reads_half == [true; 2] {
                    meet(b, &mut now);
                }
                let half = usize::from(now.reads_half[0]);
                let stage = halves[half];
                let (posted, sums) = operands(&inst);
                stage.post(b, matrix, posted);
                meet(b, &mut now);
                let results = match (matrix, whole(&inst)) {
                    (Matrix::Rearrange(_, to), _) => stage.take(b, to, inst.results.len()),
                    (_, Some(format)) => {
                        whole::multiply(b, format, posted.len(), stage);
                        meet(b, &mut now);
                        whole::add(b, posted.len(), stage, sums)
                    }
                    _ => products.call(b, matrix, posted.len(), stage, sums),
                };
                now.reads_half[half] = true;
                b.define_all(&inst.results, &results);
            }
            _ => {
                note(b.m, &inst, &mut now);
                b.push(inst);
            }
        });
        at_end[block] = now;
    }
}

/// What a lane posts, and the sums that it keeps to itself.
fn operands(inst: &Inst) -> (&[Value], &[Value]) {
    let is_product = matches!(inst.op, Op::Matrix(Matrix::Product(..) | Matrix::Quads { .. }));
    inst.args.split_at(inst.args.len() - if is_product { inst.results.len() } else { 0 })
}

fn posted_bytes(m: &Module, inst: &Inst) -> Option<u64> {
    let bytes = |&value: &Value| u64::from(m.ty(value).bytes());
    matches!(inst.op, Op::Matrix(_)).then(|| operands(inst).0.iter().map(bytes).sum())
}

fn meet(b: &mut Builder<'_>, now: &mut Unsettled) {
    let all = b.i32(u32::MAX);
    b.sync(Sync::Warp, &[all]);
    *now = Unsettled::default();
}

fn note(m: &Module, inst: &Inst, now: &mut Unsettled) {
    match inst.op {
        Op::Sync(Sync::Barrier | Sync::Count) => *now = Unsettled::default(),
        Op::Sync(Sync::Warp) if m.signed_constant_of(inst.args[0]) == Some(-1) => {
            *now = Unsettled::default();
        }
        Op::Store(_) | Op::Atomic(_) => now.writes |= m.ty(inst.args[0]) == Ty::Ptr(Space::Shared),
        _ => now.writes |= m.effects(&inst.op).contains(Effects::WRITES),
    }
}

impl Stage {
    /// The lane's group of four, and its place in that.
    fn group_and_place(self, b: &mut Builder<'_>) -> [Value; 2] {
        [b.int_by(IntOp::LShr, self.lane, 2), b.int_by(IntOp::And, self.lane, 3)]
    }

    fn post(self, b: &mut Builder<'_>, matrix: Matrix, values: &[Value]) {
        if let Matrix::Rearrange(Arrangement::Rows, _) = matrix {
            let row = b.index(self.start, self.lane, 16);
            b.emit(Op::Store(Mem::aligned(16)), &[&[row], values].concat(), &[]);
            return;
        }
        if let Matrix::Rearrange(Arrangement::Transposed, _) = matrix {
            for (places, &word) in self.columns(b, values.len(), 2).into_iter().zip(values) {
                for (place, shift) in places.into_iter().zip([0, 16]) {
                    let element = b.int_by(IntOp::LShr, word, shift);
                    let element = b.resize(element, Ty::I16);
                    b.store(place, element);
                }
            }
            return;
        }
        let bytes = u64::from(b.ty(values[0]).bytes());
        let own = b.index(self.start, self.lane, bytes);
        for (index, &value) in (0..).zip(values) {
            let place = b.offset(own, index * 32 * bytes);
            b.store(place, value);
        }
    }

    fn take(self, b: &mut Builder<'_>, arrangement: Arrangement, count: usize) -> Values {
        match arrangement {
            Arrangement::Rows => {
                let row = b.index(self.start, self.lane, 16);
                b.emit(Op::Load(Mem::aligned(16)), &[row], &[Ty::I32; 4])
            }
            Arrangement::Fragments => {
                let own = b.index(self.start, self.lane, 4);
                let word = |index| {
                    let place = b.offset(own, index * MATRIX_BYTES);
                    b.load(place, Ty::I32)
                };
                (0..count as u64).map(word).collect()
            }
            Arrangement::Transposed => {
                // Whole words, since Mesa's llvmpipe loses such 16-bit loads at the next barrier.
                let (columns, odd) =
                    (self.columns(b, count, 4), b.int_by(IntOp::And, self.lane, 4));
                let shift = b.int_by(IntOp::Shl, odd, 2);
                let word = |places: [Value; 2]| {
                    let [low, high] = places.map(|place| {
                        let pair = b.load(place, Ty::I32);
                        let element = b.int(IntOp::LShr, pair, shift);
                        b.int_by(IntOp::And, element, 0xffff)
                    });
                    let high = b.int_by(IntOp::Shl, high, 16);
                    b.int(IntOp::Or, low, high)
                };
                columns.into_iter().map(word).collect()
            }
        }
    }

    /// Where the lane's two elements of each transposed matrix lie, rounded down to `align` bytes.
    fn columns(self, b: &mut Builder<'_>, count: usize, align: u64) -> Vec<[Value; 2]> {
        let [column, rows] = self.group_and_place(b);
        let column = b.int_by(IntOp::And, column, (align / 2).wrapping_neg());
        let top = b.index(self.start, column, 2);
        let own = b.index(top, rows, 32);
        let pair = |index| [0, 16].map(|row| b.offset(own, index * MATRIX_BYTES + row));
        (0..count as u64).map(pair).collect()
    }
}
