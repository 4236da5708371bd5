//! The kernels that only this benchmark times. Few of their sizes are multiples of a block.

use fastrand::Rng;
use gpukernel_benches::suite::arguments::{Arguments, Array, Data};
use gpukernel_benches::suite::cases::{Case, arguments, square, thread_for_each, tiles};
use gpukernel_benches::{Result, random_floats};
use gpukernel_rt::LaunchConfig;

type Launch = Result<(LaunchConfig, Arguments)>;

pub const ORDINARY_CASES: [Case; 11] = [
    own("bounded_convolution", |data| {
        let (weights, (n, len)) = (data.floats(2, 5 * 5)?, square(1000));
        let (input, output) = (data.floats(1, len)?, data.results(len)?);
        Ok((thread_for_each_pixel(n), arguments![n, n, 2, weights, input, output]))
    }),
    own("warp_softmax", |data| {
        let (rows, columns) = (4001, 1000);
        let (input, output) = (data.floats(1, rows * columns)?, data.results(rows * columns)?);
        Ok((thread_for_each(rows * 32), arguments![rows, columns, input, output]))
    }),
    own("strided_sum", |data| {
        let n = 10_000_000;
        let (input, total) = (between(data, 1, n, 0.0, 1.0)?, data.output(vec![0f32])?);
        Ok((LaunchConfig::new(256, 256), arguments![n as u64, input, total]))
    }),
    own("jacobi", |data| {
        let (n, len) = square(2050);
        let (input, output) = (data.floats(1, len)?, data.results(len)?);
        Ok((thread_for_each_pixel(n), arguments![n, n, input, output]))
    }),
    own("gelu", |data| {
        let n = 4_000_000;
        let (input, output) = (between(data, 1, n, -4.0, 4.0)?, data.results(n)?);
        Ok((thread_for_each(n), arguments![n, input, output]))
    }),
    own("mandelbrot", |data| {
        let (n, len) = square(300);
        let counts = data.output_with(vec![u32::MAX; len as usize], check_most)?;
        Ok((thread_for_each_pixel(n), arguments![n, n, 100, counts]))
    }),
    own("black_scholes", |data| {
        let n = 1_000_000;
        let (prices, strikes) = (between(data, 1, n, 5.0, 30.0)?, between(data, 2, n, 1.0, 50.0)?);
        let (years, calls) = (between(data, 3, n, 0.25, 10.0)?, data.results(n)?);
        let puts = data.results(n)?;
        Ok((
            thread_for_each(n),
            arguments![n, 0.02f32, 0.3f32, prices, strikes, years, calls, puts],
        ))
    }),
    own("sgemm_shared", |data| {
        let (n, len) = square(512);
        let (a, b, c) = (data.floats(1, len)?, data.floats(2, len)?, data.results(len)?);
        Ok((thread_for_each_pixel(n), arguments![n, n, n, a, b, c]))
    }),
    Case {
        source: "own/warps.cu",
        ..own("block_layernorm", |data| {
            let (rows, columns) = (2001, 2000);
            let (input, output) = (data.floats(1, rows * columns)?, data.results(rows * columns)?);
            let (weight, bias) = (data.floats(2, columns)?, data.floats(3, columns)?);
            let config = LaunchConfig::new(rows as u32, 256);
            Ok((config, arguments![rows, columns, input, weight, bias, output]))
        })
    },
    own("tree_sum", |data| {
        let n = 8_000_000;
        let config = thread_for_each(n / 2).shared_bytes(256 * 4);
        let (input, sums) = (data.floats(1, n)?, data.partial_sums(config.grid.x as i32)?);
        Ok((config, arguments![n, input, sums]))
    }),
    own("spmv", |data| {
        // Rows have 4 to 28 entries, within 1000 columns of the diagonal.
        let (rows, mut random) = (200_000, Rng::with_seed(1));
        let (mut starts, mut columns) = (vec![0], Vec::new());
        for row in 0..rows {
            let band = (row - 1000).max(0)..(row + 1000).min(rows);
            let mut entries =
                Vec::from_iter((0..random.u32(4..=28)).map(|_| random.i32(band.clone())));
            entries.sort_unstable();
            columns.extend(entries);
            starts.push(columns.len() as i32);
        }
        let (values, x) = (data.floats(1, columns.len() as i32)?, data.floats(2, rows)?);
        let (starts, columns) = (data.input(&starts)?, data.input(&columns)?);
        let y = data.results(rows)?;
        Ok((thread_for_each(rows), arguments![rows, starts, columns, values, x, y]))
    }),
];

const fn own(kernel: &'static str, launch: fn(Data<'_>) -> Launch) -> Case {
    Case { source: "cpu/ordinary.cu", kernel, launch }
}

fn thread_for_each_pixel(side: i32) -> LaunchConfig {
    LaunchConfig::new(tiles((side, side), (16, 16)), (16, 16))
}

fn between(data: Data<'_>, seed: u64, len: i32, low: f32, high: f32) -> Result<Option<Array<f32>>> {
    let scale = |value: f32| low + (high - low) * value.abs();
    data.input(&Vec::from_iter(random_floats(seed, len as usize).into_iter().map(scale)))
}

/// At the edge of the Mandelbrot set, one rounding changes a count.
fn check_most(got: &[u32], want: &[u32]) -> Result<()> {
    match got.iter().zip(want).filter(|(got, want)| got != want).count() {
        different if different > want.len() / 200 => {
            Err(format!("{different} values differ").into())
        }
        _ => Ok(()),
    }
}
