//! Every case of `conformance/` under the `cpu` and `portable` lowerings, under Oclgrind, as
//! on small GPUs, and through compilers for GPUs.
//!
//! Each runs in a process of its own, so that a driver's crash fails one test. The artifacts stay
//! in `target/tmp/conformance`, for `run-cases` on other devices.

#[path = "../common/mod.rs"]
mod common;
mod compilers;
mod textures;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use gpukernel_abi::Artifact;
use gpukernel_build::Options;
use gpukernel_tests::{OCLGRIND_LIBRARY, conformance};
use libtest_mimic::{Arguments, Failed, Trial};

/// These order their plain accesses with fences or atomics, which Oclgrind takes for races. It still
/// checks their barriers and addresses.
const RACY: &[&str] = &[
    "atomic_classes",
    "atomic_contended_64",
    "atomic_last_block",
    "cg_large_tiles",
    "heap_blocks",
    "lib_arrival_waits",
    "libcudacxx_barriers",
    "libcudacxx_semaphores",
    "ptx_mbarrier",
    "warp_producer_consumer",
    "warp_spin_lock",
];

/// Oclgrind interprets these for too long to run by default; `--ignored` runs them.
const SLOW: &[&str] = &["calls_curve", "half_sweep", "int_closed_form_sums", "wmma_gemm"];

/// The limits and features of Apple's GPUs, which are about the least that any GPU has.
const SMALL: &str = "gpu,threads=256,shared=32768,no-fp64,no-atomics64,inexact-divide";
/// So little that nearly every case has threads take turns, some more than others, keeps its shared
/// memory in a buffer, and runs each block in an enqueue of its own. Oclgrind runs these, since
/// it takes the programs that GPUs get.
const TINY: &str = "gpu,threads=24,shared=8,axis=24";
/// `--ignored` runs the other cases.
const TINY_BY_DEFAULT: &[&str] = &[
    "shared_",
    "warp_block",
    "warp_early",
    "warp_ragged",
    "warp_s",
    "warp_v",
    "mem_select",
    "atomic_generic",
    "grid_sync",
    "ptx_matrix",
    "ptx_shared",
];

/// Their own PTX is too new for the `sm_70` build, as it is for nvcc there.
const AFTER_SM_70: &[&str] = &[
    "libcudacxx_barriers",
    "lib_arrival_waits",
    "ptx_async_copies",
    "ptx_directed_rounding",
    "ptx_matrix_moves",
    "ptx_mbarrier",
    "ptx_mma_floats",
    "ptx_mma_integers",
    "ptx_packed_floats",
];

/// Checked mode must leave right code alone. These reach memory in the least direct ways, and
/// `--ignored` runs the others.
const CHECKED_BY_DEFAULT: &[&str] = &[
    "curand_bits",
    "grid_sync",
    "heap_",
    "ptx_async",
    "ptx_matrix",
    "ptx_mbarrier",
    "ptx_named",
    "ptx_shared",
];

/// It does so on purpose and discards the result, which checked mode reports.
const DIVIDES_BY_ZERO: &str = "lax_discarded_results";

/// The compilers for GPUs also get this one in checked mode.
const CHECKED_FOR_GPUS: &str = "warp_block_reduce";

/// The cases that a [`SMALL`] device must refuse, each with what the refusal names.
const REFUSED: &[(&str, &str)] = &[
    ("atomic_cas_loops", "64-bit atomics"),
    ("atomic_classes", "64-bit atomics"),
    ("atomic_contended_64", "64-bit atomics"),
    ("atomic_every_overload", "64-bit atomics"),
    ("atomic_float_double", "64-bit atomics"),
    ("atomic_generic_pointers", "64-bit atomics"),
    ("libcudacxx_semaphores", "64-bit atomics"),
];

/// By default a case takes one variant of each row, and `--ignored` runs the others.
const ALTERNATIVES: [&[&str]; 2] = [
    &["cpu", "cpu", "cpu", "portable", "oclgrind", "small"],
    &["gfx1030", "gfx90a", "dg2", "tgllp", "sm_90", "sm_70", "spir", "khronos"],
];

fn is_passed_over(name: &str, variant: &str) -> bool {
    let hash = blake3::hash(name.as_bytes());
    let mut rows = ALTERNATIVES.into_iter().zip(hash.as_bytes().map(usize::from));
    rows.any(|(row, draw)| row.contains(&variant) && row[draw % row.len()] != variant)
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance")
}

