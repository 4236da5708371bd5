//! The maths of the `cpu` lowering: its accuracy against the host's doubles, and that a thread gets
//! the same bits in a vector as alone.

use std::sync::LazyLock;

use fastrand::Rng;
use gpukernel_build::Options;
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Lowering, Module};

use crate::common;

unsafe extern "C" {
    safe fn erf(x: f64) -> f64;
    safe fn erfc(x: f64) -> f64;
}

const COUNT: usize = 1 << 17;

/// A name, CUDA's bound in ulps, and the reference.
type Function = (&'static str, u32, fn(f64, f64) -> f64);

const FUNCTIONS: [Function; 26] = [
    ("exp", 2, |x, _| x.exp()),
    ("exp2", 2, |x, _| x.exp2()),
    ("exp10", 2, |x, _| 10f64.powf(x)),
    ("expm1", 1, |x, _| x.exp_m1()),
    ("sinh", 3, |x, _| x.sinh()),
    ("cosh", 2, |x, _| x.cosh()),
    ("tanh", 2, |x, _| x.tanh()),
    ("erf", 2, |x, _| erf(x)),
    ("erfc", 4, |x, _| erfc(x)),
    ("log", 1, |x, _| x.ln()),
    ("log2", 1, |x, _| x.log2()),
    ("log10", 2, |x, _| x.log10()),
    ("log1p", 1, |x, _| x.ln_1p()),
    ("cbrt", 1, |x, _| x.cbrt()),
    ("rsqrt", 2, |x, _| x.sqrt().recip()),
    ("sin", 2, |x, _| x.sin()),
    ("cos", 2, |x, _| x.cos()),
    ("tan", 4, |x, _| x.tan()),
    ("asin", 2, |x, _| x.asin()),
    ("acos", 2, |x, _| x.acos()),
    ("atan", 2, |x, _| x.atan()),
    ("atan2", 3, f64::atan2),
    ("hypot", 3, f64::hypot),
    ("pow", 4, f64::powf),
    ("normcdf", 5, |x, _| erfc(-x / 2f64.sqrt()) / 2.0),
    ("round", 0, |x, _| x.round()),
];

const OF_DOUBLES: [Function; 7] = [
    ("exp", 1, |x, _| x.exp()),
    ("exp2", 1, |x, _| x.exp2()),
    ("log", 1, |x, _| x.ln()),
    ("sin", 2, |x, _| x.sin()),
    ("cos", 2, |x, _| x.cos()),
    ("rsqrt", 1, |x, _| x.sqrt().recip()),
    ("pow", 2, f64::powf),
];

static MODULE: LazyLock<Module> = LazyLock::new(|| {
    let artifact = common::compile("tests/lowerings", "maths.cu", Options::default()).unwrap();
    Module::from_bytes(&artifact.to_bytes()).unwrap()
});

/// Three rows of bits.
static OPERANDS: LazyLock<Vec<u32>> = LazyLock::new(|| {
    let edges = [0.0, 0.5, 1.0, 2.0, 3.0, 1e-45, f32::MAX, f32::INFINITY, f32::NAN];
    let mut random = Rng::with_seed(17);
    let mut draw = |_| {
        let size = match random.u8(..6) {
            0 => edges[random.usize(..edges.len())],
            1 => random.f32() * 128.0,
            2 | 3 => random.f32() * 4.0,
            _ => f32::from_bits(random.u32(..1 << 31)),
        };
        size.to_bits() | random.u32(..2) << 31
    };
    (0..3 * COUNT).map(&mut draw).collect()
});

fn results(kernel: &str, rows: usize, block: u32) -> Vec<u32> {
    let stream = Device::open_default().unwrap().with_lowering(Lowering::Cpu).new_stream().unwrap();
    let operands = Buffer::from_slice(&stream, &OPERANDS).unwrap();
    let mut out = Buffer::<u32>::zeroed(&stream, rows * COUNT).unwrap();
    let config = LaunchConfig::new(COUNT as u32 / block, block);
    let args = [Arg::from(COUNT as u32), Arg::from(&operands), Arg::from(&mut out)];
    // SAFETY: each thread reads three operands, and writes one word of each of the kernel's rows.
    unsafe { MODULE.kernel(kernel).unwrap().launch(&stream, config, &args).unwrap() };
    drop(args);
    out.to_vec(&stream).unwrap()
}

fn operands(thread: usize) -> [f32; 2] {
    [thread, COUNT + thread].map(|index| f32::from_bits(OPERANDS[index]))
}

fn are_nans(a: u32, b: u32) -> bool {
    f32::from_bits(a).is_nan() && f32::from_bits(b).is_nan()
}

#[test]
fn functions_of_floats_are_within_cudas_bounds() {
    let results = results("accurate", FUNCTIONS.len(), 64);
    for ((name, bound, reference), row) in FUNCTIONS.into_iter().zip(results.chunks(COUNT)) {
        for (thread, &got) in row.iter().enumerate() {
            let [x, y] = operands(thread);
            let want = reference(x.into(), y.into()) as f32;
            let is_close = got.abs_diff(want.to_bits()) <= bound || are_nans(got, want.to_bits());
            assert!(is_close, "{name}({x:e}, {y:e}) is {:e}, not {want:e}", f32::from_bits(got));
        }
    }
}

#[test]
fn functions_of_doubles_are_within_cudas_bounds() {
    let results = results("doubles", 2 * OF_DOUBLES.len(), 64);
    for ((name, bound, reference), rows) in OF_DOUBLES.into_iter().zip(results.chunks(2 * COUNT)) {
        for thread in 0..COUNT {
            let [x, y] = operands(thread).map(f64::from);
            let [low, high] = [thread, COUNT + thread].map(|index| u64::from(rows[index]));
            let (got, want) = (f64::from_bits(high << 32 | low), reference(x * 5.9, y));
            let is_close = got.to_bits().abs_diff(want.to_bits()) <= bound.into();
            assert!(
                is_close || got.is_nan() && want.is_nan(),
                "{name}({x:e} * 5.9, {y:e}) is {got:e}, not {want:e}"
            );
        }
    }
}

#[test]
fn a_thread_gets_the_same_bits_in_a_vector_as_alone() {
    let of_floats = [("accurate", FUNCTIONS.len()), ("floats", 11)];
    for (kernel, rows) in of_floats.into_iter().chain([
        ("doubles", 14),
        ("integers", 3),
        ("halves", 9),
        ("bfloats", 9),
    ]) {
        let may_be_nan = of_floats.contains(&(kernel, rows));
        let pairs = results(kernel, rows, 64).into_iter().zip(results(kernel, rows, 1));
        for (index, (together, alone)) in pairs.enumerate() {
            let is_same = together == alone || may_be_nan && are_nans(together, alone);
            let (row, thread) = (index / COUNT, index % COUNT);
            assert!(is_same, "{kernel}, row {row}, thread {thread}: {together:#x} and {alone:#x}");
        }
    }
}
