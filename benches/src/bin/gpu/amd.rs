//! What AMD's compiler makes of each kernel: its registers, its spills and its scratch memory.

use std::collections::BTreeSet;
use std::fs;
use std::process::{Command, ExitCode};

use gpukernel_abi::convention::define;
use gpukernel_abi::wave::{Spelling, Wave};
use gpukernel_abi::{Kernel, Program, Target};
use gpukernel_benches::Result;
use gpukernel_benches::suite::arguments::Data;
use gpukernel_benches::suite::sources::Folder;
use gpukernel_rt::Dim3;

/// Each with the width of its waves.
const CHIPS: [(&str, u32); 2] = [("gfx1030", 32), ("gfx90a", 64)];

/// The library is Debian's `rocm-device-libs`.
const FLAGS: &str = "-x cl --target=amdgcn-amd-amdhsa -mcode-object-version=4 -O3 -S -w \
    --rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode \
    -cl-fp32-correctly-rounded-divide-sqrt -Rpass-analysis=kernel-resource-usage";

/// What the compiler may add to a stack frame to align it.
const PADDING: u32 = 16;

struct Usage {
    vector: u32,
    scalar: u32,
    /// Registers of both kinds.
    spills: u32,
    scratch_bytes: u32,
}

/// Fails if a kernel spills, or has scratch memory beyond its own arrays.
pub fn report(folder: &Folder) -> Result<ExitCode> {
    let titles = CHIPS.map(|(chip, _)| format!("{chip:>9}: VGPRs SGPRs spills scratch"));
    println!("{:28} {:8} threads arrays{}", "kernel", "program", titles.concat());
    let (mut seen, mut faults) = (BTreeSet::new(), 0);
    for case in folder.cases.iter().filter(|case| seen.insert(case.kernel)) {
        let artifact = folder.read(case.source)?.swap_remove(0);
        let kernel = artifact.kernels.iter().find(|kernel| case.is_named(&kernel.signature.name));
        let kernel = kernel.ok_or_else(|| format!("the artifact lacks {}", case.kernel))?;
        let block = (case.launch)(Data::Shape)?.0.block;
        // NVIDIA's program has no state of a lowering's beside them.
        let arrays =
            first_that_fits(kernel, Target::Nvidia, block).map_or(0, |it| it.private_bytes);
        // A driver whose primitives fail their check gets the second.
        for (target, name) in [(Target::Wave, "wave"), (Target::Portable, "portable")] {
            let Some(program) = first_that_fits(kernel, target, block) else { continue };
            let threads = block.x * block.y * block.z;
            let (mut row, mut is_explained) = (String::new(), true);
            for (chip, width) in CHIPS {
                let Usage { vector, scalar, spills, scratch_bytes } =
                    compile(program, block, chip, width)?;
                row += &format!("{vector:16} {scalar:5} {spills:6} {scratch_bytes:7}");
                let allowed = if arrays == 0 { 0 } else { arrays + PADDING };
                is_explained &= spills == 0 && scratch_bytes <= allowed;
            }
            let verdict = if is_explained { "" } else { "  UNEXPLAINED" };
            println!("{:28} {name:8} {threads:7} {arrays:6}{row}{verdict}", case.kernel);
            faults += usize::from(!is_explained);
        }
    }
    println!("{faults} programs have spills or scratch memory that their arrays do not explain");
    Ok(if faults == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn first_that_fits(kernel: &Kernel, target: Target, block: Dim3) -> Option<&Program> {
    let fits = |program: &&Program| {
        program.target == target
            && (!program.needs.whole_rows || block.x.is_multiple_of(32))
            && (target != Target::Wave || (block.x * block.y * block.z).is_multiple_of(32))
    };
    kernel.programs.iter().find(fits)
}

/// Builds a program as the runtime does for a launch on whole, distinct buffers.
fn compile(program: &Program, block: Dim3, chip: &str, width: u32) -> Result<Usage> {
    let facts = [(define::NO_OFFSETS, 1), (define::DISTINCT, 1)];
    let shape = define::BLOCK_DIM.into_iter().zip([block.x, block.y, block.z]);
    let lines = shape.chain(facts).map(|(name, value)| format!("#define {name} {value}\n"));
    let wave = Wave { spelling: Spelling::Amd, width, ballot: false }.definitions();
    let text = String::from_iter(lines) + &wave + str::from_utf8(&program.source.unpack()?)?;

    let scratch = tempfile::tempdir()?;
    fs::write(scratch.path().join("program.cl"), text)?;
    let mut clang = Command::new(std::env::var_os("GPUKERNEL_CLANG").unwrap_or("clang-19".into()));
    clang.args(FLAGS.split(' ')).arg(format!("-mcpu={chip}")).arg("program.cl");
    clang.args(program.looks_at.scoped_fences.then_some("-cl-std=CL2.0")).current_dir(&scratch);
    let output = clang.output().map_err(|error| format!("{clang:?}: {error}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    // Each function that stays a call has its own remarks.
    let most = |label: &str| {
        let after = said.lines().filter_map(|line| line.split_once(label));
        let numbers = after.filter_map(|(_, rest)| rest.split_whitespace().next()?.parse().ok());
        let most: Option<u32> = numbers.max().filter(|_| output.status.success());
        most.ok_or_else(|| format!("{clang:?} did not report `{label}`:\n{said}"))
    };
    Ok(Usage {
        vector: most(" VGPRs:")?,
        scalar: most("SGPRs:")?,
        spills: most("VGPRs Spill:")? + most("SGPRs Spill:")?,
        scratch_bytes: most("ScratchSize [bytes/lane]:")?,
    })
}
