//! Other results of the compiler in the per-user cache, such as the objects of `nvcc`.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gpukernel_cache::{Key, Shelf};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::inputs::{Inputs, edited_since};
use super::tool::Tool;

/// The place of one result: some bytes, and a note about them. Make it before the work starts.
pub struct Memo {
    key: Option<Key>,
    tool: [u8; 32],
    searched: Vec<PathBuf>,
    started: SystemTime,
}

impl Memo {
    /// `work` describes all that the result depends on, but for the tool and the files that are
    /// read. `searched` are the absolute folders where `#include` looks, in order.
    pub fn new(tool: &Tool, work: &impl Serialize, searched: Vec<PathBuf>) -> Self {
        // Two tools that take turns keep an entry each, and a new build replaces its forerunner's.
        let key = postcard::to_stdvec(&(tool.path(), work)).ok().map(|work| Key::new(&[work]));
        Self { key, tool: tool.build(), searched, started: SystemTime::now() }
    }

    pub fn find<N: DeserializeOwned>(&self) -> Option<(N, Vec<u8>)> {
        let entry = Shelf::artifacts()?.load(self.key?)?;
        let ((inputs, note), bytes): ((Inputs, N), _) =
            postcard::take_from_bytes(entry.strip_prefix(&self.tool)?).ok()?;
        let root = Path::new("");
        (inputs.appeared(root).is_none() && inputs.changed(root).is_none())
            .then(|| (note, bytes.to_vec()))
    }

    /// A full or read-only cache costs time, never the build.
    pub fn store(&self, note: &impl Serialize, bytes: &[u8], read: &[PathBuf]) {
        let entry = || {
            let mut inputs = Inputs::default();
            inputs.add(&self.searched, read).ok().filter(|()| !edited_since(self.started, read))?;
            Some([&self.tool[..], &postcard::to_stdvec(&(inputs, note)).ok()?, bytes].concat())
        };
        if let Some((shelf, key)) = Shelf::artifacts().zip(self.key) {
            let _ = shelf.store(key, entry).and_then(|()| shelf.trim());
        }
    }
}
