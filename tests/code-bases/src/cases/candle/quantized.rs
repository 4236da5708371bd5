//! quantized.cu and mmq_gguf. The weights are random bytes, which the references decode as GGML's formats.

use fastrand::Rng;
use gpukernel_rt::LaunchConfig;
use gpukernel_rt::half::f16;

use crate::case::Case;
use crate::cases::{indices, launch, pairwise, sum};
use crate::element::{Element, F16, F32, I32, U8};

const ROWS: usize = 6;
const COLUMNS: usize = 768;

pub fn cases() -> Vec<Case> {
    vec![
        dequantize(&Q4_0, F32, 32).ints(&[ROWS * COLUMNS / 32]),
        dequantize(&Q4_K, F32, 32),
        dequantize(&Q6_K, F16, 64),
        times_floats(&Q4_0, "q4_0_cuda"),
        times_floats(&Q8_0, "q8_0_cuda"),
        times_floats(&Q4_K, "q4_k"),
        quantize(),
        times_quantized(&Q4_0, 1),
        times_quantized(&Q8_0, 2),
        times_quantized(&Q4_K, 1),
        times_quantized(&Q6_K, 1),
        tiled_product(&Q4_0),
    ]
}

/// The products of mmq_gguf, which use `mma`.
pub fn on_tensor_cores() -> Vec<Case> {
    vec![mma_product(&Q8_0, 8, 8, 13), mma_product(&Q4_K, 12, 16, 21)]
}

struct Format {
    name: &'static str,
    block_bytes: usize,
    /// The offsets of a block's `f16` scales.
    scales: &'static [usize],
    block_len: usize,
    /// One of a block's values.
    decode: fn(&[u8], usize) -> f64,
}

fn scale(block: &[u8], offset: usize) -> f64 {
    f16::from_le_bytes([block[offset], block[offset + 1]]).into()
}

fn nibble(byte: u8, which: usize) -> u8 {
    byte >> (4 * which) & 15
}

const Q4_0: Format = Format {
    name: "q4_0",
    block_bytes: 18,
    scales: &[0],
    block_len: 32,
    decode: |block, i| scale(block, 0) * (f64::from(nibble(block[2 + i % 16], i / 16)) - 8.0),
};

const Q8_0: Format = Format {
    name: "q8_0",
    block_bytes: 34,
    scales: &[0],
    block_len: 32,
    decode: |block, i| scale(block, 0) * f64::from(block[2 + i] as i8),
};

/// Each of eight groups has a factor and an offset of six bits, which are packed into 12 bytes.
const Q4_K: Format = Format {
    name: "q4_K",
    block_bytes: 144,
    scales: &[0, 2],
    block_len: 256,
    decode: |block, i| {
        let (packed, group) = (&block[4..16], i / 32);
        let [factor, offset] = [0, 1].map(|which| match group {
            0..4 => packed[group + 4 * which] & 63,
            _ => nibble(packed[group + 4], which) | packed[group - 4 + 4 * which] >> 6 << 4,
        });
        let quant = nibble(block[16 + group / 2 * 32 + i % 32], group % 2);
        scale(block, 0) * f64::from(factor) * f64::from(quant) - scale(block, 2) * f64::from(offset)
    },
};

/// The low four bits of every value, then the high two, then a factor for every 16 values.
const Q6_K: Format = Format {
    name: "q6_K",
    block_bytes: 210,
    scales: &[208],
    block_len: 256,
    decode: |block, i| {
        let (half, quarter) = (i / 128, i % 128 / 32);
        let low = nibble(block[64 * half + i % 64], quarter / 2);
        let high = block[128 + 32 * half + i % 32] >> (2 * quarter) & 3;
        let factor = f64::from(block[192 + i / 16] as i8);
        scale(block, 208) * factor * (f64::from(low | high << 4) - 32.0)
    },
};

/// Rows of quantised numbers.
#[derive(Default)]
struct Matrix {
    bytes: Vec<f64>,
    values: Vec<f64>,
}

impl Matrix {
    fn weights(format: &Format, rows: usize) -> Self {
        Self::with_scales(format, rows, |random| (1.0 + random.f32()) / 64.0)
    }

    fn with_scales(format: &Format, rows: usize, draw: fn(&mut Rng) -> f32) -> Self {
        let (mut matrix, mut random) = (Self::default(), Rng::with_seed(1));
        for _ in 0..rows * COLUMNS / format.block_len {
            let mut block = vec![0; format.block_bytes];
            random.fill(&mut block);
            for &offset in format.scales {
                let scale = f16::from_f32(draw(&mut random));
                block[offset..][..2].copy_from_slice(&scale.to_le_bytes());
            }
            let values = (0..format.block_len).map(|i| (format.decode)(&block, i));
            matrix.values.extend(values);
            matrix.bytes.extend(block.into_iter().map(f64::from));
        }
        matrix
    }

    /// q8_1, whose blocks have a scale, their sum and 32 bytes. Every part is exact.
    fn activations(rows: usize) -> Self {
        let (mut matrix, mut random) = (Self::default(), Rng::with_seed(2));
        for _ in 0..rows * COLUMNS / 32 {
            let scale = 1.0 / f64::from(16 << random.u8(..3));
            let mut quants = [0; 32].map(|_| random.i8(-60..=60));
            quants[random.usize(..32)] = -127;
            let values = quants.map(|quant| scale * f64::from(quant));
            let head = [scale, sum(&values)].map(|x| f16::from_f64(x).to_le_bytes());
            let block = head.into_iter().flatten().chain(quants.map(|q| q as u8));
            matrix.bytes.extend(block.map(f64::from));
            matrix.values.extend(values);
        }
        matrix
    }

