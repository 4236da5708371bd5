//! Which device is the default.

use std::env;
use std::sync::Once;

use super::{Context, DeviceKind};
use crate::driver::hidden_gpu;
use crate::error::{Error, Result};
use crate::util::warn;

/// The device that `GPUKERNEL_DEVICE` names, or else the best one.
pub(crate) fn default_context() -> Result<&'static Context> {
    let all = Context::all()?;
    let wanted = env::var_os("GPUKERNEL_DEVICE").unwrap_or_default();
    match wanted.to_string_lossy().trim() {
        "" => Ok(best(all)),
        wanted => named(all, wanted),
    }
}

fn best(all: &[Context]) -> &Context {
    let best = all
        .iter()
        .fold(&all[0], |best, next| if next.info.rank() > best.info.rank() { next } else { best });
    if best.info.kind == DeviceKind::Cpu {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| {
            if let Some(reason) = hidden_gpu() {
                warn(format_args!("running on the CPU, {best}: {reason}"));
            }
        });
    }
    best
}

/// A short number is an index, and a longer one, such as `4090`, is part of a name.
fn named<'a>(all: &'a [Context], wanted: &str) -> Result<&'a Context> {
    let lowercase = wanted.to_lowercase();
    let matches = |text: &str| text.to_lowercase().contains(&lowercase);
    let found = match wanted.parse::<usize>() {
        Ok(index) if wanted.len() <= 2 => all.get(index),
        _ => (all.iter().find(|context| matches(&context.info.name)))
            .or_else(|| all.iter().find(|context| matches(&context.info.platform))),
    };
    found.ok_or_else(|| {
        let list: Vec<_> = all.iter().map(Context::to_string).collect();
        Error::NoDevice(format!(
            "GPUKERNEL_DEVICE is `{wanted}`, which is no device's index or name; there is {}",
            list.join(", ")
        ))
    })
}
