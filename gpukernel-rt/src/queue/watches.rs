//! Gives each launch a status buffer, and learns from it how the launch turned out.
//!
//! A buffer holds only the first fault. So launches share one only where that loses nothing: one
//! thread makes them, and each uses the results of the one before. Past the bounds below, a
//! thread's other launches share too, and those that follow a fault then count as failed.

use std::sync::Arc;

use cl3::types::cl_command_queue;
use gpukernel_abi::Artifact;
use gpukernel_abi::convention::status::{CLAIMED, LOG, TOKEN};

use super::decode::{Words, decode};
use super::status::{Reader, StatusBuffer};
use crate::blame::{Caller, Suspect, Verdict};
use crate::device::Context;
use crate::error::Result;
use crate::memory::Point;

/// How many buffers may be in use on one queue.
struct Bounds {
    thread: usize,
    all: usize,
}

const WITHOUT_LOG: Bounds = Bounds { thread: 16, all: 64 };
const WITH_LOG: Bounds = Bounds { thread: 4, all: 8 };

/// A token is a kernel's index in its low half, and the launch's place in its high half.
const HALF: u32 = 16;
const MOST_IN_HALF: u32 = (1 << HALF) - 1;

/// A kernel that takes a status buffer.
#[derive(Clone, Copy)]
pub(crate) struct Reporter<'a> {
    pub artifact: &'a Arc<Artifact>,
    /// An index into the artifact's kernels.
    pub index: usize,
    /// Whether it may call `printf`.
    pub prints: bool,
}

/// What choosing a buffer needs to know of a launch.
pub(super) struct Request<'a> {
    pub reporter: Reporter<'a>,
    pub caller: &'a Caller,
    /// The launches whose results it uses.
    pub inputs: &'a [Suspect],
    pub has_outputs: bool,
    /// Whether what it prints is thrown away.
    pub is_muted: bool,
    pub context: &'static Context,
    pub handle: cl_command_queue,
    pub point: Point,
}

/// A status buffer, and the launches that have used it since it was last read.
pub(super) struct Watch {
    /// A spare one may have none yet.
    buffer: Option<StatusBuffer>,
    caller: Caller,
    latest: Suspect,
    first_launch: u64,
    first_command: u64,
    has_outputs: bool,
    is_muted: bool,
    /// Kept so that a fault can be described after its module has been dropped.
    kernels: Vec<(Arc<Artifact>, usize)>,
}

/// The watches of one queue.
#[derive(Default)]
pub(super) struct Watches {
    /// The oldest first.
    open: Vec<Watch>,
    spare: Vec<Watch>,
    launches: u64,
}

impl Watches {
    fn alike(&self, prints: bool) -> impl Iterator<Item = (usize, &Watch)> + Clone {
        let has_room = |watch: &Watch| watch.kernels.len() <= MOST_IN_HALF as usize;
        let newest_first = self.open.iter().enumerate().rev();
        newest_first.filter(move |(_, watch)| watch.has_log() == Some(prints) && has_room(watch))
    }

    fn is_full(&self, prints: bool) -> bool {
        let most = bounds(prints).all;
        self.open.len() >= most && self.alike(prints).count() >= most
    }

    /// Whether the watches have to be read before this thread's launch.
    pub fn is_crowded(&self, prints: bool) -> bool {
        self.is_full(prints) && {
            let caller = Caller::current();
            self.alike(prints).all(|(_, watch)| watch.caller != caller)
        }
    }

    /// The launch as a suspect, its token, and its buffer.
    pub fn enrol(&mut self, request: &Request<'_>) -> Result<(Suspect, u32, &StatusBuffer)> {
        self.launches += 1;
        let index = match self.shareable(request) {
            Some(index) => index,
            None => self.open(request)?,
        };
        let watch = &mut self.open[index];
        watch.latest.launch = self.launches;
        watch.has_outputs |= request.has_outputs;
        let place = (self.launches - watch.first_launch).min(MOST_IN_HALF.into()) as u32;
        let token = place << HALF | watch.kernel_index(request.reporter);
        Ok((watch.latest.clone(), token, watch.buffer()))
    }

    fn shareable(&self, request: &Request<'_>) -> Option<usize> {
        let prints = request.reporter.prints;
        let mut own = self.alike(prints).filter(|(_, watch)| {
            watch.caller == *request.caller && watch.is_muted == request.is_muted
        });
        let loses_nothing = |(_, watch): &(usize, &Watch)| match request.has_outputs {
            true => request.inputs.iter().any(|input| input.implies(&watch.latest)),
            false => !watch.has_outputs,
        };
        // Output is printed watch by watch, so only the newest can take more.
        let candidates = if prints { 1 } else { usize::MAX };
        let found = own.clone().take(candidates).find(loses_nothing).or_else(|| {
            let must_share = own.clone().count() >= bounds(prints).thread || self.is_full(prints);
            own.next().filter(|_| must_share)
        });
        found.map(|(index, _)| index)
    }

