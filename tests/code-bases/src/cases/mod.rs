//! The launches, and the plain Rust references that give their results.

mod candle;
mod cub;
mod dfdx;
pub mod fetched;

use gpukernel_rt::LaunchConfig;

use crate::case::Case;

pub fn all() -> Vec<Case> {
    let code_bases = [candle::cases(), dfdx::cases(), cub::cases()];
    code_bases.into_iter().flatten().collect()
}

/// The matrix of the element-wise cases. No block size or vector width divides its length.
const ROWS: usize = 23;
const COLUMNS: usize = 19;
const LEN: usize = ROWS * COLUMNS;

/// For kernels with a grid-stride loop, which this makes go round.
fn few_threads() -> LaunchConfig {
    LaunchConfig::new(3, 64)
}

fn thread_for_each(elements: usize) -> LaunchConfig {
    launch(elements.div_ceil(128), 128)
}

fn launch(blocks: usize, threads: usize) -> LaunchConfig {
    LaunchConfig::new(blocks as u32, threads as u32)
}

/// A matrix that is stored by columns, in the order of its rows.
fn transposed(stored: &[f64], rows: usize) -> Vec<f64> {
    let row = |first| stored.iter().copied().skip(first).step_by(rows);
    (0..rows).flat_map(row).collect()
}

/// Every index of a shape, with the last axis changing fastest.
fn indices<const RANK: usize>(shape: [usize; RANK]) -> impl Iterator<Item = [usize; RANK]> {
    let strides = strides(shape);
    let index = move |at| std::array::from_fn(|axis| at / strides[axis] % shape[axis]);
    (0..shape.iter().product::<usize>()).map(index)
}

fn strides<const RANK: usize>(shape: [usize; RANK]) -> [usize; RANK] {
    std::array::from_fn(|axis| shape[axis + 1..].iter().product())
}

/// An element of a contiguous tensor.
fn at<const RANK: usize>(data: &[f64], shape: [usize; RANK], index: [usize; RANK]) -> f64 {
    let offsets = index.into_iter().zip(strides(shape));
    data[offsets.map(|(i, stride)| i * stride).sum::<usize>()]
}

/// A pixel of one of a batch of images, whose borders have `padding` zeros.
fn padded(images: &[f64], shape: [usize; 4], padding: usize, [b, c, y, x]: [usize; 4]) -> f64 {
    let inside = |i: usize, len| i.checked_sub(padding).filter(|&i| i < len);
    let pixel = inside(y, shape[2]).zip(inside(x, shape[3]));
    pixel.map_or(0.0, |(y, x)| at(images, shape, [b, c, y, x]))
}

fn pairwise(x: &[f64], y: &[f64], op: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    x.iter().zip(y).map(|(&x, &y)| op(x, y)).collect()
}

fn per_row(x: &[f64], columns: usize, reduce: fn(&[f64]) -> f64) -> Vec<f64> {
    x.chunks(columns).map(reduce).collect()
}

fn sum(values: &[f64]) -> f64 {
    values.iter().sum()
}

fn maximum(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MIN, f64::max)
}

fn minimum(values: &[f64]) -> f64 {
    values.iter().copied().fold(f64::MAX, f64::min)
}

/// The places of the values in sorted order. Equal values keep their order.
fn argsort(values: &[f64], descending: bool) -> Vec<usize> {
    let sign = if descending { -1.0 } else { 1.0 };
    let mut order = Vec::from_iter(0..values.len());
    order.sort_by(|&a, &b| (sign * values[a]).total_cmp(&(sign * values[b])));
    order
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

fn gelu(x: f64) -> f64 {
    let inner = std::f64::consts::FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3));
    0.5 * x * (1.0 + inner.tanh())
}
