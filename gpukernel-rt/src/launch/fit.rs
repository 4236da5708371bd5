//! Whether a program suits a launch, and how it is bent to a device that is too small for it.

use std::fmt;

use gpukernel_abi::convention::define;
use gpukernel_abi::{DriverArg, Program, Target};

use super::Packer;
use crate::config::{LaunchConfig, WARP};
use crate::device::Info;

/// The most shared memory that a block may keep in a buffer. CUDA's GPUs have up to 227 KiB.
const MOST_SHARED_BYTES: u64 = 1 << 20;

/// A program, and a launch of it on a device.
#[derive(Clone, Copy)]
pub(super) struct Demand<'a> {
    pub program: &'a Program,
    pub info: &'a Info,
    pub config: LaunchConfig,
    pub arguments: Option<&'a Packer>,
}

/// What a build leaves a launch, which can be less than the device and the artifact promise.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Room {
    pub work_items: usize,
    /// The `local` memory that the build takes without its arguments.
    pub static_bytes: u64,
}

/// The default is a block for each work-group, and the grid in one enqueue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Fit {
    /// How many threads each work-item runs, in a work-group of one row.
    pub turns: Option<u32>,
    pub in_parts: bool,
    pub shared_in_buffer: bool,
}

/// Why a program cannot serve a launch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Misfit {
    Rows,
    Waves,
    Threads { threads: u32, most: usize },
    Axes { block: [usize; 3], most: [usize; 3] },
    Shared { total: u64, fixed: u64, dynamic: u32, most: u64 },
    Grid { most: u64 },
}

impl Demand<'_> {
    /// What is to be expected before a build.
    pub fn promised_room(&self) -> Room {
        Room {
            work_items: self.info.max_work_group,
            static_bytes: self.program.shared_bytes.into(),
        }
    }

    /// The plainest way to run the launch.
    pub fn fit(&self, room: Room) -> Result<Fit, Misfit> {
        let Self { program, info, config, .. } = self;
        let whole_rows = program.needs.whole_rows || program.target == Target::SubGroup;
        if whole_rows && !config.block.x.is_multiple_of(WARP) {
            return Err(Misfit::Rows);
        }
        if program.target == Target::Wave && !config.threads().is_multiple_of(WARP) {
            return Err(Misfit::Waves);
        }
        let mut fit = Fit::default();
        if let Err(misfit) = self.check_work_group(fit, room) {
            let most = room.work_items.min(info.max_work_items[0]);
            if !program.looks_at.turns || most == 0 {
                return Err(misfit);
            }
            fit.turns = Some((config.threads() as usize).div_ceil(most) as u32);
        }
        if let Err(misfit) = self.check_shared(room, info.limits.shared_bytes) {
            if !program.looks_at.shared_in_buffer {
                return Err(misfit);
            }
            let most = MOST_SHARED_BYTES.max(info.limits.shared_bytes);
            self.check_shared(self.promised_room(), most + self.exchange_bytes())?;
            fit.shared_in_buffer = true;
        }
        if program.target != Target::Cpu {
            let is_long = u64::from(config.grid.x) * self.work_group(fit)[0] as u64 > info.max_axis;
            fit.in_parts = fit.shared_in_buffer || program.needs.shadow || is_long;
            if fit.in_parts && !program.looks_at.in_parts {
                return Err(Misfit::Grid { most: info.max_axis });
            }
        }
        Ok(fit)
    }

    /// Whether a build that was made for `fit` can run the launch.
    pub fn check(&self, fit: Fit, room: Room) -> Result<(), Misfit> {
        self.check_work_group(fit, room)?;
        match fit.shared_in_buffer {
            true => Ok(()),
            false => self.check_shared(room, self.info.limits.shared_bytes),
        }
    }

    pub fn work_group(&self, fit: Fit) -> [usize; 3] {
        let threads = self.config.threads();
        match (self.program.target, fit.turns) {
            (Target::Cpu, _) => [1; 3],
            (Target::SubGroup | Target::Wave, _) => [threads as usize, 1, 1],
            (_, Some(turns)) => [threads.div_ceil(turns) as usize, 1, 1],
            (_, None) => self.config.block.to_array().map(|size| size as usize),
        }
    }

    /// The bytes of shared memory that an argument asks for, if it is of that kind. Drivers refuse 0.
    pub fn local_bytes(&self, arg: DriverArg) -> Option<u64> {
        let bytes = match arg {
            DriverArg::DynamicShared => u64::from(self.config.shared_bytes).next_multiple_of(4),
            DriverArg::LocalParam(offset) => self.arguments?.bits(offset, 8),
            DriverArg::Exchange { fixed, per_thread } => {
                u64::from(fixed) + self.per_block(per_thread)
            }
            _ => return None,
        };
        Some(bytes.max(16))
    }

    pub fn per_block(&self, per_thread: u32) -> u64 {
        u64::from(per_thread) * u64::from(self.config.threads().next_multiple_of(WARP))
    }

    pub fn exchange_bytes(&self) -> u64 {
        let areas =
            self.program.args.iter().filter(|arg| matches!(arg, DriverArg::Exchange { .. }));
        areas.filter_map(|&arg| self.local_bytes(arg)).sum()
    }

    fn check_work_group(&self, fit: Fit, room: Room) -> Result<(), Misfit> {
        let (block, most) = (self.work_group(fit), self.info.max_work_items);
        if block.iter().product::<usize>() > room.work_items {
            Err(Misfit::Threads { threads: self.config.threads(), most: room.work_items })
        } else if block.iter().zip(most).any(|(&size, most)| size > most) {
            Err(Misfit::Axes { block, most })
        } else {
            Ok(())
        }
    }

    /// Drivers do not all check this, and PoCL ends the process.
    fn check_shared(&self, room: Room, most: u64) -> Result<(), Misfit> {
        let (fixed, dynamic) = (room.static_bytes, self.config.shared_bytes);
        let sized = self.program.args.iter().filter_map(|&arg| self.local_bytes(arg));
        let mut total = sized.fold(fixed, u64::saturating_add);
        // A kernel that never looks at its dynamic memory needs none, but a wild size is a mistake.
        if u64::from(dynamic) > most.max(MOST_SHARED_BYTES) {
            total = total.max(fixed + u64::from(dynamic));
        }
        if total > most { Err(Misfit::Shared { total, fixed, dynamic, most }) } else { Ok(()) }
    }
}

