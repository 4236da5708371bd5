//! One program of a kernel as one device takes it, from which its builds are made.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use gpukernel_abi::convention::define;
use gpukernel_abi::wave::Wave;
use gpukernel_abi::{DriverArg, Kernel, Program, Target};
use gpukernel_cache::Key;

use super::build::{Built, Recipe};
use super::facts::{self, Fact};
use super::fit::{Demand, Fit, Misfit};
use super::geometry::Geometry;
use super::instance::Instance;
use super::{apart, quirks, waves};
use crate::config::{LaunchConfig, WARP};
use crate::device::{Context, DeviceKind, Info};
use crate::driver::NdRange;
use crate::driver::background::{self, Priority};
use crate::error::Result;

pub(super) struct Blueprint {
    pub context: &'static Context,
    name: String,
    /// An index into the kernel's programs.
    index: usize,
    pub program: Program,
    pub fit: Fit,
    /// What every build is told.
    pub given: Vec<Fact>,
    wave: Option<Wave>,
    block_in_buffer: bool,
    definitions: String,
    options: String,
}

/// A build that is being made in the background.
pub(super) struct Order(Receiver<(Box<Instance>, Key)>);

pub(super) enum Progress {
    Pending,
    /// As from [`Blueprint::build`].
    Done(Box<Instance>, Key),
    Failed,
}

impl Order {
    pub fn progress(&self) -> Progress {
        match self.0.try_recv() {
            Ok((instance, place)) => Progress::Done(instance, place),
            Err(TryRecvError::Empty) => Progress::Pending,
            Err(TryRecvError::Disconnected) => Progress::Failed,
        }
    }
}

impl Blueprint {
    pub fn new(
        context: &'static Context,
        kernel: &Kernel,
        index: usize,
        fit: Fit,
        given: Vec<Fact>,
    ) -> Self {
        let (info, program) = (&context.info, kernel.programs[index].clone());
        let block_in_buffer =
            parameter_bytes(kernel, &program) + fit.parameter_bytes() > info.max_parameter_bytes;
        let wave = wave_for(&program, context);
        let definitions = definitions(&program, fit, info, block_in_buffer)
            + &quirks::definitions(&program, context)
            + &wave.map(Wave::definitions).unwrap_or_default();
        let (name, options) = (kernel.signature.name.clone(), options(&program, wave, fit, info));
        Self {
            context,
            name,
            index,
            program,
            fit,
            given,
            wave,
            block_in_buffer,
            definitions,
            options,
        }
    }

    /// The general build, and its [place](Self::place).
    pub fn build(&self) -> Result<(Instance, Key)> {
        self.with_recipe(&[], |recipe| {
            let built = recipe.build_or(self.context, || {
                apart::binary(self.context, recipe, &[], Priority::Soon)?
            })?;
            Ok((self.instance(built), self.place(recipe)))
        })?
    }

    /// A variant from the disk cache.
    pub fn load(&self, facts: &[Fact]) -> Option<Instance> {
        let kernel = self.with_recipe(facts, |recipe| recipe.load(self.context)).ok()??;
        Some(self.instance(Built { kernel, unsaved: None }))
    }

    /// Starts a build in the background, for launches like this one. It is left out if the
    /// blueprint is dropped first.
    pub fn order(
        self: &Arc<Self>,
        facts: Vec<Fact>,
        priority: Priority,
        like: &Demand<'_>,
    ) -> Order {
        let geometry = Geometry::new(like, self.fit);
        let ranges = Vec::from_iter(geometry.parts().take(2).map(|(range, _)| range));
        let (weak, (sender, receiver)) = (Arc::downgrade(self), mpsc::sync_channel(1));
        background::submit(priority, move || {
            let build =
                |it: &Self| it.with_recipe(&facts, |recipe| it.build_aside(recipe, &ranges));
            if let Some(Ok(Some(built))) = weak.upgrade().as_deref().map(build) {
                let _ = sender.send(built);
            }
        });
        Order(receiver)
    }

    fn build_aside(&self, recipe: &Recipe<'_>, ranges: &[NdRange]) -> Option<(Box<Instance>, Key)> {
        let ranges = if recipe.runs_general_code(self.context) { &[] } else { ranges };
        let kernel = match recipe.load(self.context) {
            Some(kernel) => kernel,
            None => match apart::binary(self.context, recipe, ranges, Priority::Spare) {
                Some(binary) => recipe.adopt(self.context, &binary?)?,
                None => {
                    let Built { kernel, unsaved } = recipe.compile(self.context).ok()?;
                    unsaved.into_iter().for_each(|unsaved| unsaved.save());
                    kernel
                }
            },
        };
        Some((Box::new(self.instance(Built { kernel, unsaved: None })), self.place(recipe)))
    }

