//! One build of a program, and the arguments that the driver holds for it.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use cl3::kernel as cl;
use cl3::types::{cl_kernel, cl_mem};
use gpukernel_abi::{DriverArg, Program};
use opencl3::kernel::Kernel as ClKernel;

use super::build::{Built, Unsaved};
use super::fit::{Demand, Fit, Room};
use super::geometry::Geometry;
use super::heap::Heap;
use super::packer::{Binding, Packer};
use super::waves;
use crate::config::LaunchConfig;
use crate::device::Context;
use crate::driver::fork::ParentOwned;
use crate::driver::{ClEvent, Driver, During, NdRange};
use crate::error::Result;
use crate::memory::{AddressMap, Allocation};
use crate::queue::{Command, Scratch, Status};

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
    pub fit: Fit,
    pub room: Room,
    /// What the driver reports, even if it is known to run more.
    reported: Room,
    pub block_in_buffer: bool,
    /// The shape and the enqueue of its last launch, if a [like one](super::routine) needs no more.
    pub routine: Option<(LaunchConfig, NdRange)>,
    /// What each argument was last set to: a buffer's id, or a size of `local` memory.
    set: Vec<u64>,
    /// By index in the artifact, the variables that it can reach; found at its first launch.
    pub variables: Option<Vec<Option<Arc<Allocation>>>>,
    /// The generation of the shared virtual memory that the driver has been told of.
    svm_generation: u64,
    /// For numbers of threads, what the driver has said of its sub-groups.
    widths: Vec<(u32, Option<u32>)>,
    /// It is there during a launch that is to be timed.
    pub stopwatch: Option<Stopwatch>,
}

/// The events of a launch's first and last enqueues.
#[derive(Default)]
pub(super) struct Stopwatch(Option<(ClEvent, Option<ClEvent>)>);

impl Stopwatch {
    pub fn add(&mut self, event: ClEvent) {
        match &mut self.0 {
            Some((_, last)) => *last = Some(event),
            none => *none = Some((event, None)),
        }
    }

    fn last(&self) -> Option<&ClEvent> {
        self.0.as_ref().map(|(first, last)| last.as_ref().unwrap_or(first))
    }

    pub fn has_stopped(&self) -> bool {
        self.last().is_none_or(|event| event.has_ended().unwrap_or(true))
    }

    /// A launch that has failed has none.
    pub fn time(&self, driver: &Driver) -> Option<Duration> {
        let start = self.0.as_ref()?.0.start_ns(driver).ok()?;
        let time = self.last()?.end_ns(driver).ok()?.checked_sub(start)?;
        (time > 0).then(|| Duration::from_nanos(time))
    }
}

impl Instance {
    pub fn new(
        context: &Context,
        Built { kernel, unsaved }: Built,
        index: usize,
        program: &Program,
        fit: Fit,
        block_in_buffer: bool,
    ) -> Self {
        let info = &context.info;
        // A driver may pad the arrays, or add some of its own.
        let own_bytes = kernel.get_local_mem_size(context.id()).unwrap_or(0);
        let reported = Room {
            work_items: kernel.get_work_group_size(context.id()).unwrap_or(info.max_work_group),
            static_bytes: match program.needs.verbatim {
                true => own_bytes,
                false => own_bytes.max(program.shared_bytes.into()),
            },
        };
        let mut room = reported;
        if info.driver.understates_work_groups {
            room.work_items = info.max_work_group;
            if !program.needs.verbatim {
                room.static_bytes = program.shared_bytes.into();
            }
        }
        let has_shape = (kernel.get_compile_work_group_size(context.id()))
            .is_ok_and(|shape| shape.iter().any(|&size| size != 0));
        let imposed = info.imposed_on_kernels[usize::from(has_shape)];
        room.work_items = room.work_items.min(info.max_work_group).min(imposed);
        Self {
            kernel: ParentOwned::new(kernel),
            program: index,
            unsaved,
            fit,
            room,
            reported,
            block_in_buffer,
            routine: None,
            set: vec![UNKNOWN; program.args.len()],
            variables: None,
            svm_generation: 0,
            widths: Vec::new(),
            stopwatch: None,
        }
    }

    pub fn handle(&self) -> cl_kernel {
        self.kernel.get()
    }

    /// The width of the sub-groups in a work-group of that many threads.
    pub fn sub_group_width(&mut self, context: &Context, threads: u32) -> Option<u32> {
        if let Some(&(_, width)) = self.widths.iter().find(|(known, _)| *known == threads) {
            return width;
        }
        let width = waves::sub_group_width(context, self.handle(), threads);
        self.widths.push((threads, width));
        width
    }

