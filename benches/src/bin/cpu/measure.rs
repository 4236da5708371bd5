//! Checks and times one kernel beside its plain loops.

use std::time::{Duration, Instant};

use gpukernel_abi::Artifact;
use gpukernel_benches::suite::arguments::{Arguments, Data};
use gpukernel_benches::suite::cases::Case;
use gpukernel_benches::{Result, medians, time};
use gpukernel_rt::{Kernel, LaunchConfig, Module, Stream};

use crate::loops::Loops;

const ROUNDS: usize = 11;
/// How long one side runs back to back, so that the cost of waking its threads does not count.
const BATCH: Duration = Duration::from_millis(10);
/// How long the runtime may take to choose a kernel's build.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Bench {
    pub stream: Stream,
    pub loops: Loops,
    /// Takes the least processor time of any round, which other programs disturb least.
    pub is_steady: bool,
}

pub struct Times {
    pub loops: Duration,
    /// One for each artifact.
    pub ours: Vec<Duration>,
    /// The first artifact's first launch, with the driver's build.
    pub first: Duration,
}

impl Bench {
    /// Compares each artifact's output with the loops', before and after it is warm, and then times
    /// them all in turn.
    pub fn measure(&self, case: &Case, artifacts: &[Artifact]) -> Result<Times> {
        let kernels = artifacts.iter().map(|artifact| kernel(artifact, case));
        let kernels = kernels.collect::<Result<Vec<_>>>()?;
        let (config, mut arguments) = (case.launch)(Data::Cpu(&self.stream))?;
        self.loops.run(case.kernel, config.grid, 1, &arguments)?;
        self.loops.end_threads()?;
        let mut firsts = Vec::new();
        for kernel in &kernels {
            firsts.push(self.time(|| self.launch(kernel, config, 1, &mut arguments))?);
            arguments.iter_mut().try_for_each(|argument| argument.check_and_reset())?;
            self.warm(kernel, config, &mut arguments)?;
        }

        let sides = 1 + kernels.len();
        let mut least = vec![Duration::MAX; sides];
        let times = medians(ROUNDS, sides, |side| {
            let mut run = |count| match side {
                0 => self.loops.run(case.kernel, config.grid, count, &arguments),
                _ => self.launch(&kernels[side - 1], config, count, &mut arguments),
            };
            // This starts the side's threads, and brings its arrays into the cache.
            let once = self.time(|| run(1))?;
            let count = BATCH.div_duration_f64(once).ceil() as u32;
            let each = self.time(|| run(count))? / count;
            least[side] = least[side].min(each);
            self.loops.end_threads()?;
            Ok(each)
        })?;
        let times = if self.is_steady { least } else { times };
        Ok(Times { loops: times[0], ours: times[1..].to_vec(), first: firsts[0] })
    }

    /// Launches until the runtime has chosen a build, and checks that one.
    fn warm(&self, kernel: &Kernel, config: LaunchConfig, arguments: &mut Arguments) -> Result<()> {
        let start = Instant::now();
        while !kernel.is_settled(self.stream.device())? {
            self.launch(kernel, config, 4, arguments)?;
            if start.elapsed() > PATIENCE {
                return Err("the choice of a build never settles".into());
            }
        }
        arguments.iter_mut().try_for_each(|argument| argument.reset())?;
        self.launch(kernel, config, 1, arguments)?;
        arguments.iter_mut().try_for_each(|argument| argument.check_and_reset())
    }

    fn launch(
        &self,
        kernel: &Kernel,
        config: LaunchConfig,
        count: u32,
        arguments: &mut Arguments,
    ) -> Result<()> {
        let args = Vec::from_iter(arguments.iter_mut().map(|it| it.for_gpukernel()));
        // SAFETY: a case's arguments have the types and the sizes that its kernel needs.
        (0..count).try_for_each(|_| unsafe { kernel.launch(&self.stream, config, &args) })?;
        Ok(self.stream.synchronize()?)
    }

    fn time(&self, work: impl FnOnce() -> Result<()>) -> Result<Duration> {
        if !self.is_steady {
            return time(work);
        }
        let start = processor_time();
        work()?;
        Ok(processor_time() - start)
    }
}

fn kernel(artifact: &Artifact, case: &Case) -> Result<Kernel> {
    let module = Module::from_bytes(&artifact.to_bytes())?;
    let found = module.kernels().find(|kernel| case.is_named(kernel.name()));
    Ok(found.ok_or("the artifact lacks this kernel")?)
}

/// Of all this process's threads.
fn processor_time() -> Duration {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the result has room.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut now) };
    Duration::new(now.tv_sec as u64, now.tv_nsec as u32)
}
