//! Looks at timed launches whenever the host has waited, since a kernel's next launch may be far off.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, Once, Weak};

use super::Variants;
use crate::queue;
use crate::util::lock;

const MOST_LISTED: usize = 1024;

/// The kernels that have timed launches in flight, or something to save.
static LISTED: Mutex<Vec<Weak<Mutex<Variants>>>> = Mutex::new(Vec::new());
static HAS_ANY: AtomicBool = AtomicBool::new(false);

/// Makes the room with which no later launch allocates.
pub fn prepare() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        lock(&LISTED).reserve(MOST_LISTED);
        queue::after_each_wait(review);
    });
}

/// `variants` is what `shared` holds. A kernel that is left out looks for itself at its next launches.
#[inline]
pub fn list(shared: &Arc<Mutex<Variants>>, variants: &mut Variants) {
    if !variants.is_listed
        && let Ok(mut listed) = LISTED.try_lock()
        && listed.len() < MOST_LISTED
    {
        listed.push(Arc::downgrade(shared));
        variants.is_listed = true;
        HAS_ANY.store(true, Ordering::Relaxed);
    }
}

/// It waits for no lock, since a launch may itself wait for the device.
fn review() {
    if !HAS_ANY.load(Ordering::Relaxed) {
        return;
    }
    let Ok(mut listed) = LISTED.try_lock() else {
        return;
    };
    let has_more = |variants: &mut Variants| {
        let tiers = variants.built.iter_mut().filter_map(|build| build.tiers.as_mut());
        variants.is_listed = tiers.fold(false, |any, tiers| tiers.review() | any);
        variants.is_listed
    };
    listed.retain(|weak| {
        weak.upgrade().is_some_and(|it| it.try_lock().map_or(true, |mut it| has_more(&mut it)))
    });
    HAS_ANY.store(!listed.is_empty(), Ordering::Relaxed);
}