    /// After the driver has refused a launch, believes as much of what it reports as explains that.
    /// Returns whether anything does.
    pub fn learn_from_refusal(&mut self, demand: &Demand<'_>) -> bool {
        let lessons = [
            Room { static_bytes: self.reported.static_bytes, ..self.room },
            Room { work_items: self.reported.work_items.min(self.room.work_items), ..self.room },
        ];
        let lesson = lessons.into_iter().find(|&room| demand.check(self.fit, room).is_err());
        self.room = lesson.unwrap_or(self.room);
        lesson.is_some()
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
        demand: &Demand<'_>,
        command: &mut Command,
        geometry: &Geometry,
        packer: &Packer,
        status: Option<Status>,
        frames: Option<&Allocation>,
    ) -> Result<Option<Allocation>> {
        let (kernel, bytes) = (self.handle(), packer.block());
        let block = (self.block_in_buffer)
            .then(|| Allocation::with_contents(command.queue.context, bytes))
            .transpose()?;
        let variables = self.variables.as_deref().unwrap_or_default();
        for ((index, &arg), set) in (0..).zip(&demand.program.args).zip(&mut self.set) {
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
                    let buffer = command.scratch(Scratch::Threads, geometry.scratch_bytes)?;
                    argument.pointer(Binding::Buffer(buffer))
                }
                DriverArg::Shadow { .. } => {
                    let buffer = command.scratch(Scratch::Shadow, geometry.shadow_bytes)?;
                    argument.pointer(Binding::Buffer(buffer))
                }
                DriverArg::Frames(_) => {
                    argument.pointer(frames.map_or(Binding::Null, Binding::Buffer))
                }
                // It is set for each enqueue.
                DriverArg::Phase => Ok(()),
                DriverArg::Heap { .. } => {
                    let heap = Heap::of(command.queue.context).memory();
                    argument.pointer(heap.map_or(Binding::Null, Binding::Buffer))
                }
                DriverArg::DynamicShared | DriverArg::Exchange { .. }
                    if self.fit.shared_in_buffer =>
                {
                    argument.pointer(Binding::Null)
                }
                DriverArg::DynamicShared
                | DriverArg::LocalParam(_)
                | DriverArg::Exchange { .. } => {
                    let bytes = demand.local_bytes(arg).unwrap_or_default();
                    argument.value(bytes, bytes as usize, ptr::null())
                }
            }?;
        }
        if let Some((bytes, places)) = geometry.shared {
            let (index, mut set) = (self.set.len() as u32 + u32::from(self.fit.in_parts), UNKNOWN);
            let buffer = Binding::Buffer(command.scratch(Scratch::Shared, bytes)?);
            Argument { kernel, index, set: &mut set }.pointer(buffer)?;
            self.set_vector(index + 1, places)?;
        }
        Ok(block)
    }

    /// Sets the arguments that do not follow from the shape, for a build that has no others.
    ///
    /// # Safety
    ///
    /// The memory in `packer` is still borrowed.
    #[inline]
    pub unsafe fn set_block_and_pointers(
        &mut self,
        program: &Program,
        packer: &Packer,
    ) -> Result<()> {
        let (kernel, bytes) = (self.handle(), packer.block());
        for ((index, &arg), set) in (0..).zip(&program.args).zip(&mut self.set) {
            let argument = Argument { kernel, index, set };
            match arg {
                DriverArg::Block => argument.value(UNKNOWN, bytes.len(), bytes.as_ptr().cast())?,
                DriverArg::Pointer(slot) => {
                    // SAFETY: the caller vouches for the borrow.
                    argument.pointer(unsafe { packer.binding(slot as usize) })?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Tells a build that runs in parts which block the next enqueue starts with.
    pub fn set_origin(&mut self, [x, y, z]: [usize; 3]) -> Result<()> {
        match self.fit.in_parts {
            true => self.set_vector(self.set.len() as u32, [x as u32, y as u32, z as u32, 0]),
            false => Ok(()),
        }
    }

    pub fn set_phase(&mut self, program: &Program, phase: u32) -> Result<()> {
        let index = program.args.iter().position(|&arg| arg == DriverArg::Phase);
        index.map_or(Ok(()), |index| self.set_vector(index as u32, [phase]))
    }

    fn set_vector<const N: usize>(&mut self, index: u32, words: [u32; N]) -> Result<()> {
        let mut set = UNKNOWN;
        let argument = Argument { kernel: self.handle(), index, set: &mut set };
        argument.value(UNKNOWN, size_of_val(&words), words.as_ptr().cast())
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
    #[inline(always)]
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

    #[inline(always)]
    fn buffer(self, identity: u64, handle: cl_mem) -> Result<()> {
        self.value(identity, size_of_val(&handle), (&raw const handle).cast())
    }

    #[inline(always)]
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
