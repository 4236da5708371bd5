use gpukernel_rt::kernel;

type Count = u32;

#[kernel(code = "__global__ void k(int n, const float* x, float4* y) {}", name = "k")]
fn too_few(n: i32, x: &[f32]);

#[kernel(code = "__global__ void k(int n, const float* x, float4* y) {}", name = "k")]
fn too_many(n: i32, x: &[f32], y: &mut [[f32; 4]], z: f32);

#[kernel(code = "__global__ void k(int n, const float* x, float4* y) {}", name = "k")]
fn types(n: Count, x: &[f64], y: &mut [i32]);

#[kernel(code = "__global__ void k(int n, const float* x, float4* y) {}", name = "k")]
fn mutability(n: i32, x: &mut [f32], y: Option<&[[f32; 4]]>);

#[kernel(code = "__global__ void k(int n, const float* x, float4* y) {}", name = "k")]
fn specialised(n: i32, #[specialize] x: &[f32], y: &mut [[f32; 4]]);

#[kernel(code = "__global__ void k(int n, float* x) {}", specialize = ["m", "k::x"])]
mod keys {}

#[kernel(code = "__global__ void k(bool flag, float* x, long n) {}", name = "k")]
fn kinds(flag: u8, x: u64, n: &[i64]);

#[kernel(code = "__global__ void k(long n) {} __global__ void k(long long n) {}", name = "k")]
fn no_overload(n: f32);

#[kernel(code = "__global__ void k(long n) {} __global__ void k(long long n) {}", name = "k")]
fn two_overloads(n: i64);

fn main() {}
