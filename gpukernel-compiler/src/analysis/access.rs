//! What a kernel does with each buffer that it is given. Needs pointers with known spaces.

use gpukernel_abi::Access;
use rustc_hash::FxHashSet;

use super::{Cfg, Defs};
use crate::ir::{Cast, Inst, Module, ObjectId, Op, Space, Ty, Value};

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
    volatile: FxHashSet<Root>,
    /// Whether threads order their accesses among each other.
    communicates: bool,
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
        Self {
            used: roots(|inst| &inst.results),
            written,
            exposed: roots(|inst| &inst.args[..(inst.op == Op::Cast(Cast::PtrToInt)).into()]),
            volatile: roots(|inst| {
                &inst.args[..matches!(inst.op, Op::Load(mem) if mem.volatile).into()]
            }),
            communicates: m.insts().any(|inst| match &inst.op {
                Op::Sync(_) | Op::Fence(_) | Op::Atomic(_) | Op::Asm(_) => true,
                Op::Load(mem) | Op::Store(mem) => mem.volatile,
                _ => false,
            }),
        }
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

fn root(origin: &Inst) -> Root {
    match origin.op {
        Op::PointerArgument(slot) => Root::Slot(slot),
        Op::Address(object) => Root::Object(object),
        _ => Root::Unknown,
    }
}
