//! Variants that are built in the background. Each child process has a cache of its own.

use std::time::{Duration, Instant};
use std::{env, fs, process, thread};

use gpukernel_abi::Optional;
use gpukernel_rt::{Buffer, Kernel, LaunchConfig, Module, NULL, Stream};

use crate::environment::passes;
use crate::fork::in_child;
use crate::support::*;

const GENERAL: [u32; 4] = [0; 4];

struct Race {
    kernel: Kernel,
    stream: Stream,
    out: Buffer<u32>,
    /// It is passed as `amount`, which so differs in every launch.
    step: u32,
}

impl Race {
    /// `programs/race.cl`, whose builds are fast if this condition of the preprocessor holds.
    fn new(fast: &str) -> Self {
        let source = include_str!("programs/race.cl").replace("#if FAST", &format!("#if {fast}"));
        let (kernel, stream) = (load(&like_add(&source, &[])), stream());
        Self { kernel, out: Buffer::zeroed(&stream, 5).unwrap(), stream, step: 0 }
    }

    fn told(&mut self, threads: u32, n: i32) -> [u32; 4] {
        self.step += 1;
        let config = LaunchConfig::new(1, threads);
        launch(&self.kernel, &self.stream, config, (n, self.step), NULL, &mut self.out).unwrap();
        self.out.to_vec(&self.stream).unwrap()[..4].try_into().unwrap()
    }

    /// Launches with each `n` in turn until all have settled, and returns what their builds are told.
    fn settle<const N: usize>(&mut self, sizes: [i32; N]) -> [[u32; 4]; N] {
        let start = Instant::now();
        loop {
            let rounds = [(); 3].map(|()| {
                sizes.map(|n| (self.told(8, n), self.kernel.is_settled(self.stream.device())))
            });
            if rounds.iter().flatten().all(|(_, is_settled)| *is_settled.as_ref().unwrap()) {
                return sizes.map(|n| self.told(8, n));
            }
            assert!(start.elapsed() < Duration::from_secs(300), "it never settles");
        }
    }
}

const WITH_N: &str = "defined(GK_FIXED_32)";

fn with_a_cache(tests: &[(&str, &str)]) {
    let cache = tempfile::tempdir().unwrap();
    for (test, specialize) in tests {
        passes(test, &[("GPUKERNEL_CACHE", &cache), ("GPUKERNEL_SPECIALIZE", specialize)]);
    }
}

#[test]
#[ignore = "run in a child process"]
fn learns() {
    let mut race = Race::new(WITH_N);
    assert_eq!(race.told(8, 5), GENERAL);
    assert_eq!(race.settle([5, 6]), [[8, 1, 5, 0], [8, 1, 6, 0]]);

    // A variant never has a launch of which it was told something untrue.
    assert_eq!(race.told(8, 7)[2], 0);
    assert_eq!(race.told(9, 5)[0], 0);
    let (to, from) = race.out.split_at_mut(4);
    launch(&race.kernel, &race.stream, LaunchConfig::new(1, 8), (5, 0), from, to).unwrap();
    assert_eq!(race.out.to_vec(&race.stream).unwrap()[1], 0);
}

#[test]
#[ignore = "run in a child process"]
fn remembers() {
    let mut race = Race::new(WITH_N);
    for _ in 0..20 {
        assert_eq!(race.told(8, 6), [8, 1, 6, 0]);
    }
}

#[test]
#[ignore = "run in a child process"]
fn stays_general() {
    let mut race = Race::new(WITH_N);
    race.kernel = race.kernel.specialize(&["n"]).unwrap();
    assert_eq!(race.settle([6]), [GENERAL]);
}

#[test]
fn steady_sizes_become_constants_beside_a_counter_and_stay_so_unless_that_is_turned_off() {
    with_a_cache(&[("tiers::learns", ""), ("tiers::remembers", ""), ("tiers::stays_general", "0")]);
}

#[test]
#[ignore = "run in a child process"]
fn rejects() {
    let mut race = Race::new("defined(GK_BLOCK_X) && !defined(GK_FIXED_32)");
    assert_eq!(race.settle([5]), [[8, 1, 0, 0]]);

    let mut race = Race::new("!defined(GK_FIXED_32)");
    race.kernel = race.kernel.specialize(&["n"]).unwrap();
    race.settle([5]);
    assert_eq!(race.told(8, 5)[2], 0);
}

#[test]
fn constants_that_lose_are_dropped_even_if_they_were_asked_for() {
    with_a_cache(&[("tiers::rejects", "")]);
}

#[test]
#[ignore = "run in a child process"]
fn survives_failed_builds() {
    let mut race = Race::new("defined(GK_BLOCK_X)\n#error\n#elif 0");
    assert_eq!(race.settle([5]), [GENERAL]);
}

#[test]
fn a_variant_that_cannot_be_built_is_done_without() {
    with_a_cache(&[("tiers::survives_failed_builds", "")]);
}

