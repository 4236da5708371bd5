//! The kernels whose time goes into what OpenCL lacks.

use gpukernel_benches::Result;
use gpukernel_benches::suite::arguments::{Arguments, Data};
use gpukernel_benches::suite::cases::{Case, LEN, arguments};
use gpukernel_rt::LaunchConfig;

const SOURCE: &str = "own/features.cu";

pub const FEATURE_CASES: [Case; 8] = [
    Case {
        source: SOURCE,
        kernel: "grid_sync_smoothing",
        // CUDA needs a grid whose blocks all fit the GPU at once.
        launch: |data| {
            let n = 1 << 20;
            let (input, output, spare) = (data.floats(1, n)?, data.results(n)?, data.results(n)?);
            Ok((LaunchConfig::new(256, 256), arguments![n, 200, input, output, spare]))
        },
    },
    Case {
        source: SOURCE,
        kernel: "malloc_lists",
        launch: |data| {
            let (input, output) = (data.floats(1, 4 << 13)?, data.results(1 << 13)?);
            Ok((LaunchConfig::new(32, 256), arguments![input, output]))
        },
    },
    Case {
        source: SOURCE,
        kernel: "named_barrier_sum",
        launch: |data| {
            let (rows, columns) = (LEN / 1024, 1024);
            let (input, output) = (data.floats(1, LEN)?, data.results(rows)?);
            Ok((LaunchConfig::new(rows as u32 / 4, 256), arguments![columns, input, output]))
        },
    },
    Case {
        source: SOURCE,
        kernel: "mma_gemm",
        launch: |data| {
            let n = 2048;
            let (a, b, c) = (data.floats(1, n * n)?, data.floats(2, n * n)?, data.results(n * n)?);
            Ok((LaunchConfig::new((32, 32), 128), arguments![n, a, b, c]))
        },
    },
    Case { source: SOURCE, kernel: "constant_filter", launch: over_rows },
    Case { source: SOURCE, kernel: "constant_radius", launch: over_rows },
    Case { source: SOURCE, kernel: "constant_polynomial", launch: over_rows },
    Case { source: SOURCE, kernel: "constant_table", launch: over_rows },
];

/// A thread for each result, which may look 8 rows of 4096 further, and a radius of 4.
fn over_rows(data: Data<'_>) -> Result<(LaunchConfig, Arguments)> {
    let (input, output) = (data.floats(1, LEN + 9 * 4096)?, data.results(LEN)?);
    Ok((LaunchConfig::for_num_elems(LEN), arguments![4, input, output]))
}
