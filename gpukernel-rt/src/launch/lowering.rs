//! Chooses which of a kernel's programs runs on a device.

use std::{env, fmt};

use gpukernel_abi::{Kernel, Program, Target};

use crate::device::{Context, DeviceKind, Info};
use crate::error::{Error, Result};

/// A way of giving CUDA's warps and barriers their meaning on a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Lowering {
    /// The hardware's own warp operations: inline PTX on NVIDIA, and sub-groups elsewhere.
    Native,
    /// Strict OpenCL C 1.2, for any GPU.
    Portable,
    /// One work-item runs a whole block, as loops over its threads.
    Cpu,
}

const NAMES: [(&str, Lowering); 3] =
    [("native", Lowering::Native), ("portable", Lowering::Portable), ("cpu", Lowering::Cpu)];

impl Lowering {
    pub(crate) fn from_environment() -> Result<Option<Self>> {
        let value = env::var_os("GPUKERNEL_LOWERING").unwrap_or_default();
        let value = value.to_string_lossy();
        match NAMES.iter().find(|(name, _)| *name == value) {
            Some(&(_, lowering)) => Ok(Some(lowering)),
            None if value.is_empty() => Ok(None),
            None => Err(Error::Environment(format!(
                "GPUKERNEL_LOWERING is `{value}`, but must be native, portable or cpu"
            ))),
        }
    }

    pub(crate) fn default_for(info: &Info) -> Self {
        match info.kind {
            DeviceKind::Cpu => Self::Cpu,
            _ if has_native(info) => Self::Native,
            _ => Self::Portable,
        }
    }

    pub(crate) fn of(target: Target) -> Self {
        match target {
            Target::Nvidia | Target::SubGroup => Self::Native,
            Target::Portable | Target::PortableOnCpu => Self::Portable,
            Target::Cpu => Self::Cpu,
        }
    }
}

/// The name that `GPUKERNEL_LOWERING` takes.
impl fmt::Display for Lowering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = NAMES.iter().find(|(_, lowering)| lowering == self);
        f.pad(named.map_or("", |(name, _)| name))
    }
}

fn has_native(info: &Info) -> bool {
    info.ptx.is_some() || info.sub_group_options.is_some()
}

/// Indices into a kernel's programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Choice {
    /// To be preferred for a block whose warps the driver makes its sub-groups.
    pub sub_group: Option<usize>,
    pub otherwise: usize,
}

pub(super) fn choose(
    kernel: &Kernel,
    context: &Context,
    forced: Option<Lowering>,
) -> Result<Choice> {
    choose_for(kernel, &context.info, forced).map_err(|reason| {
        let name = &kernel.signature.name;
        Error::Unsupported(format!("kernel `{name}` cannot run on {context}: {reason}"))
    })
}

fn choose_for(kernel: &Kernel, info: &Info, forced: Option<Lowering>) -> Result<Choice, String> {
    let programs = &kernel.programs;
    let find = |target| programs.iter().position(|program| program.target == target);
    let portable = || match info.kind {
        DeviceKind::Cpu => find(Target::PortableOnCpu).or_else(|| find(Target::Portable)),
        _ => find(Target::Portable),
    };
    let lowering = forced.unwrap_or_else(|| Lowering::default_for(info));
    let verbatim = programs.iter().position(|program| program.needs.verbatim);
    let (sub_group, otherwise) = match lowering {
        _ if verbatim.is_some() => (None, verbatim),
        Lowering::Cpu => (None, find(Target::Cpu)),
        Lowering::Portable => (None, portable()),
        Lowering::Native if info.ptx.is_some() => (None, find(Target::Nvidia)),
        Lowering::Native if has_native(info) => (find(Target::SubGroup), portable()),
        Lowering::Native => {
            let why =
                info.driver.unfit_sub_groups.unwrap_or("the device has no sub-group shuffles");
            return Err(format!(
                "GPUKERNEL_LOWERING=native needs an NVIDIA GPU or sub-groups, and {why}; \
                 use portable or cpu"
            ));
        }
    };
    let otherwise = otherwise.ok_or_else(|| match &kernel.nvidia_only {
        Some(why) => format!("it is NVIDIA-only, and needs the native lowering there: {why}"),
        None => format!("its artifact has no program for the {lowering} lowering"),
    })?;
    check_needs(&programs[otherwise], info)?;
    Ok(Choice { sub_group, otherwise })
}

