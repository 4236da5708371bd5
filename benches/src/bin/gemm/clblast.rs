//! The same product through CLBlast, as it is installed, on a queue of the same device.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::Duration;

use gpukernel_benches::{Result, time};
use gpukernel_rt::opencl3::memory::ClMem;
use gpukernel_rt::{Buffer, Stream};
use libloading::Library;

use crate::{Element, Shape};

type Handle = *mut c_void;
#[rustfmt::skip]
type Gemm<T> = unsafe extern "C" fn(
    i32, i32, i32, usize, usize, usize, T, Handle, usize, usize, Handle, usize, usize, T, Handle, usize, usize,
    &mut Handle, *mut Handle,
) -> i32;

pub struct Product<'a> {
    library: &'a Library,
    stream: &'a Stream,
    shape: &'a Shape,
    buffers: [Buffer<u8>; 3],
}

pub fn open() -> Result<Library> {
    // SAFETY: the library may be loaded at any time.
    Ok(unsafe { Library::new("libclblast.so.1") }?)
}

impl<'a> Product<'a> {
    /// None for a product that is batched, or of 16-bit floats, which CLBlast sums in 16 bits.
    pub fn new(
        library: &'a Library,
        stream: &'a Stream,
        shape: &'a Shape,
        [a, b]: &[Vec<u8>; 2],
    ) -> Result<Option<Self>> {
        if shape.batches > 1 || shape.element.size() == 2 {
            return Ok(None);
        }
        let c = Buffer::zeroed(stream, shape.counts()[2] * shape.element.size())?;
        let buffers = [Buffer::from_slice(stream, a)?, Buffer::from_slice(stream, b)?, c];
        Ok(Some(Self { library, stream, shape, buffers }))
    }

    /// By the clock, for one of `count` products.
    pub fn time(&mut self, count: u32) -> Result<Duration> {
        let mut handles = [null_mut(); 3];
        for (handle, buffer) in handles.iter_mut().zip(&mut self.buffers) {
            *handle = buffer.with_cl_buffer(self.stream, |it| it.get())?;
        }
        let launch = |_| match self.shape.element {
            Element::F64 => self.launch(b"CLBlastDgemm", [1f64, 0.0], handles),
            _ => self.launch(b"CLBlastSgemm", [1f32, 0.0], handles),
        };
        let all = || {
            (0..count).try_for_each(launch).and_then(|()| Ok(self.stream.cl_queue()?.finish()?))
        };
        Ok(time(all)? / count)
    }

    fn launch<T>(&self, name: &[u8], [alpha, beta]: [T; 2], [a, b, c]: [Handle; 3]) -> Result<()> {
        const BY_COLUMNS: i32 = 102;
        let ([m, n, k], [lda, ldb, ldc]) = (self.shape.sizes, self.shape.leading());
        let [a_op, b_op] = self.shape.transposes.map(|it| 111 + i32::from(it));
        let mut queue = self.stream.cl_queue()?.get();
        // SAFETY: the function has this type, and the buffers hold the matrices.
        let status = unsafe {
            let gemm = self.library.get::<Gemm<T>>(name)?;
            gemm(
                BY_COLUMNS,
                a_op,
                b_op,
                m,
                n,
                k,
                alpha,
                a,
                0,
                lda,
                b,
                0,
                ldb,
                beta,
                c,
                0,
                ldc,
                &mut queue,
                null_mut(),
            )
        };
        if status == 0 { Ok(()) } else { Err(format!("CLBlast failed with {status}").into()) }
    }

    pub fn result(&self) -> Result<Vec<u8>> {
        Ok(self.buffers[2].to_vec(self.stream)?)
    }
}