    /// Where the disk cache keeps what is learnt of a build's variants.
    fn place(&self, recipe: &Recipe<'_>) -> Key {
        Key::new(&[
            "variants",
            &self.name,
            &self.context.info.identity,
            recipe.options,
            recipe.source,
        ])
    }

    pub fn demand(&self, config: LaunchConfig) -> Demand<'_> {
        Demand { program: &self.program, info: &self.context.info, config, arguments: None }
    }

    fn with_recipe<R>(&self, facts: &[Fact], work: impl FnOnce(&Recipe<'_>) -> R) -> Result<R> {
        let Self { name, program, options, .. } = self;
        let source = facts::definitions(program, &[&self.given, facts].concat())
            + &self.definitions
            + &String::from_utf8_lossy(&program.source.unpack()?);
        let one_work_item = program.target == Target::Cpu && !program.needs.verbatim;
        Ok(work(&Recipe { name, source: &source, options, entry: &program.entry, one_work_item }))
    }

    fn instance(&self, built: Built) -> Instance {
        Instance::new(
            self.context,
            built,
            self.index,
            &self.program,
            self.fit,
            self.block_in_buffer,
        )
    }

    /// Whether one of its builds can run a launch. Only a build tells its own limits.
    pub fn check(&self, instance: &mut Instance, demand: &Demand<'_>) -> Result<(), Misfit> {
        demand.check(self.fit, instance.room)?;
        let width = match self.wave {
            Some(wave) => wave.uses_sub_groups().then_some(wave.width),
            None => (self.program.target == Target::SubGroup).then_some(WARP),
        };
        let threads = demand.config.threads();
        // A block of one warp needs only half of a wide wave.
        let has_width = |width: u32| {
            (instance.sub_group_width(self.context, threads))
                .is_some_and(|found| found.min(threads) == width.min(threads))
        };
        if width.is_none_or(has_width) { Ok(()) } else { Err(Misfit::Waves) }
    }
}

/// How a wave program is built for the device, if it can be.
pub(super) fn wave_for(program: &Program, context: &Context) -> Option<Wave> {
    (program.target == Target::Wave).then(|| waves::trusted(context).ok()).flatten()
}

/// What a program is told of the device, and of how it is bent to it.
fn definitions(program: &Program, fit: Fit, info: &Info, block_in_buffer: bool) -> String {
    let ours = !program.needs.verbatim;
    let values = [
        (define::BLOCK_IN_BUFFER, block_in_buffer.then_some(1)),
        (define::SM, info.ptx.filter(|_| ours)),
        (define::INEXACT_DIVIDE, (ours && !info.exact_divide).then_some(1)),
        (define::SOFT_DOUBLE, (!info.limits.fp64 && program.looks_at.soft_double).then_some(1)),
    ];
    let values = values.into_iter().filter_map(|(name, value)| Some((name, value?)));
    values
        .chain(fit.definitions())
        .map(|(name, value)| format!("#define {name} {value}\n"))
        .collect()
}

/// The size of the program's arguments with the block passed by value.
fn parameter_bytes(kernel: &Kernel, program: &Program) -> usize {
    let size = |arg: &DriverArg| match arg {
        DriverArg::Block => kernel.layout.size as usize,
        _ => size_of::<u64>(),
    };
    program.args.iter().map(size).sum()
}

pub(super) fn options(program: &Program, wave: Option<Wave>, fit: Fit, info: &Info) -> String {
    let ours = !program.needs.verbatim;
    let sub_groups = info.sub_group_options.unwrap_or_default();
    let of_wave = wave.map(|wave| waves::options(wave, info)).unwrap_or_default();
    let synchronises =
        wave.is_none() && (program.needs.barriers || program.target == Target::SubGroup);
    let options = [
        (ours, "-w"),
        (ours && info.exact_divide, "-cl-fp32-correctly-rounded-divide-sqrt"),
        (program.target == Target::SubGroup, sub_groups),
        (ours, &of_wave),
        (ours, info.driver.options),
        (program.is_scheduled && fit.shared_in_buffer, info.driver.buffered_scheduler_options),
        (ours, quirks::language(program, info).unwrap_or_default()),
        // Every CPU driver that was tried optimises some of these wrongly, and `cpu` has none.
        (ours && info.kind == DeviceKind::Cpu && synchronises, "-cl-opt-disable"),
    ];
    // A spelling and a fence may both ask for the same version of the language.
    let mut chosen = Vec::new();
    let wanted = options.iter().filter(|(wanted, _)| *wanted);
    for option in wanted.flat_map(|(_, options)| options.split_whitespace()) {
        if !chosen.contains(&option) {
            chosen.push(option);
        }
    }
    chosen.join(" ")
}
