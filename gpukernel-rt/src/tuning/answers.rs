//! The answers of tuning, in this process and in the disk cache.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError, RwLock};
use std::{env, fs};

use gpukernel_cache::{Key, Shelf};

use super::contest::Answer;
use crate::api::Device;
use crate::device::{Context, PerDevice};
use crate::util::lock;

/// For one question, each for other kernels.
const MOST_ANSWERS: usize = 32;

/// It changes when the program is built again, and with it any kernel that it embeds, or what its
/// candidates mean.
static PROGRAM: LazyLock<Option<String>> = LazyLock::new(|| {
    let path = env::current_exe().ok()?;
    let file = fs::metadata(&path).ok()?;
    Some(format!("{path:?} {} {:?}", file.len(), file.modified().ok()?))
});

#[derive(Clone, Copy)]
pub(super) struct Question {
    context: &'static Context,
    hash: u64,
}

pub(super) struct Answers {
    /// Held by the thread that is finding one.
    pub turn: Mutex<()>,
    known: Mutex<Known>,
    place: Option<Key>,
}

struct Known {
    /// The latest to be used last.
    answers: Vec<Answer>,
    is_from_disk: bool,
}

impl Question {
    pub fn new(device: &Device, about: &impl Hash) -> Self {
        // Its keys are fixed, so every process of a program gets the same hash.
        let mut hasher = DefaultHasher::new();
        (about, device.forced).hash(&mut hasher);
        Self { context: device.context, hash: hasher.finish() }
    }

    /// What is known of it. It has `count` candidates.
    pub fn answers(self, count: usize) -> &'static Answers {
        static ALL: PerDevice<RwLock<BTreeMap<u64, &'static Answers>>> = PerDevice::new();
        let all = ALL.get(self.context);
        if let Some(answers) = all.read().unwrap_or_else(PoisonError::into_inner).get(&self.hash) {
            return answers;
        }
        let loaded = self.load(count);
        let mut all = all.write().unwrap_or_else(PoisonError::into_inner);
        all.entry(self.hash).or_insert_with(|| Box::leak(Box::new(loaded)))
    }

    fn load(self, count: usize) -> Answers {
        let (device, hash) = (&self.context.info.identity, self.hash.to_string());
        let place = PROGRAM.as_ref().map(|program| Key::new(&[program, device, &hash]));
        let saved = || postcard::from_bytes(&Shelf::tuning()?.load(place?)?).ok();
        let mut answers: Vec<Answer> = saved().unwrap_or_default();
        answers.retain(|answer| answer.winner < count && answer.kernels.len() == count);
        let known = Mutex::new(Known { answers, is_from_disk: true });
        Answers { turn: Mutex::default(), known, place }
    }
}

impl Answers {
    /// The winner of the one that was used last, and the kernel that it starts with.
    pub fn latest(&self) -> Option<(usize, Option<u64>)> {
        lock(&self.known).answers.last().map(|it| (it.winner, it.kernels[it.winner]))
    }

    /// The winner of the one in which that candidate starts with that kernel.
    pub fn recall(&self, candidate: usize, kernel: Option<u64>) -> Option<usize> {
        let answers = &mut lock(&self.known).answers;
        let at = answers.iter().rposition(|answer| answer.kernels[candidate] == kernel)?;
        answers[at..].rotate_left(1);
        answers.last().map(|answer| answer.winner)
    }

    /// After a run with another kernel, which could not be undone. An earlier process's answers may
    /// be for older code. This one's stay, or two kernels in turn would be tuned for ever.
    pub fn doubt(&self) {
        let mut known = lock(&self.known);
        if known.is_from_disk {
            known.answers.clear();
        }
    }

    /// Returns its winner.
    pub fn add(&self, answer: Answer) -> usize {
        let (winner, mut known) = (answer.winner, lock(&self.known));
        if known.answers.len() >= MOST_ANSWERS {
            known.answers.remove(0);
        }
        known.answers.push(answer);
        known.is_from_disk = false;
        let bytes = postcard::to_stdvec(&known.answers).ok();
        drop(known);
        if let Some((shelf, place)) = Shelf::tuning().zip(self.place) {
            let _ = shelf.store(place, || bytes).and_then(|()| shelf.trim());
        }
        winner
    }
}
