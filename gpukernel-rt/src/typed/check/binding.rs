//! Checks a `fn` declaration against its C++ kernel during constant evaluation, where aliases and
//! user structs are known.

use super::matcher::{Matcher, Message};
use super::text::Part::Str;
use super::text::Text;
use crate::typed::cxx::{Overload, Type};
use crate::typed::shape::Shape;
use crate::typed::writer::Step;

/// A declaration and the C++ kernels that have its name and its number of parameters.
pub struct Binding {
    pub types: &'static [Type<'static>],
    pub overloads: &'static [Overload],
    pub declared: &'static [(&'static str, &'static Shape)],
}

impl Binding {
    /// The overload that fits best, or else how many fit equally well.
    const fn resolve(&self) -> Result<&'static Overload, usize> {
        let mut overloads = self.overloads;
        if let [only] = overloads {
            return Ok(only);
        }
        let (mut best, mut least, mut ties) = (&overloads[0], usize::MAX, 0);
        while let [overload, rest @ ..] = overloads {
            let mut matcher = Matcher::new(self.types, &mut []);
            if self.walk(overload, &mut matcher) {
                if matcher.inexact < least {
                    (best, least, ties) = (overload, matcher.inexact, 1);
                } else if matcher.inexact == least {
                    ties += 1;
                }
            }
            overloads = rest;
        }
        if ties == 1 { Ok(best) } else { Err(ties) }
    }

    const fn walk(&self, overload: &Overload, matcher: &mut Matcher) -> bool {
        let mut index = 0;
        while index < self.declared.len() {
            let (name, shape) = self.declared[index];
            if !matcher.parameter(name, shape, &overload.params[index]) {
                return false;
            }
            index += 1;
        }
        true
    }

    /// Any overload stands in when none fits, since [`Self::require_kernel`] then fails the build.
    const fn chosen(&self) -> &'static Overload {
        match self.resolve() {
            Ok(overload) => overload,
            Err(_) => &self.overloads[0],
        }
    }

    pub const fn artifact(&self) -> &'static [u8] {
        match self.chosen().artifact {
            Ok(bytes) => bytes,
            Err(_) => &[],
        }
    }

    pub const fn steps(&self) -> usize {
        let (mut declared, mut steps) = (self.declared, 0);
        while let [(_, shape), rest @ ..] = declared {
            steps += shape.steps();
            declared = rest;
        }
        steps
    }

    pub const fn plan<const N: usize>(&self) -> [Step; N] {
        let mut steps = [Step::Copy(0); N];
        self.walk(self.chosen(), &mut Matcher::new(self.types, &mut steps));
        steps
    }

    /// Fails the build unless the parameters select one kernel, and that one was translated.
    #[track_caller]
    pub const fn require_kernel(&self) {
        let ties = match self.resolve() {
            Ok(overload) => match overload.artifact {
                Ok(_) => return,
                Err(reason) => panic!("{}", reason),
            },
            Err(ties) => ties,
        };
        let mut message = Text::<8192>::EMPTY;
        let verdict = match ties {
            0 => "no overload of this kernel takes these parameters",
            _ => "several overloads of this kernel take these parameters",
        };
        message.write(verdict, &[]);
        let mut overloads = self.overloads;
        while let [overload, rest @ ..] = overloads {
            let mut matcher = Matcher::new(self.types, &mut []);
            let reason = match self.walk(overload, &mut matcher) {
                true => "it fits",
                false => matcher.problem.as_str(),
            };
            let parts = [Str(overload.signature), Str(reason)];
            message.write("\n  note: `{}`: {}", &parts);
            overloads = rest;
        }
        let help = match ties {
            0 => "change the parameters to those of one overload",
            _ => "give the kernels different names in C++",
        };
        message.write("\n  help: {}", &[Str(help)]);
        panic!("{}", message.as_str())
    }

    /// Fails the build unless this parameter matches.
    #[track_caller]
    pub const fn require_parameter(&self, index: usize) {
        let Ok(overload) = self.resolve() else { return };
        let ((name, shape), param) = (self.declared[index], &overload.params[index]);
        let mut matcher = Matcher::new(self.types, &mut []);
        if matcher.parameter(name, shape, param) {
            return;
        }
        let mut message = Message::EMPTY;
        message.write(
            "{}\n  note: the C++ parameter is `{}`, in `{}`\n  help: {}",
            &[
                Str(matcher.problem.as_str()),
                Str(param.text),
                Str(overload.signature),
                Str(matcher.help.as_str()),
            ],
        );
        panic!("{}", message.as_str())
    }
}
