//! What a build can be told of its launches, which the general build leaves open.

use std::fmt::Write;

use gpukernel_abi::convention::define;
use gpukernel_abi::{
    DriverArg, FieldKind, Kernel, Layout, Program, Target, Type, TypeId, TypeKind, Types,
};
use serde::{Deserialize, Serialize};

use super::Packer;
use super::constants::{self, Constants};
use crate::config::Dim3;
use crate::queue::Queue;

/// Members past this many are never constants. A longer array is taken for data.
const MOST_MEMBERS: usize = 64;
const LONGEST_ARRAY: u64 = 16;

/// Some bytes of the argument block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Place {
    offset: u32,
    size: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Subject {
    /// An integer parameter, or a texture's setting.
    Integer(Place),
    /// An integer inside a struct that is a parameter.
    Member(Place),
    /// A parameter of any other scalar type.
    Float(Place),
    GridX,
    Shape,
    NoOffsets,
    /// No buffer that the kernel writes is passed twice.
    Distinct,
    /// No pointer leads into a variable.
    OutsideVariables,
    /// What a `__constant__` variable holds, by its [hash](Constants::hash).
    Constant {
        argument: u8,
        variable: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Fact {
    pub subject: Subject,
    pub value: u64,
}

/// A launch whose arguments are finished.
#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    pub packer: &'a Packer,
    pub layout: &'a Layout,
    pub block: Dim3,
    /// The indices of the parameters that the user wants as constants.
    pub specialize: &'a [u32],
    pub constants: (&'a Constants, &'a Queue),
}

impl Subject {
    /// Those that a program looks at, the cheapest to compare first.
    pub fn all(types: &Types, kernel: &Kernel, program: &Program) -> Vec<Self> {
        let (looks_at, mut all) = (program.looks_at, Vec::new());
        if looks_at.fixed {
            let mut members = Vec::new();
            for (param, &offset) in kernel.signature.params.iter().zip(&kernel.layout.params) {
                let ty = &types[param.ty];
                let place = Place { offset, size: ty.size as u8 };
                match ty.kind {
                    TypeKind::Float | TypeKind::Half | TypeKind::BFloat16 if ty.size <= 8 => {
                        all.push(Self::Float(place));
                    }
                    _ if is_integer(ty) => all.push(Self::Integer(place)),
                    _ => integers(types, param.ty, offset, &mut members),
                }
            }
            all.extend(members.into_iter().take(MOST_MEMBERS).map(Self::Member));
            let settings = kernel.layout.textures.iter().flat_map(|slot| slot.settings());
            all.extend(settings.map(|offset| Self::Integer(Place { offset, size: 4 })));
        }
        let others = [
            (Self::GridX, looks_at.grid_x),
            (Self::Shape, looks_at.block_dim),
            // It saves a GPU's registers, and a CPU nothing.
            (Self::NoOffsets, looks_at.no_offsets && program.target != Target::Cpu),
            (Self::Distinct, looks_at.distinct),
            (Self::OutsideVariables, may_alias_variables(program)),
        ];
        all.extend(others.into_iter().filter_map(|(subject, is_used)| is_used.then_some(subject)));
        for (argument, &arg) in (0..u64::BITS as u8).zip(&program.args) {
            if let (DriverArg::Variable(variable, _), 1) = (arg, looks_at.constants >> argument & 1)
            {
                all.push(Self::Constant { argument, variable });
            }
        }
        all
    }

    /// Whether it is a number that may differ in every launch.
    pub fn is_number(self) -> bool {
        matches!(self, Self::Integer(_) | Self::Member(_) | Self::Float(_) | Self::GridX)
            || self.is_constant()
    }

    pub fn is_constant(self) -> bool {
        matches!(self, Self::Constant { .. })
    }

    fn is_parameter_at(self, offset: u32) -> bool {
        matches!(self, Self::Integer(place) | Self::Float(place) if place.offset == offset)
    }
}

fn is_integer(ty: &Type) -> bool {
    use TypeKind::{Bool, Char, Enum, Int, Signless};
    matches!(ty.kind, Bool | Int { .. } | Char | Signless | Enum { .. }) && ty.size <= 8
}

fn integers(types: &Types, ty: TypeId, offset: u32, found: &mut Vec<Place>) {
    match &types[ty].kind {
        _ if is_integer(&types[ty]) => found.push(Place { offset, size: types[ty].size as u8 }),
        &TypeKind::Array { element, len } if len <= LONGEST_ARRAY => {
            for index in 0..len {
                integers(types, element, offset + (index * types[element].size) as u32, found);
            }
        }
        TypeKind::Struct { fields } => {
            for field in fields.iter().filter(|it| !matches!(it.kind, FieldKind::Bits { .. })) {
                integers(types, field.ty, offset + field.offset as u32, found);
            }
        }
        _ => {}
    }
}

/// Programs take their variables to be apart from all else, which a C program's pointers need not be.
fn may_alias_variables(program: &Program) -> bool {
    let has = |wanted: fn(&DriverArg) -> bool| program.args.iter().any(wanted);
    has(|arg| matches!(arg, DriverArg::Variable(..)))
        && has(|arg| matches!(arg, DriverArg::Pointer(_)))
}

impl Fact {
    pub fn shape(Dim3 { x, y, z }: Dim3) -> Self {
        let value = u64::from(x) | u64::from(y) << 16 | u64::from(z) << 32;
        Self { subject: Subject::Shape, value }
    }
}

impl Packed<'_> {
    /// None for what does not hold, since a build is never told that.
    #[inline]
    pub fn fact(&self, subject: Subject) -> Option<Fact> {
        let Self { packer, layout, .. } = *self;
        let value = match subject {
            Subject::Integer(place) | Subject::Member(place) | Subject::Float(place) => {
                packer.bits(place.offset, place.size.into())
            }
            Subject::GridX => packer.grid_x().into(),
            Subject::Shape => Fact::shape(self.block).value,
            Subject::NoOffsets => (!packer.has_offsets()).then_some(1)?,
            Subject::Distinct => packer.is_distinct(layout).then_some(1)?,
            Subject::OutsideVariables => (!packer.points_into_variable()).then_some(1)?,
            Subject::Constant { variable, .. } => {
                self.constants.0.hash(variable, *self.constants.1)?
            }
        };
        Some(Fact { subject, value })
    }

    #[inline]
    pub fn has(&self, facts: &[Fact]) -> bool {
        facts.iter().all(|&fact| self.fact(fact.subject) == Some(fact))
    }

    pub fn asks_for(&self, subject: Subject) -> bool {
        let mut offsets = self.specialize.iter().map(|&it| self.layout.params.get(it as usize));
        offsets.any(|offset| offset.is_some_and(|&offset| subject.is_parameter_at(offset)))
    }
}

