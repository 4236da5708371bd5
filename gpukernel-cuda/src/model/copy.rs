//! Copies between any two addresses.

use gpukernel_rt::__private::raw::Rows;

use super::error::Result;
use super::lane::Lane;
use super::own_kernels::{self, PAYLOAD_BYTES};
use super::sides::{Side, at_home, simplify};

/// An address that is in no allocation is taken for the host's, and must be valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Copy {
    pub to: u64,
    pub from: u64,
    /// They may be empty. A layer's pitch is a multiple of a row's.
    pub rows: Rows,
}

impl Copy {
    pub fn plain(to: u64, from: u64, size: usize) -> Self {
        Self { to, from, rows: Rows::one(size) }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.extent.contains(&0)
    }

    /// Fails if either side leaves its allocation.
    pub fn check(&self) -> Result<()> {
        if self.is_empty() { Ok(()) } else { self.sides().map(drop) }
    }

    fn sides(&self) -> Result<(Side, Side, Rows)> {
        let rows @ Rows { extent, to, from } = simplify(self.rows)?;
        Ok((Side::new(self.to, extent, to)?, Side::new(self.from, extent, from)?, rows))
    }

    /// Returns when pageable memory has been used. A graph's copy reads that in its turn, and any
    /// other at once.
    pub(super) fn run(&self, lane: &Lane, is_replayed: bool) -> Result<()> {
        lane.device.check()?;
        if self.is_empty() {
            return Ok(());
        }
        let (to, from, rows) = self.sides()?;
        match (to.home()?, from.home()?) {
            (None, None) => on_host(lane, &to, &from, rows),
            (Some(home), None) => {
                at_home(lane, home, |lane| upload(lane, &to, &from, rows, is_replayed))
            }
            (None, Some(home)) => {
                at_home(lane, home, |lane| download(lane, &to, &from, rows, is_replayed))
            }
            (Some(home), Some(source)) if home.device.ordinal == source.device.ordinal => {
                at_home(lane, home, |lane| on_device(lane, &to, &from, rows))
            }
            (Some(home), Some(source)) => {
                [lane, source, home].into_iter().try_for_each(Lane::wait_for_turn)?;
                Ok(to.bytes()?.copy_rows(&home.inner, from.bytes()?, rows)?)
            }
        }
    }

    /// Whether the synchronous call waits for the stream, as it does unless both sides are devices'.
    pub(super) fn involves_host(&self) -> bool {
        let is_on_device = |at| super::addresses::find(at).is_some_and(|it| it.is_on_device());
        !self.is_empty() && [self.to, self.from].map(is_on_device) != [true; 2]
    }
}

fn on_host(lane: &Lane, to: &Side, from: &Side, rows: Rows) -> Result<()> {
    lane.wait_for_turn()?;
    for (there, here) in rows.offsets() {
        // SAFETY: the host can use both sides, which hold the rows.
        unsafe { to.host().add(there).copy_from(from.host().add(here), rows.extent[0]) };
    }
    Ok(())
}

fn upload(lane: &Lane, to: &Side, from: &Side, rows: Rows, is_replayed: bool) -> Result<()> {
    let is_pageable = from.region.is_none();
    if from.is_pinned() || (is_pageable && is_replayed) {
        // SAFETY: the program keeps such memory until the stream is done with it.
        return Ok(unsafe { to.bytes()?.start_write(lane.ready()?, from.host(), rows) }?);
    } else if !is_pageable {
        // An earlier kernel may write it.
        lane.wait_for_turn()?;
    }
    // SAFETY: the host's side holds the rows, and each way is done with them when it returns.
    unsafe {
        if !rows.is_one() {
            to.bytes()?.start_write(lane.ready()?, from.host(), rows)?;
            lane.wait()
        } else if to.size <= PAYLOAD_BYTES
            && own_kernels::is_quicker(lane, to.size)
            && !to.bytes()?.is_mirrored()
        {
            let mut payload = [0; PAYLOAD_BYTES];
            payload.as_mut_ptr().copy_from_nonoverlapping(from.host(), to.size);
            own_kernels::upload(lane, to.address, to.size, &payload)
        } else {
            Ok(to.bytes()?.write(lane.ready()?, from.host())?)
        }
    }
}

fn download(lane: &Lane, to: &Side, from: &Side, rows: Rows, is_replayed: bool) -> Result<()> {
    let (stream, bytes) = (lane.ready()?, from.bytes()?);
    let may_go_on = to.is_pinned() || (to.region.is_none() && is_replayed);
    // SAFETY: the host's side holds the rows. The program keeps it for the stream, or this waits.
    let copied = unsafe {
        match rows.is_one() && !may_go_on {
            true => bytes.read(stream, to.host()),
            false => bytes.start_read(stream, to.host(), rows),
        }
    };
    // A copy fails with the kernel before it, and the wait knows more about that.
    if !may_go_on || copied.is_err() {
        lane.wait()?;
    }
    Ok(copied?)
}

fn on_device(lane: &Lane, to: &Side, from: &Side, rows: Rows) -> Result<()> {
    let overlaps = to.address.abs_diff(from.address) < to.size as u64;
    if !rows.is_one() || (!overlaps && own_kernels::is_quicker(lane, to.size)) {
        return own_kernels::copy(lane, to.address, from.address, rows);
    }
    // CUDA leaves an overlap undefined. Here the destination gets what the source held before.
    Ok(to.bytes()?.copy_rows(lane.ready()?, from.bytes()?, rows)?)
}