impl Fit {
    /// The macros that tell the program.
    pub fn definitions(self) -> impl Iterator<Item = (&'static str, u32)> {
        let flags =
            [(self.in_parts, define::IN_PARTS), (self.shared_in_buffer, define::SHARED_IN_BUFFER)];
        let flags = flags.into_iter().filter_map(|(is_set, name)| is_set.then_some((name, 1)));
        flags.chain(self.turns.map(|turns| (define::TURNS, turns)))
    }

    /// The size of the arguments that follow the program's own.
    pub fn parameter_bytes(self) -> usize {
        let vector = size_of::<[u32; 4]>();
        // A vector is aligned to its size, which may take as much again.
        usize::from(self.in_parts) * 2 * vector + usize::from(self.shared_in_buffer) * 3 * vector
    }
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rows => write!(f, "its programs are only for blocks whose x is a multiple of 32"),
            Self::Waves => write!(f, "the driver cannot run its warp operations in such blocks"),
            Self::Threads { threads, most } => write!(
                f,
                "a block has {threads} threads, but the device runs this kernel with at most {most}"
            ),
            Self::Axes { block, most } => {
                write!(f, "the block {block:?} exceeds the device's {most:?}")
            }
            Self::Shared { total, fixed, dynamic, most } => write!(
                f,
                "a block needs {total} bytes of shared memory ({fixed} static, {dynamic} dynamic), \
                 but the device has {most} for this kernel"
            ),
            Self::Grid { most } => {
                write!(f, "the device runs this kernel with at most {most} threads along x")
            }
        }
    }
}
