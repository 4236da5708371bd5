//! A kernel of a module: what it reports, and the forms in which it takes arguments.

use std::ffi::c_void;
use std::slice;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use gpukernel_abi::convention::MAX_THREADS;
use gpukernel_abi::{Kernel, Program, Target};
use gpukernel_rt::__private::raw;
use gpukernel_rt::LaunchConfig;

use super::attributes::{DEFAULT_SHARED, MOST_BLOCKS_PER_UNIT, MOST_SHARED};
use super::device::Device;
use super::error::{Code, Result};
use super::handles::Handles;
use super::module::{Module, Traits};

/// OpenCL does not tell. Too many make a grid smaller than it could be; too few could hang one.
const ASSUMED_REGISTERS: u32 = 64;
/// Any grid can synchronise here, so only those that no NVIDIA GPU holds are refused.
const MOST_COOPERATIVE_BLOCKS: u64 = 8192;

static FUNCTIONS: Handles<Function> = Handles::new();

#[derive(Clone)]
pub(crate) struct Function {
    pub module: Arc<Module>,
    pub index: usize,
}

/// The bytes of each of a kernel's parameters.
#[derive(Clone, Copy)]
pub(crate) enum Arguments<'a> {
    Addresses(&'a [*const c_void]),
    Values(&'a [&'a [u8]]),
    /// At the offsets of the kernel's layout.
    Block(&'a [u8]),
}

/// The [`Arguments`] of one of our own kernels, from numbers of its parameters' sizes.
macro_rules! args {
    ($($value:expr),* $(,)?) => { $crate::model::Arguments::Values(&[$(&$value.to_ne_bytes()),*]) };
}
pub(crate) use args;

/// A launch that can be kept.
#[derive(Clone)]
pub(crate) struct KernelCall {
    pub function: Function,
    pub config: LaunchConfig,
    /// For [`Arguments::Block`].
    pub block: Vec<u8>,
}

impl Module {
    /// The kernel with this symbol or, failing that, this C++ name.
    pub fn function(self: &Arc<Self>, name: &str) -> Result<Function> {
        Ok(Function { module: Arc::clone(self), index: self.kernel_index(name)? })
    }

    /// Makes the handles of its functions invalid, so that they do not keep it loaded.
    pub fn forget_handles(&self) {
        for &handle in self.traits.iter().filter_map(|traits| traits.handle.get()) {
            drop(FUNCTIONS.remove(handle));
        }
    }
}

impl Function {
    /// Its `CUfunction`.
    pub fn handle(&self) -> usize {
        *self.traits().handle.get_or_init(|| FUNCTIONS.insert(self.clone()))
    }

    pub fn find(handle: usize) -> Result<Arc<Self>> {
        FUNCTIONS.get(handle)
    }

    pub fn kernel(&self) -> &Kernel {
        &self.module.artifact.kernels[self.index]
    }

    pub(super) fn traits(&self) -> &Traits {
        &self.module.traits[self.index]
    }

    /// The offset of each parameter in the block, and its size.
    pub fn parameters(&self) -> impl Iterator<Item = (usize, usize)> {
        let (kernel, types) = (self.kernel(), &self.module.artifact.types);
        let sizes = kernel.signature.params.iter().map(|param| types[param.ty].size as usize);
        kernel.layout.params.iter().map(|&offset| offset as usize).zip(sizes)
    }

    /// C's array of the parameters' addresses.
    ///
    /// # Safety
    ///
    /// It is null, or has a valid or null pointer for each parameter, for as long as it is used.
    pub unsafe fn addresses<'a>(&self, array: *const *const c_void) -> Result<Arguments<'a>> {
        let count = self.kernel().layout.params.len();
        if count == 0 {
            return Ok(Arguments::Addresses(&[]));
        }
        Code::INVALID_VALUE.unless(!array.is_null())?;
        // SAFETY: the caller vouches for the array.
        let all = unsafe { slice::from_raw_parts(array, count) };
        Code::INVALID_VALUE.unless(all.iter().all(|address| !address.is_null()))?;
        Ok(Arguments::Addresses(all))
    }

    /// Fills a block of the layout's size.
    pub(super) fn pack(&self, arguments: Arguments<'_>, block: &mut [u8]) -> Result<()> {
        if let Arguments::Values(values) = arguments {
            let sizes = self.parameters().map(|(_, size)| size);
            assert!(sizes.eq(values.iter().map(|it| it.len())), "{}", self.kernel().signature);
        }
        for (index, (offset, size)) in self.parameters().enumerate() {
            let from = match arguments {
                Arguments::Addresses(all) => all[index].cast(),
                Arguments::Values(values) => values[index].as_ptr(),
                Arguments::Block(all) => {
                    all.get(offset..offset + size).ok_or(Code::INVALID_VALUE)?.as_ptr()
                }
            };
            // SAFETY: each form has that many bytes there. The copy is untyped, for their padding.
            unsafe { block[offset..][..size].as_mut_ptr().copy_from_nonoverlapping(from, size) };
        }
        Ok(())
    }

