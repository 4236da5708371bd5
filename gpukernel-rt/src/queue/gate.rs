//! Holds back a queue until the host has done something.

use cl3::event::{CL_COMPLETE, create_user_event, set_user_event_status};

use super::handle::Queue;
use crate::driver::{ClEvent, During, fork};
use crate::error::Result;

/// It opens when it is dropped.
pub(crate) struct Gate(ClEvent);

impl Queue {
    pub fn hold(self) -> Result<Gate> {
        let event = create_user_event(self.context.handle()?.get()).during("clCreateUserEvent")?;
        // SAFETY: the new event's one reference is ours.
        let gate = Gate(unsafe { ClEvent::own(event) });
        self.begin()?.wait_for_event(&gate.0)?;
        Ok(gate)
    }
}

impl Drop for Gate {
    fn drop(&mut self) {
        if !fork::is_child() {
            // If this fails, so does whoever waits for the queue.
            let _ = set_user_event_status(self.0.get(), CL_COMPLETE);
        }
    }
}
