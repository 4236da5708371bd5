//! Host functions in a stream. Each stream runs them on a thread of its own, since one may wait for
//! another stream's.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use gpukernel_rt as rt;
use rt::__private::raw;

use super::device::{Device, IS_CALLBACK};
use super::error::{Code, Result, lock};

/// It is told of any fault that the device has had.
pub(crate) type HostCall = Arc<dyn Fn(Code) + Send + Sync>;

struct Job {
    after: rt::Event,
    call: HostCall,
    gate: raw::Gate,
}

#[derive(Default)]
pub(super) struct Callbacks {
    worker: Mutex<Option<Sender<Job>>>,
    pending: Arc<AtomicUsize>,
}

impl Callbacks {
    pub fn any_pending(&self) -> bool {
        self.pending.load(Ordering::Acquire) > 0
    }

    pub fn add(&self, device: &'static Device, stream: &rt::Stream, call: HostCall) -> Result<()> {
        // Held throughout, so that jobs arrive in the order of their gates.
        let mut worker = lock(&self.worker);
        let worker = match &mut *worker {
            Some(worker) => worker,
            none => none.insert(self.start(device)?),
        };
        let job = Job { after: stream.record()?, call, gate: raw::hold(stream)? };
        self.pending.fetch_add(1, Ordering::Release);
        worker.send(job).map_err(|_| Code::UNKNOWN.into())
    }

    fn start(&self, device: &'static Device) -> Result<Sender<Job>> {
        let ((sender, jobs), pending) = (mpsc::channel(), Arc::clone(&self.pending));
        let work = move || {
            IS_CALLBACK.set(true);
            for Job { after, call, gate } in jobs {
                if let Err(error) = raw::wait_quietly(&after) {
                    device.fail(&Code::LAUNCH_FAILURE.because(error));
                }
                call(device.fault());
                pending.fetch_sub(1, Ordering::Release);
                drop(gate);
            }
        };
        // The functions are C's, which expects the stack of a C thread.
        let thread = thread::Builder::new().name("gpukernel host".into()).stack_size(8 << 20);
        thread.spawn(work).map_err(|error| Code::OUT_OF_MEMORY.because(error))?;
        Ok(sender)
    }
}