    /// Checks a launch, and keeps it.
    pub fn bind(&self, config: LaunchConfig, arguments: Arguments<'_>) -> Result<KernelCall> {
        self.check(&config)?;
        let mut block = vec![0; self.kernel().layout.size as usize];
        self.pack(arguments, &mut block)?;
        Ok(KernelCall { function: self.clone(), config, block })
    }

    pub(super) fn check(&self, config: &LaunchConfig) -> Result<()> {
        let fits = raw::is_valid(config, self.kernel().max_threads)
            && (config.shared_bytes == 0 || config.shared_bytes <= self.most_dynamic_shared());
        Code::INVALID_VALUE.unless(fits)
    }

    pub fn check_cooperative(config: &LaunchConfig) -> Result<()> {
        let blocks = [config.grid.y, config.grid.z].map(u64::from);
        let blocks = blocks.into_iter().fold(config.grid.x.into(), u64::saturating_mul);
        Code::COOPERATIVE_LAUNCH_TOO_LARGE.unless(blocks <= MOST_COOPERATIVE_BLOCKS)
    }

    /// The program whose sizes are nearest to the source's.
    fn plainest(&self) -> Option<&Program> {
        self.kernel()
            .programs
            .iter()
            .filter(|it| it.target != Target::Cpu)
            .min_by_key(|it| it.shared_bytes)
    }

    pub fn static_shared(&self) -> u32 {
        self.plainest().map_or(0, |program| program.shared_bytes)
    }

    fn most_dynamic_shared(&self) -> u32 {
        let set = self.traits().most_dynamic_shared.load(Ordering::Relaxed);
        u32::try_from(set).unwrap_or_else(|_| DEFAULT_SHARED.saturating_sub(self.static_shared()))
    }

    fn most_threads(&self) -> u32 {
        self.kernel().max_threads.unwrap_or(MAX_THREADS).min(MAX_THREADS)
    }

    /// The value of a `CUfunction_attribute`, whose numbers `cudaFuncAttribute` shares.
    pub fn attribute(&self, which: i32) -> Result<i32> {
        let constants = self.module.artifact.variables.iter().filter(|it| it.constant);
        Ok(match which {
            0 => self.most_threads(),
            1 => self.static_shared(),
            2 => constants.map(|variable| variable.size as u32).sum(),
            3 => self.plainest().map_or(0, |program| program.private_bytes),
            4 => ASSUMED_REGISTERS,
            5 | 6 => self.module.arch,
            8 => self.most_dynamic_shared(),
            9 => return Ok(self.traits().carveout.load(Ordering::Relaxed)),
            // The cache's mode, and clusters.
            7 | 10..=15 => 0,
            _ => return Err(Code::INVALID_VALUE.into()),
        } as i32)
    }

    /// Shared memory beyond the device's own is granted, and lies in global memory.
    pub fn set_attribute(&self, which: i32, value: i32) -> Result<()> {
        let most = MOST_SHARED.saturating_sub(self.static_shared()) as i32;
        let setting = match which {
            8 if (0..=most).contains(&value) => &self.traits().most_dynamic_shared,
            9 if (-1..=100).contains(&value) => &self.traits().carveout,
            _ => return Err(Code::INVALID_VALUE.into()),
        };
        setting.store(value, Ordering::Relaxed);
        Ok(())
    }

    /// How many such blocks a compute unit runs at once.
    pub fn occupancy(&self, device: &Device, threads: i32, dynamic_shared: usize) -> Result<i32> {
        Code::INVALID_VALUE.unless(threads > 0)?;
        let threads = threads as u32;
        if threads > self.most_threads() || dynamic_shared > self.most_dynamic_shared() as usize {
            return Ok(0);
        } else if device.is_cpu() {
            return Ok(1);
        }
        let by_registers = (65536 / ASSUMED_REGISTERS) / threads.next_multiple_of(32);
        let shared = self.static_shared() + dynamic_shared as u32;
        let by_shared = device.shared_bytes().checked_div(shared).unwrap_or(u32::MAX);
        Ok(by_registers.min(by_shared).clamp(1, MOST_BLOCKS_PER_UNIT) as i32)
    }

    /// The most dynamic shared memory with which a unit still runs that many such blocks.
    pub fn available_shared(&self, device: &Device, blocks: i32, threads: i32) -> Result<usize> {
        Code::INVALID_VALUE.unless(blocks > 0 && threads > 0)?;
        let each = (device.shared_bytes() / blocks as u32).saturating_sub(self.static_shared());
        Ok(each.min(self.most_dynamic_shared()) as usize)
    }
}
