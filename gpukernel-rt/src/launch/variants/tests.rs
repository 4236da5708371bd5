use std::process::Command;
use std::sync::LazyLock;

use gpukernel_abi::wave::{Spelling, Wave};
use gpukernel_abi::{Artifact, DriverArg, Kernel, Text};

use super::*;
use crate::config::Dim3;
use crate::device::{Context, DeviceKind, Info};
use crate::launch::blueprint::options;
use crate::launch::lowering::tests::{device, kernel};

fn context_of(info: Info) -> &'static Context {
    Box::leak(Box::new(Context::new(0, Context::all().unwrap()[0].device, info)))
}

/// A launch of one block, without arguments.
fn launch<'a>(kernel: &'a Kernel, context: &'static Context, block: impl Into<Dim3>) -> Known<'a> {
    static ARTIFACT: LazyLock<Artifact> = LazyLock::new(Artifact::default);
    let config = LaunchConfig::new(1, block);
    Known { artifact: &ARTIFACT, kernel, context, forced: None, config, arguments: None }
}

#[test]
#[ignore = "run in a child process, whose warnings are read"]
fn selects_on_a_driver_that_rejects_sub_groups() {
    let context = context_of(device(DeviceKind::Gpu, None, true));
    let wave = Wave { spelling: Spelling::Amd, width: 64, ballot: false };
    context.checked_wave.set(Ok(wave)).unwrap();
    let mut kernel = kernel(Default::default());
    for program in &mut kernel.programs {
        program.entry = "entry".into();
        program.source = Text::new(match program.target {
            Target::Wave | Target::SubGroup => "#error no shuffles here",
            _ => "kernel void entry() {}",
        });
    }
    let known = launch(&kernel, context, WARP);
    let mut variants = Variants::default();
    for _ in 0..2 {
        assert_eq!(variants.lowering(&known).unwrap(), Lowering::Portable);
    }
    let forced = variants.lowering(&Known { forced: Some(Lowering::Native), ..known });
    assert!(matches!(forced, Err(Error::Build { .. })));
}

#[test]
fn a_program_for_whole_rows_is_preferred_where_it_fits() {
    let context = &Context::all().unwrap()[0];
    let mut kernel = kernel(Default::default());
    kernel.programs.retain(|program| program.target == Target::Portable);
    kernel.programs[0].entry = "entry".into();
    kernel.programs[0].source = Text::new("kernel void entry() {}");
    kernel.programs.push(kernel.programs[0].clone());
    kernel.programs[0].needs.whole_rows = true;
    let mut variants = Variants::default();
    for (block, program) in [((64, 1), 0), ((16, 2), 1), ((33, 1), 1), ((32, 3), 0)] {
        let known = launch(&kernel, context, block);
        let instance =
            variants.select(&Known { forced: Some(Lowering::Portable), ..known }).unwrap();
        assert_eq!(instance.general.program, program, "{block:?}");
    }
}

#[test]
fn a_wave_program_needs_trust_and_whole_warps() {
    let mut kernel = kernel(Default::default());
    kernel.programs.retain(|it| matches!(it.target, Target::Wave | Target::Portable));
    for program in &mut kernel.programs {
        (program.entry, program.looks_at.block_dim) = ("entry".into(), true);
        program.source = Text::new("kernel void entry() {}");
    }
    kernel.programs[0].source =
        Text::new("#if GK_WAVE_WIDTH != 64\n#error\n#endif\nkernel void entry() {}");
    let lowerings = |verdict| {
        let context = context_of(device(DeviceKind::Gpu, None, true));
        context.checked_wave.set(verdict).unwrap();
        let mut variants = Variants::default();
        let launches = [(48, 1), (96, 1), (16, 2), (16, 1)].map(|block| {
            let known = launch(&kernel, context, block);
            variants.lowering(&known).unwrap()
        });
        (Lowering::checked_default(context), launches)
    };
    use Lowering::{Native, Portable};
    let wave = Wave { spelling: Spelling::Amd, width: 64, ballot: false };
    assert_eq!(lowerings(Ok(wave)), (Native, [Portable, Native, Native, Portable]));
    assert_eq!(lowerings(Err("wrong".into())), (Portable, [Portable; 4]));
}

#[test]
fn a_gpu_that_is_too_old_for_a_kernels_ptx_runs_it_as_portable() {
    let context = context_of(device(DeviceKind::Gpu, Some(70), false));
    let mut kernel = kernel(Default::default());
    kernel.programs.retain(|it| matches!(it.target, Target::Nvidia | Target::Portable));
    for program in &mut kernel.programs {
        let needs =
            if program.target == Target::Nvidia { "#if GK_SM < 80\n#error\n#endif\n" } else { "" };
        (program.entry, program.source) =
            ("entry".into(), Text::new(format!("{needs}kernel void entry() {{}}")));
    }
    let mut variants = Variants::default();
    let known = launch(&kernel, context, WARP);
    let chosen = variants.select(&known).unwrap().general.program;
    assert_eq!(kernel.programs[chosen].target, Target::Portable);
    assert_eq!(variants.lowering(&known).unwrap(), Lowering::Portable);
    let forced = variants.select(&Known { forced: Some(Lowering::Native), ..known });
    assert!(matches!(forced, Err(Error::Build { .. })));
}

