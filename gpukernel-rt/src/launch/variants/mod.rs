//! The general builds of one kernel on one device. Most have one, which serves every launch.

mod build;
mod known;
pub(super) mod review;

use std::sync::Arc;

use gpukernel_abi::convention::MAX_THREADS;
use gpukernel_abi::{Program, Target};
use smallvec::smallvec;

pub(super) use self::build::Build;
use self::build::Key;
pub(super) use self::known::Known;
use super::blueprint::{Blueprint, Order, Progress, wave_for};
use super::facts::{Fact, Subject};
use super::fit::{Fit, Misfit, Room};
use super::{Lowering, geometry, lowering};
use crate::config::{LaunchConfig, WARP};
use crate::device::Tiering;
use crate::driver::background::Priority;
use crate::error::{Error, Result};
use crate::util::warn;

/// How many block shapes get a build of their own, where only such a build can run them as they are.
const MOST_SHAPES: usize = 8;
/// Under [`Tiering::AtOnce`], how many builds have numbers.
const MOST_WITH_NUMBERS: usize = 2;

/// What has come of trying a program.
enum Attempt {
    /// The index of the build that runs the launch.
    Runs(usize),
    /// That of one which does until the right one has been made.
    StandsIn(usize),
    /// With the room that the build has, if there is a build.
    Fails(Misfit, Option<Room>),
}

#[derive(Default)]
pub(super) struct Variants {
    /// The programs to try, in order, while `forced` is the lowering that is forced.
    candidates: Vec<usize>,
    forced: Option<Lowering>,
    built: Vec<Build>,
    ordered: Vec<(Key, Arc<Blueprint>, Order)>,
    /// The native programs that the driver has rejected.
    rejected: Vec<usize>,
    /// A build that was told its block's shape has had no more room for it.
    shapes_are_useless: bool,
    has_built_ahead: bool,
    /// The latest launch, and its index in `built`.
    latest: Option<(LaunchConfig, Option<Lowering>, usize)>,
    /// Whether it is on [`review`]'s list.
    is_listed: bool,
}

impl Variants {
    /// The build for a launch, made now if no earlier one can run it.
    #[inline]
    pub fn select(&mut self, known: &Known<'_>) -> Result<&mut Build> {
        let index = match self.latest {
            Some((config, forced, index)) if (config, forced) == (known.config, known.forced) => {
                index
            }
            _ => self.choose(known)?,
        };
        Ok(&mut self.built[index])
    }

    /// Has the next launch choose again, since a build's limits have changed.
    pub fn reconsider(&mut self) {
        self.latest = None;
    }

    fn choose(&mut self, known: &Known<'_>) -> Result<usize> {
        self.list_candidates(known)?;
        self.take_deliveries(known);
        let (mut refusal, earlier) = (Misfit::Waves, self.latest.take());
        for place in 0..self.candidates.len() {
            let at = self.candidates[place];
            match self.try_program(known, at)? {
                Attempt::Runs(index) => {
                    // OpenCL C of the user's own takes the sizes of `local` arrays as arguments.
                    let goes_by_arguments = known.kernel.programs[at].needs.verbatim
                        || known.context.info.tiering == Tiering::AtOnce;
                    self.latest =
                        (!goes_by_arguments).then_some((known.config, known.forced, index));
                    if earlier.is_some() && known.arguments.is_some() {
                        self.build_ahead(known);
                    }
                    return Ok(index);
                }
                Attempt::StandsIn(index) => return Ok(index),
                Attempt::Fails(misfit, _) => refusal = misfit,
            }
        }
        Err(geometry::invalid(known.kernel, &refusal.to_string()))
    }

    /// Builds only what cannot be told otherwise.
    pub fn lowering(&mut self, known: &Known<'_>) -> Result<Lowering> {
        self.list_candidates(known)?;
        let first = (self.candidates.iter().map(|&at| known.demand(at)))
            .find(|demand| demand.fit(demand.promised_room()).is_ok())
            .map(|demand| demand.program);
        let target = match first {
            Some(program) if !has_waves(program) && self.rejected.is_empty() => program.target,
            _ => known.kernel.programs[self.select(known)?.general.program].target,
        };
        Ok(Lowering::of(target))
    }

