//! Which functions stay calls.

use super::Package;

/// Whether a kernel still has a call after 40 of `mix`, which `before` or `inside` defines.
fn stays_a_call(before: &str, inside: &str) -> bool {
    let body = "x = (x ^ in[x & 255]) * 31 + (x >> 7);".repeat(16);
    let calls = "mix(in, x);".repeat(40);
    let text = format!(
        "#define BODY {{ {body} }}
        {before}
        __global__ void k(const unsigned* in, unsigned* out) {{
            unsigned x = threadIdx.x; {inside} {calls} *out = x;
        }}"
    );
    let package = Package::new(&[("k.cu", &text)]);
    gpukernel_compiler::ir_text(&package.request("k.cu")).unwrap().contains("call.f")
}

#[test]
fn a_lambda_that_captures_references_is_inlined_where_a_function_is_not() {
    assert!(stays_a_call("__device__ void mix(const unsigned* in, unsigned& x) BODY", ""));
    assert!(stays_a_call("", "auto mix = [](const unsigned* in, unsigned& x) BODY;"));
    assert!(!stays_a_call("", "auto mix = [&](const unsigned*, unsigned) BODY;"));
}
