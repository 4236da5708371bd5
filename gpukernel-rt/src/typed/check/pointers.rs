//! Matches memory with the pointer or the variable that it is given for.

use super::matcher::{Matcher, Place, Route};
use super::text::Part::{Rust, Str};
use crate::typed::cxx::{self, Constness, Type};
use crate::typed::shape::{Grant, Shape};

impl<'a> Matcher<'a> {
    pub(super) const fn pointee(&mut self, element: Option<&Shape>, pointee: usize) -> bool {
        let Some(element) = element else { return true };
        let len = self.path.len;
        self.path.write("[_]", &[]);
        let fits = self.elements_in_memory(element, pointee);
        self.path.len = len;
        fits
    }

    /// A launch by name has no declaration to change, and shows only the problem.
    pub(super) const fn suggest_cast(&mut self) -> bool {
        if self.is_by_size {
            self.problem.write("; a view's `cast` gives the same bytes another element type", &[]);
        }
        false
    }

    /// An array of `element` stands for memory that holds the C++ type of this index.
    pub(super) const fn elements_in_memory(&mut self, element: &Shape, ty: usize) -> bool {
        let ty = &self.types[ty];
        match self.fills(element, ty) {
            true => self.barely(),
            false => self.value(element, in_memory(ty)),
        }
    }

    /// Whether a larger C++ type is made of nothing but such elements, as `float4` is of `f32`.
    const fn fills(&mut self, element: &Shape, ty: &'a Type<'a>) -> bool {
        match ty.kind {
            _ if element.size == 0 => false,
            cxx::Kind::Array(part, 0) if self.is_by_size => self.is_part(element, part),
            _ if ty.size <= element.size => false,
            cxx::Kind::Array(part, _) => self.is_part(element, part),
            cxx::Kind::Struct(mut members) => {
                while let [member, rest @ ..] = members
                    && self.is_part(element, member.ty)
                {
                    members = rest;
                }
                members.is_empty()
            }
            cxx::Kind::Union | cxx::Kind::Empty if self.is_by_size => true,
            cxx::Kind::Union => ty.size.is_multiple_of(element.size),
            _ => false,
        }
    }

    const fn is_part(&mut self, element: &Shape, part: usize) -> bool {
        let part = &self.types[part];
        match part.size == element.size {
            true => self.value(element, in_memory(part)),
            false => self.fills(element, part),
        }
    }

    /// Of what a `DevicePtr` points to, only the size is known.
    pub(super) const fn address(&mut self, size: usize, pointee: usize) -> bool {
        let pointee = &self.types[pointee];
        match pointee.kind {
            cxx::Kind::Opaque => true,
            _ if pointee.size == size => true,
            cxx::Kind::Array(..) | cxx::Kind::Struct(_) | cxx::Kind::Union => {
                size != 0 && pointee.size.is_multiple_of(size) && self.barely()
            }
            _ => false,
        }
    }

    pub(super) const fn constness(
        &mut self,
        shape: &Shape,
        grant: Grant,
        (pointee, of): (usize, Constness),
        at: Place<'a>,
    ) -> bool {
        // LLVM IR has no `const`, so a pointer without a type is judged by what the kernel does.
        let is_untyped = matches!(self.types[pointee].kind, cxx::Kind::Opaque);
        let is_written = self.is_written(at.slot);
        let problem = match (grant, of) {
            (Grant::Read, Constness::Unknown) if !is_written => return true,
            (Grant::Read, Constness::Mutable) if is_untyped && !is_written => return self.barely(),
            (Grant::Read, Constness::Mutable | Constness::Unknown) => {
                "is `{}`, which is not mutable, but the kernel may write through its `{}`"
            }
            (Grant::Write, Constness::Const) => {
                "is `{}`, which is mutable, but the kernel only reads through its `{}`"
            }
            _ => return true,
        };
        self.fail(problem, &[Rust(shape), Str(at.ty.name)]);
        self.suggest(at);
        if let Constness::Mutable = of {
            self.advise(", or make the C++ pointer `const`", &[]);
        }
        false
    }
}

const fn in_memory<'a>(ty: &'a Type<'a>) -> Place<'a> {
    Place { ty, offset: 0, slot: 0, route: Route::Memory }
}
