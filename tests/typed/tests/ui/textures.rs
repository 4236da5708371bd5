use gpukernel_rt::{Buffer, DeviceCopy, LaunchConfig, Stream, Surface, Texture, kernel};

macro_rules! declare {
    ($($item:item)*) => {$(
        #[kernel(name = "k", code = "
            struct Job { cudaTextureObject_t image; };
            __global__ void k(cudaTextureObject_t t, Job job, size_t n, float* o) { *o = tex2D<float>(t, n, 0); }")]
        $item
    )*};
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Job {
    image: u64,
}

declare! {
    fn integers(t: u64, job: Job, n: &Texture<f32>, o: &mut [f32]);
    fn others(t: &[f32], job: &Surface<f32>, n: usize, o: &mut [f32]);
}

#[kernel(code = "__global__ void k(cudaTextureObject_t t, float* o) { *o = tex2D<float>(t, 0, 0); }")]
mod generated {}

fn calls(stream: &Stream, config: LaunchConfig, buffer: &Buffer<f32>, out: &mut Buffer<f32>) {
    let _ = unsafe { generated::k::launch(stream, config, buffer, &mut *out) };
    let _ = unsafe { generated::k::launch(stream, config, 7u64, out) };
}

fn main() {}
