//! One layer of a network, `relu(weights * input + bias)`: cuBLAS multiplies, a C launcher adds, and
//! a `#[kernel]` clamps.

use std::error::Error;
use std::ffi::c_void;
use std::ptr;

use gpukernel_cuda::{CudaMemory, CudaPtr, CudaStream};
use gpukernel_rt::{Buffer, Device, LaunchConfig, kernel};

type Handle = *mut c_void;

#[kernel(source = "kernels/relu.cu")]
fn relu(n: i32, values: &mut [f32]);

unsafe extern "C" {
    fn launch_add_bias(matrix: *mut f32, bias: *const f32, m: i32, n: i32, on: Handle) -> i32;
    fn cudaMalloc(to: *mut *mut f32, size: usize) -> i32;
    fn cudaFree(memory: *mut f32) -> i32;
    fn cublasCreate_v2(to: *mut Handle) -> i32;
    fn cublasDestroy_v2(blas: Handle) -> i32;
    fn cublasSetStream_v2(blas: Handle, stream: Handle) -> i32;
    #[rustfmt::skip]
    fn cublasSgemm_v2(
        blas: Handle,
        transpose_a: i32,
        transpose_b: i32,
        m: i32,
        n: i32,
        k: i32,
        alpha: &f32,
        a: *const f32,
        lda: i32,
        b: *const f32,
        ldb: i32,
        beta: &f32,
        c: *mut f32,
        ldc: i32,
    ) -> i32;
}

const SIZE: usize = 48;

fn check(code: i32) -> Result<(), String> {
    if code == 0 { Ok(()) } else { Err(format!("a C function returned {code}")) }
}

fn main() -> Result<(), Box<dyn Error>> {
    // Small whole numbers, so that every sum is exact. Matrices lie column by column.
    let numbers = |len, step| (0..len).map(|at| (at * step % 11) as f32 - 5.0).collect::<Vec<_>>();
    let (weights, input) = (numbers(SIZE * SIZE, 3), numbers(SIZE * SIZE, 7));
    let bias = numbers(SIZE, 5);

    let stream = Device::open_default()?.new_stream()?;
    let parameters = Buffer::from_slice(&stream, &[&weights[..], &bias].concat())?;
    let on_device = Buffer::from_slice(&stream, &input)?;

    // Rust's stream and buffers, as C sees them.
    let handle = CudaStream::new(&stream)?;
    let a = CudaPtr::new(parameters.slice(..SIZE * SIZE))?;
    let added = CudaPtr::new(parameters.slice(SIZE * SIZE..))?;
    let b = CudaPtr::new(&on_device)?;

    let (mut blas, mut c, n) = (ptr::null_mut(), ptr::null_mut(), SIZE as i32);
    // SAFETY: each function gets what its documentation asks for, and `c` outlives its view.
    let output = unsafe {
        check(cudaMalloc(&mut c, SIZE * SIZE * size_of::<f32>()))?;
        check(cublasCreate_v2(&mut blas))?;
        check(cublasSetStream_v2(blas, handle.as_raw()))?;
        check(cublasSgemm_v2(blas, 0, 0, n, n, n, &1.0, a.as_raw(), n, b.as_raw(), n, &0.0, c, n))?;
        check(launch_add_bias(c, added.as_raw(), n, n, handle.as_raw()))?;

        // C's memory, as Rust sees it.
        let mut result = CudaMemory::from_raw(c, SIZE * SIZE)?;
        relu::launch(&stream, LaunchConfig::for_num_elems(n * n), n * n, result.view_mut())?;
        let output = result.view_mut().to_vec(&stream)?;
        drop(result);
        check(cublasDestroy_v2(blas))?;
        check(cudaFree(c))?;
        output
    };

    let expected = (0..SIZE * SIZE).map(|at| {
        let (row, column) = (at % SIZE, at / SIZE);
        let products = (0..SIZE).map(|k| weights[k * SIZE + row] * input[column * SIZE + k]);
        (products.sum::<f32>() + bias[row]).max(0.0)
    });
    assert!(expected.eq(output), "the layer differs from the host's");
    println!("The layer matches the host's, on {}.", stream.device().name());
    Ok(())
}
