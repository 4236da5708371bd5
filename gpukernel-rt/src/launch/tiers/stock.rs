//! The variants of one general build, each of which is made in the background when it is first wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::driver::background::Priority;
use crate::launch::blueprint::{Blueprint, Order, Progress};
use crate::launch::facts::Fact;
use crate::launch::fit::Demand;
use crate::launch::instance::Instance;

/// In the whole process, which bounds the driver's memory.
const MOST_VARIANTS: usize = 1024;

static VARIANTS: AtomicUsize = AtomicUsize::new(0);

/// A build: the general one, or the variant of this index.
pub(super) type Id = Option<usize>;

enum State {
    Unwanted,
    Ordered(Order),
    Ready(Box<Instance>),
    Failed,
}

pub(super) struct Stock {
    pub blueprint: Arc<Blueprint>,
    variants: Vec<(Vec<Fact>, State)>,
    /// How many of them count in [`VARIANTS`].
    counted: usize,
}

impl Stock {
    pub fn new(blueprint: Arc<Blueprint>) -> Self {
        Self { blueprint, variants: Vec::new(), counted: 0 }
    }

    /// The build that is told exactly these facts.
    pub fn id(&mut self, facts: &[Fact]) -> Id {
        (!facts.is_empty()).then(|| {
            self.variants.iter().position(|(known, _)| known == facts).unwrap_or_else(|| {
                self.variants.push((facts.to_vec(), State::Unwanted));
                self.variants.len() - 1
            })
        })
    }

    pub fn facts(&self, id: Id) -> &[Fact] {
        id.map_or(&[], |index| &self.variants[index].0)
    }

    pub fn is_unwanted(&self, id: Id) -> bool {
        id.is_some_and(|index| matches!(self.variants[index].1, State::Unwanted))
    }

    pub fn has_failed(&self, id: Id) -> bool {
        id.is_some_and(|index| matches!(self.variants[index].1, State::Failed))
    }

    pub fn fail(&mut self, index: usize) {
        self.variants[index].1 = State::Failed;
    }

    /// Takes it from the disk cache now, if it is there.
    pub fn load(&mut self, id: Id) {
        if let Some(index) = self.admit(id) {
            let (facts, state) = &mut self.variants[index];
            match self.blueprint.load(facts) {
                Some(instance) => *state = State::Ready(Box::new(instance)),
                None => self.release(1),
            }
        }
    }

    /// Has it made in the background, for launches like this one.
    pub fn order(&mut self, id: Id, priority: Priority, like: &Demand<'_>) {
        if let Some(index) = self.admit(id) {
            let (facts, state) = &mut self.variants[index];
            *state = State::Ordered(self.blueprint.order(facts.clone(), priority, like));
        }
    }

    /// The index of a variant that is still to be made, if there is room for it.
    fn admit(&mut self, id: Id) -> Option<usize> {
        let index = id.filter(|_| self.is_unwanted(id))?;
        self.counted += 1;
        if VARIANTS.fetch_add(1, Ordering::Relaxed) < MOST_VARIANTS {
            return Some(index);
        }
        self.release(1);
        self.fail(index);
        None
    }

    fn release(&mut self, count: usize) {
        self.counted -= count;
        VARIANTS.fetch_sub(count, Ordering::Relaxed);
    }

    /// Whether it is there to run this launch. One whose limits rule that out is given up.
    pub fn can_run(&mut self, id: Id, demand: &Demand<'_>) -> bool {
        let Some(index) = id else {
            return true;
        };
        let state = &mut self.variants[index].1;
        if let State::Ordered(order) = state {
            match order.progress() {
                Progress::Pending => {}
                Progress::Done(instance, _) => *state = State::Ready(instance),
                Progress::Failed => *state = State::Failed,
            }
        }
        if let State::Ready(instance) = state
            && self.blueprint.check(instance, demand).is_err()
        {
            *state = State::Failed;
        }
        matches!(state, State::Ready(_))
    }

    pub fn instance(&mut self, id: Id) -> Option<&mut Instance> {
        match &mut self.variants[id?].1 {
            State::Ready(instance) => Some(instance),
            _ => None,
        }
    }
}

impl Drop for Stock {
    fn drop(&mut self) {
        self.release(self.counted);
    }
}
