use gpukernel_rt::{kernel, Buffer, DeviceCopy, HasInstance, Instance, LaunchConfig, Stream};

#[kernel(
    code = "template <class T, int N> __global__ void k(int n, T* x) { *x %= N; }",
    name = "k",
    instances(T = [i32, u8], N = [1, 4])
)]
fn rem<T, const N: usize>(n: i32, x: &mut [T]);

unsafe fn unlisted(stream: &Stream, config: LaunchConfig, x: &mut Buffer<i32>) {
    let _ = rem::<i32, 2>::launch(stream, config, 1, x);
    bounded::<f64>();
}

fn bounded<T>() where rem<T, 4>: Instance {}

unsafe fn unbounded<T: DeviceCopy>(stream: &Stream, config: LaunchConfig, x: &mut Buffer<T>) {
    let _ = rem::<T, 4>::launch(stream, config, 1, x);
}

trait Element: Sized + HasInstance<rem<Self, 4>> {}
impl Element for i64 {}

#[kernel(
    code = "template <class T, int N> __global__ void k(int n, T* x) { *x %= N; }",
    name = "k<T, 1>",
    instances(T = [i32, f32])
)]
fn one_is_invalid<T>(n: i32, x: &mut [T]);

type Whole = i32;

#[kernel(
    code = "template <class T, int N> __global__ void k(int n, T* x) { *x %= N; }",
    name = "k<T, 1>",
    instances(T = [Whole])
)]
fn unknown_in_cxx<T>(n: i32, x: &mut [T]);

// The first parameter is wrong in all three, and the second in one.
#[kernel(
    code = "template <class T, int N> __global__ void k(int n, T* x) { *x %= N; }",
    name = "k<T, 1>",
    instances(T = [i32, u8, u32 as "int"])
)]
fn mismatched<T>(n: u32, x: &mut [T]);

#[kernel(
    code = "template <class T, int N> __global__ void k(int n, T* x) { *x %= N; }",
    name = "k<T, 1>",
    instances(T = [i32, u8])
)]
fn out_of_bounds<T: std::ops::Neg>(n: i32, x: &mut [T]);

fn main() {}
