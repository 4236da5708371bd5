//! The state of a walk over a Rust value and a C++ one: the plan, the way there, and the messages.

use super::text::Part::{self, Rust, Str};
use super::text::Text;
use crate::typed::cxx::{self, Constness, Member, Param, Type};
use crate::typed::shape::{Scalar, Shape};
use crate::typed::writer::Step;

pub type Message = Text<4096>;

/// How a value reaches the kernel.
#[derive(Clone, Copy)]
pub enum Route {
    /// Piece by piece, each written where C++ has it.
    Flattened,
    /// Inside a `DeviceCopy` argument.
    Bytes,
    /// Inside a buffer.
    Memory,
}

/// A C++ value in the argument block or in a buffer.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub ty: &'a Type<'a>,
    pub offset: usize,
    pub slot: usize,
    pub route: Route,
}

/// Each method that returns `false` has set `problem` and `help`.
pub struct Matcher<'a> {
    pub(super) types: &'a [Type<'a>],
    /// Receives as much of the plan as fits.
    steps: &'a mut [Step],
    pub(super) planned: usize,
    /// How many matches were merely acceptable. Overload resolution prefers fewer.
    pub inexact: usize,
    /// The way to the current value, such as `job.inputs[1].len`.
    pub(super) path: Text<512>,
    /// The length of `path` at the parameter itself.
    top: usize,
    /// The parameter's first slot, and whether the kernel may write through each from there on.
    written: (usize, &'a [bool]),
    /// Where the bytes that are copied end, and the slots that are set.
    ends: (usize, usize),
    /// Whether the problem is with a field's name, so that agreeing bytes do not make up for it.
    pub(super) is_firm: bool,
    /// Whether the leniency of `by_size` applies.
    pub(super) is_by_size: bool,
    pub problem: Message,
    pub help: Message,
}

impl<'a> Matcher<'a> {
    pub const fn new(types: &'a [Type<'a>], steps: &'a mut [Step]) -> Self {
        Self {
            types,
            steps,
            planned: 0,
            inexact: 0,
            path: Text::EMPTY,
            top: 0,
            written: (0, &[]),
            ends: (0, 0),
            is_firm: false,
            is_by_size: false,
            problem: Text::EMPTY,
            help: Text::EMPTY,
        }
    }

    pub const fn parameter(&mut self, name: &str, shape: &Shape, param: &Param<'a>) -> bool {
        self.path.len = 0;
        self.path.write(name, &[]);
        (self.top, self.written) = (self.path.len, (param.slot, param.written));
        let place = Place {
            ty: &self.types[param.ty],
            offset: param.offset,
            slot: param.slot,
            route: Route::Flattened,
        };
        self.value(shape, place)
    }

    /// Matches the elements that the host sees with a variable's type.
    pub const fn variable(&mut self, name: &str, element: &Shape, ty: usize) -> bool {
        self.path.write(name, &[]);
        self.elements_in_memory(element, ty)
    }

    /// How many steps were planned, and how much of the block and of the slots they need.
    pub const fn extent(&self) -> (usize, usize, usize) {
        (self.planned, self.ends.0, self.ends.1)
    }

    pub(super) const fn is_written(&self, slot: usize) -> bool {
        let (first, written) = self.written;
        slot - first < written.len() && written[slot - first]
    }

    /// Accepts a match that another overload may beat.
    pub(super) const fn loosely(&mut self) -> bool {
        self.inexact += 1;
        true
    }

    /// Accepts a match that any overload beats which needs none such.
    pub(super) const fn barely(&mut self) -> bool {
        self.inexact = self.inexact.saturating_add(1 << 16);
        true
    }

    pub(super) const fn member(&self, of: Place<'a>, member: &Member) -> Place<'a> {
        Place {
            ty: &self.types[member.ty],
            offset: of.offset + member.offset,
            slot: of.slot + member.slot,
            route: of.route,
        }
    }

    pub(super) const fn plan(&mut self, step: Step) -> bool {
        if self.planned < self.steps.len() {
            self.steps[self.planned] = step;
        }
        self.planned += 1;
        true
    }

    pub(super) const fn plan_copy(&mut self, offset: usize, size: usize) -> bool {
        if offset + size > self.ends.0 {
            self.ends.0 = offset + size;
        }
        self.plan(Step::Copy(offset as u32))
    }

    pub(super) const fn plan_pointer(&mut self, slot: usize, align: u32) -> bool {
        if slot >= self.ends.1 {
            self.ends.1 = slot + 1;
        }
        self.plan(Step::Pointer(slot as u32, align))
    }

    /// States a problem with the current value.
    pub(super) const fn fail(&mut self, problem: &str, parts: &[Part]) {
        (self.problem.len, self.help.len, self.is_firm) = (0, 0, false);
        self.problem.write("`{}` ", &[Str(self.path.as_str())]);
        self.problem.write(problem, parts);
    }

    pub(super) const fn advise(&mut self, help: &str, parts: &[Part]) -> bool {
        self.help.write(help, parts);
        false
    }

    /// Matches a part of the current value, which `step` leads to.
    pub(super) const fn part(
        &mut self,
        step: (&str, Part),
        shape: &Shape,
        place: Place<'a>,
    ) -> bool {
        let len = self.path.len;
        self.path.write(step.0, &[step.1]);
        let fits = self.value(shape, place);
        self.path.len = len;
        fits
    }

    pub(super) const fn mismatch(&mut self, shape: &Shape, place: Place<'a>) -> bool {
        self.fail("is `{}`, but its type in C++ is `{}`", &[Rust(shape), Str(place.ty.name)]);
        self.suggest(place)
    }

    pub(super) const fn suggest(&mut self, place: Place<'a>) -> bool {
        self.advise("change the type to ", &[]);
        self.describe(place)
    }

    /// Adds the Rust type for a place to the help.
    pub(super) const fn describe(&mut self, place: Place<'a>) -> bool {
        let top = self.path.len == self.top;
        let (template, ty) = match (&place.ty.kind, place.route) {
            (&cxx::Kind::Pointer(pointee, constness), route) => {
                let template = match (route, top, matches!(constness, Constness::Const)) {
                    (Route::Memory, ..) => "`DevicePtr<{}>`",
                    (_, true, true) => "`&[{}]`",
                    (_, true, false) => "`&mut [{}]`",
                    (_, false, true) => "`View<'a, {}>`",
                    (_, false, false) => "`ViewMut<'a, {}>`",
                };
                (template, &self.types[pointee])
            }
            (cxx::Kind::Scalar(Scalar::Bool), Route::Flattened) => ("`bool`", place.ty),
            (cxx::Kind::Struct(_), _) if !matches!(place.ty.rust.as_bytes(), [b'[', ..]) => {
                ("a `{}` that has the same fields", place.ty)
            }
            _ => ("`{}`", place.ty),
        };
        self.advise(template, &[Str(ty.rust)]);
        let is_borrowed = place.ty.slots != 0 || matches!(place.ty.kind, cxx::Kind::Handle(_));
        if matches!(place.route, Route::Bytes) && is_borrowed && !top {
            self.advise(", and derive `KernelArg` instead of `DeviceCopy`", &[]);
        }
        false
    }
}
