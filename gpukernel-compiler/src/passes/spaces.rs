//! Gives each pointer its address space.
//!
//! A pointer whose space is not known, and any pointer in memory, is a 64-bit integer that tells
//! the space, and each access through it branches on that. On NVIDIA the integer is the hardware's
//! generic address, so that inline PTX can use it. Elsewhere its top three bits are a tag:
//!
//! | Space | Integer |
//! |---|---|
//! | global | the address, whose top bits are all zeros or all ones; null is zero |
//! | shared | [`base`] plus the address; in a kernel with phases, plus its distance from one array |
//! | private | [`base`] plus the offset into one arena that holds every such variable |
//!
//! Private addresses are never made from integers, since drivers move private variables and
//! assume that no integer points to one.
//!
//! Guarantees that no generic pointer and no `InSpace` is left.

use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Defs, Spaces};
use crate::capabilities::Machine;
use crate::ir::*;

const TAG_SHIFT: u64 = 61;

fn tag(space: Space) -> u64 {
    if space == Space::Private { 1 } else { 2 }
}

/// In the middle of the tag's range, so that a pointer just before an array keeps its tag, as does
/// shared memory that lies in a buffer whose address has its top bits set.
fn base(space: Space) -> u64 {
    tag(space) << TAG_SHIFT | 1 << (TAG_SHIFT - 1)
}

struct Rewriter {
    spaces: Spaces,
    /// The types that values had before this pass.
    before: Table<Value, ValueInfo>,
    /// Whether a pointer's integer is the hardware's generic address.
    generic: bool,
    /// Whether an integer may outlast the enqueue, and with it the shared arrays' addresses.
    has_phases: bool,
    arena: ObjectId,
    /// The private pointers that became integers.
    exposed: Vec<Value>,
}

pub fn run(m: &mut Module, machine: Machine) {
    let cfg = Cfg::whole(m);
    let spaces = Spaces::new(m, &cfg, &Defs::new(m, &cfg));
    let before = m.values.clone();
    for value in m.values.ids() {
        if m.ty(value).space().is_some() && m.constant_of(value).is_none() {
            m.values[value].ty = spaces.0[value].single().map_or(Ty::I64, Ty::Ptr);
        }
    }
    let arena = m.new_object(ObjectKind::Private, 0, 1);
    let mut rewriter = Rewriter {
        spaces,
        before,
        generic: machine.generic_addresses,
        has_phases: super::phases::has_grid_sync(m),
        arena,
        exposed: Vec::new(),
    };
    let mut results = m.functions.with(Default::default());
    for inst in m.insts() {
        if let Some(callee) = inst.op.callee() {
            results[callee] = m.types(&inst.results);
        }
    }
    for block in m.blocks.ids() {
        let last = m.rewrite_block(block, |b, inst| rewriter.instruction(b, inst));
        let mut term = std::mem::take(&mut m.blocks[last].term);
        let mut b = Builder::new(m, last);
        if let (Flow::Return, Some(function)) = (&term.flow, cfg.owner[block]) {
            rewriter.convert_each(&mut b, &mut term.args, &results[function]);
        }
        for edge in &mut term.edges {
            let types = b.m.types(&b.m.blocks[edge.target].params);
            rewriter.convert_each(&mut b, &mut edge.args, &types);
        }
        b.terminate(term);
    }
    gather_arena(m, arena, rewriter.exposed);
}

impl Rewriter {
    fn was_pointer(&self, value: Value) -> bool {
        self.before[value].ty.space().is_some()
    }

