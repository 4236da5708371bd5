//! The host's time for each launch of one kernel through 100 shapes of block, on the default device
//! with empty caches. The launches take turns at distinct buffers, one buffer, and views at offsets.

use std::time::{Duration, Instant};
use std::{env, fs};

use gpukernel_benches::{Result, check_close};
use gpukernel_rt::{Buffer, Device, DeviceKind, LaunchConfig, kernel};

#[kernel(source = "kernels/shapes.cu")]
fn normalise(columns: i32, input: &[f32], out: &mut [f32]);

const SHAPES: u32 = 100;
const COLUMNS: usize = 1024;
const OFFSET: usize = 3;
/// The shapes are gone through for this long, so that variants are built and tried meanwhile.
const LENGTH: Duration = Duration::from_secs(10);

fn main() -> Result<()> {
    let caches = tempfile::tempdir()?;
    for variable in ["GPUKERNEL_CACHE", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"] {
        let folder = caches.path().join(variable);
        fs::create_dir(&folder)?;
        // SAFETY: no other thread is running.
        unsafe { env::set_var(variable, folder) };
    }
    let device = Device::open_default()?;
    let rows = if device.kind() == DeviceKind::Cpu { 1 << 10 } else { 1 << 14 };
    let (stream, len) = (device.default_stream(), rows * COLUMNS);
    let input = Buffer::from_slice(&stream, &vec![1.0; len + OFFSET])?;
    let mut out = Buffer::from_slice(&stream, &vec![1.0; len + OFFSET])?;

    let (mut launches, mut results) = (Vec::new(), Vec::new());
    let mut launch = |block: (u32, u32), way: u32| -> Result<()> {
        let config = LaunchConfig::new(rows as u32, block);
        let (columns, both, start) = (COLUMNS as i32, out.aliased(), Instant::now());
        // SAFETY: each view has a row for each block.
        unsafe {
            match way {
                0 => normalise::launch(&stream, config, columns, &input, both),
                1 => normalise::launch(&stream, config, columns, both, both),
                _ => normalise::launch(&stream, config, columns, input.slice(OFFSET..), both),
            }
        }?;
        launches.push(start.elapsed());
        stream.synchronize()?;
        results.push(start.elapsed());
        Ok(())
    };
    let start = Instant::now();
    while start.elapsed() < LENGTH {
        for shape in 0..SHAPES {
            let block = (32 + 9 * (shape / 2), 1 + shape % 2);
            // Some shapes stay for long enough to get variants.
            let repeats = if shape % 25 == 12 { 100 } else { 1 };
            (0..3 * repeats).try_for_each(|turn| launch(block, turn / repeats))?;
        }
    }
    check_close(&out.slice(..len).to_vec(&stream)?, &vec![1.0 / COLUMNS as f32; len], 1e-4)?;

    println!("{}, {} launches", device.name(), launches.len());
    for (what, mut times) in [("the launch call", launches), ("with its wait", results)] {
        let first = times.remove(0);
        let (at, &longest) = (2..).zip(&times).max_by_key(|(_, time)| **time).ok_or("no launch")?;
        times.sort_unstable();
        let median = times[times.len() / 2];
        let over = times.iter().filter(|time| time.as_millis() >= 10).count();
        println!(
            "{what:16} first {first:9.2?}; later: median {median:9.2?}, longest {longest:9.2?} (launch {at}), \
             {over} over 10 ms"
        );
    }
    Ok(())
}