/// The ids of this process's children.
fn children() -> String {
    let line = format!("\nPPid:\t{}\n", process::id());
    let ids =
        fs::read_dir("/proc").unwrap().filter_map(|it| it.ok()?.file_name().into_string().ok());
    let is_child = |id: &String| {
        fs::read_to_string(format!("/proc/{id}/status")).is_ok_and(|it| it.contains(&line))
    };
    Vec::from_iter(ids.filter(is_child)).join(" ")
}

#[test]
#[ignore = "run in a child process"]
fn exits_during_an_endless_build() {
    // The preprocessor would need hours for this, and no memory.
    let doubling = (1..40).map(|n| format!("#define X{n} X{0} X{0}\n", n - 1)).collect::<String>();
    let mut race = Race::new(&format!("{WITH_N}\n#define X0\n{doubling}X39\n#elif 0"));
    race.kernel = race.kernel.specialize(&["n"]).unwrap();
    assert_eq!([5, 5].map(|n| race.told(8, n)), [GENERAL; 2]);
    while children().is_empty() {
        thread::sleep(Duration::from_millis(10));
    }
    fs::write(env::var_os("HELPERS").unwrap(), children()).unwrap();
    // Neither its own launches nor another kernel's first build are held up.
    assert_eq!(race.told(9, 6), GENERAL);
    assert_eq!(Race::new("1").told(8, 5), GENERAL);
    drop(in_child(race, drop));
    process::exit(0);
}

#[test]
fn a_build_holds_up_nothing_and_ends_with_the_process() {
    let cache = tempfile::tempdir().unwrap();
    let helpers = cache.path().join("helpers");
    let test = "tiers::exits_during_an_endless_build";
    passes(test, &[("GPUKERNEL_CACHE", &cache), ("HELPERS", &helpers)]);
    let start = Instant::now();
    for id in fs::read_to_string(helpers).unwrap().split_whitespace() {
        while fs::read_link(format!("/proc/{id}/exe")).is_ok() {
            assert!(start.elapsed() < Duration::from_secs(60), "process {id} is still there");
            thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
#[ignore = "run in a child process"]
fn exits_inside_the_compiler() {
    // No cache has these, and each kernel takes the driver a while.
    let mut artifact = add_artifact();
    artifact.kernels.clear();
    for index in 0..8 {
        let source = format!(
            "{}kernel void other{}(global float* x) {{ *x = pow(tan(*x), erf(x[{index}])); }}",
            include_str!("programs/add.cl"),
            fastrand::u64(..),
        );
        let mut kernel = like_add(&source, &[]).kernels.remove(0);
        kernel.signature.symbol += &index.to_string();
        artifact.kernels.push(kernel);
    }
    let (module, stream) = (Module::from_bytes(&artifact.to_bytes()).unwrap(), stream());
    // Otherwise the context is still being made when the time is up.
    if fastrand::bool() {
        Buffer::<u8>::zeroed(&stream, 1).unwrap();
    }
    thread::spawn(move || module.build(stream.device()));
    thread::sleep(Duration::from_millis(fastrand::u64(..1000)));
    if fastrand::bool() {
        process::exit(0);
    }
}

/// `EXITS=300` makes it a longer test.
#[test]
fn a_process_ends_cleanly_while_its_threads_compile() {
    let cache = tempfile::tempdir().unwrap();
    for _ in 0..env::var("EXITS").map_or(4, |count| count.parse().unwrap()) {
        let variables: [(_, &dyn AsRef<_>); 2] =
            [("GPUKERNEL_CACHE", &cache), ("POCL_CACHE_DIR", &cache)];
        passes("tiers::exits_inside_the_compiler", &variables);
    }
}

#[test]
#[ignore = "run in a child process"]
fn stands_in() {
    let source = include_str!("programs/report.cl").replace("GK_BLOCK_X", "GK_TURNS");
    let mut artifact = like_add(&source, &[]);
    for program in &mut artifact.kernels[0].programs {
        program.looks_at = Optional { turns: true, ..Optional::default() };
    }
    let (kernel, stream) = (load(&artifact), stream());
    let mut out = Buffer::<u32>::zeroed(&stream, 3).unwrap();
    let mut turns = |threads: u32| {
        launch(&kernel, &stream, LaunchConfig::new(1, threads), (0, 0), NULL, &mut out).unwrap();
        out.to_vec(&stream).unwrap()[0]
    };
    let thread_count = || fs::read_dir("/proc/self/task").unwrap().count();
    assert_eq!(turns(32), 0);
    let before = thread_count();
    let wait_for_builds = || {
        while thread_count() > before {
            thread::sleep(Duration::from_millis(10));
        }
    };
    assert_eq!(turns(64), 0);
    wait_for_builds();
    assert_eq!(turns(512), 4);
    wait_for_builds();
    assert_eq!(turns(512), 2);
}

#[test]
fn on_a_small_device_the_build_for_the_largest_block_is_made_ahead_and_stands_in() {
    passes("tiers::stands_in", &[("GPUKERNEL_IMPOSE", &"gpu,threads=256")]);
}
