//! Pairs the fields of a Rust struct with the members of a C++ one, in order.
//!
//! A base class may be one Rust field or have its members listed in place. An empty member needs
//! no field. A `DeviceCopy` struct must also agree on every offset; it may have padding fields,
//! and any integers may hold its bit-fields.

use super::matcher::{Matcher, Place, Route};
use super::text::Part::{Rust, Str};
use super::text::{same_name, size};
use super::values::holds_integer;
use crate::typed::cxx::{self, Member};
use crate::typed::shape::{Field, Kind, Scalar};
use crate::typed::writer::Step;

struct Cursor<'a> {
    all: &'static [Field],
    /// The fields that have no member yet.
    rest: &'static [Field],
    /// The struct as a whole.
    whole: Place<'a>,
    /// Bit-fields or empty members came last, and account for the fields in their bytes.
    loose: bool,
}

impl Cursor<'_> {
    const fn has_offsets(&self) -> bool {
        !matches!(self.whole.route, Route::Flattened)
    }

    /// Passes the fields that need no member, among those that end by offset `limit`.
    const fn skip(&mut self, limit: usize) {
        while let [field, rest @ ..] = self.rest {
            let spare = self.has_offsets()
                && field.offset + field.shape.size <= limit
                && (self.loose || is_padding(field));
            if !spare && field.shape.steps() != 0 {
                return;
            }
            self.rest = rest;
        }
    }

    const fn advance(&mut self) -> bool {
        (self.rest, self.loose) = (self.rest.split_at(1).1, false);
        true
    }

    /// Whether some field holds the byte at `offset`.
    const fn covers(&self, offset: usize) -> bool {
        let mut fields = self.all;
        while let [field, rest @ ..] = fields {
            if field.offset <= offset && offset < field.offset + field.shape.size {
                return true;
            }
            fields = rest;
        }
        false
    }
}

const fn is_padding(field: &Field) -> bool {
    matches!(field.name.as_bytes(), [b'_', ..] | [b'p', b'a', b'd', ..])
}

/// Whether `field` is a run of bytes that stands in for the C++ value at `offset`.
const fn hides(field: &Field, offset: usize, place: Place) -> bool {
    is_padding(field)
        && matches!(field.shape.kind, Kind::Array(element, _) if element.size == 1)
        && field.offset <= offset
        && offset < field.offset + field.shape.size
        && (place.ty.slots == 0 || matches!(place.route, Route::Memory))
}

const fn members_of(place: Place<'_>) -> &[Member<'_>] {
    match place.ty.kind {
        cxx::Kind::Struct(members) => members,
        _ => &[],
    }
}

impl<'a> Matcher<'a> {
    pub(super) const fn structure(&mut self, fields: &'static [Field], place: Place<'a>) -> bool {
        let mut cursor = Cursor { all: fields, rest: fields, whole: place, loose: false };
        let is_listed = matches!(fields, [first, ..] if first.name.is_empty());
        if is_listed && fields.len() == members_of(place).len() {
            return self.one_for_one(&mut cursor, place);
        } else if !self.members(&mut cursor, place) {
            return false;
        }
        cursor.skip(usize::MAX);
        let [extra, ..] = cursor.rest else {
            return true;
        };
        if is_listed {
            let parts = [size(fields.len()), Str(place.ty.name), size(members_of(place).len())];
            self.fail("has {} fields, but the C++ `{}` has {}", &parts);
            return false;
        }
        self.fail(
            "has a field `{}` that the C++ `{}` lacks",
            &[Str(extra.name), Str(place.ty.name)],
        );
        self.is_firm = true;
        self.advise("remove the field `{}`", &[Str(extra.name)])
    }

    /// Without names, only their number tells that empty members have fields too.
    const fn one_for_one(&mut self, cursor: &mut Cursor, of: Place<'a>) -> bool {
        let mut members = members_of(of);
        while let [member, rest @ ..] = members {
            if !self.field(cursor, of, member) {
                return false;
            }
            members = rest;
        }
        true
    }

    const fn members(&mut self, cursor: &mut Cursor, of: Place<'a>) -> bool {
        let mut members = members_of(of);
        while let [member, rest @ ..] = members {
            members = rest;
            let place = self.member(of, member);
            let offset = place.offset - cursor.whole.offset;
            cursor.skip(offset);
            let empty = matches!(place.ty.kind, cxx::Kind::Empty) || place.ty.size == 0;
            let fits = match (cursor.rest, member.bits) {
                (_, Some((shift, width))) if cursor.has_offsets() => {
                    cursor.loose = true;
                    let last = offset + (shift + width - 1) as usize / 8;
                    cursor.covers(offset) && cursor.covers(last)
                        || self.missing(cursor, member, place)
                }
                _ if empty && cursor.has_offsets() => {
                    cursor.loose = true;
                    true
                }
                ([field, ..], _)
                    if empty && (field.name.is_empty() || !same_name(field.name, member.name)) =>
                {
                    true
                }
                ([], _) if empty => true,
                _ if member.name.is_empty() && !members_of(place).is_empty() => {
                    self.base(cursor, of, member)
                }
                ([field, ..], _) if cursor.has_offsets() && hides(field, offset, place) => true,
                ([], _) => self.missing(cursor, member, place),
                _ => self.field(cursor, of, member),
            };
            if !fits {
                return false;
            }
        }
        true
    }

