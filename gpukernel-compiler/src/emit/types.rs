//! Types, constants and the names of values.

use super::Emitter;
use crate::ir::{Space, Ty, Value, signed};

pub fn space_name(space: Space) -> &'static str {
    match space {
        Space::Shared => "local",
        Space::Private => "private",
        Space::Global | Space::Generic => "global",
    }
}

/// Integers are held unsigned, so that they wrap, and every pointer points to bytes.
pub fn type_name(ty: Ty) -> &'static str {
    match ty {
        Ty::Bool => "bool",
        Ty::I8 => "uchar",
        Ty::I16 => "ushort",
        Ty::I32 => "uint",
        Ty::I64 => "ulong",
        Ty::F32 => "float",
        Ty::F64 => "gk_double",
        Ty::Ptr(Space::Shared) => "local uchar *",
        Ty::Ptr(Space::Private) => "private uchar *",
        Ty::Ptr(Space::Global | Space::Generic) => "global uchar *",
    }
}

/// In a vector, a `Bool` is a word with all its bits alike.
pub fn vector_name(ty: Ty) -> &'static str {
    match ty {
        Ty::I8 => "uchar16",
        Ty::I16 => "ushort16",
        Ty::Bool | Ty::I32 => "uint16",
        Ty::I64 | Ty::Ptr(_) => "ulong16",
        Ty::F32 => "float16",
        Ty::F64 => "double16",
    }
}

pub fn signed_name(ty: Ty) -> &'static str {
    type_name(ty).trim_start_matches('u')
}

/// Has exactly the type `ty`, so that it picks the right overload of a built-in.
fn literal(ty: Ty, bits: u64) -> String {
    let single = f32::from_bits(bits as u32);
    match ty {
        Ty::Bool => (bits != 0).to_string(),
        Ty::I32 => format!("{bits}u"),
        Ty::I64 => format!("{bits}ul"),
        Ty::F32 if single.is_normal() || single == 0.0 => format!("({single:?}f)"),
        Ty::F32 => format!("as_float({bits:#x}u)"),
        Ty::F64 => format!("as_gk_double({bits:#x}ul)"),
        _ => format!("(({}){bits})", type_name(ty)),
    }
}

fn is_float_zero(ty: Ty, bits: u64) -> bool {
    ty.is_float() && (bits == 0 || bits == 1 << (ty.bits() - 1))
}

impl Emitter<'_> {
    pub(super) fn operand(&self, value: Value) -> String {
        if self.m.ty(value) == Ty::F64 {
            self.named(type_name(Ty::F64));
        }
        match self.m.constant_of(value) {
            Some(bits) if is_float_zero(self.m.ty(value), bits) => {
                let zero = literal(self.m.ty(value), bits);
                let hide = if self.m.ty(value) == Ty::F32 { "GK_ZERO" } else { "GK_DOUBLE_ZERO" };
                format!("{}({zero})", self.named(hide))
            }
            Some(bits) => literal(self.m.ty(value), bits),
            None => format!("v{}", value.0),
        }
    }

    /// The literal `1 / divisor`, if that is a constant power of two and neither is denormal.
    pub(super) fn exact_reciprocal(&self, divisor: Value) -> Option<String> {
        let (ty, bits) = (self.m.ty(divisor), self.m.constant_of(divisor)?);
        let (fraction_bits, bias) = if ty == Ty::F32 { (23, 127) } else { (52, 1023) };
        let sign = bits & 1 << (ty.bits() - 1);
        let exponent = (bits ^ sign) >> fraction_bits;
        let is_exact = bits.trailing_zeros() >= fraction_bits && (1..2 * bias).contains(&exponent);
        is_exact.then(|| literal(ty, sign | (2 * bias - exponent) << fraction_bits))
    }

    pub(super) fn signed_operand(&self, value: Value) -> String {
        let ty = self.m.ty(value);
        match self.m.constant_of(value).and_then(|bits| i16::try_from(signed(bits, ty.bits())).ok())
        {
            Some(small) if small >= 0 && ty != Ty::I64 => small.to_string(),
            Some(small) => format!("(({}){small})", signed_name(ty)),
            None => format!("(({}){})", signed_name(ty), self.operand(value)),
        }
    }

    pub(super) fn operands(&self, values: &[Value]) -> String {
        values.iter().map(|&value| self.operand(value)).collect::<Vec<_>>().join(", ")
    }

    /// The type through which memory is accessed. It may alias any other, because CUDA code puns
    /// types freely and drivers reject `-fno-strict-aliasing`.
    pub(super) fn access_type(&mut self, ty: Ty, lanes: usize, align: u32) -> String {
        let element = type_name(ty);
        let whole = if lanes == 1 { element.to_owned() } else { format!("{element}{lanes}") };
        let align = align.min(lanes as u32 * ty.bytes());
        let name = format!("{}_at{align}", whole.replace(" uchar *", "_pointer"));
        self.uses.typedefs.borrow_mut().insert(format!(
            "typedef {whole} __attribute__((may_alias, aligned({align}))) {name};\n"
        ));
        name
    }
}
