//! Which kernel computes a product, and in how many parts along k. The choice depends only on the
//! device and the problem's shape, so results are the same in every run.

use gpukernel_rt::Lowering;

use super::kernels::Source;
use super::types::Type::{self, Bf16, C32, C64, F16, F32, F64, I8};
use crate::model::Device;

/// A part's length is a multiple of this, so that it starts as aligned as the whole.
const PART_STEP: u32 = 64;
const MOST_SCRATCH_BYTES: f64 = (64 << 20) as f64;
/// The launch that adds the parts up, in nanoseconds.
const SECOND_LAUNCH: f64 = 6000.0;

/// What a choice depends on.
#[derive(Clone, Copy)]
pub(super) struct Problem {
    /// The factors'.
    pub ty: Type,
    pub m: u32,
    pub n: u32,
    pub k: u32,
    pub batches: u32,
    pub a_lies_along_k: bool,
    pub is_listed: bool,
}

pub(super) struct Kernel {
    pub source: Source,
    pub name: &'static str,
    types: &'static [Type],
    /// The rows and columns of a block.
    pub tile: [u32; 2],
    pub threads: u32,
    cost: Cost,
}

/// Measured on an H200. Other GPUs are taken to have the same proportions.
struct Cost {
    /// The nanoseconds for a step along k of a block that has its compute unit to itself.
    alone: f64,
    /// Those that each block adds to a busy unit.
    crowded: f64,
    /// A block's start and end, in steps.
    overhead: f64,
}

const fn kernel(
    source: Source,
    name: &'static str,
    types: &'static [Type],
    tile: [u32; 2],
    threads: u32,
    [alone, crowded, overhead]: [f64; 3],
) -> Kernel {
    Kernel { source, name, types, tile, threads, cost: Cost { alone, crowded, overhead } }
}

const NARROW: &[Type] = &[F16, Bf16];
const COMMON: &[Type] = &[F32, F16, Bf16];
const REAL: &[Type] = &[F32, F16, Bf16, F64];
const RARE: &[Type] = &[F64, I8, C32, C64];

/// An index here is the number of an algorithm of cuBLASLt.
#[rustfmt::skip]
pub(super) static KERNELS: [Kernel; 13] = [
    kernel(Source::Panels, "panels",             REAL,   [256, 192],   1, [  1.0,  1.0,   0.0]),
    kernel(Source::Tiles,  "tiles_large",        COMMON, [128,  64], 128, [ 68.0, 45.0,  50.0]),
    kernel(Source::Tiles,  "tiles_medium",       REAL,   [ 64,  64], 128, [ 37.0, 25.0,  40.0]),
    kernel(Source::Tiles,  "tiles_small",        COMMON, [ 32,  32], 128, [ 19.0, 11.0,  20.0]),
    kernel(Source::Tiles,  "tiles_plain",        RARE,   [ 32,  32],  64, [ 24.0,  9.0,  20.0]),
    kernel(Source::Skinny, "dots",               REAL,   [  4,   4], 128, [  2.0,  1.0, 200.0]),
    kernel(Source::Skinny, "axpys",              REAL,   [ 64,   4], 256, [ 45.0, 12.0,  30.0]),
    kernel(Source::Tensor, "tensor_large",       NARROW, [128, 128], 128, [ 10.0,  9.7, 400.0]),
    kernel(Source::Tensor, "tensor_medium",      NARROW, [ 64,  64], 128, [  4.3,  3.2, 250.0]),
    kernel(Source::Tensor, "tensor_small",       NARROW, [ 32,  32], 128, [  2.1,  1.7, 150.0]),
    kernel(Source::Tiles,  "tiles_listed",       COMMON, [ 64,  64], 128, [ 37.0, 25.0,  40.0]),
    kernel(Source::Tiles,  "tiles_plain_listed", RARE,   [ 32,  32],  64, [ 24.0,  9.0,  20.0]),
    kernel(Source::Tensor, "tensor_listed",      NARROW, [ 64,  64], 128, [  4.3,  3.2, 250.0]),
];

impl Kernel {
    pub fn takes(&self, ty: Type, is_listed: bool) -> bool {
        self.types.contains(&ty) && self.name.ends_with("_listed") == is_listed
    }

    /// Whether it gives the right result, however slowly.
    pub fn can_do(&self, problem: &Problem) -> bool {
        self.takes(problem.ty, problem.is_listed)
    }

    fn suits(&self, device: &Device, problem: &Problem) -> bool {
        match (self.source, self.name) {
            (Source::Panels, _) => device.inner.lowering() == Lowering::Cpu,
            (Source::Tensor, _) => device.has_tensor_cores() && problem.n > 1,
            (Source::Skinny, name) => problem.a_lies_along_k == (name == "dots"),
            _ => true,
        }
    }

