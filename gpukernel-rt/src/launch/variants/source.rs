//! What sets one variant apart, and the text and the options from which a driver builds it.

use std::fmt::Write;

use gpukernel_abi::convention::define;
use gpukernel_abi::wave::Wave;
use gpukernel_abi::{DriverArg, Kernel, Program, Target};

use crate::config::Dim3;
use crate::device::{DeviceKind, Info};
use crate::error::Result;
use crate::launch::fit::Fit;
use crate::launch::{quirks, waves};

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Key {
    pub program: usize,
    pub shape: Option<Dim3>,
    pub grid_x: Option<u32>,
    pub no_offsets: bool,
    pub distinct: bool,
    /// A pointer leads into a variable, which programs otherwise take to be apart from all else.
    pub into_variable: bool,
    pub fit: Fit,
    /// Which of the kernel's sets of specialised values it has.
    pub fixed: Option<usize>,
    /// Likewise, of the settings of its textures.
    pub settings: Option<usize>,
}

/// `fixed` has the offset and the bits of each specialised value.
pub(super) fn definitions(
    key: Key,
    fixed: &[(u32, u64)],
    program: &Program,
    info: &Info,
    block_in_buffer: bool,
) -> String {
    let mut text = String::new();
    let mut define = |name: &str, value: &dyn std::fmt::Display| {
        writeln!(text, "#define {name} {value}").expect("a String takes any text");
    };
    if block_in_buffer {
        define(define::BLOCK_IN_BUFFER, &1);
    }
    if let Some(sm) = info.ptx.filter(|_| !program.needs.verbatim) {
        define(define::SM, &sm);
    }
    if !info.exact_divide && !program.needs.verbatim {
        define(define::INEXACT_DIVIDE, &1);
    }
    if !info.limits.fp64 && program.looks_at.soft_double {
        define(define::SOFT_DOUBLE, &1);
    }
    let sizes = key.shape.into_iter().flat_map(Dim3::to_array);
    for (name, size) in define::BLOCK_DIM.into_iter().zip(sizes) {
        define(name, &size);
    }
    key.fit.definitions().for_each(|(name, value)| define(name, &value));
    if let Some(x) = key.grid_x {
        define(define::GRID_X, &x);
    }
    if key.no_offsets {
        define(define::NO_OFFSETS, &1);
    }
    if key.distinct {
        define(define::DISTINCT, &1);
    }
    if key.into_variable {
        define("restrict", &"");
    }
    for (offset, bits) in fixed {
        let name = format!("{}{offset}", define::FIXED_PREFIX);
        define(&name, &format_args!("{bits:#x}UL"));
    }
    text
}

pub(super) fn text(program: &Program) -> Result<String> {
    Ok(String::from_utf8_lossy(&program.source.unpack()?).into_owned())
}

/// The size of the program's arguments with the block passed by value.
pub(super) fn parameter_bytes(kernel: &Kernel, program: &Program) -> usize {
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