fn check_needs(program: &Program, info: &Info) -> Result<(), &'static str> {
    if program.needs.fp64 && !info.limits.fp64 {
        Err("it uses double precision, and the device has no cl_khr_fp64; use float, also in \
             literals (1.0f)")
    } else if program.needs.atomics64 && !info.limits.atomics64 {
        Err("it uses 64-bit atomics, and the device has no cl_khr_int64_base_atomics")
    } else {
        Ok(())
    }
}

#[cfg(test)]
pub(super) mod tests {
    use gpukernel_abi::{Layout, Needs, Optional, Signature, Text};

    use super::*;

    const TARGETS: [Target; 5] =
        [Target::Nvidia, Target::SubGroup, Target::Portable, Target::PortableOnCpu, Target::Cpu];

    pub fn kernel(needs: Needs) -> Kernel {
        let program = |target| Program {
            target,
            source: Text::default(),
            entry: String::new(),
            args: Vec::new(),
            needs,
            looks_at: Optional::default(),
            shared_bytes: 0,
            private_bytes: 0,
        };
        Kernel {
            signature: Signature {
                name: String::new(),
                symbol: String::new(),
                params: Vec::new(),
                location: None,
            },
            layout: Layout::default(),
            max_threads: None,
            programs: TARGETS.map(program).into(),
            nvidia_only: None,
            sites: Vec::new(),
            never_prints: false,
        }
    }

    pub fn device(kind: DeviceKind, ptx: Option<u32>, sub_groups: bool) -> Info {
        let sub_group_options = sub_groups.then_some("");
        Info { kind, ptx, sub_group_options, ..Context::all().unwrap()[0].info.clone() }
    }

    #[test]
    fn each_kind_of_device_gets_its_program() {
        use Target::*;
        let nvidia = device(DeviceKind::Gpu, Some(90), false);
        let [plain_gpu, gpu] = [false, true].map(|has| device(DeviceKind::Gpu, None, has));
        let intel_cpu = device(DeviceKind::Cpu, None, true);
        let pocl = device(DeviceKind::Cpu, None, false);
        let oclgrind = device(DeviceKind::Other, None, false);
        let (native, portable) = (Some(Lowering::Native), Some(Lowering::Portable));
        let cases: [(_, _, &[Target]); 10] = [
            (&nvidia, None, &[Nvidia]),
            (&nvidia, portable, &[Portable]),
            (&gpu, None, &[SubGroup, Portable]),
            (&plain_gpu, None, &[Portable]),
            (&plain_gpu, native, &[]),
            (&intel_cpu, None, &[Cpu]),
            (&intel_cpu, native, &[SubGroup, PortableOnCpu]),
            (&pocl, portable, &[PortableOnCpu]),
            (&pocl, native, &[]),
            (&oclgrind, None, &[Portable]),
        ];
        for (info, forced, expected) in cases {
            let chosen: Vec<_> = (choose_for(&kernel(Needs::default()), info, forced).into_iter())
                .flat_map(|choice| choice.sub_group.into_iter().chain([choice.otherwise]))
                .map(|index| TARGETS[index])
                .collect();
            assert_eq!(chosen, expected, "{:?} with {forced:?}", info.kind);
        }
    }

    #[test]
    fn a_missing_feature_is_named() {
        let mut info = device(DeviceKind::Gpu, None, false);
        (info.limits.fp64, info.limits.atomics64) = (false, false);
        let refusal = |fp64, atomics64| {
            let needs = Needs { fp64, atomics64, ..Needs::default() };
            choose_for(&kernel(needs), &info, None).unwrap_err()
        };
        assert!(refusal(true, false).contains("double precision"));
        assert!(refusal(false, true).contains("64-bit atomics"));
    }
}
