//! Tries one spelling of the wave primitives on a device.

use std::ptr;

use cl3::kernel::{CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, get_kernel_sub_group_info};
use cl3::types::cl_kernel;
use gpukernel_abi::wave::Wave;
use opencl3::command_queue::CommandQueue;
use opencl3::kernel::Kernel as ClKernel;
use opencl3::memory::{Buffer, CL_MEM_COPY_HOST_PTR};
use opencl3::types::CL_BLOCKING;

use crate::config::WARP;
use crate::device::Context;
use crate::driver::{self, During, NdRange};
use crate::error::{Error, Result};
use crate::launch::build::Recipe;

type TakesPart = fn(warp: u32) -> bool;

const KERNEL: &str = include_str!("check.cl");

/// Three warps: at width 64 a whole wave, and half of one.
const THREADS: u32 = 96;
const BLOCKS: u32 = 2;
/// Who takes part in each round.
const ROUNDS: [(&str, TakesPart); 4] = [
    ("in every warp", |_| true),
    ("in the first warp alone", |warp| warp == 0),
    ("in a loop whose length differs by warp", |warp| warp > 0),
    ("after the other warps have ended", |warp| warp == 1),
];
/// What each of a thread's words in a round tries.
const WORDS: [&str; 4] =
    ["a shuffle", "a ballot", "a barrier on shared memory", "a barrier on global memory"];
const UNWRITTEN: u32 = 0xdead_beef;

/// The program that [`run`] takes.
pub(super) fn source(wave: Wave, primitives: &str) -> String {
    format!("{}#define THREADS {THREADS}\n{primitives}\n{KERNEL}", wave.definitions())
}

/// What is wrong with the primitives, if anything. An error says nothing about them.
pub(super) fn run(
    context: &Context,
    wave: Wave,
    source: &str,
    options: &str,
) -> Result<Option<String>> {
    let recipe =
        Recipe { name: "check_waves", source, options, entry: "check_waves", one_work_item: false };
    let kernel = match recipe.build(context) {
        Ok(built) => built.kernel,
        Err(Error::Build { log, .. }) => {
            let line = log.lines().find(|line| line.contains("error")).unwrap_or(&log);
            return Ok(Some(format!("the driver cannot build them: {}", line.trim())));
        }
        Err(error) => return Err(error),
    };
    if wave.uses_sub_groups() {
        match sub_group_width(context, kernel.get(), THREADS) {
            Some(width) if width == wave.width => {}
            Some(width) => return Ok(Some(format!("the device's sub-groups are {width} wide"))),
            None => return Ok(Some("the driver does not tell the width of its sub-groups".into())),
        }
    }
    let mut words = vec![UNWRITTEN; expected().count()];
    launch(context, &kernel, &mut words)?;
    let wrong = words.into_iter().zip(expected()).find(|(got, (want, ..))| got != want);
    Ok(wrong.map(|(got, (want, what, round))| match got == UNWRITTEN || want == UNWRITTEN {
        true => format!("threads are numbered wrongly {round}"),
        false => format!("{what} is wrong {round}"),
    }))
}

/// The width that the driver gives a kernel's sub-groups in a work-group of `threads`.
pub fn sub_group_width(context: &Context, kernel: cl_kernel, threads: u32) -> Option<u32> {
    let local = [threads as usize, 1, 1];
    let width = get_kernel_sub_group_info(
        kernel,
        context.id(),
        CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
        size_of_val(&local),
        local.as_ptr().cast(),
    );
    width.ok()?.to_size().try_into().ok()
}

/// Each word of the output in order, with what it tries and in which round.
fn expected() -> impl Iterator<Item = (u32, &'static str, &'static str)> {
    let rounds = (0..BLOCKS).flat_map(|_| (0..).zip(ROUNDS));
    rounds.flat_map(|(round, (name, takes_part))| {
        (0..THREADS).flat_map(move |thread| {
            let words = match takes_part(thread / WARP) {
                true => words_of(thread, round),
                false => [UNWRITTEN; WORDS.len()],
            };
            words.into_iter().zip(WORDS).map(move |(word, what)| (word, what, name))
        })
    })
}

fn words_of(thread: u32, round: u32) -> [u32; WORDS.len()] {
    let (warp, lane) = (thread / WARP, thread % WARP);
    let value = |lane: u32| (warp * WARP + lane).wrapping_mul(0x9e37_79b1).wrapping_add(round);
    let shuffled = |lane: u32| value((lane * 5 + warp + 1) % WARP);
    let ballot = (0..WARP).map(|lane| (value(lane) >> 31) << lane).sum();
    [shuffled(lane), ballot, value(lane / 2), shuffled(lane / 2)]
}

/// It has a queue of its own, so that it waits for no stream.
fn launch(context: &Context, kernel: &ClKernel, words: &mut [u32]) -> Result<()> {
    let handle = context.handle()?;
    let queue = CommandQueue::create_default(handle, 0).during("clCreateCommandQueue")?;
    let range = NdRange {
        offset: [0; 3],
        global: [(BLOCKS * THREADS) as usize, 1, 1],
        local: [THREADS as usize, 1, 1],
    };
    let start = ptr::from_mut(words).cast();
    // SAFETY: the buffer has the length of `words`, within which the kernel stays, and the read
    // blocks.
    unsafe {
        let buffer = Buffer::<u32>::create(handle, CL_MEM_COPY_HOST_PTR, words.len(), start)
            .during("clCreateBuffer")?;
        kernel.set_arg(0, &buffer).during("clSetKernelArg")?;
        driver::enqueue_kernel(queue.get(), kernel.get(), &range, false)
            .during("clEnqueueNDRangeKernel")?;
        (queue.enqueue_read_buffer(&buffer, CL_BLOCKING, 0, words, &[]))
            .during("clEnqueueReadBuffer")?;
    }
    Ok(())
}
