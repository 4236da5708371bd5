//! Checks and times one kernel, in several of gpukernel's ways and in nvcc's.

use std::time::{Duration, Instant};

use gpukernel_abi::{Artifact, Optional, Target};
use gpukernel_benches::suite::arguments::{Arguments, Data, Gpu};
use gpukernel_benches::suite::cases::Case;
use gpukernel_benches::suite::sources::Folder;
use gpukernel_benches::{Result, medians, time};
use gpukernel_rt::{Kernel, LaunchConfig, Lowering, Module, Stream};

const ROUNDS: usize = 9;
/// How long one side runs launches back to back, so that the cost of waiting does not count.
const BATCH: Duration = Duration::from_millis(10);
const PATIENCE: Duration = Duration::from_secs(120);
/// Kernels whose atomics add floats, in an order that differs from launch to launch.
const UNREPEATABLE: [&str; 1] = ["FullReductionKernel"];

/// A way for gpukernel to run a kernel.
#[derive(Clone, Copy, PartialEq)]
pub enum Way {
    Native,
    /// `native`, as it is until a variant takes over.
    General,
    Portable,
    /// What other vendors' GPUs get as `native`, with its primitives spelt as PTX.
    Wave,
}

impl Way {
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::General => "general",
            Self::Portable => "portable",
            Self::Wave => "wave",
        }
    }
}

pub struct Times {
    pub nvcc: Duration,
    /// One for each way, and then as many for the other tool's artifact if there is one.
    pub ours: Vec<Timed>,
}

pub struct Timed {
    pub time: Duration,
    /// Whether the launch got `portable` in place of the lowering that was asked for.
    pub fell_back: bool,
}

struct Side {
    way: Way,
    kernel: Kernel,
    stream: Stream,
}

impl Side {
    fn new(gpu: &Gpu, artifact: &Artifact, case: &Case, way: Way) -> Result<Self> {
        let is_wanted = |kernel: &Kernel| case.is_named(kernel.name());
        let mut artifact = artifact.clone();
        for kernel in &mut artifact.kernels {
            // The runtime then goes on to the next best program.
            kernel.programs.retain(|program| way != Way::Wave || program.target != Target::Nvidia);
            for program in kernel.programs.iter_mut().filter(|_| way == Way::General) {
                let (block_dim, grid_x, no_offsets, distinct, fixed) = Default::default();
                program.looks_at =
                    Optional { block_dim, grid_x, no_offsets, distinct, fixed, ..program.looks_at };
            }
        }
        let module = Module::from_bytes(&artifact.to_bytes())?;
        let kernel = module.kernels().find(is_wanted).ok_or("the artifact lacks this kernel")?;
        let lowering = if way == Way::Portable { Lowering::Portable } else { Lowering::Native };
        let stream = gpu.stream.device().with_lowering(lowering).default_stream();
        Ok(Self { way, kernel, stream })
    }

    fn launch(&self, config: LaunchConfig, count: u32, arguments: &mut Arguments) -> Result<()> {
        let args = Vec::from_iter(arguments.iter_mut().map(|it| it.for_gpukernel()));
        // SAFETY: a case's arguments have the types and the sizes that its kernel needs.
        (0..count).try_for_each(|_| unsafe { self.kernel.launch(&self.stream, config, &args) })?;
        Ok(self.stream.synchronize()?)
    }

    /// Returns the bytes of the outputs.
    fn check(&self, config: LaunchConfig, arguments: &mut Arguments) -> Result<Vec<Vec<u8>>> {
        self.launch(config, 1, arguments)?;
        let outputs = arguments.iter().map(|argument| argument.output()).collect();
        arguments.iter_mut().try_for_each(|argument| argument.check_and_reset())?;
        outputs
    }

    /// Launches until the runtime has chosen a build. That must give the bits of the first.
    fn warm(&self, case: &Case, config: LaunchConfig, arguments: &mut Arguments) -> Result<()> {
        let (first, start) = (self.check(config, arguments)?, Instant::now());
        while !self.kernel.is_settled(self.stream.device())? {
            self.launch(config, 4, arguments)?;
            if start.elapsed() > PATIENCE {
                return Err("the choice of a build never settles".into());
            }
        }
        arguments.iter_mut().try_for_each(|argument| argument.reset())?;
        match self.check(config, arguments)? == first || UNREPEATABLE.contains(&case.kernel) {
            true => Ok(()),
            false => Err("the chosen build gives other bits than the general one".into()),
        }
    }

    fn timed(&self, config: LaunchConfig, time: Duration) -> Result<Timed> {
        let device = self.stream.device();
        Ok(Timed { time, fell_back: self.kernel.lowering(device, config)? != device.lowering() })
    }
}

/// Compares each way's output with nvcc's, warms it, and then times them all in turn.
pub fn measure(gpu: &Gpu, folder: &Folder, case: &Case, ways: &[Way]) -> Result<Times> {
    let (mut sides, mut has_phases) = (Vec::new(), false);
    for artifact in folder.read(case.source)? {
        let named = artifact.kernels.iter().filter(|it| case.is_named(&it.signature.name));
        has_phases |= named.flat_map(|it| &it.programs).any(|program| program.needs.phases);
        for &way in ways {
            sides.push(Side::new(gpu, &artifact, case, way)?);
        }
    }
    let mut function = (gpu.cuda).function(&folder.cubin(case.source), sides[0].kernel.symbol())?;
    function.is_cooperative = has_phases;
    let (config, mut arguments) = (case.launch)(Data::Gpu(gpu))?;
    let params = Vec::from_iter(arguments.iter().map(|it| it.for_peer()));
    let nvcc = |count: u32| {
        // SAFETY: a case's arguments have the types and the sizes that its kernel needs.
        (0..count).try_for_each(|_| unsafe { function.launch(config, &params) })?;
        gpu.cuda.synchronize()
    };

    nvcc(1)?;
    for side in &sides {
        (side.warm(case, config, &mut arguments))
            .map_err(|it| format!("{}: {it}", side.way.name()))?;
    }
    let count = BATCH.div_duration_f64(time(|| nvcc(1))?).ceil() as u32;
    let times = medians(ROUNDS, 1 + sides.len(), |index| {
        let mut launch = |count| match index {
            0 => nvcc(count),
            _ => sides[index - 1].launch(config, count, &mut arguments),
        };
        // The GPU takes a while to change between CUDA's context and OpenCL's.
        launch(1)?;
        Ok(time(|| launch(count))? / count)
    })?;
    let ours = sides.iter().zip(&times[1..]).map(|(side, &time)| side.timed(config, time));
    Ok(Times { nvcc: times[0], ours: ours.collect::<Result<_>>()? })
}
