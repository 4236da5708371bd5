use std::time::Duration;

use gpukernel_rt::opencl3::memory::{Buffer as ClBuffer, CL_MEM_READ_WRITE};
use gpukernel_rt::*;

pub fn run(stream: &Stream) -> Result<()> {
    let device: &Device = stream.device();
    assert_eq!(&Device::all()?[device.index()], device);
    assert_eq!(device.cl_device().name().unwrap().trim(), device.name());
    assert!(!device.platform().is_empty() && !device.driver_version().is_empty());
    assert!([DeviceKind::Gpu, DeviceKind::Cpu, DeviceKind::Other].contains(&device.kind()));
    let lowerings = [Lowering::Native, Lowering::Portable, Lowering::Cpu];
    assert_eq!(lowerings.map(|it| it.to_string()), ["native", "portable", "cpu"]);
    assert!(lowerings.contains(&device.lowering()));

    let &Limits {
        compute_units,
        memory_bytes,
        max_allocation_bytes,
        shared_bytes,
        max_threads,
        ..
    } = device.limits();
    let _: ([u32; 2], [u64; 3]) =
        ([compute_units, max_threads], [memory_bytes, max_allocation_bytes, shared_bytes]);
    let &Limits { fp64, atomics64, svm, .. } = device.limits();
    assert!(fp64 && atomics64 && svm && max_allocation_bytes <= memory_bytes);

    let LaunchConfig { grid, block, shared_bytes, .. } =
        LaunchConfig::new((2, 3), (4, 5, 6)).shared_bytes(7);
    assert_eq!(
        (grid, block.to_string(), shared_bytes),
        (Dim3 { x: 2, y: 3, z: 1 }, "(4, 5, 6)".into(), 7)
    );
    assert_eq!(LaunchConfig::for_num_elems(257usize), LaunchConfig::new(Dim3::from(2), 256));

    let other = device.new_stream()?;
    let start: Event = stream.record()?;
    other.wait(&start)?;
    let end = other.record()?;
    end.synchronize()?;
    assert!(end.is_complete()? && end.elapsed_since(&start)? < Duration::from_secs(3600));
    other.synchronize()?;
    device.synchronize()?;

    let queue = stream.cl_queue()?;
    // SAFETY: there is no host pointer, and only `with_cl_buffer` uses the buffer once it is adopted.
    unsafe {
        let theirs = ClBuffer::<i32>::create(
            device.cl_context()?,
            CL_MEM_READ_WRITE,
            2,
            std::ptr::null_mut(),
        )
        .unwrap();
        let mut ours = Buffer::from_cl_buffer(stream, &theirs)?;
        ours.with_cl_buffer(stream, |it| queue.enqueue_write_buffer(it, 1, 0, &[5, 6], &[]))?
            .unwrap();
        assert_eq!(ours.to_vec(stream)?, [5, 6]);
    }
    Ok(())
}
