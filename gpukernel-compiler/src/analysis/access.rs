//! What a kernel does with each buffer that it is given. Needs pointers with known spaces.

use gpukernel_abi::Access;
use rustc_hash::FxHashSet;

use super::{Cfg, Defs};
use crate::ir::{Cast, Inst, Module, ObjectId, ObjectKind, Op, Scope, Space, Ty, Value};

/// Where a global pointer comes from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    Slot(u32),
    Object(ObjectId),
    /// An integer.
    Unknown,
}

pub struct Accesses {
    used: FxHashSet<Root>,
    written: FxHashSet<Root>,
    /// Those whose address is turned into an integer.
    exposed: FxHashSet<Root>,
    /// Those that anything but an access is given, such as a comparison.
    inspected: FxHashSet<Root>,
    volatile: FxHashSet<Root>,
    /// Whether threads order their accesses among each other.
    communicates: bool,
    /// Whether a result may depend on a fence reaching other blocks.
    pub orders_blocks: bool,
    /// Whether a volatile access to global memory may carry a value between blocks. Otherwise it is
    /// only a hint, as `__ldcg` of an input is.
    pub signals_blocks: bool,
    /// The indices of the variables that are `__constant__`. The IR does not tell them.
    pub constants: Vec<u32>,
}

impl Accesses {
    pub fn new(m: &Module) -> Self {
        let cfg = Cfg::whole(m);
        let defs = Defs::new(m, &cfg);
        let roots = |select: fn(&Inst) -> &[Value]| -> FxHashSet<Root> {
            let pointers = m.insts().flat_map(select).copied();
            let pointers = pointers.filter(|&value| m.ty(value) == Ty::Ptr(Space::Global));
            defs.origins(pointers).into_iter().map(root).collect()
        };
        let mut written = roots(|inst| match inst.op {
            Op::Effect(_) => &inst.args,
            _ => &inst.args[..inst.op.is_write().into()],
        });
        if m.insts()
            .any(|inst| matches!(&inst.op, Op::Asm(asm) if asm.volatile || asm.clobbers_memory))
        {
            written.insert(Root::Unknown);
        }
        let mut accesses = Self {
            orders_blocks: false,
            signals_blocks: false,
            constants: Vec::new(),
            used: roots(|inst| &inst.results),
            written,
            exposed: roots(|inst| &inst.args[..(inst.op == Op::Cast(Cast::PtrToInt)).into()]),
            inspected: roots(|inst| match inst.op {
                Op::Copy | Op::Offset { .. } | Op::Select | Op::Call(_) => &[],
                Op::Load(_) | Op::Store(_) | Op::Atomic(_) => &inst.args[1..],
                _ => &inst.args,
            }),
            volatile: roots(|inst| {
                &inst.args[..matches!(inst.op, Op::Load(mem) if mem.volatile).into()]
            }),
            communicates: m.insts().any(|inst| match &inst.op {
                Op::Sync(_) | Op::Fence(_) | Op::Atomic(_) | Op::Asm(_) => true,
                Op::Load(mem) | Op::Store(mem) => mem.volatile,
                _ => false,
            }),
        };
        accesses.orders_blocks =
            m.insts().any(is_wide_fence) && accesses.watches_other_blocks(m, &cfg, &defs);
        accesses.signals_blocks = accesses.has_signals(m);
        accesses
    }

    fn has_signals(&self, m: &Module) -> bool {
        let is_global = |inst: &Inst| m.ty(inst.args[0]) == Ty::Ptr(Space::Global);
        // One buffer may be behind two slots, so what is only read through one may still change.
        let signals = |inst: &Inst| match inst.op {
            Op::Store(mem) => mem.volatile && is_global(inst),
            Op::Atomic(_) => !self.volatile.is_empty() && is_global(inst),
            Op::Fence(_) => !self.volatile.is_empty(),
            _ => false,
        };
        m.insts().any(signals) || self.volatile.iter().any(|&root| self.of(root) == Access::Write)
    }

    /// Whether a thread can learn how far another block has come: from an atomic's result, from a
    /// volatile load, or by polling with a fence. If none can, no fence orders two blocks.
    fn watches_other_blocks(&self, m: &Module, cfg: &Cfg, defs: &Defs<'_>) -> bool {
        let operands: FxHashSet<_> = m.blocks.iter().flat_map(|block| block.operands()).collect();
        let reads_written = |inst: &Inst| {
            let is_written = |root| match root {
                Root::Object(id) if m.objects[id].kind == ObjectKind::Status => false,
                _ => self.of(root) == Access::Write || inst.op.is_volatile(),
            };
            inst.op.is_access()
                && m.ty(inst.args[0]) == Ty::Ptr(Space::Global)
                && inst.results.iter().any(|result| operands.contains(result))
                && defs.origins([inst.args[0]]).into_iter().map(root).any(is_written)
        };
        let polls = |each| {
            let insts = || cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts);
            insts().any(is_wide_fence) && insts().any(reads_written)
        };
        let is_fresh = |inst: &&Inst| inst.op.is_volatile() || matches!(inst.op, Op::Atomic(_));
        m.insts().filter(is_fresh).any(reads_written) || cfg.loops.iter().any(polls)
    }

    pub fn of(&self, root: Root) -> Access {
        let through_integer = self.exposed.contains(&root) && self.written.contains(&Root::Unknown);
        if self.written.contains(&root) || through_integer {
            Access::Write
        } else if self.used.contains(&root) {
            Access::Read
        } else {
            Access::Unused
        }
    }

    pub fn only_follows(&self, root: Root) -> bool {
        !self.inspected.contains(&root)
    }

    /// Whether the kernel uses a global pointer that it made from an integer or read from memory.
    pub fn is_indirect(&self) -> bool {
        self.used.contains(&Root::Unknown)
    }

    /// Whether `restrict` is sound on the buffer, given that no written buffer is passed twice.
    /// On a written buffer it would hide another thread's write, even across a barrier.
    pub fn may_restrict(&self, root: Root) -> bool {
        !self.is_indirect()
            && !self.volatile.contains(&root)
            && (self.of(root) == Access::Read || !self.communicates)
    }
}

fn is_wide_fence(inst: &Inst) -> bool {
    matches!(inst.op, Op::Fence(Scope::Device | Scope::System))
}

fn root(origin: &Inst) -> Root {
    match origin.op {
        Op::PointerArgument(slot) => Root::Slot(slot),
        Op::Address(object) => Root::Object(object),
        _ => Root::Unknown,
    }
}