    /// Whether more launches like the latest would change nothing.
    pub fn is_settled(&self) -> bool {
        let is_settled = |build: &Build| build.tiers.as_ref().is_none_or(|it| it.is_settled());
        self.latest.map_or(!self.built.is_empty() && self.ordered.is_empty(), |(.., index)| {
            is_settled(&self.built[index])
        })
    }

    fn list_candidates(&mut self, known: &Known<'_>) -> Result<()> {
        if self.candidates.is_empty() || self.forced != known.forced {
            self.candidates = lowering::candidates(known.kernel, known.context, known.forced)?;
            self.forced = known.forced;
        }
        Ok(())
    }

    /// Finds the plainest build of a program that runs the launch. Only a build tells its own limits,
    /// so a plainer one may be made first and never run.
    fn try_program(&mut self, known: &Known<'_>, at: usize) -> Result<Attempt> {
        let demand = known.demand(at);
        let mut room = demand.promised_room();
        let mut fit = match demand.fit(room) {
            Ok(fit) => fit,
            Err(misfit) => return Ok(Attempt::Fails(misfit, None)),
        };
        let is_untrusted = demand.program.target == Target::Wave
            && wave_for(demand.program, known.context).is_none();
        if is_untrusted || known.forced.is_none() && self.rejected.contains(&at) {
            return Ok(Attempt::Fails(Misfit::Waves, None));
        }
        loop {
            let key = self.first_key(known, at, fit);
            let shaped = self.shaped(known, &key);
            let (misfit, own) = match self.try_key(known, key)? {
                Attempt::Fails(misfit, Some(own)) => (misfit, own),
                other => return Ok(other),
            };
            if let Some(key) = shaped.filter(|_| fit.turns.is_none()) {
                match self.try_key(known, key)? {
                    Attempt::Fails(_, with_shape) => {
                        self.shapes_are_useless |= with_shape.is_none_or(|it| it == own);
                    }
                    other => return Ok(other),
                }
            }
            room.work_items = room.work_items.min(own.work_items);
            room.static_bytes = room.static_bytes.max(own.static_bytes);
            match demand.fit(room) {
                Ok(next) if next != fit => fit = next,
                _ => return Ok(Attempt::Fails(misfit, None)),
            }
        }
    }

    /// That of the general build, unless a test wants the other end.
    fn first_key(&self, known: &Known<'_>, program: usize, fit: Fit) -> Key {
        let mut key = Key { program, fit, given: smallvec![] };
        let Some(launch) =
            known.arguments.filter(|_| known.context.info.tiering == Tiering::AtOnce)
        else {
            return key;
        };
        let subjects =
            Subject::all(&known.artifact.types, known.kernel, known.demand(program).program);
        key.given = subjects.into_iter().filter_map(|subject| launch.fact(subject)).collect();
        if self.index_of(&key).is_none() && self.built.len() >= MOST_WITH_NUMBERS {
            key.given.retain(|fact| !fact.subject.is_number());
        }
        if self.index_of(&key).is_none() && self.built.len() >= MOST_WITH_NUMBERS + MOST_SHAPES {
            key.given.clear();
        }
        key
    }

    /// The same with the block's shape, with which a driver may allow more threads and need less
    /// shared memory. AMD's does for more than 256 threads.
    fn shaped(&self, known: &Known<'_>, key: &Key) -> Option<Key> {
        let shaped = Key { given: smallvec![Fact::shape(known.config.block)], ..*key };
        let keys = self.built.iter().map(|it| &it.key).chain(self.ordered.iter().map(|it| &it.0));
        let has_room = || keys.clone().filter(|key| !key.given.is_empty()).count() < MOST_SHAPES;
        let is_wanted =
            keys.clone().any(|key| *key == shaped) || !self.shapes_are_useless && has_room();
        let may_help =
            key.given.is_empty() && known.kernel.programs[key.program].looks_at.block_dim;
        (may_help && is_wanted).then_some(shaped)
    }

    fn index_of(&self, key: &Key) -> Option<usize> {
        self.built.iter().position(|build| build.key == *key)
    }

