//! The kernels whose time goes into warp operations. No number of rows fills the last block, and
//! the rows of most leave some lanes with one element fewer.

use gpukernel_benches::Result;
use gpukernel_benches::suite::arguments::{Arguments, Data};
use gpukernel_benches::suite::cases::{
    CANDLE_MAT_VEC, CANDLE_RMSNORM, CANDLE_SOFTMAX, Case, LEN, REDUCE, arguments,
};
use gpukernel_rt::LaunchConfig;

type Launch = Result<(LaunchConfig, Arguments)>;

pub const WARP_CASES: [Case; 18] = [
    own("row_layernorm", |data| layernorm(data, 768, |rows| threads_for_each(rows, 32))),
    own("row_softmax", |data| {
        softmax(data, 200, |rows| LaunchConfig::new(rows.div_ceil(4), (32, 4)))
    }),
    own("row_sum", |data| reduction(data, 500, |rows| threads_for_each(rows, 32))),
    own("block_layernorm", |data| layernorm(data, 2000, |rows| LaunchConfig::new(rows, 256))),
    own("block_softmax", |data| softmax(data, 4000, |rows| LaunchConfig::new(rows, 512))),
    own("block_sum", |data| reduction(data, 2000, |rows| LaunchConfig::new(rows, 256))),
    own("strided_layernorm", |data| layernorm(data, 500, |_| LaunchConfig::new(1024, 256))),
    own("strided_softmax", |data| softmax(data, 1000, |_| LaunchConfig::new(2048, 128))),
    own("strided_dot", |data| {
        let (n, config) = (LEN - 1000, LaunchConfig::new(4096, 256));
        let (a, b, products) = (data.floats(1, n)?, data.floats(2, n)?, data.results(4096 * 8)?);
        Ok((config, arguments![n, a, b, products]))
    }),
    REDUCE,
    own("tile_layernorm", |data| layernorm(data, 128, |rows| threads_for_each(rows, 16))),
    own("tile_sum", |data| reduction(data, 60, |rows| threads_for_each(rows, 8))),
    own("masked_softmax", |data| softmax(data, 100, |rows| threads_for_each(rows, 16))),
    own("narrow_max", |data| reduction(data, 64, |rows| threads_for_each(rows, 8))),
    CANDLE_SOFTMAX,
    CANDLE_RMSNORM,
    Case {
        source: "candle/reduce.cu",
        kernel: "layernorm_f32",
        // candle gives a row of under 1024 columns one warp.
        launch: |data| {
            let (rows, columns) = (LEN / 768, 768);
            let (input, output) = (data.floats(1, rows * columns)?, data.results(rows * columns)?);
            let (weight, bias) = (data.floats(2, columns)?, data.floats(3, columns)?);
            let arguments = arguments![input, output, weight, bias, columns, 32, 1e-5f32];
            Ok((LaunchConfig::new(rows as u32, 32), arguments))
        },
    },
    CANDLE_MAT_VEC,
];

const fn own(kernel: &'static str, launch: fn(Data<'_>) -> Launch) -> Case {
    Case { source: "own/warps.cu", kernel, launch }
}

fn threads_for_each(rows: u32, threads: u32) -> LaunchConfig {
    LaunchConfig::new((rows * threads).div_ceil(256), 256)
}

/// An odd number of rows with about `len` elements in all.
fn rows(len: i32, columns: i32) -> i32 {
    (len / columns) | 1
}

fn layernorm(data: Data<'_>, columns: i32, config: fn(u32) -> LaunchConfig) -> Launch {
    let rows = rows(LEN, columns);
    let (input, output) = (data.floats(1, rows * columns)?, data.results(rows * columns)?);
    let (weight, bias) = (data.floats(2, columns)?, data.floats(3, columns)?);
    Ok((config(rows as u32), arguments![rows, columns, input, weight, bias, output]))
}

fn softmax(data: Data<'_>, columns: i32, config: fn(u32) -> LaunchConfig) -> Launch {
    let rows = rows(LEN, columns);
    let (input, output) = (data.floats(1, rows * columns)?, data.results(rows * columns)?);
    Ok((config(rows as u32), arguments![rows, columns, input, output]))
}

fn reduction(data: Data<'_>, columns: i32, config: fn(u32) -> LaunchConfig) -> Launch {
    let rows = rows(2 * LEN, columns);
    let (input, output) = (data.floats(1, rows * columns)?, data.results(rows)?);
    Ok((config(rows as u32), arguments![rows, columns, input, output]))
}
