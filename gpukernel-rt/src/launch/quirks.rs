//! What a program is told of a device's fences and arithmetic, and the launches that they rule out.

use std::ptr;
use std::sync::OnceLock;

use gpukernel_abi::convention::define;
use gpukernel_abi::{Kernel, Program};
use opencl3::command_queue::CommandQueue;
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE, ClMem};
use opencl3::types::CL_BLOCKING;

use super::build::Recipe;
use crate::config::Dim3;
use crate::device::{Context, DeviceFence, Info, PerDevice};
use crate::driver::{self, During, NdRange};
use crate::error::{Error, Result};

static SOUND_FMA: PerDevice<OnceLock<bool>> = PerDevice::new();

const FUSED: Recipe<'static> = Recipe {
    name: "fused",
    source: include_str!("fma.cl"),
    options: "",
    entry: "fused",
    one_work_item: true,
};

/// The definitions that go before the program.
pub(super) fn definitions(program: &Program, context: &Context) -> String {
    let (info, ours) = (&context.info, !program.needs.verbatim);
    let flags = [
        (define::SCOPED_FENCES, language(program, info).is_some()),
        (define::CACHED_VOLATILE, program.looks_at.cached_volatile && info.fences.caches_volatile),
        (define::FAULTY_FMA, program.looks_at.faulty_fma && !has_sound_fma(context)),
        (define::FAULTY_GAMMA, program.looks_at.soft_double && info.driver.faulty_gamma),
        (define::SLOW_FMA, ours && info.slow_fma),
        (define::HIDDEN_ZEROS, ours && info.driver.folds_zeros),
    ];
    flags.iter().filter(|(_, set)| *set).map(|(name, _)| format!("#define {name} 1\n")).collect()
}

/// The build option that the program's fences need.
pub(super) fn language(program: &Program, info: &Info) -> Option<&'static str> {
    match info.fences.device {
        DeviceFence::Scoped(option) if program.looks_at.scoped_fences => Some(option),
        _ => None,
    }
}

/// In a grid of one block, the block's fence does as well as the device's.
pub(super) fn check_fences(
    kernel: &Kernel,
    program: &Program,
    context: &Context,
    grid: Dim3,
) -> Result<()> {
    let is_missing = context.info.fences.device == DeviceFence::Missing;
    if !is_missing || !program.needs.device_fence || grid.to_array() == [1; 3] {
        return Ok(());
    }
    Err(Error::Unsupported(format!(
        "kernel `{}` cannot run on {context} with more than one block: it orders memory between \
         blocks, with __threadfence or an atomic that is not relaxed, and the device's fences reach \
         only one block; split the kernel into two launches, or use __threadfence_block, \
         cuda::thread_scope_block or cuda::memory_order_relaxed where they are enough",
        kernel.signature.name
    )))
}

fn has_sound_fma(context: &Context) -> bool {
    let tried = || *SOUND_FMA.get(context).get_or_init(|| try_fma(context).unwrap_or(false));
    context.info.sound_fma.unwrap_or_else(tried)
}

/// Mesa reports no fma, whether it uses the hardware's or libclc's emulation. That one flushes
/// denormals, and gives itself away by the sign of this zero.
fn try_fma(context: &Context) -> Result<bool> {
    let (handle, kernel) = (context.handle()?, FUSED.build(context)?.kernel);
    // The OpenCL 1.2 call works on every driver.
    #[allow(deprecated)]
    let queue = CommandQueue::create_default(handle, 0).during("clCreateCommandQueue")?;
    let one = NdRange { offset: [0; 3], global: [1; 3], local: [1; 3] };
    let mut bits = [u32::MAX];
    // SAFETY: these are the kernel's parameters, and it writes the buffer's one word.
    unsafe {
        let result = Buffer::<u32>::create(handle, CL_MEM_READ_WRITE, 1, ptr::null_mut())
            .during("clCreateBuffer")?;
        kernel.set_arg(0, &result.get()).during("clSetKernelArg")?;
        for (index, operand) in (1..).zip([0.0f32, -2.0, 0.0]) {
            kernel.set_arg(index, &operand).during("clSetKernelArg")?;
        }
        driver::enqueue_kernel(queue.get(), kernel.get(), &one, false)
            .during("clEnqueueNDRangeKernel")?;
        (queue.enqueue_read_buffer(&result, CL_BLOCKING, 0, &mut bits, &[]))
            .during("clEnqueueReadBuffer")?;
    }
    Ok(bits == [0])
}
