use gpukernel_rt::{kernel, Buffer, LaunchConfig, Stream};

#[kernel(code = "__global__ void copy(const float4* x, float4* y) {}")]
fn copy(x: &[[f32; 4]], y: &mut [[f32; 4]]);

unsafe fn wrong(stream: &Stream, config: LaunchConfig, x: Buffer<f32>, mut y: Buffer<f32>) {
    let _ = copy::launch(stream, config, &x, &mut y);
}

unsafe fn as_suggested(stream: &Stream, config: LaunchConfig, x: Buffer<f32>, mut y: Buffer<f32>) {
    let _ = copy::launch(stream, config, x.slice(..).cast().unwrap(), y.slice_mut(..).cast().unwrap());
}

fn main() {}
