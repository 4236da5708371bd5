//! The builds of one kernel on one device: each program, specialised for what launches tell us.

mod source;

use gpukernel_abi::wave::Wave;
use gpukernel_abi::{Artifact, Kernel, Program, Target};

use self::source::{Key, definitions, options, parameter_bytes, text};
use super::build::Recipe;
use super::fit::{Demand, Fit, Misfit};
use super::instance::Instance;
use super::{Lowering, Packer, geometry, lowering, quirks, waves};
use crate::config::{Dim3, LaunchConfig, WARP};
use crate::device::{Context, Info};
use crate::error::{Error, Result};
use crate::util::warn;

/// How many block shapes of a kernel get a build of their own.
const MOST_SHAPES: usize = 8;
/// How many grid widths of a specialised kernel get a build of their own.
const MOST_GRIDS: usize = 4;
/// How many sets of specialised values get a build of their own.
const MOST_FIXED: usize = 32;
/// How many sets of its textures' formats and samplers get a build of their own.
const MOST_SETTINGS: usize = 4;

/// What is known about a launch. With less, a more general variant is chosen.
pub(super) struct Known<'a> {
    pub artifact: &'a Artifact,
    pub kernel: &'a Kernel,
    pub config: Option<LaunchConfig>,
    pub arguments: Option<&'a Packer>,
    /// The indices of the parameters to make constants.
    pub specialize: &'a [u32],
}

impl Known<'_> {
    fn block_or_warp(&self) -> Dim3 {
        self.config.map_or(WARP.into(), |config| config.block)
    }

    fn demand<'a>(&'a self, at: usize, info: &'a Info) -> Demand<'a> {
        let config = self.config.unwrap_or(LaunchConfig::new(1, WARP));
        Demand { program: &self.kernel.programs[at], info, config, arguments: self.arguments }
    }

    fn outline(&self, forced: Option<Lowering>) -> Option<Outline> {
        let (config, arguments, layout) = (self.config?, self.arguments?, &self.kernel.layout);
        // OpenCL C of the user's own takes the sizes of `local` arrays as arguments.
        let is_plain = self.specialize.is_empty()
            && layout.textures.is_empty()
            && self.kernel.programs.iter().all(|program| !program.needs.verbatim);
        is_plain.then(|| {
            let distinct = arguments.is_distinct(layout);
            let pointers = [arguments.has_offsets(), distinct, arguments.points_into_variable()];
            Outline { config, forced, pointers }
        })
    }

    /// The offset and the bits of each specialised value.
    fn fixed(&self) -> impl Iterator<Item = (u32, u64)> {
        self.specialize.iter().filter_map(|&index| {
            let param = self.kernel.signature.params.get(index as usize)?;
            let size = self.artifact.types[param.ty].size as usize;
            let offset = self.kernel.layout.params[index as usize];
            let arguments = self.arguments.filter(|_| size <= 8)?;
            Some((offset, arguments.bits(offset, size)))
        })
    }

    /// The same for the settings of textures.
    fn settings(&self) -> impl Iterator<Item = (u32, u64)> {
        let offsets = self.kernel.layout.textures.iter().flat_map(|slot| slot.settings());
        offsets.filter_map(|offset| Some((offset, self.arguments?.bits(offset, size_of::<u32>()))))
    }
}

#[derive(Default)]
pub(super) struct Variants {
    /// The programs to try, in order, while `forced` is the lowering that is forced.
    candidates: Vec<usize>,
    forced: Option<Lowering>,
    built: Vec<(Key, Instance)>,
    shapes: Vec<Dim3>,
    grids: Vec<u32>,
    fixed: Vec<Vec<(u32, u64)>>,
    settings: Vec<Vec<(u32, u64)>>,
    /// For a build with waves and a number of threads, whether the driver runs it as it expects.
    suited: Vec<(usize, u32, bool)>,
    /// The native programs that the driver has rejected, each for one shape of block.
    rejected: Vec<(usize, Option<Dim3>)>,
    /// The latest launch that had no specialised value, and its index in `built`.
    latest: Option<(Outline, usize)>,
}

/// All that the choice of a build depends on, for such a launch.
#[derive(Clone, Copy, PartialEq)]
struct Outline {
    config: LaunchConfig,
    forced: Option<Lowering>,
    /// Whether pointers have offsets, are distinct, and lead into a variable.
    pointers: [bool; 3],
}

impl Variants {
    /// The build for a launch, made now if this is the first such launch.
    pub fn select(
        &mut self,
        context: &Context,
        forced: Option<Lowering>,
        known: &Known<'_>,
    ) -> Result<&mut Instance> {
        let outline = known.outline(forced);
        let index = match self.latest.filter(|(latest, _)| Some(*latest) == outline) {
            Some((_, index)) => index,
            None => self.choose(context, forced, known)?,
        };
        self.latest = outline.map(|outline| (outline, index));
        Ok(&mut self.built[index].1)
    }

