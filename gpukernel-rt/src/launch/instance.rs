//! One build of a program, and the arguments that the driver holds for it.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Arc;

use cl3::kernel as cl;
use cl3::types::{cl_kernel, cl_mem};
use gpukernel_abi::{DriverArg, Program};
use opencl3::kernel::Kernel as ClKernel;

use super::build::{Built, Unsaved};
use super::geometry::{self, Geometry};
use super::packer::{Binding, Packer};
use crate::config::LaunchConfig;
use crate::device::{Context, Info};
use crate::driver::During;
use crate::driver::fork::ParentOwned;
use crate::error::Result;
use crate::memory::{AddressMap, Allocation};
use crate::queue::{Command, Status};

/// In [`Instance::set`], an argument that has to be set whatever its value.
const UNKNOWN: u64 = u64::MAX;
const NULL: u64 = 0;
/// Any address in shared virtual memory.
const SHARED: u64 = u64::MAX - 1;

/// Its owner's lock serialises `clSetKernelArg`.
pub(super) struct Instance {
    kernel: ParentOwned<ClKernel>,
    /// An index into the kernel's programs.
    pub program: usize,
    pub unsaved: Option<Unsaved>,
    pub max_work_group: usize,
    static_shared_bytes: u64,
    block_in_buffer: bool,
    /// What each argument was last set to: a buffer's id, or a size of `local` memory.
    set: Vec<u64>,
    /// By index in the artifact, the variables that it can reach; found at its first launch.
    pub variables: Option<Vec<Option<Arc<Allocation>>>>,
    /// The generation of the shared virtual memory that the driver has been told of.
    svm_generation: u64,
}

impl Instance {
    pub fn new(
        context: &Context,
        Built { kernel, unsaved }: Built,
        index: usize,
        program: &Program,
        block_in_buffer: bool,
    ) -> Self {
        let info = &context.info;
        let own_limit = (kernel.get_work_group_size(context.id()).ok())
            .filter(|_| !info.driver.understates_work_groups);
        let static_shared_bytes = match program.needs.verbatim {
            true => kernel.get_local_mem_size(context.id()).unwrap_or(0),
            false => program.shared_bytes.into(),
        };
        Self {
            kernel: ParentOwned::new(kernel),
            program: index,
            unsaved,
            max_work_group: own_limit.unwrap_or(info.max_work_group),
            static_shared_bytes,
            block_in_buffer,
            set: vec![UNKNOWN; program.args.len()],
            variables: None,
            svm_generation: 0,
        }
    }

    pub fn handle(&self) -> cl_kernel {
        self.kernel.get()
    }

    /// Whether the device can run this build in that shape.
    pub fn check(
        &self,
        program: &Program,
        info: &Info,
        geometry: &Geometry,
        config: &LaunchConfig,
        packer: &Packer,
    ) -> Result<(), String> {
        geometry.check_work_group(program, info, self.max_work_group)?;
        geometry::check_shared_memory(program, info, self.static_shared_bytes, config, packer)
    }

    /// Starts over with a new kernel object if an argument changes between a buffer and shared
    /// virtual memory, which have different setters. A driver may remember the first: NVIDIA's
    /// answers `CL_INVALID_KERNEL_ARGS` to a series of launches that mixes them.
    pub fn keep_setters_apart(&mut self, program: &Program, packer: &Packer) -> Result<()> {
        let changes = program.args.iter().zip(&self.set).any(|(&arg, &set)| {
            matches!(arg, DriverArg::Pointer(slot)
                if set != UNKNOWN && (set == SHARED) != packer.is_shared(slot as usize))
        });
        if changes {
            let built = self.kernel.program().during("clGetKernelInfo")?;
            let entry = CString::new(&*program.entry).unwrap_or_default();
            let kernel = cl::create_kernel(built, &entry).during("clCreateKernel")?;
            self.kernel = ParentOwned::new(ClKernel::new(kernel));
            self.set.fill(UNKNOWN);
            self.svm_generation = 0;
        }
        Ok(())
    }

