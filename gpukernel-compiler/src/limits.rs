//! Bounds what a process may take, so that a source that grows without end is an error.

use std::process::Child;

/// They are enforced on Linux alone.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Processor time, so that a busy machine does not fail a build.
    pub seconds: u64,
    pub memory_gib: u64,
}

impl Limits {
    /// Lowers the limits of `child`, or else of this process.
    #[cfg(target_os = "linux")]
    pub fn apply(self, child: Option<&Child>) {
        use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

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
