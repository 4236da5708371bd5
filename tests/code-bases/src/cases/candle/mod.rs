//! candle's kernels, with the launch shapes that candle gives them.

mod convolution;
mod elementwise;
mod indexing;
pub mod quantized;
mod rows;

use crate::case::Case;

pub fn cases() -> Vec<Case> {
    let groups = [
        elementwise::cases(),
        indexing::cases(),
        convolution::cases(),
        rows::cases(),
        quantized::cases(),
    ];
    groups.into_iter().flatten().collect()
}
