//! The threads that use a driver's compiler while the program goes on.
//!
//! A job may never run, or stop half way: the process does not wait for it when it [exits](super::exit).

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::{exit, fork};
use crate::util::lock;

const MOST_THREADS: usize = 8;
/// Each may have a helper process, which takes some of a GPU's memory.
const MOST_ON_SPARE_JOBS: usize = 2;
/// How long such a thread waits for another job, which its helper would be ready for.
const LINGERING: Duration = Duration::from_secs(1);
/// For each priority.
const MOST_WAITING: usize = 4096;
/// Compilers recurse deeply, and expect a main thread's stack.
const STACK_BYTES: usize = 16 << 20;

#[derive(Clone, Copy)]
pub(crate) enum Priority {
    /// The program is about to need it. Such jobs go first, and may take a thread for each core.
    Soon,
    /// It only saves time later. Such jobs take at most half of the threads.
    Spare,
}

type Job = Box<dyn FnOnce() + Send>;

struct Pool {
    /// By priority, the oldest first.
    waiting: [VecDeque<Job>; 2],
    /// Each has a job, and ends when it finds no other that it may take.
    threads: usize,
    on_spare_jobs: usize,
}

static POOL: Mutex<Pool> =
    Mutex::new(Pool { waiting: [VecDeque::new(), VecDeque::new()], threads: 0, on_spare_jobs: 0 });

static THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));

/// How many builds may run side by side.
pub(crate) fn threads() -> usize {
    *THREADS
}

/// Has `job` run on another thread. Returns false, having dropped it, if too many are waiting or the
/// process can start none. A job must hold no lock of ours while it is in a driver's compiler.
pub(crate) fn submit(priority: Priority, job: impl FnOnce() + Send + 'static) -> bool {
    if fork::is_child() || exit::has_begun() {
        return false;
    }
    exit::watch();
    let mut pool = lock(&POOL);
    if pool.waiting[priority as usize].len() == MOST_WAITING {
        return false;
    }
    if pool.threads < *THREADS && pool.may_take(priority) {
        let builder = thread::Builder::new().name("gpukernel-build".into());
        match builder.stack_size(STACK_BYTES).spawn(work) {
            Ok(_) => pool.threads += 1,
            Err(_) if pool.threads == 0 => return false,
            Err(_) => {}
        }
    }
    pool.waiting[priority as usize].push_back(Box::new(job));
    true
}

impl Pool {
    fn may_take(&self, priority: Priority) -> bool {
        matches!(priority, Priority::Soon)
            || self.on_spare_jobs < THREADS.div_ceil(2).min(MOST_ON_SPARE_JOBS)
    }

    fn take(&mut self) -> Option<(Job, usize)> {
        [Priority::Soon, Priority::Spare].into_iter().find_map(|priority| {
            let job = self.may_take(priority).then(|| self.waiting[priority as usize].pop_front());
            Some((job.flatten()?, usize::from(matches!(priority, Priority::Spare))))
        })
    }
}

fn work() {
    let mut pool = lock(&POOL);
    while let Some((job, spare)) = pool.take() {
        pool.on_spare_jobs += spare;
        drop(pool);
        exit::unless_exiting(|| drop(catch_unwind(AssertUnwindSafe(job))));
        pool = lock(&POOL);
        let start = Instant::now();
        while spare == 1
            && pool.waiting.iter().all(VecDeque::is_empty)
            && start.elapsed() < LINGERING
        {
            drop(pool);
            thread::sleep(LINGERING / 100);
            pool = lock(&POOL);
        }
        pool.on_spare_jobs -= spare;
    }
    pool.threads -= 1;
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::sync::mpsc;
    use std::time::Duration;

    use super::*;

    #[test]
    fn every_job_runs_and_few_at_once() {
        static RUNNING: AtomicUsize = AtomicUsize::new(0);
        let (sender, receiver) = mpsc::channel();
        assert!(submit(Priority::Spare, || panic!("a job's panic ends only that job")));
        for _ in 0..20 {
            let sender = sender.clone();
            assert!(submit(Priority::Spare, move || {
                RUNNING.fetch_add(1, SeqCst);
                thread::sleep(Duration::from_millis(1));
                sender.send(RUNNING.fetch_sub(1, SeqCst)).unwrap();
            }));
        }
        let most = receiver.iter().take(20).max().unwrap();
        assert!(most <= THREADS.div_ceil(2), "{most}");
    }
}
