//! The per-user cache of responses.
//!
//! An entry is named by the hash of its request, and records the hash of every file that was read
//! and the build of the tool. It is replaced by renaming and starts with a checksum, so nothing is
//! locked, and a damaged entry is only a miss.

use std::fs;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use gpukernel_cache::{Key, Shelf};
use serde::{Deserialize, Serialize};

use super::Error;
use super::inputs::Inputs;
use super::tool::{Task, Tool, VERSION};
use crate::{Request, Response};

pub struct Cache {
    shelf: Option<Shelf>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    tool: [u8; 32],
    inputs: Inputs,
    pub response: Response,
}

impl Entry {
    /// Whether compiling again would give the same response. Without a tool to compare with, any
    /// build of this release will do.
    pub fn is_fresh(&self, tool: Option<&Tool>) -> bool {
        tool.is_none_or(|tool| tool.build() == self.tool)
            && self.inputs.appeared(Path::new("")).is_none()
            && self.files_are_unchanged()
    }

    /// Whether the files that cargo watches are as they were.
    pub fn files_are_unchanged(&self) -> bool {
        self.inputs.changed(Path::new("")).is_none()
    }
}

impl Cache {
    pub fn for_user() -> Self {
        Self { shelf: Shelf::artifacts() }
    }

    /// The last response to this request, fresh or not.
    pub fn find(&self, request: &Request) -> Option<Entry> {
        postcard::from_bytes(&self.shelf.as_ref()?.load(key(request)?)?).ok()
    }

    /// Runs the tool and keeps its response. A failure is not kept, since its cause may be
    /// something that no input records, such as a missing clang.
    pub fn compile(&self, request: &Request, tool: &Tool) -> Result<Response, Error> {
        let started = SystemTime::now();
        let response: Response = tool.run(Task::Compile, request)?;
        let inputs = Inputs::record(request, &response.inputs);
        let compiling = started..=SystemTime::now();
        let edited_meanwhile = response.inputs.iter().any(|path| {
            let modified = fs::metadata(path).and_then(|file| file.modified());
            modified.is_ok_and(|time| compiling.contains(&time))
        });
        match inputs {
            Ok(inputs) if response.artifact.is_some() && !edited_meanwhile => {
                let entry = Entry { tool: tool.build(), inputs, response };
                // A full or read-only cache costs time, never the build.
                let _ = self.insert(request, &entry);
                Ok(entry.response)
            }
            _ => Ok(response),
        }
    }

    fn insert(&self, request: &Request, entry: &Entry) -> io::Result<()> {
        let (Some(shelf), Some(key)) = (&self.shelf, key(request)) else {
            return Ok(());
        };
        shelf.store(key, || postcard::to_stdvec(entry).ok())?;
        shelf.trim()
    }
}

fn key(request: &Request) -> Option<Key> {
    Some(Key::new(&[postcard::to_stdvec(&(VERSION, request)).ok()?]))
}