    fn try_key(&mut self, known: &Known<'_>, key: Key) -> Result<Attempt> {
        let at = key.program;
        let index = match self.index_of(&key) {
            Some(index) => index,
            None => {
                if let Some(index) = self.stand_in(known, &key) {
                    return Ok(Attempt::StandsIn(index));
                }
                self.ordered.retain(|(ordered, ..)| *ordered != key);
                match Build::new(known, key) {
                    Ok(build) => self.built.push(build),
                    Err(error) => return self.reject(known, at, error),
                }
                self.built.len() - 1
            }
        };
        let build = &mut self.built[index];
        Ok(match build.blueprint.check(&mut build.general, &known.demand(at)) {
            Ok(()) => Attempt::Runs(index),
            Err(misfit) => Attempt::Fails(misfit, Some(build.general.room)),
        })
    }

    /// Gives up a program that `portable` can stand in for, with a warning. An older GPU lacks some
    /// PTX of the kernel's `arch`, which `portable` emulates.
    fn reject(&mut self, known: &Known<'_>, at: usize, error: Error) -> Result<Attempt> {
        let Known { kernel, context, forced, .. } = known;
        let program = &kernel.programs[at];
        let is_optional =
            has_waves(program) || program.target == Target::Nvidia && kernel.nvidia_only.is_none();
        if !is_optional || forced.is_some() || !matches!(error, Error::Build { .. }) {
            return Err(error);
        }
        if self.rejected.is_empty() {
            warn(format_args!(
                "kernel `{}` runs with the slower portable lowering, because its native program \
                 failed with {}: {error}",
                kernel.signature.name, context.info.driver.name
            ));
        }
        self.rejected.push(at);
        Ok(Attempt::Fails(Misfit::Waves, None))
    }

    /// A build that can run the launch, if less well, while the wanted one is made in the background.
    fn stand_in(&mut self, known: &Known<'_>, wanted: &Key) -> Option<usize> {
        if known.arguments.is_none() || known.context.info.tiering != Tiering::On {
            return None;
        }
        let index = self.any_that_runs(known)?;
        self.order(known, wanted.clone());
        Some(index)
    }

    fn any_that_runs(&mut self, known: &Known<'_>) -> Option<usize> {
        self.built.iter_mut().position(|build| {
            let at = build.key.program;
            self.candidates.contains(&at) && build.runs(&known.demand(at))
        })
    }

    fn order(&mut self, known: &Known<'_>, key: Key) {
        if self.index_of(&key).is_none() && self.ordered.iter().all(|(other, ..)| *other != key) {
            let blueprint = Build::blueprint(known, &key);
            let order = blueprint.order(Vec::new(), Priority::Spare, &known.demand(key.program));
            self.ordered.push((key, blueprint, order));
        }
    }

    /// An order that has failed stays, so that it is not made again.
    fn take_deliveries(&mut self, known: &Known<'_>) {
        self.ordered.retain(|(key, blueprint, order)| {
            let Progress::Done(general, place) = order.progress() else {
                return true;
            };
            self.built.push(Build::of(known, key.clone(), Arc::clone(blueprint), *general, place));
            false
        });
    }

    /// Once a kernel's launches are seen to differ, orders a build for the blocks that none can run
    /// yet: the largest, and those of part of a warp.
    fn build_ahead(&mut self, known: &Known<'_>) {
        if std::mem::replace(&mut self.has_built_ahead, true)
            || known.context.info.tiering != Tiering::On
        {
            return;
        }
        let largest = known.kernel.max_threads.unwrap_or(u32::MAX).min(MAX_THREADS);
        let mut probes = [largest, largest.min(WARP + 1)]
            .map(|threads| Known { config: LaunchConfig::new(1, threads), ..*known })
            .into_iter();
        let Some(probe) = probes.find(|probe| self.any_that_runs(probe).is_none()) else {
            return;
        };
        let shapeless = self.built.iter().filter(|build| build.key.given.is_empty());
        let most = shapeless.map(|build| build.general.room.work_items).min();
        let key = self.candidates.iter().find_map(|&program| {
            let demand = probe.demand(program);
            let promised = demand.promised_room();
            let room = Room { work_items: most.unwrap_or(promised.work_items), ..promised };
            let is_usable = !has_waves(demand.program) && !self.rejected.contains(&program);
            Some(Key {
                program,
                fit: demand.fit(room).ok().filter(|_| is_usable)?,
                given: smallvec![],
            })
        });
        key.into_iter().for_each(|key| self.order(&probe, key));
    }
}

fn has_waves(program: &Program) -> bool {
    matches!(program.target, Target::Wave | Target::SubGroup)
}

#[cfg(test)]
mod tests;
