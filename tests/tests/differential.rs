//! A quick batch of random kernels and the reduced cases, against the oracle on the host.
//!
//! The kernels run in a process of their own, so that a driver's crash or a hang fails one test.

mod common;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use gpukernel_abi::{Artifact, Kernel, Target, Text};
use gpukernel_build::Options;
use gpukernel_tests::OCLGRIND_LIBRARY;
use gpukernel_tests::differential::{
    Batch, Report, folder, generate, run_on_host, run_on_host_with,
};
use tempfile::TempDir;

const LOWERINGS: [&str; 2] = ["cpu", "portable"];

/// A source, compiled and run on the host.
struct Subject {
    scratch: TempDir,
    artifact: Artifact,
    launches: usize,
}

impl Subject {
    fn new(source: &Path) -> Self {
        Self::compiled(source, false)
    }

    fn compiled(source: &Path, checked: bool) -> Self {
        let (scratch, report) = (TempDir::new().unwrap(), run_on_host(source).unwrap());
        fs::write(scratch.path().join("report"), &report).unwrap();
        let options = Options { include: vec![folder()], checked, ..Options::default() };
        let artifact = common::compile(folder(), source, options).unwrap();
        assert_eq!(artifact.refused, []);
        let launches = Report::parse(&report).unwrap().launches.len();
        assert_ne!(launches, 0);
        Self { scratch, artifact, launches }
    }

    fn run(&self, lowering: &str) -> Output {
        self.command(lowering).output().unwrap()
    }

    /// What a run says under `portable`, on a device with the limits of `GPUKERNEL_IMPOSE`.
    fn on_lesser_device(&self, imposed: &str, entries: &[&str]) -> String {
        let mut command = self.command("portable");
        let output = command.args(entries).env("GPUKERNEL_IMPOSE", imposed).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }

    fn command(&self, lowering: &str) -> Command {
        let scratch = self.scratch.path();
        fs::write(scratch.join("artifact"), self.artifact.to_bytes()).unwrap();
        let mut command = Command::new("timeout");
        command.args(["300", env!("CARGO_BIN_EXE_differential")]);
        command.args(["check", "artifact", "report"]);
        command.env("GPUKERNEL_LOWERING", lowering);
        command.current_dir(scratch);
        command
    }

    fn agrees(&self) {
        LOWERINGS.into_iter().for_each(|lowering| self.agrees_under(lowering));
    }

    fn agrees_under(&self, lowering: &str) {
        let output = self.run(lowering);
        let passed = format!("\nok {lowering} ");
        let text = String::from_utf8_lossy(&output.stdout);
        assert_eq!(text.matches(&passed).count(), self.launches, "{output:?}");
    }
}

fn write_batch(seed: u64, entries: u32, kernels_per_entry: u32) -> PathBuf {
    write(&Batch { seed, entries, kernels_per_entry, orderly: false })
}

fn write(batch: &Batch) -> PathBuf {
    let name = format!("differential-{}.cu", batch.seed);
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    fs::write(&path, generate(batch)).unwrap();
    path
}

