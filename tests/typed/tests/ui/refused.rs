#![deny(warnings)]

use gpukernel_rt::{kernel, LaunchConfig, Stream, NULL};

macro_rules! with_source {
    ($code:literal) => {
        #[kernel(code = $code)]
        mod all {}

        #[kernel(code = $code, only = ["bad"])]
        mod asked {}

        #[kernel(code = $code)]
        fn bad(out: &mut [i32]);
    };
}

with_source!(
    "__device__ int undefined();
__device__ int helper() { return undefined(); }
__global__ void bad(int* out) { *out = helper(); }
__global__ void good(int* out) { *out = 1; }"
);

pub unsafe fn uses(stream: &Stream, config: LaunchConfig) {
    let _ = all::good::launch(stream, config, NULL);
    let _ = all::bad::launch(stream, config, NULL);
}

fn main() {}
