//! PTX's float types, and what modifiers do to their results. Values here are integers that hold bits.

use super::{Kind, Machine};
use crate::ir::{IntOp, Ty, Value, Values};

/// PTX's rounding modes, in the order in which `prelude/rounding.cl` numbers them.
const MODES: [&str; 5] = ["rn", "rz", "rm", "rp", "rna"];

/// A type of one float, or of a pair.
#[derive(Clone, Copy, PartialEq)]
pub struct Format {
    /// Without `x2`.
    pub name: &'static str,
    pub lanes: u32,
    /// The bits of the significand, with its leading one, and of the exponent.
    digits: u32,
    range: u32,
}

/// What modifiers ask of a result.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Limits {
    pub ftz: bool,
    pub relu: bool,
    pub sat: bool,
    pub satfinite: bool,
}

impl Format {
    pub const SINGLE: Self = Self::one("f32", 24, 8);
    pub const DOUBLE: Self = Self::one("f64", 53, 11);
    pub const HALF: Self = Self::one("f16", 11, 5);
    const ALL: [Self; 7] = [
        Self::SINGLE,
        Self::DOUBLE,
        Self::HALF,
        Self::one("bf16", 8, 8),
        Self::one("tf32", 11, 8),
        Self::one("e4m3", 4, 4),
        Self::one("e5m2", 3, 5),
    ];

    const fn one(name: &'static str, digits: u32, range: u32) -> Self {
        Self { name, lanes: 1, digits, range }
    }

    pub fn parse(modifier: &str) -> Option<Self> {
        let (name, lanes) = modifier.strip_suffix("x2").map_or((modifier, 1), |name| (name, 2));
        let format = Self::ALL.into_iter().find(|format| format.name == name)?;
        Some(Self { lanes, ..format })
            .filter(|it| it.bits() * lanes >= 16 && (lanes == 1 || it.bits() <= 16))
    }

    pub fn of(ty: Ty) -> Self {
        if ty == Ty::F64 { Self::DOUBLE } else { Self::SINGLE }
    }

    /// Of one float.
    pub fn bits(self) -> u32 {
        self.digits + self.range
    }

    pub fn sign(self) -> u64 {
        1 << (self.bits() - 1)
    }

    pub fn infinity(self) -> u64 {
        ((1 << self.range) - 1) << (self.digits - 1)
    }

    pub fn one_bits(self) -> u64 {
        self.infinity() >> 1 & self.infinity()
    }

    /// `bits` in each lane.
    pub fn in_each(self, bits: u64) -> u64 {
        (0..self.lanes).map(|lane| bits << (lane * self.bits())).sum()
    }

    /// The integer that holds all lanes.
    pub fn register(self) -> Kind {
        Kind::unsigned(Ty::int(self.bits() * self.lanes))
    }

    /// What the prelude's functions call a 16-bit format.
    pub fn family(self) -> &'static str {
        if self.name == "bf16" { "bfloat16" } else { "half" }
    }
}

impl Machine<'_, '_> {
    /// Takes the last of the modifiers, if it is a 16-bit float or a pair of them.
    pub(super) fn short_format(&mut self) -> Option<Format> {
        let position = self.modifiers.iter().rposition(|it| super::causes::is_type(it))?;
        let format = Format::parse(self.modifiers[position]).filter(|it| it.bits() == 16)?;
        self.modifiers.remove(position);
        Some(format)
    }

    /// Takes the rounding mode. Zero is to nearest.
    pub(super) fn mode(&mut self) -> u32 {
        (0..).zip(MODES).find(|(_, name)| self.take(name)).map_or(0, |(mode, _)| mode)
    }

    pub(super) fn limits(&mut self) -> Limits {
        let [ftz, relu, sat, satfinite] =
            ["ftz", "relu", "sat", "satfinite"].map(|it| self.take(it));
        Limits { ftz, relu, sat, satfinite }
    }

    pub(super) fn format_arguments(&mut self, format: Format) -> [Value; 2] {
        [self.b.i32(format.digits), self.b.i32(format.range)]
    }

    /// The bits of any number, in 64.
    pub(super) fn wide_bits(&mut self, value: Value) -> Value {
        let bits = self.b.reinterpret(value, Ty::int(self.b.ty(value).bits()));
        self.b.resize(bits, Ty::I64)
    }

    /// Calls a function of `prelude/rounding.cl` whose last parameters are a format, and gives its bits.
    pub(super) fn in_format(&mut self, function: &str, args: &[Value], format: Format) -> Value {
        let args = [args, &self.format_arguments(format)].concat();
        let bits = self.b.builtin(function.to_owned(), &args, Ty::I64);
        self.b.resize(bits, Ty::int(format.bits()))
    }

    /// Applies `limits` to each float in `value`.
    pub(super) fn limit(&mut self, value: Value, format: Format, limits: Limits) -> Value {
        if limits == Limits::default() { value } else { self.canonical(value, format, limits) }
    }

    /// The same, and each NaN becomes the one that PTX makes.
    pub(super) fn canonical(&mut self, value: Value, format: Format, limits: Limits) -> Value {
        let flags =
            [limits.ftz, limits.relu, limits.sat, limits.satfinite].map(|it| self.b.i32(it.into()));
        self.each_lane(&[value], format.lanes, |this, lane| {
            let args = [&[this.wide_bits(lane[0])][..], &flags].concat();
            this.in_format("gk_ptx_limit", &args, format)
        })
    }

    /// The `float` that equals a 16-bit one.
    pub(super) fn widen(&mut self, bits: Value, format: Format) -> Value {
        self.b.builtin(format!("gk_{}_to_float", format.family()), &[bits], Ty::F32)
    }

    /// The 16-bit float that is nearest to a `float`.
    pub(super) fn narrow(&mut self, value: Value, format: Format) -> Value {
        self.b.builtin(format!("gk_{}_from_float", format.family()), &[value], Ty::I16)
    }

    /// Cuts each operand into `lanes`, and joins what `apply` makes of each lane of them all.
    pub(super) fn each_lane(
        &mut self,
        operands: &[Value],
        lanes: u32,
        mut apply: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Value {
        let parts: Vec<_> = operands.iter().map(|&operand| self.split(operand, lanes)).collect();
        let lane =
            |index: usize| apply(self, &parts.iter().map(|it| it[index]).collect::<Values>());
        let results: Values = (0..lanes as usize).map(lane).collect();
        self.join(&results)
    }

    /// The integer that is made of equal `parts`, lowest first.
    pub(super) fn join(&mut self, parts: &[Value]) -> Value {
        let bits = self.b.ty(parts[0]).bits();
        let ty = Ty::int(bits * parts.len() as u32);
        (0..).zip(parts).fold(self.b.constant(ty, 0), |whole, (index, &part)| {
            let part = self.b.resize(part, ty);
            let part = self.b.int_by(IntOp::Shl, part, index * u64::from(bits));
            self.b.int(IntOp::Or, whole, part)
        })
    }
}
