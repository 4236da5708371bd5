//! A bad access or a division by zero is reported, and ends the thread instead.
//!
//! Each pointer is given [`Bounds`], as integers that follow it through offsets, selects, block
//! parameters and calls. They hold an offset and no address, so that checking makes no pointer escape. A
//! pointer that came through memory or an integer has lost them, and its address is looked up.
//!
//! Bounds also give a pointer's place in the shadow, so each [`PLACE_OF`] is answered here.
//!
//! Needs blocks in reverse postorder, after the `arguments` pass.

use gpukernel_abi::convention::{header, heap, problem, status};
use gpukernel_abi::{Layout, SiteKind};
use rustc_hash::FxHashMap;

use super::places::{Extent, PLACE_OF, Starts};
use crate::analysis::{Base, Provenance, Reach};
use crate::ir::*;
use crate::prelude::shadow::NOWHERE;

/// The object number of a pointer that has lost its bounds.
const UNKNOWN: u32 = 0;
/// An address below this is a member of a null pointer.
const NULL_PAGE: u64 = 4096;
/// Stands for the address of an allocation: it is aligned, and not null.
const SOME_ADDRESS: u64 = 1 << 32;
const WIDEST_ACCESS: u32 = 16;
/// An address further than this from every object is blamed on none.
const NEARBY: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Bounds {
    /// As the report's `OBJECT` word gives it.
    object: Value,
    /// As null and as aligned as the object's start. For [`UNKNOWN`], the address that `offset`
    /// counts from.
    start: Value,
    offset: Value,
    length: Value,
    /// The place of the object's start.
    place: Value,
}

impl Bounds {
    const TYPES: [Ty; 5] = [Ty::I32, Ty::I64, Ty::I64, Ty::I64, Ty::I32];

    fn parts(self) -> [Value; 5] {
        [self.object, self.start, self.offset, self.length, self.place]
    }

    fn from_parts([object, start, offset, length, place]: [Value; 5]) -> Self {
        Self { object, start, offset, length, place }
    }

    fn unknown(b: &mut Builder<'_>, pointer: Value) -> Self {
        let start = b.cast(Cast::PtrToInt, pointer, Ty::I64);
        Self::from_parts([b.i32(UNKNOWN), start, b.i64(0), b.i64(0), b.i32(NOWHERE)])
    }

    fn select(b: &mut Builder<'_>, condition: Value, then: Self, otherwise: Self) -> Self {
        let (then, otherwise) = (then.parts(), otherwise.parts());
        Self::from_parts(std::array::from_fn(|part| {
            b.select(condition, then[part], otherwise[part])
        }))
    }

    fn holds(self, b: &mut Builder<'_>, bytes: u32) -> Value {
        let bytes = b.i64(bytes.into());
        let fits = b.compare(Cond::ULe, bytes, self.length);
        let last = b.int(IntOp::Sub, self.length, bytes);
        let within = b.compare(Cond::ULe, self.offset, last);
        b.int(IntOp::And, fits, within)
    }

    /// The place of the pointer itself, which must be within its object.
    fn own_place(self, b: &mut Builder<'_>) -> Value {
        let offset = b.resize(self.offset, Ty::I32);
        let inside = b.int(IntOp::Add, self.place, offset);
        let is_nowhere = b.compare_to(Cond::Eq, self.place, NOWHERE.into());
        b.select(is_nowhere, self.place, inside)
    }

    /// How many bytes lie between the pointer and its object.
    fn distance(self, b: &mut Builder<'_>) -> Value {
        let zero = b.i64(0);
        let before = b.compare(Cond::SLt, self.offset, zero);
        let beyond = b.compare(Cond::SLt, self.length, self.offset);
        let short = b.int(IntOp::Sub, zero, self.offset);
        let excess = b.int(IntOp::Sub, self.offset, self.length);
        let excess = b.select(beyond, excess, zero);
        b.select(before, short, excess)
    }
}

struct Checker<'a> {
    layout: &'a Layout,
    map: &'a mut SourceMap,
    provenance: Provenance,
    starts: &'a Starts,
    bounds: FxHashMap<Value, Bounds>,
    /// The size of the block at each offset into the heap that `malloc` has given.
    blocks: FxHashMap<Value, Value>,
}

