//! Builds a module's kernels ahead of their use.

use std::sync::mpsc;

use super::Module;
use crate::api::Device;
use crate::driver::background::{self, Priority};
use crate::error::Result;

impl Module {
    /// Builds every kernel for the device, side by side, so that no first launch has to. Other
    /// threads may launch meanwhile, so a program that has other work can call this on a thread.
    ///
    /// # Errors
    ///
    /// That of the first kernel which the device cannot build. The others are built all the same.
    pub fn build(&self, device: &Device) -> Result<()> {
        let (context, forced) = (device.context, device.forced);
        let mut outcomes = vec![None; self.artifact().kernels.len()];
        // A simulator does not bear use from several threads.
        if !context.info.driver.simulator {
            let (sender, receiver) = mpsc::channel();
            for index in 0..outcomes.len() {
                let (module, sender) = (self.clone(), sender.clone());
                background::submit(Priority::Soon, move || {
                    let _ = sender.send((index, module.loaded().build(index, context, forced)));
                });
            }
            drop(sender);
            receiver.into_iter().for_each(|(index, outcome)| outcomes[index] = Some(outcome));
        }
        // What no other thread has taken is built here.
        let mut first = Ok(());
        for (index, outcome) in outcomes.into_iter().enumerate() {
            first =
                first.and(outcome.unwrap_or_else(|| self.loaded().build(index, context, forced)));
        }
        first
    }
}
