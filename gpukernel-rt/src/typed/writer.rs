//! Writes a launch's arguments where a plan says.

use std::slice;

use super::pointer::sealed::Points;
use super::raw::write_bits;
use super::shape::Shape;
use crate::error::{Error, Result};
use crate::launch::Packer;

/// Where the next piece of an argument goes. Offsets are into the argument block.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// The value's own bytes, at this offset.
    Copy(u32),
    /// An integer, at this offset, shift and width in bits.
    Bits(u32, u8, u8),
    /// A pointer, in this slot and with this alignment.
    Pointer(u32, u32),
    /// Nowhere, since the bytes stand for a type without data.
    Skip,
}

impl Step {
    pub(super) const fn integer(offset: usize, size: usize) -> Self {
        Self::Bits(offset as u32, 0, 8 * size as u8)
    }
}

/// Takes one value for each step of a plan.
pub struct Writer<'a> {
    packer: &'a mut Packer,
    steps: slice::Iter<'a, Step>,
    /// The offset and the value of the byte that the last bit-field ended in.
    shared: (u32, u8),
    /// The slot and the alignment of a pointer that lacks it.
    misaligned: Option<(u32, u32)>,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(packer: &'a mut Packer, plan: &'a [Step]) -> Self {
        Self { packer, steps: plan.iter(), shared: (0, 0), misaligned: None }
    }

    #[inline]
    fn step(&mut self) -> Step {
        *self.steps.next().expect("the plan has a step for each piece")
    }

    /// For a value that travels as its own bytes, and is one or more of `shape`.
    #[inline]
    pub(crate) fn bytes<T: ?Sized>(&mut self, value: &T, shape: &Shape) {
        let size = size_of_val(value);
        if size == 0 {
            return;
        }
        match self.step() {
            Step::Copy(offset) => {
                self.packer.value(offset, value);
                if shape.has_padding {
                    // SAFETY: the place has just been given that many values.
                    unsafe {
                        shape.zero_padding(self.packer.place(offset, size), size / shape.size)
                    };
                }
            }
            Step::Skip => {}
            step => {
                let mut bytes = [0; 16];
                let to = &mut bytes[..size];
                // SAFETY: the sizes are equal, and only integers, which have no padding, are
                // planned as bit-fields.
                to.copy_from_slice(unsafe {
                    slice::from_raw_parts(std::ptr::from_ref(value).cast(), to.len())
                });
                self.bits(step, i128::from_le_bytes(bytes));
            }
        }
    }

    /// For a `bool` or an enum, which takes the width that C++ gives it.
    #[inline]
    pub fn integer(&mut self, value: i128) {
        let step = self.step();
        self.bits(step, value);
    }

    fn bits(&mut self, step: Step, value: i128) {
        let Step::Bits(offset, shift, width) = step else {
            unreachable!("an integer was planned as {step:?}");
        };
        let mut bytes = [0; 17];
        if self.shared.0 == offset {
            bytes[0] = self.shared.1;
        }
        write_bits(&mut bytes, shift.into(), width.into(), value);
        let last = usize::from(shift + width - 1) / 8;
        self.packer.bytes(offset, &bytes[..=last]);
        self.shared = (offset + last as u32, bytes[last]);
    }

    #[inline]
    pub fn pointer<T>(&mut self, value: &impl Points<T>) {
        self.raw_pointer(value.raw());
    }

    #[inline]
    pub(crate) fn raw_pointer(&mut self, pointer: crate::memory::RawPointer<'_>) {
        let Step::Pointer(slot, align) = self.step() else {
            unreachable!("a pointer was not planned as one");
        };
        let offset = pointer.span.map_or(0, |span| span.offset);
        if !offset.is_multiple_of(align as usize) {
            self.misaligned = Some((slot, align));
        }
        self.packer.pointer(slot as usize, pointer);
    }

    /// For an array whose elements have the shape `element`.
    #[inline]
    pub fn array<T>(&mut self, values: &[T], element: &Shape, write: impl Fn(&T, &mut Self)) {
        match element.is_bytes() {
            true => self.bytes(values, element),
            false => values.iter().for_each(|value| write(value, self)),
        }
    }

    #[inline]
    pub fn finish(&self) -> Result<()> {
        match self.misaligned {
            None => Ok(()),
            Some((slot, align)) => Err(Error::InvalidArgument(format!(
                "the view for the kernel's pointer number {} does not start at a multiple of \
                 {align} bytes, as its C++ element type requires",
                slot + 1
            ))),
        }
    }
}
