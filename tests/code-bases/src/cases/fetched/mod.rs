//! The kernels that `scripts/crates check` fetches and translates.

mod marlin;
mod ntt;

use super::candle::quantized;
use crate::case::Case;

pub fn cases() -> Vec<Case> {
    [quantized::on_tensor_cores(), marlin::cases(), ntt::cases()].into_iter().flatten().collect()
}
