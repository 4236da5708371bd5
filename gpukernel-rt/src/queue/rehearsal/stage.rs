//! Whether this thread's commands are for real.

use std::cell::{Cell, RefCell};

use crate::driver::{ClEvent, Driver};
use crate::memory::fresh_id;
use crate::profile;
use crate::queue::handle::Queue;

/// A rehearsal that is under way.
pub(super) struct Rehearsal {
    pub id: u64,
    pub queues: Vec<Queue>,
    /// The identity of the first kernel that it tried to launch.
    pub first: Option<u64>,
    /// The events of its kernels and copies.
    pub events: Vec<(ClEvent, &'static Driver)>,
}

/// A real run that has launched nothing yet.
#[derive(Clone, Copy)]
pub(super) struct Expectation {
    /// The identity of the kernel that it should start with.
    pub kernel: Option<u64>,
    /// Until it has, what it has written would come out the same if it were run again.
    pub has_read: bool,
}

#[derive(Default)]
pub(super) struct Stage {
    /// The innermost last.
    pub rehearsals: Vec<Rehearsal>,
    pub expectation: Option<Expectation>,
    /// The latest expectation was not met.
    pub is_surprised: bool,
}

thread_local! {
    static STAGE: RefCell<Stage> = RefCell::default();
    /// All that a command looks at, as a rule.
    static IS_IN_USE: Cell<bool> = const { Cell::new(false) };
    static IS_SETTING_UP: Cell<bool> = const { Cell::new(false) };
}

impl Stage {
    /// In a thread-local's destructor there may be no stage, and then `body` does not run.
    pub fn with<R>(body: impl FnOnce(&mut Self) -> R) -> Option<R> {
        let changed = STAGE.try_with(|stage| {
            let stage = &mut *stage.borrow_mut();
            let result = body(stage);
            IS_IN_USE.set(stage.expectation.is_some() || !stage.rehearsals.is_empty());
            result
        });
        changed.ok()
    }

    pub fn begin_rehearsal(&mut self) {
        let (queues, events) = (Vec::new(), Vec::new());
        self.rehearsals.push(Rehearsal { id: fresh_id(), queues, first: None, events });
    }
}

#[inline]
pub(crate) fn is_in_use() -> bool {
    IS_IN_USE.get()
}

#[inline]
pub(crate) fn is_rehearsing() -> bool {
    is_in_use() && Stage::with(|stage| !stage.rehearsals.is_empty()) == Some(true)
}

/// To be called before a launch. Returns whether it is rehearsed.
#[cold]
pub(crate) fn note_launch(kernel: u64) -> bool {
    let note = |stage: &mut Stage| {
        if let Some(expected) = stage.expectation.take()
            && expected.kernel != Some(kernel)
        {
            stage.is_surprised = true;
            if !expected.has_read {
                stage.begin_rehearsal();
            }
        }
        stage.rehearsals.last_mut().map(|it| it.first.get_or_insert(kernel)).is_some()
    };
    Stage::with(note) == Some(true)
}

/// To be called for each range that a command touches. Returns the rehearsal that must undo it.
pub(in crate::queue) fn note_use(queue: Queue, writes: bool) -> Option<u64> {
    // What the runtime sets up for itself is set up once.
    if !is_in_use() || profile::is_paused() {
        return None;
    }
    let note = |stage: &mut Stage| {
        stage.expectation.iter_mut().for_each(|it| it.has_read |= !writes);
        let rehearsal = stage.rehearsals.last_mut()?;
        rehearsal.note_queue(queue);
        (writes && !IS_SETTING_UP.get()).then_some(rehearsal.id)
    };
    Stage::with(note).flatten()
}

/// To be called with the event of each kernel and copy.
#[inline]
pub(crate) fn note_event(queue: Queue, event: &ClEvent) {
    if is_in_use() && !profile::is_paused() {
        Stage::with(|stage| {
            if let Some(rehearsal) = stage.rehearsals.last_mut() {
                rehearsal.note_queue(queue);
                rehearsal.events.push((event.clone(), queue.context.info.driver));
            }
        });
    }
}

impl Rehearsal {
    fn note_queue(&mut self, queue: Queue) {
        let place = |queue: &Queue| (queue.context.index, queue.index);
        if self.queues.iter().all(|known| place(known) != place(&queue)) {
            self.queues.push(queue);
        }
    }
}

/// While it lives, this thread gives new memory its first contents, which no rehearsal undoes.
pub(crate) struct SettingUp(bool);

pub(crate) fn setting_up() -> SettingUp {
    SettingUp(IS_SETTING_UP.replace(true))
}

impl Drop for SettingUp {
    fn drop(&mut self) {
        IS_SETTING_UP.set(self.0);
    }
}
