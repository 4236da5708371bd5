//! Matches one Rust value with one C++ value.

use super::matcher::{Matcher, Place, Route};
use super::numbers::{self, Fit};
use super::text::Part::{Num, Rust, Str};
use super::text::{same_name, size};
use crate::typed::cxx::{self, Member, Type};
use crate::typed::shape::{Field, Kind, Scalar, Shape};
use crate::typed::writer::Step;

impl<'a> Matcher<'a> {
    pub(super) const fn value(&mut self, shape: &Shape, place: Place<'a>) -> bool {
        match (place.route, &place.ty.kind) {
            (_, cxx::Kind::Opaque) => self.loosely(),
            (Route::Flattened, cxx::Kind::Empty) if shape.steps() == 0 => true,
            (Route::Flattened, cxx::Kind::Array(_, 0))
                if matches!(shape.kind, Kind::Flattened([])) =>
            {
                true
            }
            (Route::Flattened, _) if !shape.is_bytes() => self.compare(shape, place),
            (Route::Flattened, cxx::Kind::Scalar(Scalar::Bool)) => self.mismatch(shape, place),
            (Route::Flattened, _) => {
                let route = Route::Bytes;
                self.value(shape, Place { route, ..place })
                    && (shape.size == 0 || self.plan_copy(place.offset, shape.size))
            }
            _ if self.fits_by_size(shape, place.ty) => true,
            _ => {
                self.compare(shape, place) && self.same_size(shape, place.ty)
                    || !self.is_firm
                        && numbers::is_regrouping(self.types, shape, place.ty)
                        && self.barely()
            }
        }
    }

    const fn same_size(&mut self, shape: &Shape, ty: &Type) -> bool {
        if shape.size == ty.size {
            return true;
        }
        self.fail(
            "is `{}`, of {} bytes, but the C++ `{}` has a size of {}",
            &[Rust(shape), size(shape.size), Str(ty.name), size(ty.size)],
        );
        self.advise(
            "give it the same size, with `#[repr(C, align(N))]` or a `_padding` field if C++ \
             aligns the struct further",
            &[],
        )
    }

    const fn compare(&mut self, shape: &Shape, place: Place<'a>) -> bool {
        let (ty, in_memory) = (place.ty, matches!(place.route, Route::Memory));
        match (&shape.kind, &ty.kind) {
            (Kind::Scalar(Scalar::Bool), cxx::Kind::Scalar(Scalar::Bool)) => {
                self.plan(Step::integer(place.offset, 1))
            }
            (Kind::Scalar(Scalar::Bool), cxx::Kind::Scalar(Scalar::Signless)) if ty.size == 1 => {
                self.barely() && self.plan(Step::integer(place.offset, 1))
            }
            (Kind::Scalar(Scalar::Bool), _) if self.fits_by_size(shape, ty) => {
                self.plan(Step::integer(place.offset, 1))
            }
            (Kind::Flattened(_), cxx::Kind::Empty) if self.is_by_size => {
                self.placeholders(shape) || self.mismatch(shape, place)
            }
            (Kind::Scalar(_), cxx::Kind::Scalar(_) | cxx::Kind::Enum(_)) => {
                self.scalar(shape, place)
            }
            (Kind::Enum(variants), _) if holds_integer(ty) => {
                self.variants(variants, ty, 8 * ty.size as u32)
                    && self.plan(Step::integer(place.offset, ty.size))
            }
            (&Kind::View(element, grant), &cxx::Kind::Pointer(pointee, constness)) => {
                (self.pointee(element, pointee) || self.suggest_cast())
                    && self.constness(shape, grant, (pointee, constness), place)
                    && self.plan_pointer(place.slot, self.types[pointee].align)
            }
            (&Kind::Local(element), &cxx::Kind::Local(pointee)) => {
                self.pointee(element, pointee) && self.plan_copy(place.offset, shape.size)
            }
            (&Kind::Handle(_, given), &cxx::Kind::Handle(wanted))
                if given as u8 == wanted as u8 =>
            {
                self.plan_copy(place.offset, shape.size)
            }
            // That is what a handle is to a kernel that never looks behind it.
            (Kind::Handle(..), _) if matches!(ty.name.as_bytes(), b"unsigned long long") => {
                self.barely() && self.plan_copy(place.offset, shape.size)
            }
            (&Kind::Address(size), &cxx::Kind::Pointer(pointee, _)) => {
                self.address(size, pointee) || self.mismatch(shape, place)
            }
            (&Kind::Flattened(fields @ [Field { name, .. }, ..]), &cxx::Kind::Array(ty, len))
                if name.is_empty() && fields.len() == len =>
            {
                self.listed_elements(fields, &self.types[ty], place)
            }
            (&Kind::Array(element, len), &cxx::Kind::Array(ty, expected)) if len == expected => {
                self.elements(element, len, &self.types[ty], place)
            }
            (&Kind::Array(_, len), &cxx::Kind::Array(_, expected)) if ty.slots != 0 => {
                let parts = [size(len), Str(ty.name)];
                self.fail("has {} elements, but its type in C++ is `{}`", &parts);
                self.advise("change the length to {}", &[size(expected)])
            }
            (&Kind::Array(element, len), cxx::Kind::Struct(members))
                if self.is_vector(members, len) =>
            {
                self.inexact += 1;
                self.elements(element, len, &self.types[members[0].ty], place)
            }
            (Kind::Struct(fields) | Kind::Flattened(fields), cxx::Kind::Struct(_)) => {
                self.structure(fields, place)
            }
            (_, cxx::Kind::Union | cxx::Kind::Empty) if shape.is_bytes() => self.loosely(),
            (Kind::Opaque | Kind::Union(_), _) if in_memory || ty.slots == 0 => self.loosely(),
            // The launch takes the bytes of each pointer for a `DevicePtr`, and checks them.
            (Kind::Opaque | Kind::Union(_), _) => self.barely(),
            _ => self.unwrap(shape, place),
        }
    }

