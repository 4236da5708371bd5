//! Runs one pass or analysis on the text form of the IR, for `tests/passes`.

mod facts;
mod settings;

use std::fmt::Write;

use self::settings::Settings;
use crate::analysis::{Accesses, Legal, Stage, verify};
use crate::capabilities::CPU;
use crate::emit;
use crate::ir::{self, Error, Module, SourceMap};
use crate::passes::calls::*;
use crate::passes::lower::{Forms, cpu, in_place};
use crate::passes::*;

type Pass = fn(&mut Module, &Settings, &mut SourceMap) -> ir::Result<()>;
type Analysis = fn(&Module, &Settings) -> ir::Result<String>;

/// A pass that cannot fail.
macro_rules! sure {
    (|$m:ident, $settings:pat_param, $map:pat_param| $call:expr) => {
        |$m, $settings, $map| {
            $call;
            Ok(())
        }
    };
}

/// Each pass, and the stage that its output must pass.
const PASSES: &[(&str, Stage, Pass)] = &[
    ("simplify", Stage::Ssa, sure!(|m, _, _| simplify::run(m))),
    ("recursion", Stage::Ssa, sure!(|m, _, map| recursion::run(m, map))),
    ("inline_small", Stage::Ssa, |m, _, map| inline::small(m, map)),
    ("inline_syncs", Stage::Ssa, |m, _, _| inline::with(m, ir::Effects::SYNCS)),
    ("summarise", Stage::Ssa, sure!(|m, _, _| summarise::run(m))),
    ("share", Stage::Ssa, sure!(|m, _, _| share::run(m))),
    ("exits", Stage::Ssa, sure!(|m, _, _| exits::run(m))),
    ("clone", Stage::Ssa, sure!(|m, _, _| clone::run(m))),
    ("context", Stage::Ssa, sure!(|m, _, _| context::run(m))),
    ("arguments", Stage::Ssa, sure!(|m, with, _| arguments::run(m, &with.layout, with.checked))),
    ("shared_addresses", Stage::Ssa, sure!(|m, _, map| shared_addresses::run(m, map))),
    ("contract", Stage::Ssa, sure!(|m, with, _| contract::run(m, with.fast_math))),
    (
        "textures",
        Stage::Ssa,
        sure!(|m, with, _| textures::run(m, &mut with.layout.clone(), &with.handles, with.checked)),
    ),
    ("overflow", Stage::Ssa, sure!(|m, _, _| overflow::run(m))),
    ("checked", Stage::Ssa, sure!(|m, with, map| checked::run(m, &with.layout, map))),
    ("callers", Stage::Ssa, |m, with, map| {
        // The text form has no sites, so `checked` makes them.
        checked::run(m, &with.layout, map);
        simplify::run(m);
        checked::callers::run(m, map);
        Ok(())
    }),
    ("open_shadow", Stage::Ssa, sure!(|m, _, _| checked::open_shadow(m))),
    ("machine", Stage::Ssa, sure!(|m, with, _| machine::run(m, with.target.machine))),
    ("waits", Stage::Ssa, sure!(|m, _, _| waits::run(m))),
    ("spaces", Stage::Ssa, sure!(|m, with, _| spaces::run(m, with.target.machine))),
    ("matrices", Stage::Ssa, sure!(|m, with, _| matrices::run(m, with.target.machine))),
    ("named_barriers", Stage::Ssa, sure!(|m, _, _| named_barriers::run(m))),
    ("phases", Stage::Ssa, sure!(|m, _, _| phases::run(m))),
    ("unread", Stage::Ssa, sure!(|m, _, _| unread::run(m))),
    ("vectors", Stage::Ssa, sure!(|m, with, _| vectors::run(m, &with.target))),
    ("alignment", Stage::Ssa, sure!(|m, with, _| alignment::run(m, &with.target))),
    ("atomics", Stage::Ssa, sure!(|m, with, _| atomics::run(m, &with.target))),
    ("own_maths", Stage::Ssa, sure!(|m, _, _| own_maths::run(m))),
    ("repeatable", Stage::Ssa, sure!(|m, _, _| repeatable::run(m))),
    ("reducible", Stage::Ssa, sure!(|m, _, _| reducible::run(m))),
    ("converge", Stage::Ssa, |m, with, _| converge(m, with)),
    ("in_place", Stage::Legal, sure!(|m, with, _| in_place::run(m, with.waves()))),
    ("scheduler", Stage::Legal, |m, with, map| pipeline::schedule(m, &with.target, map)),
    ("lockstep", Stage::Ssa, sure!(|m, _, _| cpu::lockstep::run(m))),
    ("folds", Stage::Ssa, sure!(|m, _, _| cpu::folds::run(m))),
    ("induction", Stage::Ssa, sure!(|m, _, _| cpu::induction::run(m))),
    ("unrolling", Stage::Ssa, sure!(|m, _, _| cpu::unrolling::run(m))),
    ("cpu", Stage::Legal, |m, _, map| thread_loops(m, map, |_, _| ())),
    ("simd", Stage::Legal, |m, _, map| thread_loops(m, map, cpu::simd::run)),
];

