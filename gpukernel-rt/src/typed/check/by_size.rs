//! The one leniency of launches by name and of variables: a value may fit by its size.
//!
//! Their callers learn of a kernel's types at run time, and often have only bytes or numbers to
//! give. So any value but a number fits whatever has its size, and a number fits an aggregate that
//! holds nothing but that number. A declaration can name the right type, and has to.

use super::matcher::Matcher;
use super::numbers::{self, Fit};
use crate::typed::cxx::{self, Type};
use crate::typed::shape::{Kind, Scalar, Shape};
use crate::typed::writer::Step;

impl<'a> Matcher<'a> {
    /// A matcher that also accepts what fits by size.
    pub const fn by_size(types: &'a [Type<'a>], steps: &'a mut [Step]) -> Self {
        let mut matcher = Self::new(types, steps);
        matcher.is_by_size = true;
        matcher
    }

    /// For a `bool`, or a value that travels as its own bytes.
    pub(super) const fn fits_by_size(&self, shape: &Shape, ty: &Type) -> bool {
        if !self.is_by_size || shape.size != ty.size {
            return false;
        }
        match (&shape.kind, &ty.kind) {
            (_, cxx::Kind::Opaque | cxx::Kind::Local(_)) => false,
            (Kind::Scalar(_), cxx::Kind::Pointer(..) | cxx::Kind::Handle(_) | cxx::Kind::Empty) => {
                false
            }
            (Kind::Scalar(Scalar::Bool), cxx::Kind::Scalar(Scalar::Signless)) => true,
            (Kind::Scalar(_), cxx::Kind::Scalar(_) | cxx::Kind::Enum(_)) => {
                matches!(numbers::scalar(shape, ty), Fit::Exact | Fit::Loose)
            }
            (Kind::Scalar(_), &cxx::Kind::Array(element, _)) => {
                self.fits_by_size(shape, &self.types[element])
            }
            // Several members of the struct's own size are bit-fields.
            (Kind::Scalar(_), &cxx::Kind::Struct(mut members)) => {
                while let [member, rest @ ..] = members
                    && self.fits_by_size(shape, &self.types[member.ty])
                {
                    members = rest;
                }
                members.is_empty()
            }
            _ => true,
        }
    }

    /// Takes placeholders for the members of a type without data, and writes none of them.
    pub(super) const fn placeholders(&mut self, shape: &Shape) -> bool {
        match shape.kind {
            Kind::Flattened(mut fields) => {
                while let [field, rest @ ..] = fields
                    && self.placeholders(field.shape)
                {
                    fields = rest;
                }
                fields.is_empty()
            }
            Kind::Scalar(_) => false,
            _ => shape.is_bytes() && (shape.size == 0 || self.plan(Step::Skip)),
        }
    }
}
