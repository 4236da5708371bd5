//! `GPUKERNEL_IMPOSE`, with which tests have a device treated as a lesser one.

use std::env;

use gpukernel_abi::wave::Spelling;

use super::Info;
use crate::error::{Error, Result};

/// Lowers what `info` says of a device. Nothing is ever raised. `place` counts the devices before it.
pub(super) fn from_environment(info: &mut Info, place: usize) -> Result<()> {
    let list = env::var_os("GPUKERNEL_IMPOSE").unwrap_or_default();
    let address_bits = info.address_bits;
    apply(&list.to_string_lossy(), info)?;
    // That one would otherwise leave no device to list.
    if place > 0 {
        info.address_bits = address_bits;
    }
    Ok(())
}

pub(crate) fn apply(list: &str, info: &mut Info) -> Result<()> {
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let known = match item.split_once('=') {
            Some((key, number)) => number.parse().ok().and_then(|most| limit(key, most, info)),
            None => flag(item, info),
        };
        known.ok_or_else(|| {
            Error::Environment(format!(
                "GPUKERNEL_IMPOSE has `{item}`, which is neither a flag nor a limit with a \
                 positive number"
            ))
        })?;
    }
    Ok(())
}

fn flag(name: &str, info: &mut Info) -> Option<()> {
    match name {
        "gpu" => info.prefers_thread_loops = false,
        "specialized" => info.tiering = super::Tiering::AtOnce,
        "no-ptx" => info.ptx = None,
        "no-intel-shuffle" => info.waves.retain(|wave| wave.spelling != Spelling::Intel),
        "no-khronos-shuffle" => info.waves.retain(|wave| wave.spelling != Spelling::Khronos),
        "no-ballot" => info.waves.iter_mut().for_each(|wave| wave.ballot = false),
        "declared-residency" => info.declares_variables = info.limits.svm,
        "costly-svm" => info.costly_svm = true,
        "no-svm" => (info.limits.svm, info.declares_variables) = (false, false),
        "32-bit" => info.address_bits = 32,
        "no-fp64" => info.limits.fp64 = false,
        "no-atomics64" => info.limits.atomics64 = false,
        "inexact-divide" => info.exact_divide = false,
        "slow-fma" => info.slow_fma = true,
        "no-fma" => info.sound_fma = Some(false),
        "no-device-fence" => info.fences = super::Fences::LEAST,
        _ => return None,
    }
    Some(())
}

fn limit(name: &str, most: std::num::NonZeroU32, info: &mut Info) -> Option<()> {
    let lower = |limit: &mut usize| *limit = (*limit).min(most.get() as usize);
    match name {
        "threads" => {
            lower(&mut info.max_work_group);
            info.max_work_items.iter_mut().for_each(lower);
        }
        "wave" => info.waves.retain(|wave| wave.width == most.get()),
        "threads-z" => lower(&mut info.max_work_items[2]),
        "kernel-threads" => info.imposed_on_kernels.iter_mut().for_each(lower),
        "shapeless-threads" => lower(&mut info.imposed_on_kernels[0]),
        "axis" => info.max_axis = info.max_axis.min(most.get().into()),
        "shared" => info.limits.shared_bytes = info.limits.shared_bytes.min(most.get().into()),
        _ => return None,
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Context;

    #[test]
    fn limits_are_lowered_and_mistakes_are_named() {
        let real = &Context::all().unwrap()[0].info;
        let mut info = real.clone();
        apply("threads=64, shared=4000000000,no-fp64,", &mut info).unwrap();
        assert_eq!((info.max_work_group, info.max_work_items[0]), (64, 64));
        assert_eq!(info.limits.shared_bytes, real.limits.shared_bytes);
        assert!(!info.limits.fp64);
        for wrong in ["threads", "threads=0", "threads=many", "no-fp64=1", "colour=3"] {
            let error = apply(wrong, &mut info).unwrap_err().to_string();
            assert!(error.contains(&format!("`{wrong}`")), "{error}");
        }
    }
}
