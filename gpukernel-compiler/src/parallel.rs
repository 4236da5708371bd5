//! Spreads the kernels of a source over the cores that nothing else of the build is using.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, mpsc};
use std::thread::{self, Builder};

use gpukernel_abi::Diagnostic;
use jobserver::Client;

use crate::isolation::{STACK_BYTES, guarded};
use crate::limits::make_room;

/// One thread imports the kernels, and cannot keep more of them busy.
const MOST_WORKERS: usize = 16;
/// What each worker adds to the limit on memory beside its stack, so that a source which fits on one
/// thread fits on many.
const WORKER_HEAP_BYTES: usize = 256 << 20;

static JOBSERVER: OnceLock<Client> = OnceLock::new();
/// The workers of all sources that this process is translating.
static WORKERS: AtomicUsize = AtomicUsize::new(0);

/// Has each worker but a source's first wait for a token of cargo's or make's.
pub fn share_cores_through(jobserver: Client) {
    let _ = JOBSERVER.set(jobserver);
}

/// Maps the items in their order. This thread makes them, a few ahead of the workers. A panic in
/// `work` fails that item alone.
pub fn in_parallel<T: Send, R: Send>(
    items: impl ExactSizeIterator<Item = T>,
    work: impl Fn(T) -> Result<R, Diagnostic> + Sync,
) -> Vec<Result<R, Diagnostic>> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let share = Share::of(cores, items.len().min(MOST_WORKERS));
    on_workers(items, share.0, JOBSERVER.get(), |item| guarded(|| work(item)))
}

/// A number of workers, which count among [`WORKERS`] while it lives.
struct Share(usize);

impl Share {
    fn of(cores: usize, wanted: usize) -> Self {
        let share = |taken: usize| wanted.min(cores.saturating_sub(taken)).max(1);
        let (Ok(taken) | Err(taken)) =
            WORKERS.fetch_update(Relaxed, Relaxed, |taken| Some(taken + share(taken)));
        Self(share(taken))
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        WORKERS.fetch_sub(self.0, Relaxed);
    }
}

fn on_workers<T: Send, R: Send>(
    items: impl Iterator<Item = T>,
    workers: usize,
    jobserver: Option<&Client>,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    if workers == 1 {
        return items.map(work).collect();
    }
    let (sender, queue) = mpsc::sync_channel::<(usize, T)>(workers);
    let (giver, tokens) = mpsc::channel();
    let (queue, tokens) = (Mutex::new(queue), Mutex::new(tokens));
    let worker = |needs_token: bool| {
        let token = needs_token.then(|| receive(&tokens));
        if let Some(None | Some(Err(_))) = token {
            return Vec::new();
        }
        std::iter::from_fn(|| receive(&queue)).map(|(index, item)| (index, work(item))).collect()
    };
    thread::scope(|scope| {
        let asker = jobserver.cloned().and_then(|jobserver| {
            jobserver.into_helper_thread(move |token| drop(giver.send(token))).ok()
        });
        let start = |index| {
            let needs_token = index > 0 && jobserver.is_some();
            make_room((STACK_BYTES + WORKER_HEAP_BYTES) as u64).then_some(())?;
            let builder = Builder::new().stack_size(STACK_BYTES);
            let thread = builder.spawn_scoped(scope, move || worker(needs_token)).ok()?;
            asker.iter().filter(|_| needs_token).for_each(|asker| asker.request_token());
            Some(thread)
        };
        let threads: Vec<_> = (0..workers).map_while(start).collect();
        if threads.is_empty() {
            return items.map(&work).collect();
        }
        items.enumerate().for_each(move |it| sender.send(it).expect("the queue is kept"));
        // The workers that have no token yet end without one.
        drop(asker);
        let done = threads.into_iter().flat_map(|it| it.join().expect("work catches panics"));
        done.collect::<BTreeMap<_, _>>().into_values().collect()
    })
}

fn receive<T>(channel: &Mutex<mpsc::Receiver<T>>) -> Option<T> {
    channel.lock().ok()?.recv().ok()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Barrier;

    use super::*;

    /// Each item waits until `at_once` are being worked on. Returns how many threads took part.
    fn threads_used(at_once: usize, workers: usize, jobserver: Option<&Client>) -> usize {
        let (barrier, made, done) =
            (Barrier::new(at_once), AtomicUsize::new(0), AtomicUsize::new(0));
        let items = (0..20 * at_once).inspect(|_| {
            let in_memory = made.fetch_add(1, Relaxed) - done.load(Relaxed);
            assert!(in_memory <= 2 * workers);
        });
        let results = on_workers(items, workers, jobserver, |item| {
            barrier.wait();
            done.fetch_add(1, Relaxed);
            (item, thread::current().id())
        });
        assert!(results.iter().map(|it| it.0).eq(0..20 * at_once));
        results.iter().map(|it| it.1).collect::<HashSet<_>>().len()
    }

    #[test]
    fn each_further_worker_takes_a_token_and_gives_it_back() {
        assert_eq!(threads_used(4, 4, None), 4);
        for spare in [0, 2] {
            let jobserver = Client::new(spare).unwrap();
            assert_eq!(threads_used(spare + 1, 6, Some(&jobserver)), spare + 1);
            assert_eq!(jobserver.available().unwrap(), spare);
        }
    }

    #[test]
    fn a_panic_fails_one_item() {
        let results = in_parallel(0..3, |item| if item == 1 { panic!("one") } else { Ok(item) });
        assert_eq!(
            results.into_iter().map(Result::ok).collect::<Vec<_>>(),
            [Some(0), None, Some(2)]
        );
    }
}