/// The macros that tell a program of these facts.
pub(super) fn definitions(program: &Program, facts: &[Fact]) -> String {
    let mut text = String::new();
    let mut define = |name: &str, value: &dyn std::fmt::Display| {
        writeln!(text, "#define {name} {value}").expect("a String takes any text");
    };
    for &Fact { subject, value } in facts {
        match subject {
            Subject::Integer(place) | Subject::Float(place) => {
                define(&place.name(), &format_args!("{value:#x}UL"));
            }
            Subject::Member(place) => define(&place.name(), &place.word_with(value)),
            Subject::GridX => define(define::GRID_X, &value),
            Subject::Shape => (define::BLOCK_DIM.into_iter().zip([0, 16, 32]))
                .for_each(|(name, shift)| define(name, &(value >> shift & 0xffff))),
            Subject::NoOffsets => define(define::NO_OFFSETS, &1),
            Subject::Distinct => define(define::DISTINCT, &1),
            Subject::OutsideVariables => {}
            // A build without them is as right.
            Subject::Constant { argument, .. } => {
                constants::words(value).into_iter().for_each(|words| {
                    define(&format!("{}{argument}", define::CONSTANT_PREFIX), &words);
                })
            }
        }
    }
    let is_outside = facts.iter().any(|fact| fact.subject == Subject::OutsideVariables);
    if may_alias_variables(program) && !is_outside {
        define("restrict", &"");
    }
    text
}

impl Place {
    fn name(self) -> String {
        format!("{}{}", define::FIXED_PREFIX, self.offset)
    }

    /// A program may read a member together with the next ones, in any word that is aligned. The
    /// rest of the widest such word then still comes from the argument block.
    fn word_with(self, value: u64) -> String {
        let (Self { offset, size }, shift) = (self, 8 * self.size);
        let power = offset.trailing_zeros().min(3);
        let word = ["uchar", "ushort", "uint", "ulong"][power as usize];
        match size >= 1 << power {
            true => format!("{value:#x}UL"),
            false => format!(
                "((ulong)GK_ARGUMENT({word}, {offset}) >> {shift} << {shift} | {value:#x}UL)"
            ),
        }
    }
}