    /// The elements that it reads with one access.
    pub fn run_length(&self, ty: Type) -> usize {
        if self.source == Source::Tensor || self.name == "dots" { 16 / ty.size() } else { 4 }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// An index of [`KERNELS`].
    pub kernel: usize,
    /// At most that many.
    pub parts: u32,
}

impl Plan {
    pub fn best(device: &Device, problem: &Problem) -> Self {
        let best = Self::each(device, problem).min_by(|a, b| a.0.total_cmp(&b.0));
        best.expect("some kernel takes each type").1
    }

    /// Each kernel that suits, in its best number of parts, with the time that it should take.
    pub fn each(device: &Device, problem: &Problem) -> impl Iterator<Item = (f64, Self)> {
        let units = device.inner.limits().compute_units;
        let suitable = |index: &usize| {
            KERNELS[*index].can_do(problem) && KERNELS[*index].suits(device, problem)
        };
        (0..KERNELS.len()).filter(suitable).filter_map(move |kernel| {
            let plans = (0..9).map(|power| Self { kernel, parts: 1 << power });
            let timed = plans.map_while(|plan| Some((plan.time(units, problem)?, plan)));
            timed.min_by(|a, b| a.0.total_cmp(&b.0))
        })
    }

    /// The length of a part, and how many there are.
    pub fn split(&self, k: u32) -> (u32, u32) {
        let len = k.div_ceil(self.parts.max(1)).next_multiple_of(PART_STEP).min(k);
        (len, if k == 0 { 1 } else { k.div_ceil(len) })
    }

    /// The rows and columns of a block.
    pub fn tile(&self, units: u32, problem: &Problem) -> [u32; 2] {
        let Kernel { source, tile, .. } = KERNELS[self.kernel];
        match source {
            Source::Skinny if problem.n == 1 => [tile[0], 1],
            Source::Panels => panel_tile(tile, units, problem),
            _ => tile,
        }
    }

    pub fn blocks(&self, units: u32, problem: &Problem) -> u128 {
        blocks(self.tile(units, problem), problem) * u128::from(self.split(problem.k).1)
    }

    /// None if that many parts make no sense.
    fn time(&self, units: u32, problem: &Problem) -> Option<f64> {
        let Kernel { source, cost, .. } = &KERNELS[self.kernel];
        let (len, parts) = self.split(problem.k);
        let outputs = f64::from(problem.m) * f64::from(problem.n) * f64::from(problem.batches);
        let scratch = outputs * f64::from(parts) * problem.ty.sum().size() as f64;
        let can_split = !problem.is_listed && *source != Source::Panels;
        if self.parts > 1 && !(can_split && len > PART_STEP && scratch <= MOST_SCRATCH_BYTES) {
            return None;
        } else if *source == Source::Panels {
            // No other kernel comes near it on a CPU.
            return Some(0.0);
        }
        let rounds = self.blocks(units, problem).div_ceil(units.max(1).into()) as f64;
        let products = (f64::from(len) + cost.overhead) * cost.alone.max(rounds * cost.crowded);
        // The parts are written and read at about a thousand bytes in a nanosecond, one after another.
        let adding = SECOND_LAUNCH + scratch / 1000.0 + 20.0 * f64::from(parts);
        Some(products + if parts > 1 { adding } else { 0.0 })
    }
}

fn blocks([height, width]: [u32; 2], problem: &Problem) -> u128 {
    let counts = [problem.m.div_ceil(height), problem.n.div_ceil(width), problem.batches];
    counts.map(u128::from).iter().product()
}

/// A CPU's tile is as large as its cache holds, but small enough that every core gets a few.
fn panel_tile([height, width]: [u32; 2], units: u32, problem: &Problem) -> [u32; 2] {
    const STEP: [u32; 2] = [16, 6];
    let even = |len: u32, most: u32, step| {
        len.div_ceil(len.div_ceil(most).max(1)).max(1).next_multiple_of(step)
    };
    let mut most = [height * 4 / problem.ty.sum().size() as u32, width];
    loop {
        let tile = [even(problem.m, most[0], STEP[0]), even(problem.n, most[1], STEP[1])];
        let longer = usize::from(tile[1] > tile[0]);
        if tile[longer] <= 64 || blocks(tile, problem) >= 4 * u128::from(units) {
            return tile;
        }
        most[longer] = tile[longer] / 2;
    }
}

/// The shared memory of `panels.cu`: a tile's sums, and a slice of each factor.
pub(super) fn panel_bytes([height, width]: [u32; 2], ty: Type) -> u32 {
    const DEPTH: u32 = 128;
    (height * width + (height + width) * DEPTH) * ty.sum().size() as u32
}