    /// Has the next launch choose again, since a build's limits have changed.
    pub fn reconsider(&mut self) {
        self.latest = None;
    }

    fn choose(
        &mut self,
        context: &Context,
        forced: Option<Lowering>,
        known: &Known<'_>,
    ) -> Result<usize> {
        self.list_candidates(context, forced, known)?;
        let mut refusal = Misfit::Waves;
        for place in 0..self.candidates.len() {
            let at = self.candidates[place];
            let demand = known.demand(at, &context.info);
            if let Err(misfit) = demand.fit(demand.promised_room()) {
                refusal = misfit;
                continue;
            }
            let built = match demand.program.target {
                _ if has_waves(demand.program) => self.with_waves(context, known, at)?,
                // An older GPU lacks some PTX of the kernel's `arch`, which `portable` emulates.
                Target::Nvidia if known.kernel.nvidia_only.is_none() => {
                    self.unless_rejected(context, known, at)?
                }
                _ => Some(self.find_or_build(context, known, at)?),
            };
            if let Some(index) = built {
                let Instance { fit, room, .. } = self.built[index].1;
                match demand.check(fit, room) {
                    Ok(()) => return Ok(index),
                    Err(misfit) => refusal = misfit,
                }
            }
        }
        Err(geometry::invalid(known.kernel, &refusal.to_string()))
    }

    /// Builds only what cannot be told otherwise.
    pub fn lowering(
        &mut self,
        context: &Context,
        forced: Option<Lowering>,
        known: &Known<'_>,
    ) -> Result<Lowering> {
        self.list_candidates(context, forced, known)?;
        let programs = &known.kernel.programs;
        let first = (self.candidates.iter().map(|&at| known.demand(at, &context.info)))
            .find(|demand| demand.fit(demand.promised_room()).is_ok())
            .map(|demand| demand.program);
        let program = match first {
            Some(program) if !has_waves(program) && self.rejected.is_empty() => program,
            _ => &programs[self.select(context, forced, known)?.program],
        };
        Ok(Lowering::of(program.target))
    }

    fn list_candidates(
        &mut self,
        context: &Context,
        forced: Option<Lowering>,
        known: &Known<'_>,
    ) -> Result<()> {
        if self.candidates.is_empty() || self.forced != forced {
            self.candidates = lowering::candidates(known.kernel, context, forced)?;
            self.forced = forced;
        }
        Ok(())
    }

    /// The build of a program with waves, if the device can run it with such blocks.
    fn with_waves(
        &mut self,
        context: &Context,
        known: &Known<'_>,
        at: usize,
    ) -> Result<Option<usize>> {
        let width = match wave_for(&known.kernel.programs[at], context) {
            Some(wave) => wave.uses_sub_groups().then_some(wave.width),
            None if known.kernel.programs[at].target == Target::SubGroup => Some(WARP),
            None => return Ok(None),
        };
        let (built, threads) =
            (self.unless_rejected(context, known, at)?, known.block_or_warp().product() as u32);
        Ok(built.filter(|&index| self.suits(context, index, threads, width)))
    }

