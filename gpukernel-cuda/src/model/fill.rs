//! The memsets.

use gpukernel_rt::__private::raw::Rows;

use super::error::{Code, Result};
use super::lane::Lane;
use super::own_kernels;
use super::sides::{Side, at_home, simplify};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Fill {
    pub to: u64,
    /// Its low `element` bytes are repeated.
    pub value: u32,
    /// 1, 2 or 4.
    pub element: usize,
    /// The bytes of a row, the rows of a layer, and the layers.
    pub extent: [usize; 3],
    /// The bytes from one row to the next, and from one layer to the next.
    pub pitches: [usize; 2],
}

impl Fill {
    pub fn bytes(to: u64, value: u8, size: usize) -> Self {
        Self { to, value: value.into(), element: 1, extent: [size, 1, 1], pitches: [size; 2] }
    }

    /// One layer, whose width is in elements.
    pub fn rows(
        to: u64,
        pitch: usize,
        value: u32,
        element: usize,
        size: [usize; 2],
    ) -> Result<Self> {
        let width = size[0].checked_mul(element).ok_or(Code::INVALID_VALUE)?;
        Ok(Self { to, value, element, extent: [width, size[1], 1], pitches: [pitch, 0] })
    }

    /// Fails unless the rows are aligned, and within one allocation.
    pub fn check(&self) -> Result<()> {
        self.side().map(drop)
    }

    fn side(&self) -> Result<Option<(Side, Rows)>> {
        let Self { to, element, extent, pitches, .. } = *self;
        if extent.contains(&0) {
            return Ok(None);
        }
        let rows = simplify(Rows { extent, to: pitches, from: pitches })?;
        let side = Side::new(to, rows.extent, rows.to)?;
        let is_aligned = matches!(element, 1 | 2 | 4)
            && (to as usize | rows.extent[0] | rows.to[0] | rows.to[1]).is_multiple_of(element);
        Code::INVALID_VALUE
            .unless(is_aligned && side.region.is_some() && rows.extent[0] <= rows.to[0])?;
        Ok(Some((side, rows)))
    }

    pub(super) fn run(&self, lane: &Lane) -> Result<()> {
        lane.device.check()?;
        let Some((side, rows)) = self.side()? else { return Ok(()) };
        let word: [u8; 4] = std::array::from_fn(|at| self.value.to_le_bytes()[at % self.element]);
        let Some(home) = side.home()? else {
            lane.wait_for_turn()?;
            for (start, _) in rows.offsets() {
                // SAFETY: the host can use the region, which holds the rows.
                (0..rows.extent[0])
                    .for_each(|at| unsafe { side.host().add(start + at).write(word[at % 4]) });
            }
            return Ok(());
        };
        at_home(lane, home, |lane| {
            match rows.is_one() && !own_kernels::is_quicker(lane, side.size) {
                true => Ok(side.bytes()?.fill(lane.ready()?, &word[..self.element])?),
                false => own_kernels::fill(lane, self.to, rows, word),
            }
        })
    }
}