const ANALYSES: &[(&str, Analysis)] = &[
    ("text", |m, _| Ok(format!("{m:#}"))),
    ("verify", |m, with| verify(m, with.stage).map(|()| "valid\n".into())),
    ("cfg", |m, _| Ok(facts::cfg(m))),
    ("calls", |m, _| Ok(facts::calls(m))),
    ("defs", |m, _| Ok(facts::defs(m))),
    ("space_sets", |m, _| Ok(facts::spaces(m))),
    ("uniformity", |m, with| Ok(facts::uniformity(m, with.group))),
    ("access", |m, with| Ok(facts::access(m, &with.layout))),
    ("provenance", |m, _| Ok(facts::provenance(m))),
    ("forms", |m, _| Ok(facts::forms(m))),
    ("emit", program),
];

/// All that [`run`] accepts.
pub fn names() -> impl Iterator<Item = &'static str> {
    PASSES.iter().map(|(name, ..)| *name).chain(ANALYSES.iter().map(|(name, _)| *name))
}

/// `command` is a name and its settings. Gives the module after a pass, or what an analysis found.
pub fn run(command: &str, input: &str) -> Result<String, String> {
    let mut words = command.split_whitespace();
    let name = words.next().unwrap_or_default();
    let settings = Settings::parse(words)?;
    let mut m = input.parse::<Module>().map_err(|error| error.to_string())?;
    if matches!(name, "checked" | "access" | "emit") {
        settings.check(&m)?;
    }
    if !matches!(name, "text" | "verify" | "emit") {
        verify(&m, Stage::Ssa).map_err(|error| format!("invalid input: {}", message(error)))?;
    }
    if let Some((_, analysis)) = ANALYSES.iter().find(|(known, _)| *known == name) {
        return analysis(&m, &settings).map_err(message);
    }
    let Some(&(_, stage, pass)) = PASSES.iter().find(|(known, ..)| *known == name) else {
        let names: Vec<_> = names().collect();
        return Err(format!("`{name}` is none of {}", names.join(", ")));
    };
    let mut map = SourceMap::default();
    pass(&mut m, &settings, &mut map).map_err(message)?;
    let mut text = format!("{m:#}");
    if let Err(error) = verify(&m, stage) {
        return Err(format!("invalid output: {}\n{text}", message(error)));
    }
    for (number, site) in map.sites.iter().enumerate() {
        _ = writeln!(text, "; site {number}: {:?}", site.kind);
    }
    Ok(text)
}

fn message(error: Error) -> String {
    let (Error::Refused { message, .. } | Error::Internal(message)) = error;
    message
}

fn converge(m: &mut Module, with: &Settings) -> ir::Result<()> {
    let forms = Forms::of(m, with.target.machine);
    let form = forms.under(with.target.lowering).into_iter().find(|form| form.is_converged);
    *m = form.ok_or_else(|| Error::Internal("it needs the scheduler".into()))?.m.clone();
    Ok(())
}

/// Votes are counted by an atomic, which is not legal until `atomics` has run.
fn thread_loops(
    m: &mut Module,
    map: &mut SourceMap,
    then: fn(&mut Module, &[cpu::simd::Row]),
) -> ir::Result<()> {
    let rows = pipeline::thread_loops(m, map)?;
    then(m, &rows);
    atomics::run(m, &CPU);
    Ok(())
}

/// The OpenCL C, without the prelude.
fn program(m: &Module, with: &Settings) -> ir::Result<String> {
    let legal = Legal::new(m.clone())?;
    Ok(emit::code(&legal, &with.layout, &Accesses::new(m), &with.target).text)
}