#[test]
fn a_failed_sub_group_build_is_told_once() {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "selects_on_a_driver_that_rejects_sub_groups"])
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    assert_eq!(stderr.matches("runs with the slower portable lowering").count(), 1, "{stderr}");
    assert!(stderr.contains("no shuffles here"), "{stderr}");
}

/// The fits of launches on a device with these limits, whose kernel requires the size that it is told.
fn fits(imposed: &str, launches: &[LaunchConfig]) -> Vec<Result<Fit>> {
    let mut info = device(DeviceKind::Gpu, None, false);
    crate::device::impose::apply(imposed, &mut info).unwrap();
    let context = context_of(info);
    let mut kernel = kernel(Default::default());
    kernel.programs.retain(|program| program.target == Target::Portable);
    let program = &mut kernel.programs[0];
    (program.entry, program.shared_bytes) = ("entry".into(), 1000);
    program.args = vec![DriverArg::DynamicShared, DriverArg::Exchange { fixed: 0, per_thread: 8 }];
    let looks_at = &mut program.looks_at;
    (looks_at.block_dim, looks_at.turns) = (true, true);
    (looks_at.in_parts, looks_at.shared_in_buffer) = (true, true);
    program.source = Text::new(
        "#ifdef GK_BLOCK_X\n__attribute__((reqd_work_group_size(1, 1, 1)))\n#endif\n\
         kernel void entry() {}",
    );
    let mut variants = Variants::default();
    let fit = |&config: &LaunchConfig| {
        let known = Known { config, ..launch(&kernel, context, 1) };
        Ok(variants.select(&known)?.general.fit)
    };
    launches.iter().map(fit).collect()
}

#[test]
fn threads_take_as_few_turns_as_the_tightest_limit_allows() {
    let turns = |imposed, blocks: &[(u32, u32, u32)]| -> Vec<_> {
        let launches: Vec<_> = blocks.iter().map(|&block| LaunchConfig::new(1, block)).collect();
        fits(imposed, &launches).into_iter().map(|fit| fit.unwrap().turns).collect()
    };
    let blocks = [(256, 1, 1), (257, 1, 1), (16, 1, 64)];
    assert_eq!(turns("threads=256", &blocks), [None, Some(2), Some(4)]);
    assert_eq!(turns("threads=512,kernel-threads=128", &blocks), [Some(2), Some(3), Some(8)]);
    assert_eq!(turns("threads-z=16", &blocks), [None, None, Some(1)]);

    // Past the shapes that get a build of their own, AMD's runtime allows only 256.
    let blocks: Vec<_> = (0..=MOST_SHAPES as u32).map(|less| (1024 - less, 1, 1)).collect();
    let found = turns("shapeless-threads=256", &blocks);
    assert_eq!(found, [&[None; MOST_SHAPES][..], &[Some(4)]].concat());
}

#[test]
fn shared_memory_moves_to_a_buffer_once_all_of_it_is_too_much() {
    let exact = 32768 - 1000 - 8 * 64;
    let launches = [exact, exact + 1, 1_000_000, 1 << 30]
        .map(|bytes| LaunchConfig::new(1, 64).shared_bytes(bytes));
    let mut found = fits("shared=32768", &launches);
    assert!(found.pop().unwrap().unwrap_err().to_string().contains("bytes of shared memory"));
    let moved: Vec<_> = found.into_iter().map(|fit| fit.unwrap().shared_in_buffer).collect();
    assert_eq!(moved, [false, true, true]);
}

#[test]
fn a_grid_past_the_longest_axis_runs_in_parts() {
    let launches = [(1 << 24) - 1, 1 << 24].map(|grid| LaunchConfig::new(grid, 256));
    let found = fits(&format!("axis={}", u32::MAX), &launches);
    let in_parts: Vec<_> = found.into_iter().map(|fit| fit.unwrap().in_parts).collect();
    assert_eq!(in_parts, [false, true]);
}

#[test]
fn nvidia_does_not_optimise_a_scheduler_whose_shared_memory_is_in_a_buffer() {
    use crate::driver::{Driver, Identity};
    let driver =
        Driver::of(&Identity { platform: "NVIDIA CUDA", vendor_id: 0x10de, is_cpu: false });
    let info = Info { driver, ..device(DeviceKind::Gpu, Some(90), false) };
    let mut program = kernel(Default::default()).programs.remove(0);
    for (is_scheduled, shared_in_buffer) in [(true, true), (true, false), (false, true)] {
        program.is_scheduled = is_scheduled;
        let found = options(&program, None, Fit { shared_in_buffer, ..Fit::default() }, &info);
        assert_eq!(found.contains("opt-level=0"), is_scheduled && shared_in_buffer, "{found}");
    }
}
