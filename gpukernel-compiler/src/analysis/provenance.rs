//! What each access may legitimately touch, for checked mode. Needs simplified IR.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Cfg, Defs};
use crate::ir::{Cast, Inst, IntOp, Module, ObjectId, ObjectKind, Op, Space, Ty, Value};

/// Memory whose extent the kernel knows.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Base {
    Slot(u32),
    Object(ObjectId),
}

impl Base {
    pub fn of(origin: &Inst) -> Option<Self> {
        match origin.op {
            Op::PointerArgument(slot) => Some(Self::Slot(slot)),
            Op::Address(object) => Some(Self::Object(object)),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The status buffer, which only our own code touches.
    Status,
    /// The base that the pointer is derived from.
    Own,
    /// Also any of [`Provenance::escaped`]: the pointer may have come through memory or an integer.
    Escaped,
    /// Also any global address: it may have been read from device memory or a plain parameter.
    Anywhere,
}

pub struct Provenance {
    /// The bases of the pointers that are stored or turned into integers.
    pub escaped: Vec<Base>,
    reach: FxHashMap<Value, Reach>,
    /// The addresses of accesses that may be in the device's heap.
    pub in_heap: FxHashSet<Value>,
}

impl Provenance {
    pub fn new(m: &Module) -> Self {
        let cfg = Cfg::whole(m);
        let defs = Defs::new(m, &cfg);
        let mut origins = FxHashMap::default();
        for inst in m.insts().filter(|inst| inst.op.is_access()) {
            let address = inst.args[0];
            origins.entry(address).or_insert_with(|| defs.origins([address]));
        }
        let escaping = m.insts().flat_map(super::spaces::escaping).copied();
        let escaping = defs.origins(escaping.filter(|&value| m.ty(value).space().is_some()));
        let mut escaped: Vec<_> = escaping.into_iter().filter_map(Base::of).collect();
        escaped.sort_unstable();
        escaped.dedup();

        let tracer = Tracer { m, defs, origins };
        escaped.retain(|&base| !tracer.is_status(base));
        let reach: FxHashMap<_, _> =
            (tracer.origins.keys()).map(|&address| (address, tracer.reach(address))).collect();
        let is_heap = |base: &Base| matches!(*base, Base::Object(id) if matches!(m.objects[id].kind, ObjectKind::Heap { .. }));
        let may_be_heap = |address: &Value| {
            reach[address] == Reach::Anywhere
                || (reach[address] == Reach::Escaped && escaped.iter().any(is_heap))
                || tracer.bases(*address).flatten().any(|base| is_heap(&base))
        };
        let in_heap = reach.keys().copied().filter(may_be_heap).collect();
        Self { escaped, reach, in_heap }
    }

    /// `address` must be the address of an access.
    pub fn reach(&self, address: Value) -> Reach {
        self.reach[&address]
    }
}

struct Tracer<'a> {
    m: &'a Module,
    defs: Defs<'a>,
    /// Of the address of each access.
    origins: FxHashMap<Value, Vec<&'a Inst>>,
}

impl Tracer<'_> {
    fn bases(&self, address: Value) -> impl Iterator<Item = Option<Base>> {
        self.origins[&address].iter().map(|origin| Base::of(origin))
    }

    fn is_status(&self, base: Base) -> bool {
        matches!(base, Base::Object(id) if self.m.objects[id].kind == ObjectKind::Status)
    }

    fn is_on_chip(&self, base: Base) -> bool {
        matches!(base, Base::Object(id) if self.m.objects[id].kind.space() != Space::Global)
    }

    fn reach(&self, address: Value) -> Reach {
        let bases: Option<Vec<_>> = self.bases(address).collect();
        match bases.as_deref() {
            Some(&[base]) if self.is_status(base) => Reach::Status,
            Some(_) => Reach::Own,
            None if self.may_be_foreign(address) => Reach::Anywhere,
            None => Reach::Escaped,
        }
    }

    /// Whether `address` can be made of bits that came from outside the kernel. Indices do not count.
    fn may_be_foreign(&self, address: Value) -> bool {
        let is_address = |value: &&Value| {
            let made_by = self.defs.inst(**value);
            made_by.is_some_and(|inst| inst.op == Op::Cast(Cast::PtrToInt))
        };
        let (mut work, mut seen) = (vec![address], FxHashSet::default());
        while let Some(value) = work.pop() {
            if !seen.insert(value) {
                continue;
            }
            let Some(inst) = self.defs.inst(value) else {
                work.extend(self.defs.incoming(value));
                continue;
            };
            match inst.op {
                Op::Argument(_) | Op::Asm(_) => return true,
                Op::Address(id) if self.is_status(Base::Object(id)) => return true,
                Op::Load(_) | Op::Atomic(_) => {
                    let on_chip = |base: Option<_>| base.is_some_and(|base| self.is_on_chip(base));
                    if !self.bases(inst.args[0]).all(on_chip) {
                        return true;
                    }
                    work.extend(self.stored(inst.args[0], self.m.ty(value)));
                }
                Op::Call(_) => work.extend(self.defs.incoming(value)),
                Op::Offset { .. } => work.push(inst.args[0]),
                Op::Select => work.extend(&inst.args[1..]),
                Op::Compare(_) | Op::FloatCompare(_) | Op::Cast(Cast::SignExtend) => {}
                Op::Int(IntOp::Add | IntOp::AddNsw) if self.is_displacement(inst, is_address) => {
                    work.extend(inst.args.iter().filter(is_address));
                }
                _ => work.extend(&inst.args),
            }
        }
        false
    }

    /// Whether `sum` adds an index to an address, rather than the distance to another object.
    fn is_displacement(&self, sum: &Inst, is_address: impl Fn(&&Value) -> bool) -> bool {
        let is_distance = |&value: &Value| {
            let made_by = self.defs.inst(value);
            made_by.is_some_and(|inst| matches!(inst.op, Op::Int(IntOp::Sub | IntOp::SubNsw)))
        };
        sum.args.iter().any(|arg| is_address(&arg)) && !sum.args.iter().any(is_distance)
    }

    /// The values that a load of `ty` from the shared or private `address` may see.
    fn stored(&self, address: Value, ty: Ty) -> impl Iterator<Item = Value> {
        let may_alias = move |write: &&Inst| {
            let mut bases = self.bases(write.args[0]);
            bases.any(|base| base.is_none() || self.bases(address).any(|own| own == base))
        };
        // The pointers in a copied parameter are slots, never the plain words beside them.
        let is_plain_word = move |value: Value| {
            let made_by = self.defs.inst(value);
            ty.space().is_some()
                && self.m.ty(value).bytes() < 8
                && made_by.is_some_and(|inst| matches!(inst.op, Op::Argument(_)))
        };
        let writes = self.m.insts().filter(|inst| inst.op.is_write());
        let values = writes.filter(may_alias).flat_map(|inst| &inst.args[1..]);
        values.copied().filter(move |&value| self.m.ty(value) != Ty::F32 && !is_plain_word(value))
    }
}
