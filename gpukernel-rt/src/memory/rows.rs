//! The shape of a copy of rows and layers.

/// Nothing in it is zero, and a layer's pitch is a multiple of a row's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    /// The bytes of a row, the rows of a layer, and the layers.
    pub extent: [usize; 3],
    /// The bytes from one row to the next, and from one layer to the next.
    pub to: [usize; 2],
    /// The same for the source.
    pub from: [usize; 2],
}

impl Rows {
    /// One row of that many bytes.
    pub fn one(size: usize) -> Self {
        Self { extent: [size, 1, 1], to: [size; 2], from: [size; 2] }
    }

    /// The same bytes in as few rows and layers as can be, with the pitches that OpenCL wants. It
    /// is `None` if they overflow.
    pub fn simplified(self) -> Option<Self> {
        let Self { extent: [width, mut height, mut depth], mut to, mut from } = self;
        let layers = |to: usize, from: usize, height| {
            Some([to.checked_mul(height)?, from.checked_mul(height)?])
        };
        if height == 1 {
            (height, depth, to[0], from[0]) = (depth, 1, to[1], from[1]);
        }
        if depth > 1 && [to[1], from[1]] == layers(to[0], from[0], height)? {
            (height, depth) = (height.checked_mul(depth)?, 1);
        }
        if depth == 1 && (height == 1 || [to[0], from[0]] == [width; 2]) {
            return width.checked_mul(height).map(Self::one);
        } else if depth == 1 {
            [to[1], from[1]] = layers(to[0], from[0], height)?;
        }
        Some(Self { extent: [width, height, depth], to, from })
    }

    /// The offset of each row in the destination and in the source.
    pub fn offsets(self) -> impl Iterator<Item = (usize, usize)> {
        let Self { extent: [_, height, depth], to, from } = self;
        let rows = (0..depth).flat_map(move |z| (0..height).map(move |y| (y, z)));
        rows.map(move |(y, z)| (y * to[0] + z * to[1], y * from[0] + z * from[1]))
    }

    /// Whether it is a plain copy.
    pub fn is_one(self) -> bool {
        self.extent[1..] == [1, 1]
    }

    /// How many bytes it moves.
    pub(crate) fn bytes(self) -> usize {
        self.extent.iter().product()
    }

    /// Two copies that do the same, through memory in which the rows have no gaps.
    pub(crate) fn by_way_of_packed(self) -> (Self, Self) {
        let packed = [self.extent[0], self.extent[0] * self.extent[1]];
        (Self { to: packed, ..self }, Self { from: packed, ..self })
    }
}