    fn instruction(&mut self, b: &mut Builder<'_>, mut inst: Inst) {
        if !inst.args.iter().chain(&inst.results).any(|&value| self.was_pointer(value)) {
            return b.push(inst);
        }
        let ty = inst.results.first().map_or(Ty::I64, |&result| b.ty(result));
        let value = match inst.op {
            Op::Cast(Cast::PtrToInt) => self.convert(b, inst.args[0], Ty::I64),
            Op::Cast(Cast::IntToPtr) => self.decode(b, inst.args[0], ty),
            Op::Offset { scale, .. } if ty == Ty::I64 => {
                let start = self.convert(b, inst.args[0], ty);
                let bytes = b.int_by(IntOp::Mul, inst.args[1], scale);
                b.int(IntOp::Add, start, bytes)
            }
            Op::InSpace(space) => match b.ty(inst.args[0]) {
                Ty::Ptr(known) => b.constant(Ty::Bool, (known == space).into()),
                _ => self.test(b, inst.args[0], space),
            },
            Op::Load(_) | Op::Store(_) | Op::Atomic(_) | Op::Asm(_) => return self.access(b, inst),
            Op::Call(callee) => {
                let types = b.m.types(b.m.params(callee));
                self.convert_each(b, &mut inst.args, &types);
                return b.push(inst);
            }
            _ => {
                let ty = match inst.op {
                    Op::Compare(_) => common_type(b, &inst.args),
                    Op::Effect(_) => Ty::Ptr(Space::Global),
                    _ => ty,
                };
                self.convert_all(b, &mut inst.args, ty);
                return b.push(inst);
            }
        };
        b.define(inst.results[0], value);
    }

    /// Pointers among the data of an access or the operands of inline PTX travel as integers.
    fn access(&mut self, b: &mut Builder<'_>, mut inst: Inst) {
        let addresses = usize::from(inst.op.is_access());
        self.convert_all(b, &mut inst.args[addresses..], Ty::I64);
        let held = |&result: &Value| {
            if self.was_pointer(result) { Ty::I64 } else { b.ty(result) }
        };
        let types: Vec<_> = inst.results.iter().map(held).collect();
        let values = match inst.args.first().filter(|_| addresses == 1) {
            Some(&address) => self.dispatch(b, &inst, &types, &self.spaces.0[address].spaces()),
            None => b.emit(inst.op.clone(), &inst.args, &types),
        };
        for (&result, value) in inst.results.iter().zip(values) {
            let value = self.decode(b, value, b.ty(result));
            b.define(result, value);
        }
    }

    fn dispatch(
        &mut self,
        b: &mut Builder<'_>,
        inst: &Inst,
        types: &[Ty],
        spaces: &[Space],
    ) -> Values {
        if let [space] = *spaces {
            let mut args = inst.args.clone();
            args[0] = match b.ty(args[0]) {
                Ty::I64 => self.decode(b, args[0], Ty::Ptr(space)),
                _ => self.convert(b, args[0], Ty::Ptr(space)),
            };
            return b.emit(inst.op.clone(), &args, types);
        }
        let inside = self.test(b, inst.args[0], spaces[0]);
        b.either(inside, |b, first| {
            self.dispatch(b, inst, types, if first { &spaces[..1] } else { &spaces[1..] })
        })
    }

    fn convert_each(&mut self, b: &mut Builder<'_>, values: &mut [Value], types: &[Ty]) {
        for (value, &ty) in values.iter_mut().zip(types) {
            *value = self.convert(b, *value, ty);
        }
    }

    fn convert_all(&mut self, b: &mut Builder<'_>, values: &mut [Value], ty: Ty) {
        for value in values {
            if self.was_pointer(*value) {
                *value = self.convert(b, *value, ty);
            }
        }
    }

