//! The loads from `__constant__` variables that gain if a build is told what those hold.
//!
//! A value at a place that the driver can work out becomes a part of the instruction that uses it.
//! Any other is read sooner from a buffer than from constant memory, and far sooner if the threads of
//! a warp read different places.

use std::collections::BTreeSet;

use gpukernel_abi::Access;
use gpukernel_abi::convention::MOST_CONSTANT_BYTES;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Accesses, Cfg, Defs, Root};
use crate::ir::{Cast, Inst, Module, ObjectId, ObjectKind, Op, Space, Special, Value};

/// Every device has room for 8 pieces of constant data and 64 KiB. The prelude's tables need some.
const MOST_VARIABLES: usize = 8;
const MOST_BYTES: u64 = 32 << 10;
/// The built-ins that a compiler works out to the same bits as a device.
const EXACT: [&str; 7] = ["GK_CONTRACTED", "GK_FMA", "GK_FAST_FMA", "fma", "fabs", "min", "max"];

#[derive(Default)]
pub struct Constants {
    /// By the load's first result, its variable.
    loads: FxHashMap<Value, ObjectId>,
}

impl Constants {
    /// Of the kernel's own function, which `cfg` covers.
    pub fn new(m: &Module, cfg: &Cfg, accesses: &Accesses) -> Self {
        let is_constant = |id: ObjectId| {
            matches!(m.objects[id].kind, ObjectKind::Variable(it) if accesses.constants.contains(&it))
                && m.objects[id].size <= MOST_CONSTANT_BYTES
                && accesses.of(Root::Object(id)) == Access::Read
        };
        if accesses.is_indirect() || !m.objects.ids().any(is_constant) {
            return Self::default();
        }
        let defs = Defs::new(m, cfg);
        let insts = || cfg.order.iter().flat_map(|&block| &m.blocks[block].insts);
        let open = open_values(m, cfg, &defs, is_constant);
        let approximated = approximated(m, insts(), &defs, &open);
        let (mut loads, mut chosen, mut bytes) = (FxHashMap::default(), BTreeSet::new(), 0);
        for load in insts().filter(|inst| matches!(inst.op, Op::Load(_))) {
            let first = load.results[0];
            let is_unfit = |it| open.contains(it) || approximated.contains(it);
            if load.results.iter().any(is_unfit) || m.ty(first).space().is_some() {
                continue;
            }
            let origins = defs.origins([load.args[0]]);
            let mut objects = origins.iter().map(|origin| origin.op.object());
            let Some(id) = objects.next().flatten().filter(|&id| objects.all(|it| it == Some(id)))
            else {
                continue;
            };
            let size = m.objects[id].size;
            if chosen.len() < MOST_VARIABLES && bytes + size <= MOST_BYTES && chosen.insert(id) {
                bytes += size;
            }
            if chosen.contains(&id) {
                loads.insert(first, id);
            }
        }
        Self { loads }
    }

    /// The variable that the load of `result` may take from a build's own copy.
    pub fn variable_of(&self, result: Value) -> Option<ObjectId> {
        self.loads.get(&result).copied()
    }

    pub fn variables(&self) -> BTreeSet<ObjectId> {
        self.loads.values().copied().collect()
    }
}

/// The values that stay open however much a build is told and however many loops it unrolls.
fn open_values(
    m: &Module,
    cfg: &Cfg,
    defs: &Defs<'_>,
    is_constant: impl Fn(ObjectId) -> bool,
) -> FxHashSet<Value> {
    let can_fold = |inst: &Inst| match inst.op {
        Op::Address(id) => is_constant(id),
        Op::Load(mem) => !mem.volatile,
        Op::Special(special) => {
            Special::BLOCK_DIM.contains(&special) || Special::GRID_DIM.contains(&special)
        }
        Op::Cast(cast) => cast != Cast::IntToPtr,
        Op::Copy | Op::Int(_) | Op::Float { .. } | Op::Negate | Op::Builtin(_) => true,
        Op::Compare(_) | Op::FloatCompare(_) | Op::Select => true,
        Op::Argument(_) | Op::Offset { .. } => true,
        _ => false,
    };
    let mut open = FxHashSet::default();
    loop {
        let before = open.len();
        for block in cfg.order.iter().map(|&block| &m.blocks[block]) {
            for &param in &block.params {
                if defs.incoming(param).iter().any(|it| open.contains(it)) {
                    open.insert(param);
                }
            }
            for inst in &block.insts {
                if !can_fold(inst) || inst.args.iter().any(|it| open.contains(it)) {
                    open.extend(&inst.results);
                }
            }
        }
        if open.len() == before {
            return open;
        }
    }
}

/// The values from which a compiler might work out a function such as `exp`, to other bits than the
/// device's. What goes into a call or a local array may end there too.
fn approximated<'a>(
    m: &Module,
    insts: impl Iterator<Item = &'a Inst>,
    defs: &Defs<'_>,
    open: &FxHashSet<Value>,
) -> FxHashSet<Value> {
    let mut work = Vec::new();
    for inst in insts {
        work.extend(match &inst.op {
            Op::Builtin(name) if !EXACT.contains(&&**name) => &inst.args[..],
            Op::Asm(_) | Op::Call(_) => &inst.args,
            Op::Store(_) if m.ty(inst.args[0]).space() == Some(Space::Private) => &inst.args[1..],
            _ => &[],
        });
    }
    let mut found = FxHashSet::default();
    while let Some(value) = work.pop() {
        if found.insert(value) {
            match defs.inst(value) {
                None => work.extend(defs.incoming(value)),
                Some(Inst { op: Op::Select, args, .. }) => work.extend(&args[1..]),
                Some(inst) if !open.contains(&value) => work.extend(&inst.args),
                Some(_) => {}
            }
        }
    }
    found
}
