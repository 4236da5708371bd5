//! Bounds what a process may take, so that a source that grows without end is an error.

use std::process::Child;

/// The limit on memory that this process had before it lowered its own.
#[cfg(target_os = "linux")]
static INHERITED_BYTES: std::sync::OnceLock<u64> = std::sync::OnceLock::new();

/// They are enforced on Linux alone.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Processor time of all threads together, so that a busy machine does not fail a build.
    pub seconds: u64,
    pub memory_gib: u64,
}

impl Limits {
    /// Lowers the limits of `child`, or else of this process.
    #[cfg(target_os = "linux")]
    pub fn apply(self, child: Option<&Child>) {
        use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

        if child.is_none() {
            INHERITED_BYTES.get_or_init(|| getrlimit(Resource::Data).current.unwrap_or(u64::MAX));
        }
        let bytes = self.memory_gib << 30;
        let limits = [(Resource::Cpu, self.seconds), (Resource::Data, bytes), (Resource::Core, 0)];
        for (resource, limit) in limits {
            let inherited = getrlimit(resource);
            let current = Some(limit.min(inherited.current.unwrap_or(limit)));
            // This fails only when the child has already ended.
            let _ = prlimit(child.map(Pid::from_child), resource, Rlimit { current, ..inherited });
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub fn apply(self, _: Option<&Child>) {}
}

/// Raises this process's limit on memory for one more thread, whose whole stack counts against it.
/// Returns false if the limit is the user's, which is then left to the threads that exist.
#[cfg(target_os = "linux")]
pub fn make_room(bytes: u64) -> bool {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let limit = getrlimit(Resource::Data);
    let Some(raised) = limit.current.map(|current| current.saturating_add(bytes)) else {
        return true;
    };
    INHERITED_BYTES.get().is_some_and(|&inherited| raised <= inherited)
        && setrlimit(Resource::Data, Rlimit { current: Some(raised), ..limit }).is_ok()
}

#[cfg(not(target_os = "linux"))]
pub fn make_room(_: u64) -> bool {
    true
}
