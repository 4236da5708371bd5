//! One product through CUDA's C functions, which are either ours or NVIDIA's.

use std::ffi::c_void;
use std::time::Duration;

use gpukernel_benches::{Result, time};
use libloading::Library;

use crate::Shape;

/// Declares `Api`, with a pointer to each function, and its two sources.
macro_rules! api {
    ($(fn $name:ident($($ty:ty),*);)*) => {
        unsafe extern "C" { $(fn $name($(_: $ty),*) -> i32;)* }

        #[allow(non_snake_case, reason = "the functions have CUDA's names")]
        pub struct Api { $($name: unsafe extern "C" fn($($ty),*) -> i32),* }

        impl Api {
            pub fn ours() -> Self {
                Self { $($name),* }
            }

            fn of(libraries: &'static [Library]) -> Option<Self> {
                // SAFETY: the functions have these types, and the libraries stay loaded.
                Some(unsafe {
                    Self { $($name: *libraries.iter().find_map(|it| it.get(stringify!($name).as_bytes()).ok())?),* }
                })
            }
        }
    };
}

api! {
    fn cudaMalloc(&mut u64, usize);
    fn cudaFree(u64);
    fn cudaMemcpy(u64, u64, usize, i32);
    fn cudaMemsetAsync(u64, i32, usize, usize);
    fn cudaDeviceSynchronize();
    fn cudaEventCreate(&mut usize);
    fn cudaEventRecord(usize, usize);
    fn cudaEventElapsedTime(&mut f32, usize, usize);
    fn cublasCreate_v2(&mut usize);
    fn cublasGemmStridedBatchedEx(
        usize, i32, i32, i32, i32, i32, *const c_void, u64, i32, i32, i64, u64, i32, i32, i64, *const c_void,
        u64, i32, i32, i64, i32, i32, i32
    );
}

macro_rules! call {
    ($api:expr, $name:ident($($value:expr),*)) => {
        // SAFETY: each pointer to the host's memory has the size that the call is given.
        match unsafe { ($api.$name)($($value),*) } {
            0 => Result::Ok(()),
            code => Err(format!("{} failed with {code}", stringify!($name)).into()),
        }
    };
}

impl Api {
    pub fn nvidias() -> Result<Self> {
        let open = |name: &str| {
            // SAFETY: these libraries may be loaded at any time.
            let found = [13, 12]
                .iter()
                .find_map(|it| unsafe { Library::new(format!("{name}.so.{it}")) }.ok());
            found.ok_or(format!("NVIDIA's {name} was not found"))
        };
        let libraries = vec![open("libcudart")?, open("libcublas")?].leak();
        Ok(Self::of(libraries).ok_or("a function of NVIDIA's is missing")?)
    }
}

const BALLAST_BYTES: usize = 1 << 30;

pub struct Blas {
    api: Api,
    handle: usize,
    events: [usize; 2],
    /// On a GPU, memory that takes a while to fill.
    ballast: u64,
}

impl Blas {
    pub fn new(api: Api, is_gpu: bool) -> Result<Self> {
        let (mut handle, mut events, mut ballast) = (0, [0; 2], 0);
        call!(api, cublasCreate_v2(&mut handle))?;
        events.iter_mut().try_for_each(|event| call!(api, cudaEventCreate(event)))?;
        call!(api, cudaMalloc(&mut ballast, if is_gpu { BALLAST_BYTES } else { 0 }))?;
        Ok(Self { api, handle, events, ballast })
    }

    /// `inputs` has the bytes of A and B.
    pub fn prepare<'a>(&'a self, shape: &'a Shape, inputs: &[Vec<u8>; 2]) -> Result<Product<'a>> {
        let mut addresses = [0; 3];
        for (address, size) in addresses.iter_mut().zip(shape.counts()) {
            call!(self.api, cudaMalloc(address, size * shape.element.size()))?;
        }
        for (address, bytes) in addresses.into_iter().zip(inputs) {
            call!(self.api, cudaMemcpy(address, bytes.as_ptr() as u64, bytes.len(), 4))?;
        }
        Ok(Product { blas: self, shape, addresses })
    }
}

pub struct Product<'a> {
    blas: &'a Blas,
    shape: &'a Shape,
    addresses: [u64; 3],
}

impl Product<'_> {
    fn launch(&self) -> Result<()> {
        let (Shape { element, transposes, sizes, batches }, [a, b, c]) =
            (*self.shape, self.addresses);
        let ([m, n, k], [lda, ldb, ldc]) =
            (sizes.map(|it| it as i32), self.shape.leading().map(|it| it as i32));
        let [a_stride, b_stride, c_stride] = self.shape.counts().map(|it| (it / batches) as i64);
        let ([a_op, b_op], ty, single, double) =
            (transposes.map(i32::from), element as i32, 1f32, 1f64);
        let (compute, alpha): (_, *const c_void) = match element.size() {
            8 => (70, (&raw const double).cast()),
            _ => (68, (&raw const single).cast()),
        };
        call!(
            self.blas.api,
            cublasGemmStridedBatchedEx(
                self.blas.handle,
                a_op,
                b_op,
                m,
                n,
                k,
                alpha,
                a,
                ty,
                lda,
                a_stride,
                b,
                ty,
                ldb,
                b_stride,
                std::ptr::from_ref(&0f64).cast(),
                c,
                ty,
                ldc,
                c_stride,
                batches as i32,
                compute,
                -1
            )
        )
    }

    /// The device's time for one of `count` products. On a GPU they wait behind some fills, so that
    /// the host's share does not count.
    pub fn time(&self, count: u32) -> Result<Duration> {
        let Blas { api, events: [start, end], ballast, .. } = self.blas;
        if *ballast == 0 {
            return time(|| self.launch().and_then(|()| call!(api, cudaDeviceSynchronize())));
        }
        (0..16).try_for_each(|_| call!(api, cudaMemsetAsync(*ballast, 0, BALLAST_BYTES, 0)))?;
        call!(api, cudaEventRecord(*start, 0))?;
        (0..count).try_for_each(|_| self.launch())?;
        call!(api, cudaEventRecord(*end, 0))?;
        call!(api, cudaDeviceSynchronize())?;
        let mut milliseconds = 0.0;
        call!(api, cudaEventElapsedTime(&mut milliseconds, *start, *end))?;
        Ok(Duration::from_secs_f32(milliseconds / 1000.0) / count)
    }

    pub fn result(&self) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.shape.counts()[2] * self.shape.element.size()];
        call!(
            self.blas.api,
            cudaMemcpy(bytes.as_mut_ptr() as u64, self.addresses[2], bytes.len(), 4)
        )?;
        Ok(bytes)
    }
}

impl Drop for Product<'_> {
    fn drop(&mut self) {
        for address in self.addresses {
            let _ = call!(self.blas.api, cudaFree(address));
        }
    }
}
