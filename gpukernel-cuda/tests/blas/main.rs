//! cuBLAS's C functions against sums on the host. The numbers are small integers, so every order of
//! summation gives the same bits, and whole buffers are compared, with what lies between columns.

mod api;
mod arrays;
mod faults;
mod kernels;
mod products;
mod solutions;

use std::env;
use std::process::Command;

use gpukernel_cuda as _;

/// With `SHARE=3/16`, a long test does the fourth of 16 shares, so that processes can build side by side.
fn is_in_share(number: i32) -> bool {
    let share = env::var("SHARE").unwrap_or("0/1".into());
    let (share, shares) = share.split_once('/').unwrap();
    number % shares.parse::<i32>().unwrap() == share.parse::<i32>().unwrap()
}

/// Some tests again, with the choices that a GPU gets, on one as small as Apple's. Each further
/// type or transposition would cost a build.
#[test]
fn as_on_a_small_gpu() {
    let mut again = Command::new(env::current_exe().unwrap());
    again.env("GPUKERNEL_IMPOSE", "gpu,threads=256,shared=32768,specialized");
    let output = again.args(["every_edge", "pointers", "any_step"]).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 5 passed"), "{output:?}");
}
