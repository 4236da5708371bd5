//! Zeroes the padding of values on their way to a device, where any code may read it.

use std::ops::Range;

use super::shape::{Kind, Shape, largest};

impl Shape {
    /// # Safety
    ///
    /// `count` values of this shape are writable at `start`.
    pub(crate) unsafe fn zero_padding(&self, start: *mut u8, count: usize) {
        // Each gap takes a pass over the values, so they are taken in runs that stay in the cache.
        const RUN_BYTES: usize = 16 << 10;
        let run = (RUN_BYTES / self.size.max(1)).max(1);
        for first in (0..count).step_by(run) {
            self.for_each_gap(0, &mut |gap| {
                for index in first..count.min(first + run) {
                    // SAFETY: the gap lies within that value.
                    unsafe { start.add(index * self.size + gap.start).write_bytes(0, gap.len()) };
                }
            });
        }
    }

    fn for_each_gap(&self, at: usize, visit: &mut impl FnMut(Range<usize>)) {
        let mut end = at;
        match self.kind {
            _ if !self.has_padding => return,
            Kind::Array(element, len) => {
                (0..len).for_each(|index| element.for_each_gap(at + index * element.size, visit));
                return;
            }
            Kind::Struct(fields) => {
                // In `repr(C)`, the fields that have bytes are in order.
                for field in fields.iter().filter(|field| field.shape.size != 0) {
                    let start = at + field.offset;
                    if end < start {
                        visit(end..start);
                    }
                    field.shape.for_each_gap(start, visit);
                    end = start + field.shape.size;
                }
            }
            Kind::Union(fields) => end += largest(fields),
            _ => return,
        }
        if end < at + self.size {
            visit(end..at + self.size);
        }
    }
}