    /// Tells the driver which shared virtual memory the kernel may reach through stored pointers.
    pub fn declare_shared_memory(&mut self, map: &AddressMap) -> Result<()> {
        if map.generation != self.svm_generation {
            let addresses = map.addresses();
            let (size, list) = (size_of_val(&addresses[..]), addresses.as_ptr().cast());
            let what = cl::CL_KERNEL_EXEC_INFO_SVM_PTRS;
            // SAFETY: the list holds live allocations of the kernel's context, each a pointer wide.
            unsafe { cl::set_kernel_exec_info(self.handle(), what, size, list) }
                .during("clSetKernelExecInfo")?;
            self.svm_generation = map.generation;
        }
        Ok(())
    }

    /// Returns the buffer of the argument block, if it needs one. It must outlive the enqueue.
    ///
    /// # Safety
    ///
    /// The memory in `packer` is still borrowed.
    pub unsafe fn set_arguments(
        &mut self,
        program: &Program,
        command: &mut Command,
        geometry: &Geometry,
        config: &LaunchConfig,
        packer: &Packer,
        status: Option<Status>,
    ) -> Result<Option<Allocation>> {
        let (kernel, bytes) = (self.handle(), packer.block());
        let block = (self.block_in_buffer)
            .then(|| Allocation::with_contents(command.queue.context, bytes))
            .transpose()?;
        let variables = self.variables.as_deref().unwrap_or_default();
        for ((index, &arg), set) in (0..).zip(&program.args).zip(&mut self.set) {
            let argument = Argument { kernel, index, set };
            match arg {
                DriverArg::Block => match &block {
                    Some(buffer) => argument.pointer(Binding::Buffer(buffer)),
                    None => argument.value(UNKNOWN, bytes.len(), bytes.as_ptr().cast()),
                },
                DriverArg::Pointer(slot) => {
                    // SAFETY: the caller vouches for the borrow.
                    argument.pointer(unsafe { packer.binding(slot as usize) })
                }
                DriverArg::Variable(variable, _) => {
                    let variable = variables[variable as usize].as_deref();
                    argument.pointer(variable.map_or(Binding::Null, Binding::Buffer))
                }
                DriverArg::Status => match &status {
                    Some(status) => argument.buffer(status.id, status.buffer),
                    None => unreachable!("a program that takes a status buffer is given one"),
                },
                DriverArg::Scratch { .. } => {
                    argument.pointer(Binding::Buffer(command.scratch(geometry.scratch_bytes)?))
                }
                DriverArg::DynamicShared
                | DriverArg::LocalParam(_)
                | DriverArg::Exchange { .. } => {
                    let bytes = geometry::local_bytes(arg, config, packer).unwrap_or_default();
                    argument.value(bytes, bytes as usize, ptr::null())
                }
            }?;
        }
        Ok(block)
    }
}

/// One argument of a kernel whose lock is held.
struct Argument<'a> {
    kernel: cl_kernel,
    index: u32,
    set: &'a mut u64,
}

impl Argument<'_> {
    /// `value` is null or has `size` bytes. The call is skipped if `identity` is what was last set.
    fn value(self, identity: u64, size: usize, value: *const c_void) -> Result<()> {
        if identity == UNKNOWN || identity != *self.set {
            *self.set = UNKNOWN;
            // SAFETY: no other thread uses the kernel, and the driver copies the value at once.
            unsafe { cl::set_kernel_arg(self.kernel, self.index, size, value) }
                .during("clSetKernelArg")?;
            *self.set = identity;
        }
        Ok(())
    }

    fn buffer(self, identity: u64, handle: cl_mem) -> Result<()> {
        self.value(identity, size_of_val(&handle), (&raw const handle).cast())
    }

    fn pointer(self, binding: Binding<'_>) -> Result<()> {
        match binding {
            Binding::Null => self.buffer(NULL, ptr::null_mut()),
            Binding::Buffer(allocation) => self.buffer(allocation.id, allocation.handle()),
            Binding::Svm(address) => {
                *self.set = UNKNOWN;
                // SAFETY: no other thread uses the kernel, and the allocation is live.
                unsafe { cl::set_kernel_arg_svm_pointer(self.kernel, self.index, address.at(0)) }
                    .during("clSetKernelArgSVMPointer")?;
                *self.set = SHARED;
                Ok(())
            }
        }
    }
}
