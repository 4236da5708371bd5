//! Batches that are arrays of pointers in the device's memory.

use gpukernel_rt::Lowering;

use super::operands::{Address, Matrix};
use crate::model::{Copy, Result, Stream};

/// Whether the host should read the arrays, which makes it wait for the stream. On a CPU that costs
/// little, and a wrong pointer would end the process. Other devices may not follow pointers at all.
pub(super) fn are_read_by_host(stream: &Stream) -> Result<bool> {
    let device = &stream.device().inner;
    Ok((device.lowering() == Lowering::Cpu || !device.limits().svm) && stream.front()?.is_none())
}

/// Each matrix of a batch, whose list has been checked.
pub(super) fn read(stream: &Stream, batch: Matrix, count: i32) -> Result<Vec<Matrix>> {
    let mut pointers: Vec<Address> = vec![0; count as usize];
    let to = pointers.as_mut_ptr().expose_provenance() as u64;
    stream.copy_and_wait(Copy::plain(to, batch.address, size_of_val(&pointers[..])))?;
    Ok(pointers.into_iter().map(|address| Matrix { address, is_listed: false, ..batch }).collect())
}
