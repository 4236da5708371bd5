//! Which Rust number stands for which C++ one, alone and wherever it lies in a larger value.

use crate::typed::cxx::{self, Type};
use crate::typed::shape::{Kind, Scalar, Shape};

pub enum Fit {
    Exact,
    Loose,
    WrongSign,
    None,
}

pub const fn scalar(shape: &Shape, ty: &Type) -> Fit {
    use Scalar::{AnySign, BFloat16, Bool, Half, Signed, Signless, Unsigned};
    let (found, expected) = match (&shape.kind, &ty.kind) {
        (&Kind::Scalar(found), &cxx::Kind::Scalar(expected)) => (found, expected),
        (&Kind::Scalar(found), _) => (found, AnySign),
        _ => return Fit::None,
    };
    match (found, expected) {
        _ if shape.size != ty.size => Fit::None,
        _ if found as u8 == expected as u8 => Fit::Exact,
        (Signed | Unsigned, AnySign | Signless | Bool) | (Unsigned, Half | BFloat16) => Fit::Loose,
        (Signed | Unsigned, Signed | Unsigned) => Fit::WrongSign,
        _ => Fit::None,
    }
}

/// Whether a struct or an array has the numbers of `ty` at the same offsets, however each side
/// groups them, or is plain bytes of its size.
pub const fn is_regrouping(types: &[Type], shape: &Shape, ty: &Type) -> bool {
    shape.size == ty.size
        && match shape.kind {
            Kind::Array(Shape { size: 1, kind: Kind::Scalar(Scalar::Unsigned), .. }, _) => true,
            Kind::Array(..) | Kind::Struct(_) => holds(types, shape, ty, 0),
            _ => false,
        }
}

/// Whether `whole` has each number of a `ty` that starts at `offset`.
const fn holds(types: &[Type], whole: &Shape, ty: &Type, offset: usize) -> bool {
    match ty.kind {
        cxx::Kind::Struct(mut members) => {
            while let [member, rest @ ..] = members {
                let at = offset + member.offset;
                let is_held = match member.bits {
                    Some(_) => {
                        matches!(number_at(whole, at), Some((found, _)) if is_integer(found))
                    }
                    None => holds(types, whole, &types[member.ty], at),
                };
                if !is_held {
                    return false;
                }
                members = rest;
            }
            true
        }
        cxx::Kind::Array(element, len) => {
            let (element, mut index) = (&types[element], 0);
            while index < len && holds(types, whole, element, offset + index * element.size) {
                index += 1;
            }
            index == len
        }
        cxx::Kind::Empty | cxx::Kind::Union => true,
        cxx::Kind::Opaque | cxx::Kind::Local(_) | cxx::Kind::Handle(_) => false,
        cxx::Kind::Scalar(_) | cxx::Kind::Enum(_) | cxx::Kind::Pointer(..) => {
            match (number_at(whole, offset), &ty.kind) {
                (Some((Shape { kind: Kind::Opaque | Kind::Union(_), .. }, _)), _) => true,
                (Some((found, 0)), cxx::Kind::Pointer(..)) => {
                    matches!(found.kind, Kind::Address(_))
                }
                (Some((found, 0)), _) => matches!(scalar(found, ty), Fit::Exact | Fit::Loose),
                _ => false,
            }
        }
    }
}

const fn is_integer(shape: &Shape) -> bool {
    matches!(shape.kind, Kind::Scalar(Scalar::Signed | Scalar::Unsigned))
}

/// The innermost part of a value that holds the byte at `offset`, and the byte's offset in it.
const fn number_at(shape: &Shape, offset: usize) -> Option<(&Shape, usize)> {
    match shape.kind {
        _ if offset >= shape.size => None,
        Kind::Array(element, _) => number_at(element, offset % element.size),
        Kind::Struct(mut fields) => {
            while let [field, rest @ ..] = fields {
                if field.offset <= offset && offset < field.offset + field.shape.size {
                    return number_at(field.shape, offset - field.offset);
                }
                fields = rest;
            }
            None
        }
        _ => Some((shape, offset)),
    }
}
