//! What nvcc takes and clang does not. The conformance cases `dialect_*` check the values.

use gpukernel_build::Selection;

use crate::{Package, accepted, assert_fails, read};

#[test]
fn each_variant_builds_without_a_warning() {
    let source = include_str!("dialect.cu");
    let response =
        gpukernel_compiler::signatures(&Package::new(&[("k.cu", &source)]).request("k.cu"));
    assert_eq!(response.diagnostics, []);
    let artifact = accepted(response);
    assert_eq!(artifact.refused, []);
    assert_eq!(artifact.kernels.len(), source.matches("__global__").count());
}

#[test]
fn what_is_not_repaired_says_how_to_mend_it() {
    let source = "__device__ int twice(auto x) { return 2 * x; }
        __global__ void k(int* x) { *x = twice(*x); }";
    let parts = ["k.cu:1: 'auto' not allowed", "a difference from nvcc: set `std` to `c++20`"];
    assert_fails(&read("k.cu", source, Selection::All), &parts);
}

#[test]
fn two_functions_do_not_silently_part_with_one_shared_variable() {
    let source = "__device__ int peek() { extern __shared__ int board[8]; return board[1]; }
        __global__ void k(int* x) { extern __shared__ int board[8]; board[*x] = 1; *x = peek(); }";
    assert_fails(&read("k.cu", source, Selection::All), &["cannot be 'extern'", "from nvcc"]);
}

#[test]
fn a_call_that_another_instance_finds_elsewhere_is_not_redirected() {
    let source = "template <class T> struct Base { __device__ int get(T) { return 1; } };
        template <class T> struct Derived : Base<T> { __device__ int run(T x) { return get(x); } };
        struct Key { __device__ friend int get(Key) { return 2; } };
        __global__ void by_argument(int* x) { *x = Derived<Key>().run(Key()); }
        __global__ void by_base(int* x) { *x = Derived<int>().run(1); }";
    let artifact = accepted(read("k.cu", source, Selection::All));
    assert_eq!(artifact.kernels[0].signature.name, "by_argument");
    assert!(artifact.refused[0].reason.to_string().contains("write `this->`"));
}

#[test]
fn a_host_function_is_refused_where_a_kernel_would_call_it() {
    let source = "int on_host();
        __host__ __device__ int either(bool is_host) { return is_host ? on_host() : 1; }
        __global__ void never(int* x) { *x = either(false); }
        __global__ void perhaps(int* x) { *x = either(*x); }";
    let package = Package::new(&[("k.cu", &source)]);
    let artifact = accepted(gpukernel_compiler::compile(&package.request("k.cu")));
    assert_eq!(artifact.kernels[0].signature.name, "never");
    let reason = artifact.refused[0].reason.to_string();
    assert!(reason.starts_with("k.cu:2: calling the host function `on_host`"), "{reason}");
}