pub fn run(
    m: &mut Module,
    layout: &Layout,
    provenance: Provenance,
    starts: &Starts,
    map: &mut SourceMap,
) {
    let mut checker = Checker {
        layout,
        map,
        provenance,
        starts,
        bounds: FxHashMap::default(),
        blocks: FxHashMap::default(),
    };
    for block in m.blocks.ids() {
        m.blocks[block].params = checker.with_new_bounds(m, m.blocks[block].params.clone());
    }
    // Blocks are in reverse postorder, so a pointer has its bounds before it is used.
    for block in m.blocks.ids() {
        let last = m.rewrite_block(block, |b, inst| checker.instruction(b, inst));
        let mut term = std::mem::take(&mut m.blocks[last].term);
        let mut b = Builder::new(m, last);
        if term.flow == Flow::Return {
            checker.append_bounds(&mut b, &mut term.args);
        }
        for edge in &mut term.edges {
            checker.append_bounds(&mut b, &mut edge.args);
        }
        b.terminate(term);
    }
}

fn pointers(m: &Module, values: &[Value]) -> Values {
    let all = values.iter().copied();
    all.filter(|&value| m.ty(value).space().is_some()).collect()
}

/// Emits `fail` unless `fine` holds, and nothing if it is known to.
fn unless(b: &mut Builder<'_>, fine: Value, fail: impl FnOnce(&mut Builder<'_>)) {
    if b.m.constant_of(fine) != Some(1) {
        let failed = b.not(fine);
        b.when(failed, fail);
    }
}