/// PoCL would be given the scheduler for most of these. Oclgrind runs what a GPU gets, and reports a
/// barrier that some work-items miss.
#[test]
fn random_kernels_whose_sync_points_stay_in_place_agree_with_the_host() {
    let subject =
        Subject::new(&write(&Batch { seed: 5, entries: 10, kernels_per_entry: 1, orderly: true }));
    let is_in_place = |kernel: &&Kernel| {
        let program = kernel.programs.iter().find(|it| it.target == Target::Portable).unwrap();
        let text = String::from_utf8(program.source.unpack().unwrap()).unwrap();
        text.contains("gk_exchange") && !text.contains("gk_step")
    };
    assert!(subject.artifact.kernels.iter().filter(is_in_place).count() >= 5);
    let mut command = subject.command("portable");
    command.env("OCL_ICD_VENDORS", OCLGRIND_LIBRARY).env("GPUKERNEL_DEVICE", "Oclgrind");
    let output = command.env("OCLGRIND_DATA_RACES", "1").output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn random_kernels_agree_with_the_host() {
    Subject::new(&write_batch(1, 12, 1)).agrees();
}

#[test]
fn random_kernels_in_checked_mode_agree_with_the_host() {
    let subject = Subject::compiled(&write_batch(4, 4, 1), true);
    subject.agrees_under("cpu");
    // Watching shared memory takes barriers, across which the other's recursion overfills a CPU's stack.
    let entries = ["entry0", "entry1", "entry3"];
    let said = subject.on_lesser_device("threads=24,shared=8,specialized", &entries);
    assert_eq!(said.matches("\nok portable ").count(), entries.len(), "{said}");
}

#[test]
fn random_kernels_behind_one_entry_point_agree_with_the_host() {
    Subject::new(&write_batch(2, 2, 3)).agrees();
}

#[test]
fn the_reduced_cases_agree_with_the_host() {
    let cases: Vec<_> = fs::read_dir(folder().join("cases")).unwrap().collect();
    assert!(!cases.is_empty());
    for case in cases {
        Subject::new(&case.unwrap().path()).agrees();
    }
}

/// Each kernel must have been given vectors, and the driver must compile them.
#[test]
fn vectors_agree_with_the_host_in_each_spelling() {
    let mut subject = Subject::new(&folder().join("cases/vectors.cu"));
    let artifact = subject.artifact.clone();
    for (level, imposed) in
        [("#define GK_SIMD_LEVEL 0", ""), ("#define GK_SIMD_LEVEL 1", ""), ("", "specialized")]
    {
        subject.artifact = artifact.clone();
        for kernel in &mut subject.artifact.kernels {
            let program = kernel.programs.iter_mut().find(|it| it.target == Target::Cpu).unwrap();
            let text = String::from_utf8(program.source.unpack().unwrap()).unwrap();
            assert!(text.contains("GK_SIMD_FITS"), "{}", kernel.signature.name);
            let check = "#if !GK_LANES && GK_BLOCK_X % 16 == 0\n#error no vectors\n#endif";
            program.source = Text::new(format!("{level}\n{text}\n{check}\n"));
        }
        let output = subject.command("cpu").env("GPUKERNEL_IMPOSE", imposed).output().unwrap();
        let text = String::from_utf8_lossy(&output.stdout);
        assert_eq!(text.matches("\nok cpu ").count(), subject.launches, "{output:?}");
    }
}

#[test]
fn fma_in_software_agrees_with_the_host() {
    let subject = Subject::new(&folder().join("cases/float_identities.cu"));
    let entries = ["fused", "fused_with_zero", "fused_error", "fused_sweep"];
    let said = subject.on_lesser_device("no-fma", &entries);
    assert_eq!(said.matches("\nok ").count(), entries.len(), "{said}");
}

#[test]
fn only_a_launch_that_depends_on_a_missing_fence_is_refused() {
    let subject = Subject::new(&folder().join("cases/between_blocks.cu"));
    let said = subject.on_lesser_device("no-device-fence", &[]);
    assert_eq!(said.matches("\nok ").count(), subject.launches - 1, "{said}");
    let refusal = said.lines().find(|line| line.contains("`last_block` cannot run"));
    assert!(refusal.is_some_and(|line| line.contains("fences reach only one block")), "{said}");
}

#[test]
fn the_generator_writes_no_undefined_behaviour() {
    // The sanitiser of g++ 12 reads a wrong shift amount in some subscripts.
    let mut clang = Command::new(gpukernel_compiler::toolchain().unwrap().clang);
    clang.args(["--driver-mode=g++", "-fsanitize=undefined", "-fsanitize-trap=undefined"]);
    clang.arg("-fno-sanitize=vptr");
    let report = run_on_host_with(clang, &write_batch(3, 80, 1)).unwrap();
    assert_eq!(Report::parse(&report).unwrap().launches.len(), 80);
}

#[test]
fn a_fault_planted_in_the_generated_code_is_caught() {
    let mut subject = Subject::new(&folder().join("cases/meetings_apart.cu"));
    for program in &mut subject.artifact.kernels[0].programs {
        let text = String::from_utf8(program.source.unpack().unwrap()).unwrap();
        // A ballot gets the vote of lane 0 wrong.
        let faulty = (text.replace("value << lane", "(value ^ (lane == 0)) << lane"))
            .replace("GK_LANES_WITH(values, 1u)", "(GK_LANES_WITH(values, 1u) ^ 1u)");
        program.source = Text::new(faulty);
    }
    for lowering in LOWERINGS {
        let output = subject.run(lowering);
        let text = String::from_utf8_lossy(&output.stdout);
        assert_eq!(text.matches("differ from the oracle's").count(), 1, "{text}");
        assert!(!output.status.success());
    }
}