    /// A struct around a single value, on either side, stands for that value.
    const fn unwrap(&mut self, shape: &Shape, place: Place<'a>) -> bool {
        self.inexact += 1;
        match (shape.wrapped(), &place.ty.kind) {
            (Some(field), _) if field.name.is_empty() => self.value(field.shape, place),
            (Some(field), _) => self.part((".{}", Str(field.name)), field.shape, place),
            (None, cxx::Kind::Struct([only])) if only.bits.is_none() => {
                self.value(shape, self.member(place, only))
            }
            _ => self.mismatch(shape, place),
        }
    }

    /// Whether the members lie like an array of `len`, as those of `float4` do.
    const fn is_vector(&self, members: &[Member], len: usize) -> bool {
        let mut index = 0;
        while index < members.len() {
            let (member, ty) = (&members[index], &self.types[members[index].ty]);
            if member.ty != members[0].ty
                || member.bits.is_some()
                || member.offset != index * ty.size
                || !matches!(ty.kind, cxx::Kind::Scalar(_))
            {
                return false;
            }
            index += 1;
        }
        len == members.len() && len != 0
    }

    const fn elements(
        &mut self,
        shape: &Shape,
        len: usize,
        ty: &'a Type<'a>,
        of: Place<'a>,
    ) -> bool {
        // Only flattened elements have steps of their own; the others are all alike.
        let count = match of.route {
            Route::Flattened => len,
            Route::Bytes | Route::Memory => 1,
        };
        let mut index = 0;
        while index < count {
            if !self.part(("[{}]", size(index)), shape, element(of, ty, index)) {
                return false;
            }
            index += 1;
        }
        true
    }

    const fn listed_elements(&mut self, list: &[Field], ty: &'a Type<'a>, of: Place<'a>) -> bool {
        let mut index = 0;
        while index < list.len() {
            if !self.part(("[{}]", size(index)), list[index].shape, element(of, ty, index)) {
                return false;
            }
            index += 1;
        }
        true
    }

    pub(super) const fn scalar(&mut self, shape: &Shape, place: Place<'a>) -> bool {
        match numbers::scalar(shape, place.ty) {
            Fit::Exact => true,
            Fit::Loose => self.loosely(),
            Fit::WrongSign => {
                self.mismatch(shape, place);
                self.problem.write(": one is signed and one unsigned", &[]);
                false
            }
            Fit::None => self.mismatch(shape, place),
        }
    }

    /// Checks that C++ has each value of a Rust enum, in `bits` bits.
    pub(super) const fn variants(
        &mut self,
        mut all: &[(&str, i128)],
        ty: &Type,
        bits: u32,
    ) -> bool {
        while let [(name, value), rest @ ..] = all {
            if !has_value(ty, name, *value, bits) {
                self.fail(
                    "has the variant `{}` = {}, unlike the C++ `{}`",
                    &[Str(name), Num(*value), Str(ty.name)],
                );
                return self.advise("give each variant the value that it has in C++", &[]);
            }
            all = rest;
        }
        true
    }
}

const fn element<'a>(array: Place<'a>, ty: &'a Type<'a>, index: usize) -> Place<'a> {
    let (offset, slot) = (array.offset + index * ty.size, array.slot + index * ty.slots);
    Place { ty, offset, slot, route: array.route }
}

pub const fn holds_integer(ty: &Type) -> bool {
    use Scalar::{AnySign, Signed, Signless, Unsigned};
    matches!(
        ty.kind,
        cxx::Kind::Enum(_) | cxx::Kind::Scalar(Signed | Unsigned | AnySign | Signless)
    )
}

/// An enumerator of the same name decides, if there is one.
const fn has_value(ty: &Type, name: &str, value: i128, bits: u32) -> bool {
    let (sign, above) = (value >> (bits - 1), value >> (bits - 1) >> 1);
    match ty.kind {
        cxx::Kind::Enum(mut values @ [_, ..]) => {
            let mut found = false;
            while let [(other, number), rest @ ..] = values {
                if same_name(name, other) {
                    return *number == value;
                }
                found |= *number == value;
                values = rest;
            }
            found
        }
        cxx::Kind::Scalar(Scalar::Signed) => sign == above,
        cxx::Kind::Scalar(Scalar::Unsigned) => above == 0,
        _ => sign == above || above == 0,
    }
}
