//! `cvt`. Directed rounding to a float is left to NVIDIA.

use super::causes::{is_type, unknown_modifier};
use super::{Kind, Machine};
use crate::ir::{Cast, FloatCond, Op, Ty, Value, low_bits};

const TO_WHOLE: [(&str, &str); 4] =
    [("rni", "rint"), ("rzi", "trunc"), ("rmi", "floor"), ("rpi", "ceil")];

const SINGLE: Kind = Kind::unsigned(Ty::F32);

impl Machine<'_, '_> {
    pub(super) fn convert(&mut self) -> Option<()> {
        let types: Vec<_> = self.modifiers.iter().copied().filter(|it| is_type(it)).collect();
        let [to, from] = types[..] else {
            return None;
        };
        self.modifiers.retain(|modifier| !is_type(modifier));
        if let ("f16x2" | "bf16x2", "f32") = (to, from) {
            return self.convert_pair(to);
        }
        let narrow = match (to, from) {
            ("f16", "f32") => Some("gk_half_from_float"),
            ("bf16", "f32") => Some("gk_bfloat16_from_float"),
            _ => None,
        };
        if let Some(function) = narrow {
            self.take("rn");
            let args = self.sources([SINGLE])?;
            let value = self.b.builtin(function, &args, Ty::I16);
            return self.give(value, false);
        }
        let Some(target) = Kind::parse(to) else {
            return self.fail(format!("`cvt` from `.{from}` to `.{to}` is not emulated"));
        };
        let (source, mut value) = self.converted(from)?;
        let flushes = (from == "f32" || to == "f32") && self.take("ftz");
        value = self.flush(value, flushes);
        if source.ty.is_float()
            && let Some((_, function)) = TO_WHOLE.into_iter().find(|(mode, _)| self.take(mode))
        {
            value = self.b.builtin(function, &[value], source.ty);
        }
        if !target.ty.is_float() {
            let value = self.convert_to_integer(value, source, target);
            return self.give(value, target.signed);
        }
        self.take("rn");
        let cast = match source {
            Kind { ty: Ty::F32 | Ty::F64, .. } => Cast::Resize,
            Kind { signed: true, .. } => Cast::SignedToFloat,
            _ => Cast::UnsignedToFloat,
        };
        let value = self.b.cast(cast, value, target.ty);
        self.give_float(value, flushes)
    }

    /// Reads the source. A 16-bit float comes as a `float`, which holds it exactly.
    fn converted(&mut self, from: &str) -> Option<(Kind, Value)> {
        let widen = match (from, Kind::parse(from)) {
            (_, Some(kind)) => return self.sources([kind]).map(|[value]| (kind, value)),
            ("f16", _) => "gk_half_to_float",
            ("bf16", _) => "gk_bfloat16_to_float",
            _ => return self.fail(unknown_modifier("cvt", from)),
        };
        let bits = self.sources([Kind::unsigned(Ty::I16)])?;
        Some((SINGLE, self.b.builtin(widen, &bits, Ty::F32)))
    }

    fn convert_pair(&mut self, to: &str) -> Option<()> {
        let function =
            if to == "f16x2" { "gk_half_from_floats" } else { "gk_bfloat16_from_floats" };
        let [high, low] = self.sources([SINGLE; 2])?;
        self.take("rn");
        let value = self.b.builtin(function, &[low, high], Ty::I32);
        self.give(value, false)
    }

    fn convert_to_integer(&mut self, value: Value, from: Kind, to: Kind) -> Value {
        let saturates = self.take("sat") || from.ty.is_float();
        let (whole, signed) = if from.ty.is_float() {
            let cast = if to.signed { Cast::FloatToSigned } else { Cast::FloatToUnsigned };
            (self.b.cast(cast, value, Ty::int(to.ty.bits().max(32))), to.signed)
        } else {
            (value, from.signed)
        };
        let mut wide =
            self.b.cast(if signed { Cast::SignExtend } else { Cast::Resize }, whole, Ty::I64);
        if saturates {
            let top = low_bits(to.ty.bits() - u32::from(to.signed));
            let lowest = if to.signed { !top } else { 0 };
            let args = [wide, self.b.i32(signed.into()), self.b.i64(lowest), self.b.i64(top)];
            wide = self.b.builtin("gk_ptx_clamp", &args, Ty::I64);
        }
        let result = self.b.resize(wide, to.ty);
        if from.ty != Ty::F64 || to.ty.bits() >= 32 {
            return result;
        }
        // A `double` NaN gives the top bit alone at every width. The clamp would not keep that.
        let is_number = self.b.value(Op::FloatCompare(FloatCond::Eq), &[value, value], Ty::Bool);
        let top_bit = self.b.constant(to.ty, 1 << (to.ty.bits() - 1));
        self.b.select(is_number, result, top_bit)
    }
}
