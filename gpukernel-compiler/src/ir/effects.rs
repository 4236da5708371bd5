//! What each operation may do besides computing its results from its arguments.

use super::{Op, Simd};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Effects: u8 {
        const READS = 1;
        const WRITES = 1 << 1;
        /// It may see what another thread writes meanwhile.
        const OBSERVES = 1 << 2;
        const VOLATILE = 1 << 3;
        /// It waits for other threads.
        const SYNCS = 1 << 4;
        /// It may end the thread.
        const EXITS = 1 << 5;
        /// Its results depend on which thread runs it.
        const THREAD = 1 << 6;
        /// It runs PTX that we have not read.
        const ASM = 1 << 7;
    }
}

impl Effects {
    /// Whether the operation matters even if its results are unused.
    pub fn must_run(self) -> bool {
        self.intersects(Self::WRITES | Self::OBSERVES | Self::VOLATILE | Self::SYNCS | Self::EXITS)
    }

    /// Whether its results depend only on its arguments, the launch and the thread.
    pub fn is_pure(self) -> bool {
        Self::THREAD.contains(self)
    }
}

impl Op {
    /// A call may do anything. [`Module::effects`](super::Module::effects) knows better.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub fn effects(&self) -> Effects {
        let when = |holds: bool, effects| if holds { effects } else { Effects::empty() };
        match self {
            Self::Copy
            | Self::Int(_)
            | Self::Float { .. }
            | Self::Negate
            | Self::Compare(_)
            | Self::FloatCompare(_)
            | Self::Select
            | Self::Cast(_)
            | Self::Builtin(_)
            | Self::IsPtx
            | Self::HasPtxAddresses
            | Self::HasWholeProducts
            | Self::Argument(_)
            | Self::PointerArgument(_)
            | Self::Texture(_)
            | Self::Address(_)
            | Self::Offset { .. }
            | Self::InSpace(_) => Effects::empty(),
            Self::Special(special) => when(special.differs_by_thread(), Effects::THREAD),
            Self::Effect(_) => Effects::READS | Effects::WRITES,
            Self::Load(mem) => {
                Effects::READS | when(mem.volatile, Effects::VOLATILE | Effects::OBSERVES)
            }
            Self::Store(mem) => Effects::WRITES | when(mem.volatile, Effects::VOLATILE),
            Self::Atomic(_) => Effects::READS | Effects::WRITES | Effects::OBSERVES,
            Self::Simd(simd) => match simd {
                Simd::Fits
                | Simd::FitsLate
                | Simd::Ramp
                | Simd::Spread
                | Simd::First
                | Simd::Any
                | Simd::All
                | Simd::Sum => Effects::empty(),
                Simd::Gather | Simd::LoadSome | Simd::LoadStrided => Effects::READS,
                Simd::Scatter | Simd::StoreSome | Simd::StoreStrided => Effects::WRITES,
                Simd::Prefetch => Effects::VOLATILE,
            },
            Self::Fence(_) => Effects::OBSERVES,
            Self::Sync(_) | Self::Matrix(_) | Self::Gate(_) => Effects::SYNCS,
            Self::Asm(asm) => {
                let writes = when(asm.volatile || asm.clobbers_memory, Effects::WRITES);
                Effects::ASM | Effects::READS | writes
            }
            Self::Call(_) => Effects::all(),
        }
    }

    pub fn has_effect(&self) -> bool {
        self.effects().must_run()
    }

    /// Whether it only keeps checked mode's records, which the kernel's own code cannot see.
    pub fn only_watches(&self) -> bool {
        matches!(self, Self::Effect(name) if name.starts_with("gk_watch_"))
    }

    pub fn is_pure(&self) -> bool {
        self.effects().is_pure()
    }
}