    fn open(&mut self, request: &Request<'_>) -> Result<usize> {
        let prints = request.reporter.prints;
        if self.open.capacity() == 0 {
            // All that one thread can need, so that its later launches allocate nothing.
            let count = WITHOUT_LOG.thread + WITH_LOG.thread;
            self.open.reserve(count);
            self.spare.extend((0..count).map(|_| Watch::new(request)));
        }
        let find = |wanted| self.spare.iter().rposition(|watch| watch.has_log() == wanted);
        let mut watch = match find(Some(prints)).or_else(|| find(None)) {
            Some(index) => self.spare.remove(index),
            None => Watch::new(request),
        };
        if watch.buffer.is_none() {
            watch.buffer = Some(StatusBuffer::new(request.context, request.handle, prints)?);
        }
        watch.caller = request.caller.clone();
        (watch.first_launch, watch.first_command) = (self.launches, request.point.number);
        (watch.has_outputs, watch.is_muted) = (false, request.is_muted);
        self.open.push(watch);
        Ok(self.open.len() - 1)
    }

    /// Takes the watches of the commands up to this number. Later launches get others.
    pub fn close(&mut self, number: u64) -> Vec<Watch> {
        self.open.extract_if(.., |watch| watch.first_command <= number).collect()
    }

    /// Takes back watches that have been [`read`].
    pub fn reuse(&mut self, watches: Vec<Watch>) {
        self.spare.extend(watches.into_iter().rev());
    }

    /// Frees the buffers that no launch is using.
    pub fn shrink(&mut self) {
        self.spare = Vec::new();
        self.open.shrink_to_fit();
    }
}

fn bounds(prints: bool) -> Bounds {
    if prints { WITH_LOG } else { WITHOUT_LOG }
}

impl Watch {
    fn new(request: &Request<'_>) -> Self {
        let verdict = Verdict::new(request.context, request.point.queue);
        Self {
            buffer: None,
            caller: request.caller.clone(),
            latest: Suspect { verdict, launch: 0 },
            first_launch: 0,
            first_command: 0,
            has_outputs: false,
            is_muted: false,
            kernels: Vec::with_capacity(4),
        }
    }

    fn has_log(&self) -> Option<bool> {
        self.buffer.as_ref().map(StatusBuffer::has_log)
    }

    fn buffer(&self) -> &StatusBuffer {
        self.buffer.as_ref().expect("a watch gets a buffer when it is opened")
    }

    fn kernel_index(&mut self, Reporter { artifact, index, .. }: Reporter<'_>) -> u32 {
        let same =
            |known: &(Arc<Artifact>, usize)| Arc::ptr_eq(&known.0, artifact) && known.1 == index;
        let found = self.kernels.iter().position(same).unwrap_or_else(|| {
            self.kernels.push((Arc::clone(artifact), index));
            self.kernels.len() - 1
        });
        found as u32
    }

    fn judge(&mut self, words: &Words) {
        let Suspect { verdict, launch: last } = &mut self.latest;
        if words[CLAIMED] == 0 {
            verdict.clear(*last);
        } else {
            let kernel = self.kernels.get((words[TOKEN] & MOST_IN_HALF) as usize);
            let kernel = kernel.map(|(artifact, index)| &artifact.kernels[*index]);
            let named = self.first_launch + u64::from(words[TOKEN] >> HALF);
            // A damaged token clears no launch.
            let is_sound = kernel.is_some() && named <= *last;
            verdict.fail(if is_sound { named } else { self.first_launch }, decode(words, kernel));
            *verdict = Verdict::new(verdict.context, verdict.queue);
        }
        self.kernels.clear();
    }
}

/// Waits for the launches of closed watches, gives their verdicts, and prints their output.
pub(super) fn read(
    reader: &mut Reader,
    context: &Context,
    queue: cl_command_queue,
    watches: &mut [Watch],
) -> Result<()> {
    let mut reports = vec![[0; LOG]; watches.len()];
    let buffers: Vec<_> = watches.iter().map(Watch::buffer).collect();
    reader.read(context, queue, &buffers, &mut reports)?;
    watches.iter_mut().zip(&reports).for_each(|(watch, words)| watch.judge(words));
    (watches.iter().zip(&reports)).try_for_each(|(watch, words)| match watch.is_muted {
        true => watch.buffer().clear(queue),
        false => watch.buffer().empty(queue, words),
    })
}
