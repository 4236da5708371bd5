//! Waits for a marker on behalf of a task.
//!
//! The driver calls back when the marker is reached. Learning the verdicts of the kernels before it
//! takes a read that blocks, which neither a driver's callback nor a task may do. So each queue gets
//! a thread for that, while there is any to do.

use std::collections::VecDeque;
use std::collections::btree_map::{BTreeMap, Entry};
use std::ffi::c_void;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Poll, Waker};
use std::thread;

use cl3::event::{CL_COMPLETE, set_event_callback};
use cl3::types::{cl_event, cl_int};

use super::event::Marker;
use crate::driver::{During, fork};
use crate::error::{Error, Result};
use crate::util::lock;

/// The indices of a device and of its queue.
type Place = (usize, usize);
/// The waits that are reached and not yet settled. Each entry has a thread.
type Backlog = BTreeMap<Place, VecDeque<Weak<Wait>>>;

static BACKLOG: Mutex<Backlog> = Mutex::new(BTreeMap::new());

/// One task's wait. Dropping it leaves any fault to be reported elsewhere.
#[derive(Default)]
pub(crate) struct Arrival(Option<Arc<Wait>>);

struct Wait {
    marker: Marker,
    state: Mutex<State>,
}

enum State {
    Waiting(Waker),
    Settled(Result<()>),
}

impl Arrival {
    /// It takes the same marker each time.
    pub fn poll(&mut self, marker: &Marker, waker: &Waker) -> Poll<Result<()>> {
        fork::check()?;
        let Some(wait) = &self.0 else {
            if marker.is_reached()? && marker.is_settled()? {
                return Poll::Ready(marker.verdict());
            }
            let state = Mutex::new(State::Waiting(waker.clone()));
            let wait = Arc::new(Wait { marker: marker.clone(), state });
            wait.watch()?;
            self.0 = Some(wait);
            return Poll::Pending;
        };
        let settled = match &mut *lock(&wait.state) {
            State::Waiting(known) => {
                known.clone_from(waker);
                return Poll::Pending;
            }
            State::Settled(settled) => settled.clone(),
        };
        Poll::Ready(settled.and_then(|()| marker.verdict()))
    }
}

impl Wait {
    fn watch(self: &Arc<Self>) -> Result<()> {
        extern "C" fn on_reached(_: cl_event, _: cl_int, wait: *mut c_void) {
            // SAFETY: this is the box from below, and the driver calls back once.
            let (place, wait) = *unsafe { Box::from_raw(wait.cast::<(Place, Weak<Wait>)>()) };
            hand_over(place, wait);
        }
        let place = (self.marker.queue.context.index, self.marker.queue.index);
        let wait = Box::into_raw(Box::new((place, Arc::downgrade(self)))).cast();
        set_event_callback(self.marker.event.get(), CL_COMPLETE, on_reached, wait)
            .during("clSetEventCallback")?;
        // Not every driver calls back for an event that has ended already.
        if self.marker.is_reached()? {
            hand_over(place, Arc::downgrade(self));
        }
        Ok(())
    }

    fn finish(&self, settled: Result<()>) {
        let before = std::mem::replace(&mut *lock(&self.state), State::Settled(settled));
        if let State::Waiting(waker) = before {
            // An executor's panic must neither reach the driver nor stop the other waits.
            let _ = catch_unwind(AssertUnwindSafe(|| waker.wake()));
        }
    }
}

fn hand_over(place: Place, wait: Weak<Wait>) {
    if wait.strong_count() == 0 {
        return;
    }
    let mut backlog = lock(&BACKLOG);
    let vacant = match backlog.entry(place) {
        Entry::Occupied(waits) => return waits.into_mut().push_back(wait),
        Entry::Vacant(vacant) => vacant,
    };
    match thread::Builder::new().name("gpukernel-await".into()).spawn(move || work(place)) {
        Ok(_) => drop(vacant.insert([wait].into())),
        Err(error) => {
            drop(backlog);
            let error = Error::OutOfMemory(format!("cannot start a thread for an event: {error}"));
            wait.upgrade().inspect(|wait| wait.finish(Err(error)));
        }
    }
}

fn work(place: Place) {
    let next = || {
        let mut backlog = lock(&BACKLOG);
        let wait = backlog.get_mut(&place)?.pop_front();
        if wait.is_none() {
            backlog.remove(&place);
        }
        wait
    };
    for wait in std::iter::from_fn(next).filter_map(|wait| wait.upgrade()) {
        if matches!(*lock(&wait.state), State::Waiting(_)) {
            wait.finish(wait.marker.settle());
        }
    }
}