    /// `value` as `ty`, which is its own type or, for a pointer, the integer form.
    fn convert(&mut self, b: &mut Builder<'_>, value: Value, ty: Ty) -> Value {
        let Some(space) = b.ty(value).space().filter(|_| b.ty(value) != ty) else {
            return value;
        };
        if b.m.constant_of(value).is_some() {
            return b.constant(ty, 0);
        }
        let address = b.cast(Cast::PtrToInt, value, Ty::I64);
        match space {
            Space::Shared if self.generic => b.builtin("gk_shared_to_generic", &[address], Ty::I64),
            Space::Shared => {
                let zero = self.shared_zero(b);
                b.int(IntOp::Add, address, zero)
            }
            Space::Private if !self.generic => {
                self.exposed.push(value);
                let arena = b.address(self.arena);
                let start = b.cast(Cast::PtrToInt, arena, Ty::I64);
                let offset = b.int(IntOp::Sub, address, start);
                b.int_by(IntOp::Add, offset, base(space))
            }
            _ => address,
        }
    }

    fn decode(&self, b: &mut Builder<'_>, integer: Value, ty: Ty) -> Value {
        let address = match ty.space() {
            None => return integer,
            Some(Space::Shared) if self.generic => {
                b.builtin("gk_generic_to_shared", &[integer], Ty::I64)
            }
            Some(Space::Shared) => {
                let zero = self.shared_zero(b);
                b.int(IntOp::Sub, integer, zero)
            }
            Some(Space::Private) if !self.generic => {
                let (arena, offset) =
                    (b.address(self.arena), b.int_by(IntOp::Sub, integer, base(Space::Private)));
                return b.index(arena, offset, 1);
            }
            Some(_) => integer,
        };
        b.emit(Op::Cast(Cast::IntToPtr), &[address], &[ty])[0]
    }

    /// The integer for the shared address 0.
    fn shared_zero(&self, b: &mut Builder<'_>) -> Value {
        let base = b.i64(base(Space::Shared));
        if !self.has_phases {
            return base;
        }
        let origin = b.shared_origin();
        b.int(IntOp::Sub, base, origin)
    }

    fn test(&self, b: &mut Builder<'_>, integer: Value, space: Space) -> Value {
        match space {
            Space::Shared if self.generic => b.builtin("gk_is_shared", &[integer], Ty::Bool),
            Space::Private if self.generic => b.builtin("gk_is_private", &[integer], Ty::Bool),
            Space::Shared | Space::Private => {
                let top = b.int_by(IntOp::LShr, integer, TAG_SHIFT);
                b.compare_to(Cond::Eq, top, tag(space))
            }
            _ => {
                let (shared, private) =
                    (self.test(b, integer, Space::Shared), self.test(b, integer, Space::Private));
                let tagged = b.int(IntOp::Or, shared, private);
                b.not(tagged)
            }
        }
    }
}

/// The type in which two pointers can be compared. Only global memory has a null pointer.
fn common_type(b: &Builder<'_>, pair: &[Value]) -> Ty {
    let ty = |value| {
        if b.ty(value) == Ty::PTR { Ty::Ptr(Space::Global) } else { b.ty(value) }
    };
    if ty(pair[0]) == ty(pair[1]) { ty(pair[0]) } else { Ty::I64 }
}

/// Moves the variables behind `exposed` into the arena.
fn gather_arena(m: &mut Module, arena: ObjectId, exposed: Vec<Value>) {
    if exposed.is_empty() {
        return;
    }
    let cfg = Cfg::whole(m);
    let object = |origin: &Inst| origin.op.object();
    let members: Vec<_> =
        Defs::new(m, &cfg).origins(exposed).into_iter().filter_map(object).collect();
    let mut offsets = FxHashMap::default();
    for member in members.into_iter().filter(|&member| member != arena) {
        offsets.entry(member).or_insert_with(|| {
            let Object { size, align, .. } = m.objects[member];
            let whole = &mut m.objects[arena];
            let offset = whole.size.next_multiple_of(align.into());
            (whole.size, whole.align) = (offset + size.max(1), whole.align.max(align));
            offset
        });
    }
    m.rewrite(|b, inst| match object(&inst).and_then(|member| offsets.get(&member)) {
        Some(&offset) => {
            let arena = b.address(arena);
            let address = b.offset(arena, offset);
            b.define(inst.results[0], address);
        }
        None => b.push(inst),
    });
}
