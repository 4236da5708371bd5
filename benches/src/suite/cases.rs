//! The kernels, their launches and their data. On a GPU, each moves more bytes than its cache
//! holds, or is bound by arithmetic. On a CPU, each takes about a millisecond or a few.

use fastrand::Rng;
use gpukernel_rt::half::f16;
use gpukernel_rt::{LaunchConfig, NULL};

use super::arguments::{Arguments, Array, Data, Output};
use crate::{Result, check_close, random_floats};

pub struct Case {
    pub source: &'static str,
    pub kernel: &'static str,
    pub launch: fn(Data<'_>) -> Result<(LaunchConfig, Arguments)>,
}

impl Case {
    /// `name` is a kernel's in C++, with its namespaces and template arguments.
    pub fn is_named(&self, name: &str) -> bool {
        let qualified = name.split('<').next().unwrap_or_default();
        qualified.rsplit("::").next() == Some(self.kernel)
    }
}

#[macro_export]
macro_rules! arguments {
    ($($argument:expr),*) => {
        Arguments::from([$(Box::new($argument) as _),*])
    };
}
pub use arguments;

const BASICS: &str = "own/basics.cu";
const PATTERNS: &str = "own/patterns.cu";
pub const LEN: i32 = 1 << 25;
pub const CPU_LEN: i32 = 1 << 22;

pub const CASES: [Case; 16] = [
    Case {
        source: BASICS,
        kernel: "saxpy",
        launch: |data| {
            let n = data.on(LEN, 2 * CPU_LEN);
            let (x, y) = (data.floats(1, n)?, data.results(n)?);
            Ok((thread_for_each(n), arguments![n, 0.5f32, x, y]))
        },
    },
    Case {
        source: BASICS,
        kernel: "transpose",
        launch: |data| {
            let (width, height) = data.on((8192, 4096), (2080, 1952));
            let (input, output) = (data.floats(1, width * height)?, data.results(width * height)?);
            let config = LaunchConfig::new(tiles((width, height), (32, 32)), (32, 8));
            Ok((config, arguments![width, height, input, output]))
        },
    },
    Case {
        source: BASICS,
        kernel: "sgemm_naive",
        launch: |data| {
            let (n, len) = square(data.on(2048, 512));
            let (a, b, c) = (data.floats(1, len)?, data.floats(2, len)?, data.results(len)?);
            let config = LaunchConfig::new(tiles((n, n), (16, 16)), (16, 16));
            Ok((config, arguments![n, n, n, a, b, c]))
        },
    },
    SGEMM_TILED,
    REDUCE,
    Case {
        source: PATTERNS,
        kernel: "wmma_gemm",
        launch: |data| {
            let (n, len) = square(data.on(4096, 384));
            let (a, b, c) = (data.halves(1, len)?, data.halves(2, len)?, data.results(len)?);
            let config = LaunchConfig::new(tiles((n, n), (128, 64)), (128, 2));
            Ok((config, arguments![n, n, a, b, c]))
        },
    },
    Case {
        source: PATTERNS,
        kernel: "nbody",
        launch: |data| {
            let n = data.on(1 << 16, 1 << 12);
            let (bodies, pulls) = (data.floats(1, 4 * n)?, data.results(4 * n)?);
            let config = thread_for_each(n).shared_bytes(256 * 16);
            Ok((config, arguments![n, 0.01f32, bodies, pulls]))
        },
    },
    Case {
        source: PATTERNS,
        kernel: "stencil",
        launch: |data| {
            let ((n, plane), depth) = (square(data.on(512, 256)), data.on(128, 64));
            let (input, output) = (data.floats(1, plane * depth)?, data.results(plane * depth)?);
            let config = LaunchConfig::new(tiles((n, n), (32, 8)), (32, 8));
            Ok((config, arguments![n, n, depth, input, output]))
        },
    },
    Case {
        source: PATTERNS,
        kernel: "convolution",
        launch: |data| {
            let (weights, (n, len)) = (data.floats(2, 9 * 9)?, square(data.on(4096, 512)));
            let (input, output) = (data.floats(1, len)?, data.results(len)?);
            let config = LaunchConfig::new(tiles((n, n), (32, 8)), (32, 8));
            Ok((config, arguments![n, n, 4, weights, input, output]))
        },
    },
    Case {
        source: PATTERNS,
        kernel: "histogram",
        launch: |data| {
            let n = data.on(4 * LEN, 2 * CPU_LEN);
            let (input, counts) = (data.input(&bytes(1, n))?, data.output(vec![0u32; 256])?);
            let config = LaunchConfig::new(1024, 256);
            Ok((config, arguments![n, input, counts]))
        },
    },
    Case {
        source: PATTERNS,
        kernel: "scan",
        launch: |data| {
            let n = data.on(LEN, CPU_LEN);
            let values = Vec::from_iter(bytes(1, n).into_iter().map(u32::from));
            let (input, output) = (data.input(&values)?, data.output(values)?);
            let config = thread_for_each(n).shared_bytes(256 * 4);
            Ok((config, arguments![n, input, output]))
        },
    },
    CANDLE_SOFTMAX,
    CANDLE_RMSNORM,
    Case {
        source: "candle/binary.cu",
        kernel: "badd_f16",
        launch: |data| {
            // The right side has its first two axes swapped.
            let (x, y) = data.on((256, 512), (64, 128));
            let (n, shape) =
                ((x * y * 256) as i32, [[x, y, 256], [y * 256, 256, 1], [256, x * 256, 1u64]]);
            let shape = data.input(shape.as_flattened())?;
            let (left, right) = (data.halves(1, n)?, data.halves(2, n)?);
            let sums = data.output(vec![f16::MAX; n as usize])?;
            let arguments = arguments![n as u64, 3u64, shape, left, right, sums];
            Ok((LaunchConfig::new(n as u32 / 1024, 1024), arguments))
        },
    },
    CANDLE_MAT_VEC,
    Case {
        source: "own/eigen.cu",
        kernel: "FullReductionKernel",
        launch: |data| {
            // Without signs, no order of the atomics cancels the sum's digits.
            let values = Vec::from_iter(
                random_floats(1, data.on(1 << 26, 1 << 23)).into_iter().map(f32::abs),
            );
            let (len, values) = (values.len() as i64, data.input(&values)?);
            let (sum, semaphore) = (data.results(1)?, data.input(&[0u32])?);
            let input = arguments![arguments![values, len, NULL]];
            let config = LaunchConfig::new(len as u32 / (256 * 128), 256);
            Ok((config, arguments![arguments![], input, len, sum, semaphore]))
        },
    },
];

pub const SGEMM_TILED: Case = Case {
    source: BASICS,
    kernel: "sgemm_tiled",
    launch: |data| {
        let (n, len) = square(data.on(4096, 512));
        let (a, b, c) = (data.floats(1, len)?, data.floats(2, len)?, data.results(len)?);
        let config = LaunchConfig::new(tiles((n, n), (128, 128)), 256);
        Ok((config, arguments![n, n, a, b, c]))
    },
};

pub const REDUCE: Case = Case {
    source: BASICS,
    kernel: "reduce",
    launch: |data| {
        let n = 2 * data.on(LEN, CPU_LEN);
        let (input, sums) = (data.floats(1, n)?, data.partial_sums(1024)?);
        let config = LaunchConfig::new(1024, 256);
        Ok((config, arguments![n, input, sums]))
    },
};

pub const CANDLE_SOFTMAX: Case = Case {
    source: "candle/reduce.cu",
    kernel: "softmax_f32",
    launch: |data| {
        let n = data.on(LEN, CPU_LEN);
        let (input, output) = (data.floats(1, n)?, data.results(n)?);
        let config = LaunchConfig::new(n as u32 / 4096, (1, 32));
        Ok((config, arguments![input, output, 4096]))
    },
};

pub const CANDLE_RMSNORM: Case = Case {
    source: "candle/reduce.cu",
    kernel: "rmsnorm_f32",
    launch: |data| {
        let n = data.on(LEN, CPU_LEN);
        let (input, output) = (data.floats(1, n)?, data.results(n)?);
        let arguments = arguments![input, output, data.floats(2, 4096)?, 4096, 1024, 1e-5f32];
        Ok((LaunchConfig::new(n as u32 / 4096, 1024), arguments))
    },
};

pub const CANDLE_MAT_VEC: Case = Case {
    source: "candle/quantized.cu",
    kernel: "mul_mat_vec_q4_0_q8_1_cuda1",
    launch: |data| {
        let (rows, columns) = (data.on(1 << 16, 1 << 12), 4096);
        let matrix = data.input(&quantised(rows * columns / 32, 18, 1))?;
        let vector = data.input(&quantised(columns / 32, 36, 2))?;
        let product = data.results(rows)?;
        let arguments = arguments![matrix, vector, product, columns, rows, columns, rows];
        Ok((LaunchConfig::new(rows as u32, (32, 4)), arguments))
    },
};

pub fn thread_for_each(len: i32) -> LaunchConfig {
    LaunchConfig::new((len as u32).div_ceil(256), 256)
}

/// The grid that covers `size` with such tiles.
pub fn tiles(size: (i32, i32), tile: (u32, u32)) -> (u32, u32) {
    ((size.0 as u32).div_ceil(tile.0), (size.1 as u32).div_ceil(tile.1))
}

/// A side, and the area.
pub fn square(side: i32) -> (i32, i32) {
    (side, side * side)
}

fn bytes(seed: u64, len: i32) -> Vec<u8> {
    let mut bytes = vec![0; len as usize];
    Rng::with_seed(seed).fill(&mut bytes);
    bytes
}

/// Blocks of random bytes, each starting with `scales` small `f16` numbers.
fn quantised(blocks: i32, block_bytes: i32, scales: usize) -> Vec<u8> {
    let (mut bytes, mut random) = (bytes(1, blocks * block_bytes), Rng::with_seed(2));
    for block in bytes.chunks_mut(block_bytes as usize) {
        for scale in block.chunks_mut(2).take(scales) {
            scale.copy_from_slice(&f16::from_f32(random.f32() / 64.0).to_le_bytes());
        }
    }
    bytes
}

impl Data<'_> {
    /// Without a device, nothing is worth generating.
    fn len(&self, len: i32) -> usize {
        if matches!(self, Self::Shape) { 0 } else { len as usize }
    }

    pub fn floats(&self, seed: u64, len: i32) -> Result<Option<Array<f32>>> {
        self.input(&random_floats(seed, self.len(len)))
    }

    fn halves(&self, seed: u64, len: i32) -> Result<Option<Array<f16>>> {
        let floats = random_floats(seed, self.len(len));
        self.input(&Vec::from_iter(floats.into_iter().map(f16::from_f32)))
    }

    pub fn results(&self, len: i32) -> Result<Option<Output<f32>>> {
        self.output(random_floats(0, self.len(len)))
    }

    /// One sum for each block. Plain loops have no blocks, and give just the total.
    pub fn partial_sums(&self, blocks: i32) -> Result<Option<Output<f32>>> {
        let Self::Cpu(_) = self else { return self.results(blocks) };
        self.output_with(random_floats(0, self.len(blocks)), |got, want| {
            check_close(&[got.iter().sum()], &want[..1], 2e-4)
        })
    }
}
