//! A launch from a packed argument block.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use cl3::error_codes as codes;
use gpukernel_abi::convention::header;
use gpukernel_abi::{Access, DriverArg, Kernel, Program, texture};

use super::facts::Packed;
use super::fit::Demand;
use super::geometry::{self, Geometry};
use super::instance::Instance;
use super::phases::Phases;
use super::variants::{Build, Known, review};
use super::{Heap, Loaded, Lowering, Packer, routine};
use crate::config::LaunchConfig;
use crate::driver::{self, During};
use crate::error::{Error, Result};
use crate::memory::{Allocation, Region, SharedMemory};
use crate::profile::{self, Kind};
use crate::queue::rehearsal::stage;
use crate::queue::{Command, Queue, Reporter, Role, Touch};
use crate::util::lock;

pub(crate) struct Launch<'a> {
    pub module: &'a Loaded,
    /// An index into the artifact's kernels.
    pub index: usize,
    pub queue: Queue,
    pub forced: Option<Lowering>,
    pub config: LaunchConfig,
    /// The indices of the parameters to make constants.
    pub specialize: &'a [u32],
}

enum Outcome {
    Enqueued,
    /// The driver would not take such work-groups, and nothing has run.
    Refused,
}

impl Launch<'_> {
    fn kernel(&self) -> &Kernel {
        &self.module.artifact.kernels[self.index]
    }

    /// # Safety
    ///
    /// The memory that `pack` names stays borrowed during this call, and the kernel is sound with
    /// these arguments.
    pub unsafe fn run(&self, pack: impl FnOnce(&mut Packer) -> Result<()>) -> Result<()> {
        driver::fork::check()?;
        let is_rehearsed =
            stage::is_in_use() && stage::note_launch(self.module.identity(self.index));
        Packer::with(&self.kernel().layout, |packer| {
            pack(packer)?;
            // SAFETY: passed on to the caller.
            unsafe { self.run_packed(packer, is_rehearsed) }
        })
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn run_packed(&self, packer: &mut Packer, is_rehearsed: bool) -> Result<()> {
        let Self { module, index, queue, config, specialize, .. } = *self;
        let (kernel, context) = (self.kernel(), queue.context);
        geometry::check_config(kernel, &config)?;
        if !kernel.layout.textures.is_empty() || kernel.layout.texture_table.is_some() {
            super::textures::bind(packer, &kernel.layout, queue)?;
        }
        packer.finish(&kernel.layout, context, &config)?;
        let shared = module.variants(index, context)?;
        let mut variants = lock(shared);
        loop {
            let (layout, constants) = (&kernel.layout, (&module.constants, &self.queue));
            let packed = Packed { packer, layout, block: config.block, specialize, constants };
            let known = module.known(index, context, self.forced, config);
            if is_rehearsed {
                // It is timed on its own general build: no other stands in, and no variant takes over.
                variants.select(&known)?;
            }
            let Build { general, tiers, .. } =
                variants.select(&Known { arguments: Some(packed), ..known })?;
            let mut tiers = tiers.as_deref_mut().filter(|_| !is_rehearsed);
            let program = &kernel.programs[general.program];
            let instance = match &mut tiers {
                Some(tiers) => tiers.choose(general, &packed, &self.demand(program, packer)),
                None => &mut *general,
            };
            // SAFETY: passed on to the caller.
            let is_enqueued = unsafe {
                !is_rehearsed
                    && routine::repeat(instance, (program, layout), packer, &config, queue)?
                    || matches!(self.run_on(instance, packer)?, Outcome::Enqueued)
            };
            if is_enqueued {
                let stopwatch = instance.stopwatch.take();
                if tiers.as_mut().is_some_and(|tiers| tiers.enqueued(stopwatch)) {
                    review::list(shared, &mut variants);
                }
                return Ok(());
            }
            if !tiers.as_mut().is_some_and(|tiers| tiers.refused()) {
                if !general.learn_from_refusal(&self.demand(program, packer)) {
                    return Err(self.refusal());
                }
                variants.reconsider();
            }
        }
    }

    fn demand<'a>(&'a self, program: &'a Program, packer: &'a Packer) -> Demand<'a> {
        let info = &self.queue.context.info;
        Demand { program, info, config: self.config, arguments: Some(packer) }
    }

    fn refusal(&self) -> Error {
        let reason = format!(
            "the driver refused blocks of {} threads; they may need too many registers or too much \
             shared memory, or an earlier kernel may have faulted",
            self.config.threads()
        );
        geometry::invalid(self.kernel(), &reason)
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run).
    #[inline(never)]
    unsafe fn run_on(&self, instance: &mut Instance, packer: &mut Packer) -> Result<Outcome> {
        let Self { module, queue, .. } = *self;
        let (kernel, context) = (self.kernel(), queue.context);
        let program = &kernel.programs[instance.program];
        instance.routine = None;
        super::quirks::check_fences(kernel, program, context, self.config.grid)?;
        let demand = self.demand(program, packer);
        geometry::check_stack(&demand).map_err(|reason| geometry::invalid(kernel, &reason))?;
        let geometry = Geometry::new(&demand, instance.fit);
        instance.keep_setters_apart(program, packer)?;
        if instance.variables.is_none() {
            instance.variables =
                Some(module.globals.reached_by(&module.artifact, program, queue)?);
        }

        if program.needs.heap && program.args.contains(&DriverArg::Heap { allocates: true }) {
            Heap::of(context).open(queue)?;
        }
        if !program.needs.phases {
            // SAFETY: passed on to the caller.
            let outcome = unsafe { self.submit(instance, packer, &geometry, None) }?;
            if let Outcome::Enqueued = outcome {
                routine::note(instance, program, packer, self.config, &geometry);
            }
            return Ok(outcome);
        }
        let mut next = Phases::start(&self.demand(program, packer), queue)?;
        while let Some(phases) = next {
            // SAFETY: passed on to the caller.
            let outcome = unsafe { self.submit(instance, packer, &geometry, Some(&phases)) }?;
            if let Outcome::Refused = outcome {
                return Ok(outcome);
            }
            next = phases.next(queue)?;
        }
        Ok(Outcome::Enqueued)
    }

    /// One command: the whole launch, or a batch of its phases.
    ///
    /// # Safety
    ///
    /// As for [`run`](Self::run).
    unsafe fn submit(
        &self,
        instance: &mut Instance,
        packer: &mut Packer,
        geometry: &Geometry,
        phases: Option<&Phases>,
    ) -> Result<Outcome> {
        let Self { module, index, queue, .. } = *self;
        let (kernel, context) = (self.kernel(), queue.context);
        let program = &kernel.programs[instance.program];
        let reporter = (program.args.contains(&DriverArg::Status)).then_some(Reporter {
            artifact: &module.artifact,
            index,
            prints: !kernel.never_prints,
        });
        let mut command = queue.begin_launch(reporter)?;
        let mut stored = None;
        if program.needs.indirect_access {
            let memory = SharedMemory::of(context);
            let map = memory.map()?;
            instance.declare_shared_memory(&map)?;
            stored = memory.everything(&map);
        }
        let variables = instance.variables.as_deref().unwrap_or_default();
        // SAFETY: the caller vouches for the borrow.
        let touches = unsafe { self.touches(program, packer, variables, stored) };
        let status = command.prepare(touches, reporter)?;
        if let Some(status) = &status {
            packer.value(header::TOKEN, &status.token);
        }
        // SAFETY: passed on to the caller.
        unsafe {
            let demand = self.demand(program, packer);
            let frames = phases.map(|phases| &phases.frames);
            let _block =
                instance.set_arguments(&demand, &mut command, geometry, packer, status, frames)?;
            self.enqueue(
                instance,
                &mut command,
                geometry,
                phases.map_or(0..=0, |it| it.batch.clone()),
            )
        }
    }

    /// The memory that the kernel can reach. `stored` is what stored pointers can lead to.
    ///
    /// # Safety
    ///
    /// The memory in `packer` is still borrowed.
    unsafe fn touches<'a>(
        &'a self,
        program: &'a Program,
        packer: &'a Packer,
        variables: &'a [Option<Arc<Allocation>>],
        stored: Option<Region<'a>>,
    ) -> impl Iterator<Item = Touch<'a>> + Clone {
        let is_indirect = program.needs.indirect_access;
        // Constant data, such as a format string, looks written once its address has been stored.
        let is_mutable = |index: usize| {
            let variable = &self.module.artifact.variables[index];
            variable.declared.is_some() && !variable.constant
        };
        // SAFETY: the caller vouches for the borrow.
        let pointers = unsafe { packer.touches(&self.kernel().layout) };
        let named = pointers.chain(program.args.iter().filter_map(move |&arg| {
            let DriverArg::Variable(index, access) = arg else { return None };
            let variable = variables[index as usize].as_deref()?;
            if access == Access::Write {
                variable.is_exposed.store(true, Ordering::Relaxed);
            }
            Touch::of(variable.span().region(), access, is_mutable(index as usize) || !is_indirect)
        }));
        // A kernel that follows stored pointers may write any variable, any `SvmBuffer` and the heap.
        let unnamed = if is_indirect { variables } else { &[] };
        let unnamed = unnamed.iter().enumerate().filter_map(move |(index, variable)| {
            let variable = variable.as_deref()?;
            let is_output = is_mutable(index) && variable.is_exposed.load(Ordering::Relaxed);
            let role = if is_output { Role::Output } else { Role::Bystander };
            Some(Touch { region: variable.span().region(), writes: true, role })
        });
        let table = self.kernel().layout.texture_table.as_ref();
        let is_sought = move |kind| table.is_some_and(|table| table.kinds.contains(&kind));
        let objects =
            packer.held.reached.iter().filter(move |it| is_sought(it.kind)).map(|object| {
                let writes = object.kind == texture::Kind::Surface;
                let role = if writes { Role::Output } else { Role::Input };
                Touch { region: object.span().region(), writes, role }
            });
        let heap =
            (is_indirect || program.needs.heap).then(|| Heap::of(self.queue.context).memory());
        // Unrelated threads share the heap, so a fault travels only with the pointers into it.
        let heap = heap.flatten().map(|heap| (heap.span().region(), Role::Bystander));
        let wide = stored.map(|region| (region, Role::Output)).into_iter().chain(heap);
        (named.chain(unnamed).chain(objects)).chain(wide.map(|(region, role)| Touch {
            region,
            writes: true,
            role,
        }))
    }

    /// A program without phases runs once, as phase 0.
    ///
    /// # Safety
    ///
    /// Every argument is set to live memory, and the kernel is sound with them.
    unsafe fn enqueue(
        &self,
        instance: &mut Instance,
        command: &mut Command,
        geometry: &Geometry,
        phases: RangeInclusive<u32>,
    ) -> Result<Outcome> {
        let (kernel, Queue { context, index: stream, .. }) = (self.kernel(), self.queue);
        for phase in phases {
            if phase != 0 {
                instance.set_phase(&kernel.programs[instance.program], phase)?;
            }
            for (range, origin) in geometry.parts() {
                instance.set_origin(origin)?;
                // SAFETY: passed on to the caller.
                let event = unsafe {
                    driver::enqueue_kernel(
                        command.handle,
                        instance.handle(),
                        &range,
                        profile::is_on() || instance.stopwatch.is_some() || stage::is_in_use(),
                    )
                };
                if let Err(codes::CL_OUT_OF_RESOURCES | codes::CL_INVALID_WORK_GROUP_SIZE) = event {
                    return match (phase, origin) {
                        (0 | 1, [0, 0, 0]) => Ok(Outcome::Refused),
                        _ => Err(self.refusal()),
                    };
                }
                if let Some(event) = event.during("clEnqueueNDRangeKernel")? {
                    profile::record(context, stream, Kind::Kernel, &kernel.signature.name, &event);
                    stage::note_event(self.queue, &event);
                    instance.stopwatch.iter_mut().for_each(|it| it.add(event.clone()));
                }
            }
        }
        if let Some(unsaved) = instance.unsaved.take() {
            command.afterwards(|| unsaved.save());
        }
        if !context.info.driver.starts_unflushed {
            cl3::command_queue::flush(command.handle).during("clFlush")?;
        }
        Ok(Outcome::Enqueued)
    }
}
