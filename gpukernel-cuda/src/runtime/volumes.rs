//! Copies and memsets in three dimensions.

use std::ffi::c_int;

use super::copies::{Direction, run};
use super::last_error::call;
use super::per_thread::per_thread;
use crate::ffi::In;
use crate::model::{self, Array, Code, Device, Fill, Result, Rows, Stream, Work, texel_bytes};

/// `cudaExtent`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Extent(pub [usize; 3]);

/// `cudaPitchedPtr`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct PitchedPointer {
    pub start: u64,
    pub pitch: usize,
    pub width: usize,
    pub height: usize,
}

/// One side of a copy: an array or a pointer, and a place in it.
#[repr(C)]
struct End {
    array: usize,
    place: [usize; 3],
    pointer: PitchedPointer,
}

/// `cudaMemcpy3DParms`.
#[repr(C)]
pub(super) struct Parameters {
    from: End,
    to: End,
    extent: Extent,
    pub direction: Direction,
}

#[repr(C)]
struct PeerParameters {
    from: End,
    here: c_int,
    to: End,
    there: c_int,
    extent: Extent,
}

impl End {
    /// The bytes of a texel, if it is an array.
    fn texel(&self) -> Result<Option<usize>> {
        (self.array != 0).then(|| Ok(texel_bytes(Array::find(self.array)?.format))).transpose()
    }

    /// The address of the place, and the pitches of rows and layers.
    fn locate(&self, [width, height, depth]: [usize; 3]) -> Result<(u64, [usize; 2])> {
        let (PitchedPointer { start, pitch, height: rows, .. }, [x, y, z]) =
            (self.pointer, self.place);
        Code::INVALID_VALUE.unless((self.array == 0) != (start == 0))?;
        if let Some(texel) = self.texel()? {
            let place = [x.saturating_mul(texel), y, z];
            return Array::find(self.array)?.locate(place, [width, height, depth]);
        }
        let is_one_row = (height, depth, y, z) == (1, 1, 0, 0);
        Code::INVALID_PITCH.unless(is_one_row || x.saturating_add(width) <= pitch)?;
        Code::INVALID_PITCH.unless((depth, z) == (1, 0) || y.saturating_add(height) <= rows)?;
        let layer = pitch.saturating_mul(rows);
        let steps = [x, y.saturating_mul(pitch), z.saturating_mul(layer)];
        Ok((
            steps.into_iter().fold(start, |at, step| at.saturating_add(step as u64)),
            [pitch, layer],
        ))
    }
}

fn between(to: &End, from: &End, Extent(mut extent): Extent) -> Result<model::Copy> {
    if extent.contains(&0) {
        return Ok(model::Copy::plain(0, 0, 0));
    }
    // With an array on either side, the width counts its texels.
    let (there, here) = (to.texel()?, from.texel()?);
    Code::INVALID_VALUE.unless(there.zip(here).is_none_or(|(there, here)| there == here))?;
    extent[0] = extent[0].saturating_mul(there.or(here).unwrap_or(1));
    let (to, from) = (to.locate(extent)?, from.locate(extent)?);
    Ok(model::Copy { to: to.0, from: from.0, rows: Rows { extent, to: to.1, from: from.1 } })
}

impl Parameters {
    pub fn copy(&self) -> Result<model::Copy> {
        between(&self.to, &self.from, self.extent)
    }

    fn run(&self, stream: Option<usize>) -> Result<()> {
        run(self.copy()?, self.direction, stream)
    }
}

impl PeerParameters {
    fn run(&self, stream: Option<usize>) -> Result<()> {
        Device::get(self.here).and(Device::get(self.there))?;
        run(between(&self.to, &self.from, self.extent)?, Direction::ON_DEVICE, stream)
    }
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy3D(parameters: In<Parameters>) -> Code {
    call(|| parameters.get()?.run(None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy3DAsync(parameters: In<Parameters>, stream: usize) -> Code {
    call(|| parameters.get()?.run(Some(stream)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy3DPeer(parameters: In<PeerParameters>) -> Code {
    call(|| parameters.get()?.run(None))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemcpy3DPeerAsync(parameters: In<PeerParameters>, stream: usize) -> Code {
    call(|| parameters.get()?.run(Some(stream)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3D(to: PitchedPointer, value: c_int, extent: Extent) -> Code {
    cudaMemset3DAsync(to, value, extent, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaMemset3DAsync(
    to: PitchedPointer,
    value: c_int,
    Extent(extent): Extent,
    stream: usize,
) -> Code {
    call(|| {
        Code::INVALID_VALUE.unless(extent[2] <= 1 || extent[1] <= to.height)?;
        let pitches = [to.pitch, to.pitch.saturating_mul(to.height)];
        let fill = Fill { extent, pitches, ..Fill::bytes(to.start, value as u8, 0) };
        Stream::find(stream)?.submit(&Work::Fill(fill))
    })
}

per_thread! {
    cudaMemcpy3D(parameters: In<Parameters>);
    cudaMemcpy3DAsync(parameters: In<Parameters>, stream: usize);
    cudaMemcpy3DPeer(parameters: In<PeerParameters>);
    cudaMemcpy3DPeerAsync(parameters: In<PeerParameters>, stream: usize);
    cudaMemset3D(to: PitchedPointer, value: c_int, extent: Extent);
    cudaMemset3DAsync(to: PitchedPointer, value: c_int, extent: Extent, stream: usize);
}