fn artifacts(checked: bool) -> PathBuf {
    let name = if checked { "conformance-checked" } else { "conformance" };
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn compile(name: &str, checked: bool) -> Result<(), Failed> {
    let options = Options { checked, ..Options::default() };
    let artifact = common::compile(folder(), format!("cases/{name}.cu"), options)?;
    Ok(fs::write(artifacts(checked).join(format!("{name}.gpk")), artifact.to_bytes())?)
}

/// Half of a variant's cases run the general build, and half one that is told all. The halves
/// alternate, so that every case has both.
fn imposed(name: &str, variant: &str) -> String {
    let device = match variant {
        "small" => SMALL,
        "tiny" => TINY,
        _ => "",
    };
    let is_told = name.len().is_multiple_of(2) == matches!(variant, "cpu" | "oclgrind" | "tiny");
    let inherited = std::env::var("GPUKERNEL_IMPOSE").unwrap_or_default();
    format!("{inherited},{device},{}", if is_told { "specialized" } else { "" })
}

fn run(name: &str, variant: &str) -> Result<(), Failed> {
    let mut command = Command::new("timeout");
    command.args(["600", env!("CARGO_BIN_EXE_run-cases")]);
    command.arg(folder()).arg(artifacts(variant.starts_with("checked"))).arg(name);
    command.env("GPUKERNEL_IMPOSE", imposed(name, variant));
    match variant {
        "small" | "tiny" => command.env_remove("GPUKERNEL_LOWERING"),
        "cpu" | "checked" => command.env("GPUKERNEL_LOWERING", "cpu"),
        _ => command.env("GPUKERNEL_LOWERING", "portable"),
    };
    // PoCL has a cache of its own, and would compile each program a second time to fill ours.
    command.env("GPUKERNEL_CACHE", "/dev/null");
    let is_simulated = matches!(variant, "oclgrind" | "tiny");
    if is_simulated {
        command.env("OCL_ICD_VENDORS", OCLGRIND_LIBRARY).env("GPUKERNEL_DEVICE", "Oclgrind");
        command
            .env("OCLGRIND_DATA_RACES", if RACY.contains(&name) { "0" } else { "1" })
            .env("OCLGRIND_MAX_ERRORS", "3");
        command.env("OCLGRIND_LOCAL_MEM_SIZE", "65536");
    }
    let output = command.output()?;
    let (stdout, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    let is_right = match REFUSED.iter().find(|(case, _)| variant == "small" && *case == name) {
        _ if variant.starts_with("checked") && name == DIVIDES_BY_ZERO => {
            stdout.contains("division by zero")
        }
        Some((_, why)) => stdout.contains("cannot run on") && stdout.contains(why),
        // Oclgrind reports what it finds on standard error, and goes on.
        None => output.status.success() && (!is_simulated || stderr.is_empty()),
    };
    if is_right {
        return Ok(());
    }
    Err(format!("{}\n{stdout}{stderr}", output.status).into())
}

fn main() -> gpukernel_tests::library::Result<()> {
    [false, true].into_iter().try_for_each(|checked| fs::create_dir_all(artifacts(checked)))?;
    let mut trials = Vec::new();
    let names = conformance::names(&folder())?;
    // Each is compiled once as it is, and once in checked mode.
    let case = |name| Arc::new((name, [OnceLock::new(), OnceLock::new()]));
    let cases: Vec<_> = names.into_iter().map(case).collect();
    for variant in ["cpu", "portable", "oclgrind", "small", "tiny", "checked", "checked_portable"] {
        for case in cases.iter().cloned() {
            let is_slow = match variant {
                "oclgrind" => SLOW.contains(&case.0.as_str()),
                "tiny" => !TINY_BY_DEFAULT.iter().any(|start| case.0.starts_with(start)),
                "checked" => !CHECKED_BY_DEFAULT.iter().any(|start| case.0.starts_with(start)),
                "checked_portable" => true,
                _ => false,
            };
            let is_refused = variant == "small" && REFUSED.iter().any(|it| it.0 == case.0);
            let is_ignored = is_slow || (is_passed_over(&case.0, variant) && !is_refused);
            let trial = Trial::test(format!("{variant}::{}", case.0), move || {
                let (name, compiled) = &*case;
                let checked = variant.starts_with("checked");
                compiled[usize::from(checked)].get_or_init(|| compile(name, checked)).clone()?;
                run(name, variant)
            });
            trials.push(trial.with_ignored_flag(is_ignored));
        }
    }
    for build in &compilers::BUILDS {
        let is_too_new = |name: &str| build.name == "sm_70" && AFTER_SM_70.contains(&name);
        for case in cases.iter().filter(|case| !is_too_new(&case.0)).cloned() {
            let is_ignored = is_passed_over(&case.0, build.name);
            let trial = Trial::test(format!("{}::{}", build.name, case.0), move || {
                let (name, compiled) = &*case;
                compiled[0].get_or_init(|| compile(name, false)).clone()?;
                let bytes = fs::read(artifacts(false).join(format!("{name}.gpk")))?;
                build.check(&Artifact::from_bytes(&bytes)?)
            });
            trials.push(trial.with_ignored_flag(is_ignored));
        }
        for case in cases.iter().filter(|case| case.0 == CHECKED_FOR_GPUS).cloned() {
            trials.push(Trial::test(format!("{}::in_checked_mode", build.name), move || {
                let (name, compiled) = &*case;
                compiled[1].get_or_init(|| compile(name, true)).clone()?;
                let bytes = fs::read(artifacts(true).join(format!("{name}.gpk")))?;
                build.check(&Artifact::from_bytes(&bytes)?)
            }));
        }
        trials.push(Trial::test(format!("{}::a_planted_mistake_is_caught", build.name), || {
            build.check_planted(common::compile(folder(), "scalars.cu", Options::default())?)
        }));
        if !build.fences.is_empty() {
            trials.push(Trial::test(format!("{}::fences_have_their_scope", build.name), || {
                build.check_fences(&common::compile(folder(), "fences.cu", Options::default())?)
            }));
        }
    }
    trials.extend(textures::trials());
    libtest_mimic::run(&Arguments::from_args(), trials).exit()
}