    const fn missing(&mut self, cursor: &Cursor, member: &Member, place: Place<'a>) -> bool {
        self.fail(
            "has no field for the member `{} {}` of the C++ `{}`",
            &[Str(place.ty.name), Str(member.name), Str(cursor.whole.ty.name)],
        );
        self.advise("add a field `{}` of type ", &[Str(member.name)]);
        let len = self.path.len;
        self.path.write(".", &[]);
        self.describe(place);
        self.path.len = len;
        false
    }

    const fn base(&mut self, cursor: &mut Cursor, of: Place<'a>, base: &Member) -> bool {
        let nested = matches!(cursor.rest, [field, ..]
            if matches!(field.shape.kind, Kind::Struct(_) | Kind::Flattened(_)));
        let (before, fields) = ((self.planned, self.inexact), cursor.rest.len());
        if nested && self.field(cursor, of, base) {
            return true;
        }
        let complaint = (self.problem, self.help);
        (self.planned, self.inexact) = before;
        let fits = self.members(cursor, self.member(of, base));
        if !fits && nested && cursor.rest.len() == fields {
            (self.problem, self.help) = complaint;
        }
        fits
    }

    /// Pairs the next field with `member`.
    const fn field(&mut self, cursor: &mut Cursor, of: Place<'a>, member: &Member) -> bool {
        let (field, place) = (&cursor.rest[0], self.member(of, member));
        if !self.in_order(field, member, of) {
            return false;
        }
        let name = if field.name.is_empty() { member.name } else { field.name };
        let fits = match member.bits {
            Some(bits) => self.bit_field(name, field, bits, place),
            None => self.part((".{}", Str(name)), field.shape, place),
        };
        let offset = place.offset - cursor.whole.offset;
        if fits && cursor.has_offsets() && field.offset != offset {
            self.fail(
                "has its field `{}` at offset {}, but the C++ `{}` has `{}` at offset {}",
                &[
                    Str(field.name),
                    size(field.offset),
                    Str(of.ty.name),
                    Str(member.name),
                    size(offset),
                ],
            );
            return match offset.checked_sub(field.offset) {
                Some(gap) => self.advise("put `_padding: [u8; {}]` before it", &[size(gap)]),
                None => self.advise("pack the struct as C++ does, with `#[repr(C, packed)]`", &[]),
            };
        }
        fits && cursor.advance()
    }

    /// Catches a field that has the name of another member, which types alone would let through.
    const fn in_order(&mut self, field: &Field, member: &Member, of: Place<'a>) -> bool {
        if same_name(field.name, member.name) || member.name.is_empty() || field.name.is_empty() {
            return true;
        }
        self.inexact += 1;
        let mut others = members_of(of);
        while let [other, rest @ ..] = others {
            if same_name(field.name, other.name) {
                self.fail(
                    "has the field `{}` where the C++ `{}` has `{}`, at offset {}",
                    &[Str(field.name), Str(of.ty.name), Str(member.name), size(member.offset)],
                );
                self.is_firm = true;
                return self.advise("list every member, in the order that C++ has", &[]);
            }
            others = rest;
        }
        true
    }

    const fn bit_field(
        &mut self,
        name: &str,
        field: &Field,
        (shift, width): (u8, u8),
        place: Place<'a>,
    ) -> bool {
        let len = self.path.len;
        self.path.write(".{}", &[Str(name)]);
        let shape = match field.shape.wrapped() {
            Some(inner) if inner.shape.size == field.shape.size => inner.shape,
            _ => field.shape,
        };
        let fits = match shape.kind {
            Kind::Scalar(Scalar::Bool) => true,
            Kind::Scalar(_) => self.scalar(shape, place),
            Kind::Enum(all) if holds_integer(place.ty) => {
                self.variants(all, place.ty, width as u32)
            }
            _ => {
                self.fail("is `{}`, but is a bit-field in C++", &[Rust(shape)]);
                self.advise("change the type to `{}`", &[Str(place.ty.rust)])
            }
        };
        self.path.len = len;
        fits && self.plan(Step::Bits(place.offset as u32, shift, width))
    }
}
