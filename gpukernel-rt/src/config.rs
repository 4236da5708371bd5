//! The shape of a launch, and CUDA's limits on it.

use std::fmt;

use gpukernel_abi::convention::MAX_THREADS;

pub(crate) const WARP: u32 = 32;
const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65_535, 65_535];
const MAX_BLOCK: [u32; 3] = [1024, 1024, 64];

/// CUDA's `dim3`: a size or an index. It converts from a `u32` and from tuples of two or three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dim3 {
    /// The dimension that varies fastest.
    pub x: u32,
    /// The second dimension.
    pub y: u32,
    /// The third dimension.
    pub z: u32,
}

impl Dim3 {
    pub(crate) fn to_array(self) -> [u32; 3] {
        [self.x, self.y, self.z]
    }

    pub(crate) fn product(self) -> u64 {
        (u64::from(self.x) * u64::from(self.y)).saturating_mul(self.z.into())
    }

    #[inline]
    fn check(self, what: &str, most: [u32; 3]) -> Result<(), String> {
        let fits =
            self.to_array().into_iter().zip(most).all(|(size, most)| (1..=most).contains(&size));
        if fits { Ok(()) } else { self.explain(what, most) }
    }

    #[cold]
    fn explain(self, what: &str, most: [u32; 3]) -> Result<(), String> {
        for ((size, most), axis) in self.to_array().into_iter().zip(most).zip(['x', 'y', 'z']) {
            if size == 0 {
                return Err(format!("the {what} {self} is empty"));
            } else if size > most {
                return Err(format!(
                    "the {what} {self} is too large: its {axis} may be at most {most}"
                ));
            }
        }
        Ok(())
    }
}

impl From<u32> for Dim3 {
    fn from(x: u32) -> Self {
        Self { x, y: 1, z: 1 }
    }
}

impl From<(u32, u32)> for Dim3 {
    fn from((x, y): (u32, u32)) -> Self {
        Self { x, y, z: 1 }
    }
}

impl From<(u32, u32, u32)> for Dim3 {
    fn from((x, y, z): (u32, u32, u32)) -> Self {
        Self { x, y, z }
    }
}

impl fmt::Display for Dim3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

/// What CUDA writes between `<<<` and `>>>`. It is checked at the launch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct LaunchConfig {
    /// The number of blocks.
    pub grid: Dim3,
    /// The threads of each block.
    pub block: Dim3,
    /// The dynamic shared memory of each block.
    pub shared_bytes: u32,
}

impl LaunchConfig {
    /// A grid of blocks of threads, without dynamic shared memory.
    pub fn new(grid: impl Into<Dim3>, block: impl Into<Dim3>) -> Self {
        Self { grid: grid.into(), block: block.into(), shared_bytes: 0 }
    }

    /// Enough blocks of 256 threads to give each of `count` elements a thread, and at least one
    /// block. `count` is any integer; a negative one makes the launch fail.
    pub fn for_num_elems(count: impl TryInto<u64>) -> Self {
        const THREADS: u32 = 256;
        let blocks = (count.try_into()).map_or(0, |count| count.div_ceil(THREADS.into()).max(1));
        Self::new(u32::try_from(blocks).unwrap_or(u32::MAX), THREADS)
    }

    /// Gives each block `bytes` of dynamic (`extern __shared__`) memory.
    #[must_use]
    pub fn shared_bytes(mut self, bytes: u32) -> Self {
        self.shared_bytes = bytes;
        self
    }

    /// The threads of a block that has passed [`check`](Self::check).
    pub(crate) fn threads(&self) -> u32 {
        self.block.product() as u32
    }

    /// `bound` is the kernel's `__launch_bounds__`.
    #[inline]
    pub(crate) fn check(&self, bound: Option<u32>) -> Result<(), String> {
        self.grid.check("grid", MAX_GRID)?;
        self.block.check("block", MAX_BLOCK)?;
        match self.threads() <= bound.unwrap_or(MAX_THREADS).min(MAX_THREADS) {
            true => Ok(()),
            false => Err(self.explain(bound)),
        }
    }

    #[cold]
    fn explain(&self, bound: Option<u32>) -> String {
        let (block, threads) = (self.block, self.threads());
        let (most, source) = match bound {
            Some(bound) if bound < MAX_THREADS => (bound, "the kernel's __launch_bounds__"),
            _ => (MAX_THREADS, "CUDA's limit"),
        };
        format!("the block {block} has {threads} threads, but {source} is {most}")
    }
}
