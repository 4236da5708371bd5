//! A steady-state typed launch beside the OpenCL calls that one would write by hand, on the
//! default device.

use std::ptr::{null, null_mut};

use gpukernel_benches::{Result, medians, time};
use gpukernel_rt::opencl3::command_queue::CommandQueue;
use gpukernel_rt::opencl3::kernel::Kernel;
use gpukernel_rt::opencl3::memory::{self, CL_MEM_COPY_HOST_PTR, ClMem};
use gpukernel_rt::opencl3::program::Program;
use gpukernel_rt::{Buffer, Device, KernelArg, LaunchConfig, Stream, View, ViewMut, kernel};

#[kernel(source = "kernels/launch.cu")]
fn scale(n: i32, a: f32, x: &[f32], y: &mut [f32]);

#[derive(KernelArg)]
struct Eight<'a> {
    inputs: [View<'a, f32>; 7],
    output: ViewMut<'a, f32>,
}

#[kernel(source = "kernels/launch.cu")]
fn gather(job: Eight<'_>);

#[kernel(source = "kernels/launch.cu")]
fn gather_in_loop(job: Eight<'_>);

const ROUNDS: usize = 21;
const LAUNCHES: u32 = 2000;

/// Our stream, and a queue without profiling.
struct Queues(Stream, CommandQueue);

impl Queues {
    /// `typed` launches once, and `set_arguments` prepares `raw` for one launch. Both are told the
    /// number of the launch.
    fn compare(
        &self,
        what: &str,
        mut typed: impl FnMut(usize) -> gpukernel_rt::Result<()>,
        raw: &Kernel,
        set_arguments: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let library = cl3::load_library().as_ref().map_err(ToString::to_string)?;
        let (queue, kernel, one) = (self.1.get(), raw.get(), &1);
        let launch_raw = |turn| {
            set_arguments(turn)?;
            // The wrappers would ask for an event.
            let (no_offset, no_waits, no_event) = (null(), null(), null_mut());
            match library.clEnqueueNDRangeKernel(
                queue, kernel, 1, no_offset, one, one, 0, no_waits, no_event,
            ) {
                Some(0) => Result::Ok(()),
                code => Err(format!("clEnqueueNDRangeKernel returned {code:?}").into()),
            }
        };
        let times = medians(ROUNDS, 2, |side| {
            let total = time(|| {
                if side == 0 {
                    (0..LAUNCHES as usize).try_for_each(&mut typed)?;
                    return Ok(self.0.synchronize()?);
                }
                (0..LAUNCHES as usize).try_for_each(launch_raw)?;
                Ok(self.1.finish()?)
            });
            Ok(total? / LAUNCHES)
        })?;
        let ratio = times[0].div_duration_f64(times[1]);
        println!("{what:22} {:>9.2?} {:>9.2?} {ratio:6.2}", times[0], times[1]);
        Ok(())
    }
}

fn main() -> Result<()> {
    let device = Device::open_default()?;
    let (stream, context) = (device.default_stream(), device.cl_context()?);
    #[allow(deprecated, reason = "the OpenCL 1.2 call works on every driver")]
    let queues = Queues(stream.clone(), CommandQueue::create_default(context, 0)?);
    let source = include_str!("../../kernels/launch.cl");
    let program = Program::create_and_build_from_source(context, source, "")?;
    let config = LaunchConfig::new(1, 1);

    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for _ in 0..8 {
        ours.push(Buffer::from_slice(&stream, &[0.0f32])?);
        let zero = &mut 0.0f32 as *mut f32;
        // SAFETY: the driver copies that one number at once.
        theirs.push(unsafe {
            memory::Buffer::<f32>::create(context, CL_MEM_COPY_HOST_PTR, 1, zero.cast())
        }?);
    }
    let (output, inputs) = ours.split_last_mut().expect("there are eight");
    // The inputs change places at each launch, so that no argument can be left as it was.
    let input = |turn: usize| &inputs[turn % 7];
    let raw_input = |turn: usize| theirs[turn % 7].get();

    println!("{} ({})", device.name(), device.driver_version());
    println!("{:22}     typed       raw  ratio", "launch");
    let raw = Kernel::create(&program, "scale")?;
    queues.compare(
        "2 numbers, 2 pointers",
        // SAFETY: the kernel touches one element of each buffer.
        |turn| unsafe { scale::launch(&stream, config, 1, 2.0, input(turn), &mut *output) },
        &raw,
        // SAFETY: these are the kernel's parameters.
        |turn| unsafe {
            raw.set_arg(0, &1i32)?;
            raw.set_arg(1, &2.0f32)?;
            raw.set_arg(2, &raw_input(turn))?;
            Ok(raw.set_arg(3, &theirs[7].get())?)
        },
    )?;
    type Launch = unsafe fn(&Stream, LaunchConfig, Eight<'_>) -> gpukernel_rt::Result<()>;
    let structs: [(_, _, Launch); 2] = [
        ("a struct of 8 pointers", "gather", gather::launch),
        ("the same, in a loop", "gather_in_loop", gather_in_loop::launch),
    ];
    for (what, name, launch) in structs {
        let raw = Kernel::create(&program, name)?;
        queues.compare(
            what,
            |turn| {
                let inputs = std::array::from_fn(|index| input(turn + index).slice(..));
                let output = output.slice_mut(..);
                // SAFETY: the kernel touches one element of each buffer.
                unsafe { launch(&stream, config, Eight { inputs, output }) }
            },
            &raw,
            // SAFETY: these are the kernel's parameters.
            |turn| unsafe {
                (0..7)
                    .try_for_each(|index| raw.set_arg(index, &raw_input(turn + index as usize)))?;
                Ok(raw.set_arg(7, &theirs[7].get())?)
            },
        )?;
    }
    Ok(())
}