    /// The product with each of these vectors in turn.
    fn times(&self, vectors: &[f64]) -> Vec<f64> {
        let products = vectors.chunks(COLUMNS).flat_map(|vector| {
            let rows = self.values.chunks(COLUMNS);
            rows.map(|row| sum(&pairwise(row, vector, |w, x| w * x)))
        });
        products.collect()
    }
}

fn start(kernel: String, config: LaunchConfig, weights: &Matrix) -> Case {
    Case::new("candle/quantized", kernel, config).input(U8, &weights.bytes)
}

fn dequantize(format: &Format, ty: Element, threads: usize) -> Case {
    let weights = Matrix::weights(format, ROWS);
    let kernel = format!("dequantize_block_{}_{}", format.name, ty.name);
    start(kernel, launch(ROWS * COLUMNS / 256, threads), &weights)
        .output(ty, weights.values)
        .within(1.0)
}

fn quantize() -> Case {
    let vector = Matrix::activations(1);
    let config = launch(COLUMNS / 256, 256);
    Case::new("candle/quantized", "quantize_q8_1", config)
        .input(F32, &vector.values)
        .output(U8, vector.bytes)
        .ints(&[COLUMNS, COLUMNS])
}

/// A sum of 768 products in `f32`, most of which cancel.
const PRODUCT_TOLERANCE: f64 = 32.0;

fn times_floats(format: &Format, suffix: &str) -> Case {
    let weights = Matrix::weights(format, ROWS);
    let vector = F32.random(3, COLUMNS, -1.0, 1.0);
    let kernel = format!("dequantize_mul_mat_vec_{suffix}");
    start(kernel, launch(ROWS, 32), &weights)
        .input(F32, &vector)
        .output(F32, weights.times(&vector))
        .ints(&[COLUMNS, ROWS])
        .within(PRODUCT_TOLERANCE)
}

fn times_quantized(format: &Format, batch: usize) -> Case {
    let (weights, vectors) = (Matrix::weights(format, ROWS), Matrix::activations(batch));
    let kernel = format!("mul_mat_vec_{}_q8_1_cuda{batch}", format.name);
    let config = LaunchConfig::new((ROWS / batch.min(2)) as u32, (32, 4));
    start(kernel, config, &weights)
        .input(U8, &vectors.bytes)
        .output(F32, weights.times(&vectors.values))
        .ints(&[COLUMNS, ROWS, COLUMNS, ROWS])
        .within(PRODUCT_TOLERANCE)
}

/// Two tiles of 128 by 64, neither of them full.
fn tiled_product(format: &Format) -> Case {
    let (rows, batch) = (135, 5);
    let (weights, vectors) = (Matrix::weights(format, rows), Matrix::activations(batch));
    let kernel = format!("mul_mat_{}", format.name);
    start(kernel, LaunchConfig::new(2, (32, 4)), &weights)
        .input(U8, &vectors.bytes)
        .output(F32, weights.times(&vectors.values))
        .ints(&[COLUMNS, rows, batch, COLUMNS, rows])
        .within(PRODUCT_TOLERANCE)
}

/// Two rows of two tiles, each of 128 by `tile`, and one block for each. None but the first is full.
fn mma_product(format: &Format, ggml_type: u32, tile: usize, batch: usize) -> Case {
    let rows = 135;
    // The kernel multiplies a scale by a factor of six bits as halves, which these keep exact.
    let weights = Matrix::with_scales(format, rows, |random| f32::from(random.u8(16..32)) / 1024.0);
    let vectors = Matrix::activations(batch);
    // Four blocks of q8_1 go together, with their heads first, and those groups are transposed.
    let group = |[part, vector]: [usize; 2]| {
        let start = (vector * COLUMNS / 128 + part) * 4 * 36;
        let bytes = Vec::from_iter(vectors.bytes[start..][..4 * 36].iter().map(|&it| it as u8));
        let heads = bytes.chunks(36).flat_map(|block| match format.scales.len() {
            // A format without offsets needs no sum, and takes the scale as a float.
            1 => (scale(block, 0) as f32).to_le_bytes(),
            _ => [block[0], block[1], block[2], block[3]],
        });
        Vec::from_iter(heads.chain(bytes.chunks(36).flat_map(|block| block[4..].to_vec())))
    };
    let mut bytes = Vec::from_iter(indices([COLUMNS / 128, batch]).flat_map(group));
    // The kernel reads whole tiles, and in steps of a whole block of threads.
    bytes.resize(bytes.len() + tile * 144 + 1024, 0);
    let word = |it: &[u8]| f64::from(i32::from_le_bytes(it.try_into().unwrap()));
    let kernel = format!("mul_mat_q<(ggml_type){ggml_type}, {tile}, true>");
    let shared = 4 * tile + (144 * tile).next_multiple_of(1024) + 128 * 76 * 4;
    let config = LaunchConfig::new(4, (32, 8)).shared_bytes(shared as u32);
    Case::new(&format!("checked/mmq_{}", format.name.to_lowercase()), kernel, config)
        .input(U8, &weights.bytes)
        .input(I32, &Vec::from_iter(bytes.chunks(4).map(word)))
        .null()
        .null()
        .output(F32, weights.times(&vectors.values))
        .null()
        .ints(&[COLUMNS, rows, batch, COLUMNS / format.block_len, batch, rows])
        .ints(&[1, 1, 0, 0, 0, 1, 1, 0, 0, 0, batch])
        .within(PRODUCT_TOLERANCE)
}
