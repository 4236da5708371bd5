//! Marlin: halves times 4-bit weights that have a scale for each 128 rows.

use fastrand::Rng;
use gpukernel_rt::half::f16;

use crate::case::Case;
use crate::cases::{indices, launch};
use crate::element::I32;

const KERNEL: &str = "Marlin<__half, 128, 1, 8, 4, 4, 8, (marlin::ScalarTypeID)0, false, false, 4>";
/// `M` by `K` times `K` by `N`. `M` leaves a tile part empty, and `K` is more than the pipeline holds.
const M: usize = 13;
const K: usize = 384;
const N: usize = 256;
const GROUP: usize = 128;

/// mistralrs-quant always asks for 96 KiB, of which this instance uses less than 40.
pub fn cases() -> Vec<Case> {
    vec![product(40), product(96)]
}

/// The numbers have so few bits that every sum is exact, and the result is rounded once.
fn product(shared_kib: u32) -> Case {
    let mut random = Rng::with_seed(1);
    let a = Vec::from_iter((0..M * K).map(|_| f64::from(random.i8(-16..=16)) / 16.0));
    let quants = Vec::from_iter((0..K * N).map(|_| random.u32(..16)));
    let scales = Vec::from_iter((0..K / GROUP * N).map(|_| f64::from(random.u8(8..16)) / 64.0));
    let weight = |k: usize, n| (f64::from(quants[k * N + n]) - 8.0) * scales[k / GROUP * N + n];
    let c = indices([M, N]).map(|[m, n]| (0..K).map(|k| a[m * K + k] * weight(k, n)).sum());
    // Each 64 scales are stored as a transposed square.
    let stored = indices([scales.len() / 64, 8, 8]).map(|[at, i, j]| scales[64 * at + i + 8 * j]);

    // A block has whole columns of its own, so none waits for another.
    let config = launch(N / 128, 128).shared_bytes(shared_kib << 10);
    Case::new("checked/marlin", KERNEL, config)
        .input(I32, &pairs(a.iter().copied()))
        .input(I32, &packed(&quants))
        .output(I32, pairs(c))
        .input(I32, &pairs(stored))
        .null()
        .null()
        .ints(&[M, N, K, K / GROUP])
        .input(I32, &[0.0; N / 128])
}

/// A tile of 16 by 64 has four words for each lane, each with that lane's part of two `mma` operands.
fn packed(quants: &[u32]) -> Vec<f64> {
    const NIBBLES: [(usize, usize); 8] =
        [(0, 0), (8, 0), (0, 8), (8, 8), (1, 0), (9, 0), (1, 8), (9, 8)];
    let word = |[down, across, lane, part]: [usize; 4]| {
        let (k, n) = (16 * down + lane % 4 * 2, 64 * across + 16 * part + lane / 4);
        let nibbles = NIBBLES.iter().map(|(row, column)| quants[(k + row) * N + n + column]);
        f64::from(nibbles.rfold(0, |word, nibble| word << 4 | nibble) as i32)
    };
    indices([K / 16, N / 64, 32, 4]).map(word).collect()
}

/// The words that hold these values as halves.
fn pairs(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let bits = Vec::from_iter(values.map(|value| i32::from(f16::from_f64(value).to_bits())));
    bits.chunks(2).map(|pair| f64::from(pair[0] | pair[1] << 16)).collect()
}