    /// The build of a program that `portable` can stand in for, or else a warning.
    fn unless_rejected(
        &mut self,
        context: &Context,
        known: &Known<'_>,
        at: usize,
    ) -> Result<Option<usize>> {
        // Intel's GPUs may lack the registers for a large block at width 32, but not for a small.
        let attempt = (at, self.key(known, at).shape);
        if self.forced.is_none() && self.rejected.contains(&attempt) {
            return Ok(None);
        }
        match self.find_or_build(context, known, at) {
            Ok(index) => Ok(Some(index)),
            Err(error @ Error::Build { .. }) if self.forced.is_none() => {
                if self.rejected.is_empty() {
                    warn(format_args!(
                        "kernel `{}` runs with the slower portable lowering, because its native \
                         program failed with {}: {error}",
                        known.kernel.signature.name, context.info.driver.name
                    ));
                }
                self.rejected.push(attempt);
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    /// The build that comes closest to fitting the launch. Only a build tells its own limits, so a
    /// plainer one may be made first and never run.
    fn find_or_build(&mut self, context: &Context, known: &Known<'_>, at: usize) -> Result<usize> {
        let (demand, mut key) = (known.demand(at, &context.info), self.key(known, at));
        let mut room = demand.promised_room();
        key.fit = demand.fit(room).unwrap_or_default();
        loop {
            let index = self.with_key(context, known, key)?;
            let own = self.built[index].1.room;
            if demand.check(key.fit, own).is_ok() {
                return Ok(index);
            }
            room.work_items = room.work_items.min(own.work_items);
            room.static_bytes = room.static_bytes.max(own.static_bytes);
            match demand.fit(room) {
                Ok(fit) if fit != key.fit => key.fit = fit,
                _ => return Ok(index),
            }
        }
    }

    fn with_key(&mut self, context: &Context, known: &Known<'_>, key: Key) -> Result<usize> {
        let at = key.program;
        if let Some(index) = self.built.iter().position(|(built, _)| *built == key) {
            return Ok(index);
        }
        let program = &known.kernel.programs[at];
        let block_in_buffer = parameter_bytes(known.kernel, program) + key.fit.parameter_bytes()
            > context.info.max_parameter_bytes;
        let wave = wave_for(program, context);
        let fixed = key.fixed.map_or(&[][..], |index| &self.fixed[index]);
        let fixed = [fixed, key.settings.map_or(&[], |index| &self.settings[index])].concat();
        let source = definitions(key, &fixed, program, &context.info, block_in_buffer)
            + &quirks::definitions(program, context)
            + &wave.map(Wave::definitions).unwrap_or_default()
            + &text(program)?;
        let recipe = Recipe {
            name: &known.kernel.signature.name,
            source: &source,
            options: &options(program, wave, key.fit, &context.info),
            entry: &program.entry,
            one_work_item: program.target == Target::Cpu && !program.needs.verbatim,
        };
        let built = recipe.build(context)?;
        let instance = Instance::new(context, built, at, program, key.fit, block_in_buffer);
        self.built.push((key, instance));
        Ok(self.built.len() - 1)
    }

    fn key(&mut self, known: &Known<'_>, at: usize) -> Key {
        let Program { looks_at, target, .. } = known.kernel.programs[at];
        // Two of them save a GPU's registers and latency, and are not worth a CPU driver's build.
        let for_gpu = target != Target::Cpu;
        let shape = known.config.map(|config| config.block).filter(|&block| {
            let same = |shape: &Dim3| *shape == block;
            looks_at.block_dim && admit(&mut self.shapes, MOST_SHAPES, same, || block).is_some()
        });
        let fixed = (looks_at.fixed && known.fixed().next().is_some()).then(|| {
            let same = |values: &Vec<_>| values.iter().copied().eq(known.fixed());
            admit(&mut self.fixed, MOST_FIXED, same, || known.fixed().collect())
        });
        let fixed = fixed.flatten();
        let settings = (looks_at.fixed && known.settings().next().is_some()).then(|| {
            let same = |values: &Vec<_>| values.iter().copied().eq(known.settings());
            admit(&mut self.settings, MOST_SETTINGS, same, || known.settings().collect())
        });
        // A constant stride lets the driver unroll a loop over the grid. It is left to kernels
        // whose user already accepts a build for each size.
        let grid_x = known.arguments.map(Packer::grid_x).filter(|&x| {
            let wanted = for_gpu && looks_at.grid_x && fixed.is_some();
            wanted && admit(&mut self.grids, MOST_GRIDS, |&seen| seen == x, || x).is_some()
        });
        let has_offsets = known.arguments.is_none_or(Packer::has_offsets);
        let is_distinct = |arguments: &Packer| arguments.is_distinct(&known.kernel.layout);
        Key {
            program: at,
            shape,
            grid_x,
            no_offsets: for_gpu && looks_at.no_offsets && !has_offsets,
            into_variable: known.arguments.is_some_and(Packer::points_into_variable),
            distinct: looks_at.distinct && known.arguments.is_some_and(is_distinct),
            fit: Fit::default(),
            fixed,
            settings: settings.flatten(),
        }
    }

    /// Whether a build takes that many threads, in sub-groups of `width` if it uses those.
    fn suits(&mut self, context: &Context, index: usize, threads: u32, width: Option<u32>) -> bool {
        let known = self.suited.iter().find(|known| (known.0, known.1) == (index, threads));
        if let Some(&(.., answer)) = known {
            return answer;
        }
        let instance = &self.built[index].1;
        let has_width = |width: u32| {
            // A block of one warp needs only half of a wide wave.
            waves::sub_group_width(context, instance.handle(), threads)
                .is_some_and(|found| found.min(threads) == width.min(threads))
        };
        let most = instance.room.work_items.min(context.info.max_work_items[0]);
        let answer = threads as usize <= most && width.is_none_or(has_width);
        self.suited.push((index, threads, answer));
        answer
    }
}

fn has_waves(program: &Program) -> bool {
    matches!(program.target, Target::Wave | Target::SubGroup)
}

/// How a wave program is built for the device, if it can be.
fn wave_for(program: &Program, context: &Context) -> Option<Wave> {
    (program.target == Target::Wave).then(|| waves::trusted(context).ok()).flatten()
}

/// The index of an item in a bounded set, which takes it in if there is room.
fn admit<T>(
    set: &mut Vec<T>,
    most: usize,
    same: impl Fn(&T) -> bool,
    make: impl FnOnce() -> T,
) -> Option<usize> {
    set.iter().position(same).or_else(|| {
        (set.len() < most).then(|| {
            set.push(make());
            set.len() - 1
        })
    })
}

#[cfg(test)]
mod tests;
