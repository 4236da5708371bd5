//! Uses artifacts of format version 2: three declarations of one unit, with a function pointer, a
//! struct of views, a shuffle, a barrier, `printf` and an assert.

use gpukernel_rt::{Buffer, Device, LaunchConfig, Result, Stream, kernel};

#[kernel(source = "kernels/powers.cu")]
mod powers {}

#[kernel(source = "kernels/powers.cu", name = "choose<2>")]
fn choose_squares();

#[kernel(source = "kernels/powers.cu", name = "choose<3>", fast_math)]
fn choose_cubes();

/// Sums a power of the 64 integers that follow `before`.
fn sum(stream: &Stream, before: i32, exponent: i32) -> Result<()> {
    let values = Buffer::from_slice(stream, &Vec::from_iter(before..=before + 64))?;
    let job = powers::Job { values: values.slice(1..).into(), exponent };
    // SAFETY: the view has a value for each thread.
    unsafe { powers::sum::launch(stream, LaunchConfig::new(1, 64), job)? };
    stream.synchronize()
}

fn main() -> Result<()> {
    let (stream, one) = (Device::open_default()?.default_stream(), LaunchConfig::new(1, 1));
    // SAFETY: the kernel takes no pointer.
    unsafe { choose_squares::launch(&stream, one)? };
    sum(&stream, 0, 2)?;
    // SAFETY: likewise.
    unsafe { choose_cubes::launch(&stream, one)? };
    sum(&stream, 0, 3)?;
    println!("blocks done: {}", powers::blocks_done()?.read(&stream)?);
    println!("{}", sum(&stream, -2, 3).expect_err("a value is negative"));
    Ok(())
}
