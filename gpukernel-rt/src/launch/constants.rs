//! What a module's `__constant__` variables hold, for the builds that are told of it. Such contents
//! go by a hash, which is a number like any other that a variant may depend on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock};

use gpukernel_abi::Artifact;
use gpukernel_cache::{Key, Shelf};

use super::globals::Globals;
use crate::device::PerDevice;
use crate::memory::Allocation;
use crate::queue::Queue;
use crate::util::lock;

const MOST_RECENT: usize = 256;

/// The contents that launches have had, the latest last. A build comes after them, when the variable
/// may have changed again.
static RECENT: Mutex<VecDeque<(u64, Vec<u8>)>> = Mutex::new(VecDeque::new());

pub(super) struct Constants {
    /// For each variable, its memory once a launch has asked. It is dropped before the globals.
    found: Vec<PerDevice<OnceLock<Arc<Allocation>>>>,
    artifact: Arc<Artifact>,
    globals: Arc<Globals>,
}

impl Constants {
    pub fn new(artifact: Arc<Artifact>, globals: Arc<Globals>) -> Self {
        let found = artifact.variables.iter().map(|_| PerDevice::new()).collect();
        Self { found, artifact, globals }
    }

    /// The hash of what the variable will hold for the next launch, if the host knows that.
    pub fn hash(&self, variable: u32, queue: Queue) -> Option<u64> {
        let found = self.found[variable as usize].get(queue.context);
        if found.get().is_none() {
            let _ = found.set(self.globals.storage(&self.artifact, variable as usize, queue).ok()?);
        }
        let mut record = found.get()?.span().region().record();
        let mirror = record.mirror.as_mut()?;
        let bytes = mirror.bytes()?;
        mirror.name = mirror.name.or_else(|| Some(remember(bytes)));
        mirror.name
    }
}

fn remember(bytes: &[u8]) -> u64 {
    let (hash, mut recent) = (Key::new(&[bytes]).short(), lock(&RECENT));
    recent.retain(|(known, _)| *known != hash);
    if recent.len() == MOST_RECENT {
        recent.pop_front();
    }
    recent.push_back((hash, bytes.to_vec()));
    hash
}

/// Those contents as OpenCL C's words. They stay in the disk cache, since a later run loads its
/// variants before it has set its variables.
pub(super) fn words(hash: u64) -> Option<String> {
    let (shelf, key) = (Shelf::programs(), Key::new(&[b"constant", &hash.to_le_bytes()]));
    let bytes = shelf.as_ref().and_then(|shelf| shelf.load(key)).or_else(|| {
        let bytes = lock(&RECENT).iter().find(|(known, _)| *known == hash)?.1.clone();
        let _ = shelf.map(|shelf| shelf.store(key, || Some(bytes.clone())));
        Some(bytes)
    })?;
    let (words, _) = bytes.as_chunks();
    Some(words.iter().map(|&word| format!("{:#x}u,", u32::from_le_bytes(word))).collect())
}
