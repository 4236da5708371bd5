//! The kernels are `pub` because [`Element`] names them, and this module keeps them from users.

use gpukernel_rt::{half::f16, kernel};

use crate::Element;

#[kernel(source = "kernels/blas.cu", instances(T = [f32, f16, i32]))]
pub fn block_sums<T: Element>(n: usize, x: &[T], sums: &mut [T::Sum]);

#[kernel(
    source = "kernels/blas.cu",
    instances(T = [f32, f16, i32], (SIDE, WORK) = [(16, 1), (8, 4)])
)]
pub fn gemm<T, const SIDE: u32, const WORK: u32>(
    m: usize,
    n: usize,
    k: usize,
    a: &[T],
    b: &[T],
    c: &mut [T],
);
