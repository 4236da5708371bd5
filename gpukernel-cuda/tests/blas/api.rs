//! The functions under test, as C declares them. Handles and the device's addresses are numbers.

use std::ffi::c_void;

pub type Any = *const c_void;
pub type Algorithm = [u64; 8];

pub const INVALID_VALUE: i32 = 7;

#[rustfmt::skip]
unsafe extern "C" {
    pub fn cudaMalloc(result: &mut u64, size: usize) -> i32;
    pub fn cudaMemcpy(to: u64, from: u64, size: usize, kind: i32) -> i32;
    pub safe fn cudaFree(address: u64) -> i32;
    pub safe fn cudaDeviceSynchronize() -> i32;

    pub safe fn cublasCreate_v2(handle: &mut usize) -> i32;
    pub safe fn cublasDestroy_v2(handle: usize) -> i32;
    pub safe fn cublasSetPointerMode_v2(handle: usize, mode: i32) -> i32;
    pub fn cublasGemmStridedBatchedEx(
        handle: usize, a_op: i32, b_op: i32, m: i32, n: i32, k: i32, alpha: Any, a: u64, a_type: i32,
        lda: i32, a_stride: i64, b: u64, b_type: i32, ldb: i32, b_stride: i64, beta: Any, c: u64,
        c_type: i32, ldc: i32, c_stride: i64, count: i32, compute: i32, algorithm: i32,
    ) -> i32;
    pub fn cublasGemmBatchedEx(
        handle: usize, a_op: i32, b_op: i32, m: i32, n: i32, k: i32, alpha: Any, a: u64, a_type: i32,
        lda: i32, b: u64, b_type: i32, ldb: i32, beta: Any, c: u64, c_type: i32, ldc: i32, count: i32,
        compute: i32, algorithm: i32,
    ) -> i32;
    pub fn cublasSgemv_v2(
        handle: usize, op: i32, m: i32, n: i32, alpha: *const f32, a: u64, lda: i32, x: u64, x_step: i32,
        beta: *const f32, y: u64, y_step: i32,
    ) -> i32;
    pub fn cublasStrsm_v2(
        handle: usize, side: i32, fill: i32, op: i32, diagonal: i32, m: i32, n: i32, alpha: &f32, a: u64,
        lda: i32, b: u64, ldb: i32,
    ) -> i32;
    pub fn cublasStrsmBatched(
        handle: usize, side: i32, fill: i32, op: i32, diagonal: i32, m: i32, n: i32, alpha: &f32, a: u64,
        lda: i32, b: u64, ldb: i32, count: i32,
    ) -> i32;
    pub fn cublasSdot_v2(handle: usize, n: i32, x: u64, x_step: i32, y: u64, y_step: i32, result: *mut f32) -> i32;

    pub safe fn cublasLtMatmulDescCreate(result: &mut usize, compute: i32, scale: i32) -> i32;
    pub safe fn cublasLtMatmulDescDestroy(description: usize) -> i32;
    pub safe fn cublasLtMatrixLayoutCreate(result: &mut usize, ty: i32, rows: u64, columns: u64, ld: i64) -> i32;
    pub safe fn cublasLtMatrixLayoutDestroy(layout: usize) -> i32;
    pub fn cublasLtMatmulDescSetAttribute(description: usize, which: i32, value: Any, size: usize) -> i32;
    pub fn cublasLtMatrixLayoutSetAttribute(layout: usize, which: i32, value: Any, size: usize) -> i32;
    pub fn cublasLtMatmulAlgoGetIds(
        handle: usize, compute: i32, scale: i32, a: i32, b: i32, c: i32, d: i32, room: i32, ids: *mut i32,
        count: &mut i32,
    ) -> i32;
    pub safe fn cublasLtMatmulAlgoInit(
        handle: usize, compute: i32, scale: i32, a: i32, b: i32, c: i32, d: i32, id: i32, result: &mut Algorithm,
    ) -> i32;
    pub fn cublasLtMatmulAlgoConfigSetAttribute(algorithm: &mut Algorithm, which: i32, value: Any, size: usize) -> i32;
    pub fn cublasLtMatmul(
        handle: usize, description: usize, alpha: Any, a: u64, a_layout: usize, b: u64, b_layout: usize,
        beta: Any, c: u64, c_layout: usize, d: u64, d_layout: usize, algorithm: &Algorithm, workspace: u64,
        workspace_size: usize, stream: usize,
    ) -> i32;
}

pub struct Handle(pub usize);

impl Handle {
    pub fn new() -> Self {
        let mut handle = 0;
        assert_eq!(cublasCreate_v2(&mut handle), 0);
        Self(handle)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        assert_eq!(cublasDestroy_v2(self.0), 0);
    }
}
