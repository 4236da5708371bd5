//! Our GEMM beside CLBlast's and, on an NVIDIA GPU, cuBLAS's. It fails if their results differ.

mod clblast;
mod cublas;

use std::time::{Duration, Instant};

use clap::Parser;
use cublas::{Api, Blas};
use gpukernel_benches::{Result, check_close, medians, random_floats};
use gpukernel_cuda as _;
use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::{Device, DeviceKind};

/// Times GEMM beside CLBlast and cuBLAS
#[derive(Parser)]
struct Options {
    /// The side of the square products
    #[arg(long, default_value_t = 4096, value_parser = clap::value_parser!(u16).range(4..))]
    size: u16,
    /// Only the rows whose names contain this
    #[arg(default_value = "")]
    filter: String,
}

/// With the values of `cudaDataType`.
#[derive(Clone, Copy, Debug)]
enum Element {
    F32 = 0,
    F64 = 1,
    F16 = 2,
    Bf16 = 14,
}

use Element::{Bf16, F16, F32, F64};

impl Element {
    fn size(self) -> usize {
        match self {
            F16 | Bf16 => 2,
            F32 => 4,
            F64 => 8,
        }
    }

    /// A short run of random numbers, repeated.
    fn random(self, seed: u64, count: usize) -> Vec<u8> {
        let encode = |value: f32| match self {
            F32 => value.to_ne_bytes().to_vec(),
            F64 => f64::from(value).to_ne_bytes().into(),
            F16 => f16::from_f32(value).to_ne_bytes().into(),
            Bf16 => bf16::from_f32(value).to_ne_bytes().into(),
        };
        let run = Vec::from_iter(random_floats(seed, 10007).into_iter().flat_map(encode));
        let mut bytes = run.repeat(count.div_ceil(10007));
        bytes.truncate(count * self.size());
        bytes
    }

    /// Every 97th number.
    fn sample(self, bytes: &[u8]) -> Vec<f32> {
        let decode = |bytes: &[u8]| match self {
            F32 => bytes.try_into().map(f32::from_ne_bytes),
            F64 => bytes.try_into().map(|it| f64::from_ne_bytes(it) as f32),
            F16 => bytes.try_into().map(|it| f16::from_ne_bytes(it).to_f32()),
            Bf16 => bytes.try_into().map(|it| bf16::from_ne_bytes(it).to_f32()),
        };
        bytes.chunks(self.size()).step_by(97).flat_map(decode).collect()
    }
}

#[derive(Clone, Copy)]
struct Shape {
    element: Element,
    transposes: [bool; 2],
    /// m, n and k.
    sizes: [usize; 3],
    batches: usize,
}

impl Shape {
    /// The elements of A, B and C.
    fn counts(&self) -> [usize; 3] {
        let [m, n, k] = self.sizes;
        [m * k, k * n, m * n].map(|count| count * self.batches)
    }

    fn leading(&self) -> [usize; 3] {
        let ([m, n, k], [a, b]) = (self.sizes, self.transposes);
        [if a { k } else { m }, if b { n } else { k }, m]
    }

    fn name(&self) -> String {
        let ([m, n, k], [a, b]) =
            (self.sizes, self.transposes.map(|it| if it { 'T' } else { 'N' }));
        let batches = if self.batches > 1 { format!(" x{}", self.batches) } else { String::new() };
        format!("{:?} {a}{b} {m}x{n}x{k}{batches}", self.element).to_lowercase()
    }
}

fn shapes(side: usize) -> Vec<Shape> {
    let [nn, nt, tn, tt] = [[false; 2], [false, true], [true, false], [true; 2]];
    let shape =
        |element, (transposes, sizes, batches)| Shape { element, transposes, sizes, batches };
    let square = [side; 3];
    let common = [
        (nn, square, 1),
        (nt, square, 1),
        (tn, square, 1),
        (tt, square, 1),
        (nn, [side - 1; 3], 1),
        (nn, [side / 4; 3], 1),
        // The layers of a small transformer, and its attention.
        (tn, [384, 128, 384], 1),
        (tn, [384, 128, 1536], 1),
        (tn, [1536, 1024, 384], 1),
        (tn, [384, 1024, 1536], 1),
        (tn, [1536, 4096, 384], 1),
        (tn, [128, 128, 32], 384),
        (nn, [32, 128, 128], 384),
        // A large one that writes a few tokens.
        (tn, [4096, 1, 4096], 1),
        (nn, [4096, 1, 4096], 1),
        (tn, [4096, 16, 4096], 1),
    ];
    let common = [F32, F16].into_iter().flat_map(|element| common.map(|it| shape(element, it)));
    common.chain([Bf16, F64].map(|element| shape(element, (nn, square, 1)))).collect()
}

fn main() -> Result<()> {
    let (options, device) = (Options::parse(), Device::open_default()?);
    let (is_gpu, stream, library) =
        (device.kind() == DeviceKind::Gpu, device.new_stream()?, clblast::open()?);
    let mut libraries = vec![Blas::new(Api::ours(), is_gpu)?];
    if device.takes_ptx() {
        libraries.push(Blas::new(Api::nvidias()?, is_gpu)?);
    }
    let (rounds, count) = if is_gpu { (5, 10) } else { (1, 1) };
    println!("{} ({})", device.name(), device.driver_version());
    println!("product                    ours, us   TFLOP/s   over cuBLAS   over CLBlast");
    for shape in shapes(options.size.into()).iter().filter(|it| it.name().contains(&options.filter))
    {
        let inputs = [0, 1].map(|side| shape.element.random(side as u64, shape.counts()[side]));
        let products: Vec<_> =
            libraries.iter().map(|it| it.prepare(shape, &inputs)).collect::<Result<_>>()?;
        let mut peer = clblast::Product::new(&library, &stream, shape, &inputs)?;
        let sides = products.len() + usize::from(peer.is_some());
        // Variants are built and tried in the background, and the C API does not tell when they are.
        let (start, warming) = (Instant::now(), Duration::from_secs(if is_gpu { 3 } else { 10 }));
        while start.elapsed() < warming {
            products[0].time(count)?;
        }
        let times = medians(rounds, sides, |side| match (products.get(side), &mut peer) {
            (Some(product), _) => product.time(count),
            (None, peer) => peer.as_mut().ok_or("there is no such side")?.time(count),
        })?;

        let ours = shape.element.sample(&products[0].result()?);
        for theirs in
            products[1..].iter().map(|it| it.result()).chain(peer.as_ref().map(|it| it.result()))
        {
            let tolerance = if shape.element.size() == 2 { 1e-2 } else { 1e-5 };
            check_close(&ours, &shape.element.sample(&theirs?), tolerance)?;
        }
        let ratio = |peer: Option<&Duration>| {
            peer.map_or("-".into(), |it| format!("{:.2}", times[0].div_duration_f64(*it)))
        };
        let (seconds, operations) =
            (times[0].as_secs_f64(), 2 * shape.counts()[2] * shape.sizes[2]);
        println!(
            "{:24} {:>10.1} {:>9.3} {:>13} {:>14}",
            shape.name(),
            seconds * 1e6,
            operations as f64 / seconds / 1e12,
            ratio(times[..products.len()].get(1)),
            ratio(times.get(products.len())),
        );
    }
    Ok(())
}
