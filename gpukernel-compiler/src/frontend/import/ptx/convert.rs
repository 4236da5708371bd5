//! `cvt`.

use super::causes::is_type;
use super::formats::{Format, Limits};
use super::{Kind, Machine};
use crate::ir::{Cast, FloatCond, IntOp, Op, Ty, Value, Values, low_bits};

const TO_WHOLE: [(&str, &str); 4] =
    [("rni", "rint"), ("rzi", "trunc"), ("rmi", "floor"), ("rpi", "ceil")];

const SINGLE: Kind = Kind::unsigned(Ty::F32);

impl Machine<'_, '_> {
    pub(super) fn convert(&mut self) -> Option<()> {
        let types: Vec<_> = self.modifiers.extract_if(.., |it| is_type(it)).collect();
        let [to, from] = types.try_into().ok()?;
        let is_known = |name| Kind::parse(name).is_some() || Format::parse(name).is_some();
        if !is_known(to) || !is_known(from) || from == "tf32" {
            return self.fail(format!("`cvt` from `.{from}` to `.{to}` is not emulated"));
        }
        let flushes = self.take("ftz");
        let (source, mut values) = self.converted(from)?;
        let to_whole =
            TO_WHOLE.into_iter().find(|(mode, _)| source.ty.is_float() && self.take(mode));
        for value in &mut values {
            *value = self.flush(*value, flushes && (from == "f32" || to == "f32"));
            if let Some((_, function)) = to_whole {
                *value = self.b.builtin(function, &[*value], source.ty);
            }
        }
        let Some(format) = Format::parse(to) else {
            let (target, [value]) = (Kind::parse(to)?, values[..].try_into().ok()?);
            let value = self.convert_to_integer(value, source, target);
            return self.give(value, target.signed);
        };
        if values.len() != format.lanes as usize {
            return None;
        }
        let mode = self.mode();
        if let Some(Kind { ty, .. }) = Kind::parse(to) {
            let bits = self.encode(values[0], source, format, mode);
            let value = self.b.reinterpret(bits, ty);
            return self.give_float(value, flushes);
        }
        let limits = self.limits();
        let mut result = if format.bits() == 8 {
            self.encode_fp8(&values, format, limits).filter(|_| source == SINGLE && mode == 0)?
        } else {
            let lanes: Values =
                values.iter().map(|&it| self.encode(it, source, format, mode)).collect();
            let joined = self.join(&lanes);
            self.limit(joined, format, limits)
        };
        if format.name == "tf32" {
            result = self.b.int_by(IntOp::Shl, result, (32 - format.bits()).into());
        }
        self.give(result, false)
    }

    /// Reads the numbers to convert, lowest lane first. A short float comes as a `float`, which holds it
    /// exactly.
    fn converted(&mut self, from: &str) -> Option<(Kind, Values)> {
        if let Some(kind) = Kind::parse(from) {
            let operands: Vec<_> = self.operands.iter().skip(1).rev().copied().collect();
            return Some((kind, self.read_all(&operands, kind)?));
        }
        let mut format = Format::parse(from)?;
        let ([mut bits], lanes) = (self.sources([format.register()])?, format.lanes);
        if format.bits() == 8 {
            let is_e5m2 = self.b.constant(Ty::I8, (format.name == "e5m2").into());
            (bits, format) =
                (self.b.builtin("gk_fp8_to_halves", &[bits, is_e5m2], Ty::I32), Format::HALF);
        }
        Some((SINGLE, self.split(bits, lanes).iter().map(|&it| self.widen(it, format)).collect()))
    }

    /// The bits of `value` as one float of `format`.
    fn encode(&mut self, value: Value, source: Kind, format: Format, mode: u32) -> Value {
        if let Some(Kind { ty, .. }) = Kind::parse(format.name).filter(|_| mode == 0) {
            let cast = match source {
                Kind { ty: Ty::F32 | Ty::F64, .. } => Cast::Resize,
                Kind { signed: true, .. } => Cast::SignedToFloat,
                _ => Cast::UnsignedToFloat,
            };
            let value = self.b.cast(cast, value, ty);
            return self.b.reinterpret(value, format.register().ty);
        }
        if mode == 0 && source == SINGLE && format.bits() == 16 {
            return self.narrow(value, format);
        }
        let mode = self.b.i32(mode);
        if source.ty.is_float() {
            let [digits, range] = self.format_arguments(Format::of(source.ty));
            let args = [self.wide_bits(value), digits, range, mode];
            return self.in_format("gk_directed_convert", &args, format);
        }
        let extension = if source.signed { Cast::SignExtend } else { Cast::Resize };
        let args = [self.b.cast(extension, value, Ty::I64), self.b.i32(source.signed.into()), mode];
        self.in_format("gk_directed_from_integer", &args, format)
    }

    fn encode_fp8(&mut self, pair: &[Value], format: Format, limits: Limits) -> Option<Value> {
        let before = Limits { relu: limits.relu, ..Limits::default() };
        let [low, high] = <[Value; 2]>::try_from(pair).ok()?.map(|value| {
            let bits = self.b.reinterpret(value, Ty::I32);
            let bits = self.limit(bits, Format::SINGLE, before);
            self.b.reinterpret(bits, Ty::F32)
        });
        let [is_e5m2, saturates] =
            [format.name == "e5m2", limits.satfinite].map(|it| self.b.constant(Ty::I8, it.into()));
        Some(self.b.builtin("gk_fp8_from_floats", &[low, high, is_e5m2, saturates], Ty::I16))
    }

    /// `cvt.pack`: two integers, saturated, go into the low end of a third.
    pub(super) fn pack(&mut self) -> Option<()> {
        let target = self.take_any(&["u16", "s16", "u8", "s8", "u4", "s4", "u2", "s2"])?;
        let (signed, bits) = (target.starts_with('s'), target[1..].parse::<u32>().ok()?);
        self.modifiers.retain(|modifier| !["sat", "s32", "b32"].contains(modifier));
        let [high, low, mut packed] = match bits {
            16 => self.sources([Kind::U32; 2]).map(|[high, low]| [high, low, self.b.i32(0)])?,
            _ => self.sources([Kind::U32; 3])?,
        };
        for value in [high, low] {
            let wide = self.b.cast(Cast::SignExtend, value, Ty::I64);
            let clamped = self.clamp(wide, true, bits, signed);
            let field = self.b.int_by(IntOp::And, clamped, low_bits(bits));
            let (field, rest) =
                (self.b.resize(field, Ty::I32), self.b.int_by(IntOp::Shl, packed, bits.into()));
            packed = self.b.int(IntOp::Or, rest, field);
        }
        self.give(packed, false)
    }

    /// The number nearest to `wide` that fits `bits`.
    fn clamp(&mut self, wide: Value, from_signed: bool, bits: u32, to_signed: bool) -> Value {
        let top = low_bits(bits - u32::from(to_signed));
        let lowest = if to_signed { !top } else { 0 };
        let args = [wide, self.b.i32(from_signed.into()), self.b.i64(lowest), self.b.i64(top)];
        self.b.builtin("gk_ptx_clamp", &args, Ty::I64)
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
            wide = self.clamp(wide, signed, to.ty.bits(), to.signed);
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
