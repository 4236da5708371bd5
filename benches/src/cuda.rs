//! The little of NVIDIA's driver API that a comparison needs, loaded at run time.

use std::ffi::{CStr, CString, c_char, c_void};
use std::marker::PhantomData;
use std::path::Path;
use std::ptr::null_mut;

use gpukernel_rt::{Device, DeviceCopy, LaunchConfig};
use libloading::Library;

use crate::Result;

type Handle = *mut c_void;

/// Calls a driver function. The types of the arguments must be those of its parameters.
macro_rules! call {
    ($cuda:expr, $name:ident($($value:expr => $ty:ty),*)) => {{
        let name = stringify!($name);
        let function = $cuda.0.get::<unsafe extern "C" fn($($ty),*) -> i32>(name.as_bytes());
        function.map_err(Into::into).and_then(|function| match function($($value),*) {
            0 => Result::Ok(()),
            code => Err(format!("{name} failed with CUDA error {code}").into()),
        })
    }};
}

/// The driver, with the first GPU's context current on this thread.
pub struct Cuda(Library, PhantomData<Handle>);

impl Cuda {
    /// Fails unless CUDA's first GPU has the name of `device`.
    pub fn beside(device: &Device) -> Result<&'static Self> {
        let (mut context, mut name) = (null_mut(), [0u8; 256]);
        // SAFETY: the driver may be loaded at any time, and each result has room.
        let cuda = unsafe {
            let cuda = Self(Library::new("libcuda.so.1")?, PhantomData);
            call!(cuda, cuInit(0 => u32))?;
            call!(cuda, cuDeviceGetName(name.as_mut_ptr() => *mut u8, 256 => i32, 0 => i32))?;
            call!(cuda, cuDevicePrimaryCtxRetain(&mut context => *mut Handle, 0 => i32))?;
            call!(cuda, cuCtxSetCurrent(context => Handle))?;
            cuda
        };
        let name = CStr::from_bytes_until_nul(&name)?.to_string_lossy();
        if name != device.name() {
            return Err(format!("CUDA runs on {name}, but OpenCL on {}", device.name()).into());
        }
        Ok(Box::leak(Box::new(cuda)))
    }

    pub fn synchronize(&self) -> Result<()> {
        // SAFETY: it has no parameters.
        unsafe { call!(self, cuCtxSynchronize()) }
    }

    /// Device memory that holds `values`.
    pub fn memory<T: DeviceCopy>(&'static self, values: &[T]) -> Result<Memory<T>> {
        let (mut address, bytes) = (0, size_of_val(values));
        // SAFETY: the result has room.
        unsafe { call!(self, cuMemAlloc_v2(&mut address => *mut u64, bytes => usize)) }?;
        let memory = Memory { cuda: self, address, len: values.len(), element: PhantomData };
        memory.upload(values)?;
        Ok(memory)
    }

    /// Zeroed, pinned host memory, which is never freed.
    pub fn pinned(&self, bytes: usize) -> Result<&'static mut [u8]> {
        let mut start = null_mut();
        // SAFETY: the driver returns that many bytes, which nothing else refers to.
        unsafe {
            call!(self, cuMemAllocHost_v2(&mut start => *mut *mut u8, bytes => usize))?;
            start.write_bytes(0, bytes);
            Ok(std::slice::from_raw_parts_mut(start, bytes))
        }
    }

    /// A kernel of a file that `nvcc -cubin` wrote.
    pub fn function(&'static self, cubin: &Path, symbol: &str) -> Result<Function> {
        let path = CString::new(cubin.as_os_str().as_encoded_bytes())?;
        let symbol = CString::new(symbol)?;
        let (mut module, mut handle) = (null_mut(), null_mut());
        // SAFETY: both strings end in a zero, and the results have room.
        unsafe {
            call!(self, cuModuleLoad(&mut module => *mut Handle, path.as_ptr() => *const c_char))?;
            call!(self, cuModuleGetFunction(
                &mut handle => *mut Handle, module => Handle, symbol.as_ptr() => *const c_char
            ))?;
        }
        Ok(Function { cuda: self, handle, is_cooperative: false })
    }
}

pub struct Memory<T> {
    cuda: &'static Cuda,
    address: u64,
    len: usize,
    element: PhantomData<T>,
}

impl<T: DeviceCopy> Memory<T> {
    pub fn address(&self) -> u64 {
        self.address
    }

    pub fn upload(&self, from: &[T]) -> Result<()> {
        assert_eq!(from.len(), self.len);
        // SAFETY: both sides have this size.
        unsafe {
            call!(self.cuda, cuMemcpyHtoD_v2(
                self.address => u64, from.as_ptr() => *const T, size_of_val(from) => usize
            ))
        }?;
        self.cuda.synchronize()
    }

    pub fn download(&self, to: &mut [T]) -> Result<()> {
        assert_eq!(to.len(), self.len);
        let bytes = size_of_val(to);
        // SAFETY: both sides have this size, and any bits are a valid `T`.
        unsafe {
            call!(self.cuda, cuMemcpyDtoH_v2(
                to.as_mut_ptr() => *mut T, self.address => u64, bytes => usize
            ))
        }
    }
}

impl<T> Drop for Memory<T> {
    fn drop(&mut self) {
        // SAFETY: this is the allocation's only owner.
        let _ = unsafe { call!(self.cuda, cuMemFree_v2(self.address => u64)) };
    }
}

pub struct Function {
    cuda: &'static Cuda,
    handle: Handle,
    /// Whether its launches let it synchronise the grid.
    pub is_cooperative: bool,
}

impl Function {
    /// # Safety
    ///
    /// `params` has the bytes of each parameter, and the kernel is sound with them.
    pub unsafe fn launch(&self, config: LaunchConfig, params: &[Vec<u8>]) -> Result<()> {
        let params: Vec<_> = params.iter().map(Vec::as_ptr).collect();
        let (grid, block) = (config.grid, config.block);
        macro_rules! launch {
            ($name:ident $(, $extra:expr)?) => {
                call!(self.cuda, $name(
                    self.handle => Handle,
                    grid.x => u32, grid.y => u32, grid.z => u32,
                    block.x => u32, block.y => u32, block.z => u32,
                    config.shared_bytes => u32,
                    null_mut() => Handle,
                    params.as_ptr() => *const *const u8
                    $(, $extra => Handle)?
                ))
            };
        }
        // SAFETY: the caller vouches for the parameters, which the driver copies at once.
        unsafe {
            match self.is_cooperative {
                true => launch!(cuLaunchCooperativeKernel),
                false => launch!(cuLaunchKernel, null_mut()),
            }
        }
    }
}