impl Checker<'_> {
    fn of(&self, b: &mut Builder<'_>, pointer: Value) -> Bounds {
        let known = self.bounds.get(&pointer).copied();
        known.unwrap_or_else(|| Bounds::unknown(b, pointer))
    }

    /// Adds the bounds of the pointers among `passed` to its end.
    fn append_bounds(&self, b: &mut Builder<'_>, passed: &mut Values) {
        for pointer in pointers(b.m, passed) {
            passed.extend(self.of(b, pointer).parts());
        }
    }

    /// Adds the values that receive what [`Self::append_bounds`] passes.
    fn with_new_bounds(&mut self, m: &mut Module, mut received: Values) -> Values {
        for pointer in pointers(m, &received) {
            let parts = Bounds::TYPES.map(|ty| m.new_value(ty));
            received.extend(parts);
            self.bounds.insert(pointer, Bounds::from_parts(parts));
        }
        received
    }

    fn instruction(&mut self, b: &mut Builder<'_>, mut inst: Inst) {
        use IntOp::{SDiv, SRem, UDiv, URem};
        if inst.op.callee().is_some() {
            self.append_bounds(b, &mut inst.args);
            inst.results = self.with_new_bounds(b.m, inst.results);
            return b.push(inst);
        }
        if inst.op == PLACE_OF {
            let place = self.place(b, inst.args[0]);
            return b.define(inst.results[0], place);
        }
        if inst.op.is_access() {
            self.access(b, &inst);
        } else if let Op::Int(UDiv | SDiv | URem | SRem) = inst.op {
            let fine = b.compare_to(Cond::Ne, inst.args[1], 0);
            unless(b, fine, |b| {
                let site = self.map.site(SiteKind::DivisionByZero, b.loc);
                b.fault("gk_fault", site, &[]);
            });
        } else if inst.op == Op::Effect("gk_malloc".into()) {
            inst.op = Op::Effect("gk_checked_malloc".into());
            self.blocks.insert(inst.results[0], inst.args[1]);
        }
        b.push(inst.clone());
        for result in pointers(b.m, &inst.results) {
            let bounds = self.derive(b, &inst, result);
            self.bounds.insert(result, bounds);
        }
    }

    fn derive(&mut self, b: &mut Builder<'_>, inst: &Inst, result: Value) -> Bounds {
        match (&inst.op, Base::of(inst)) {
            (_, Some(base)) => self.whole(b, base, result),
            (Op::Offset { .. }, _) if self.blocks.contains_key(&inst.args[1]) => {
                let object = self.object(b, "malloc(...)");
                Bounds::from_parts([
                    object,
                    b.i64(SOME_ADDRESS),
                    b.i64(0),
                    self.blocks[&inst.args[1]],
                    b.i32(NOWHERE),
                ])
            }
            (&Op::Offset { scale, .. }, _) => {
                let before = self.of(b, inst.args[0]);
                let bytes = b.int_by(IntOp::Mul, inst.args[1], scale);
                let offset = b.int(IntOp::Add, before.offset, bytes);
                Bounds { offset, ..before }
            }
            (Op::Select, _) => {
                let (then, otherwise) = (self.of(b, inst.args[1]), self.of(b, inst.args[2]));
                Bounds::select(b, inst.args[0], then, otherwise)
            }
            _ => Bounds::unknown(b, result),
        }
    }

    /// The bounds of `pointer`, which is the start of `base`.
    fn whole(&mut self, b: &mut Builder<'_>, base: Base, pointer: Value) -> Bounds {
        let (zero, somewhere) = (b.i64(0), b.i64(SOME_ADDRESS));
        let place = b.i32(self.starts.get(&base).copied().unwrap_or(NOWHERE));
        match base {
            Base::Slot(index) => {
                let slot = &self.layout.pointers[index as usize];
                let at = slot.length_offset.expect("a checked layout has lengths");
                let mut length = b.value(Op::Argument(at), &[], Ty::I64);
                let mut into_buffer = b.value(Op::Argument(slot.offset), &[], Ty::I64);
                let before = slot.before_offset.map(|at| b.value(Op::Argument(at), &[], Ty::I64));
                if let Some(before) = before {
                    length = b.int(IntOp::Add, length, before);
                    into_buffer = b.int(IntOp::Sub, into_buffer, before);
                }
                let start = b.int(IntOp::Add, somewhere, into_buffer);
                let null = b.constant(Ty::PTR, 0);
                let is_null = b.compare(Cond::Eq, pointer, null);
                let start = b.select(is_null, zero, start);
                Bounds::from_parts([b.i32(1 + index), start, before.unwrap_or(zero), length, place])
            }
            Base::Object(id) => {
                let object = b.m.objects[id].clone();
                let length = match object.kind {
                    ObjectKind::DynamicShared => {
                        let bytes = Op::Argument(header::DYNAMIC_SHARED_BYTES);
                        let bytes = b.value(bytes, &[], Ty::I32);
                        b.resize(bytes, Ty::I64)
                    }
                    ObjectKind::Status => b.i64(u64::MAX),
                    ObjectKind::Heap { .. } => {
                        let bytes = b.offset(pointer, 4 * heap::BYTES as u64);
                        b.load(bytes, Ty::I64)
                    }
                    _ => b.i64(object.size),
                };
                let name = if object.name.is_empty() { "<unnamed>" } else { &object.name };
                Bounds::from_parts([self.object(b, name), somewhere, zero, length, place])
            }
        }
    }

    /// The number by which a report names an object.
    fn object(&mut self, b: &mut Builder<'_>, name: &str) -> Value {
        b.i32(status::OBJECT_SITE + self.map.site(SiteKind::Object(name.into()), Loc::default()))
    }

    fn access(&mut self, b: &mut Builder<'_>, inst: &Inst) {
        let reach = self.provenance.reach(inst.args[0]);
        if reach == Reach::Status {
            return;
        }
        let Extent { bytes, align } = Extent::of(b.m, inst);
        let bounds = self.of(b, inst.args[0]);
        let address = b.int(IntOp::Add, bounds.start, bounds.offset);
        // A member of a vector type claims the alignment of the whole, and a GPU relies on that.
        let excess = b.int_by(IntOp::And, address, u64::from(align.min(WIDEST_ACCESS)) - 1);
        let aligned = b.compare_to(Cond::Eq, excess, 0);
        let mut inside = bounds.holds(b, bytes);

        let is_lost = b.compare_to(Cond::Eq, bounds.object, UNKNOWN.into());
        let is_null = b.compare_to(Cond::ULt, bounds.start, NULL_PAGE);
        let candidates = match reach {
            Reach::Escaped | Reach::Anywhere => self.candidates(b, address),
            _ => Vec::new(),
        };
        let mut found = b.constant(Ty::Bool, 0);
        if reach == Reach::Anywhere {
            let is_global = b.value(Op::InSpace(Space::Global), &inst.args[..1], Ty::Bool);
            let is_set = b.not(is_null);
            found = b.int(IntOp::And, is_global, is_set);
        }
        for candidate in &candidates {
            let holds = candidate.holds(b, bytes);
            found = b.int(IntOp::Or, found, holds);
        }
        found = b.int(IntOp::And, found, is_lost);
        inside = b.int(IntOp::Or, inside, found);

        let mut fine = b.int(IntOp::And, inside, aligned);
        let is_allocated = self.provenance.in_heap.contains(&inst.args[0]).then(|| {
            let is_allocated = heap_allows(b, inst.args[0], bytes);
            fine = b.int(IntOp::And, fine, is_allocated);
            is_allocated
        });
        unless(b, fine, |b| {
            let [null, outside, misaligned] =
                [problem::NULL, problem::OUT_OF_BOUNDS, problem::MISALIGNED].map(|it| b.i32(it));
            let problem = b.select(is_null, null, outside);
            let within = is_allocated.map_or(misaligned, |is_allocated| {
                let not_allocated = b.i32(problem::NOT_ALLOCATED);
                b.select(is_allocated, misaligned, not_allocated)
            });
            let problem = b.select(inside, within, problem);
            let nearest = nearest(b, bounds, &candidates);
            let is_set = b.not(is_null);
            let is_stray = b.int(IntOp::And, is_lost, is_set);
            let blamed = Bounds::select(b, is_stray, nearest, bounds);
            let write = inst.op.is_write();
            let site = self.map.site(SiteKind::Access { write, bytes }, b.loc);
            let details = [problem, blamed.object, blamed.offset, blamed.length];
            b.fault("gk_refuse_access", site, &details);
        });
    }

    /// The place of `pointer`, through which an access has just been made.
    fn place(&mut self, b: &mut Builder<'_>, pointer: Value) -> Value {
        let bounds = self.of(b, pointer);
        let mut place = bounds.own_place(b);
        if matches!(self.provenance.reach(pointer), Reach::Escaped | Reach::Anywhere) {
            let address = b.int(IntOp::Add, bounds.start, bounds.offset);
            let is_lost = b.compare_to(Cond::Eq, bounds.object, UNKNOWN.into());
            for candidate in self.candidates(b, address) {
                if b.m.constant_of(candidate.place) != Some(NOWHERE.into()) {
                    let (holds, inside) = (candidate.holds(b, 1), candidate.own_place(b));
                    let is_this = b.int(IntOp::And, is_lost, holds);
                    place = b.select(is_this, inside, place);
                }
            }
        }
        place
    }

    /// The bounds that `address` would have in each object whose address has escaped.
    fn candidates(&mut self, b: &mut Builder<'_>, address: Value) -> Vec<Bounds> {
        let mut all = Vec::new();
        for base in self.provenance.escaped.clone() {
            let pointer = match base {
                Base::Slot(slot) => b.value(Op::PointerArgument(slot), &[], Ty::Ptr(Space::Global)),
                Base::Object(object) => b.address(object),
            };
            let whole = self.whole(b, base, pointer);
            let start = b.cast(Cast::PtrToInt, pointer, Ty::I64);
            let offset = b.int(IntOp::Sub, address, start);
            all.push(Bounds { offset, ..whole });
        }
        all
    }
}

/// Whether an access is outside the heap, or within a block that is in use.
fn heap_allows(b: &mut Builder<'_>, pointer: Value, bytes: u32) -> Value {
    let heap = b.m.singleton(ObjectKind::Heap { allocates: false });
    let args = [b.address(heap), b.cast(Cast::PtrToInt, pointer, Ty::I64), b.i32(bytes)];
    b.effect("gk_heap_allows", &args, &[Ty::Bool])[0]
}

/// The candidate that an address most likely strayed from, or `best` if none is [`NEARBY`].
fn nearest(b: &mut Builder<'_>, mut best: Bounds, candidates: &[Bounds]) -> Bounds {
    let mut least = b.i64(NEARBY);
    for &candidate in candidates {
        let distance = candidate.distance(b);
        let closer = b.compare(Cond::ULt, distance, least);
        least = b.select(closer, distance, least);
        best = Bounds::select(b, closer, candidate, best);
    }
    best
}
