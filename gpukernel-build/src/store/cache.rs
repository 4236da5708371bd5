//! Responses in the per-user cache. An entry is named by its request, and records what else it was
//! made from.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::SystemTime;

use gpukernel_abi::{Severity, SiteKind};
use gpukernel_cache::{Key, Shelf};
use serde::{Deserialize, Serialize};

use super::error::Error;
use super::inputs::{Inputs, edited_since};
use super::protocol::{Task, VERSION};
use super::tool::Tool;
use crate::batch::{Answers, Batch, Siblings};
use crate::request::{Request, Response, Selection};

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    tool: [u8; 32],
    /// Absent if a file could not be read, or was edited while it was compiled.
    pub(super) inputs: Option<Inputs>,
    /// The [`Siblings::names`] that it was made with, if they can have made a difference.
    names: Option<BTreeSet<String>>,
    pub response: Response,
}

impl Entry {
    /// The cached response to a request, if its files and its tool are as they were. Without a tool
    /// to compare with, any build of this release will do.
    pub fn find(request: &Request, tool: Option<&Tool>) -> Option<Self> {
        let entry: Self = postcard::from_bytes(&Shelf::artifacts()?.load(key(request)?)?).ok()?;
        entry.is_fresh(tool).then_some(entry)
    }

    pub(super) fn is_fresh(&self, tool: Option<&Tool>) -> bool {
        let holds = |inputs: &Inputs| {
            inputs.appeared(Path::new("")).is_none() && inputs.changed(Path::new("")).is_none()
        };
        tool.is_none_or(|tool| tool.build() == self.tool) && self.inputs.as_ref().is_some_and(holds)
    }

    /// Whether other declarations can change it, as they can what a call through a pointer reaches.
    pub fn depends_on_siblings(&self) -> bool {
        self.names.is_some()
    }

    pub fn suits(&self, siblings: &Siblings) -> bool {
        self.names.as_ref().is_none_or(|names| *names == siblings.names)
    }
}

/// What came of a batch.
pub struct Compiled {
    /// A selection of `None` stands for every one.
    entries: Vec<(Option<Selection>, Entry)>,
}

impl Compiled {
    /// Runs the tool, and caches the artifacts. A failure is not cached, since its cause may be
    /// something that no input records, such as a missing clang.
    pub fn new(batch: &Batch, tool: &Tool) -> Result<Self, Error> {
        let started = SystemTime::now();
        let responses = match tool.run(Task::Compile, batch)? {
            Answers::Each(all) => {
                all.into_iter().map(|(it, response)| (Some(it), response)).collect()
            }
            Answers::Failed(response) => vec![(None, response)],
        };
        let read = responses.first().map_or(&[][..], |(_, response)| &response.inputs);
        let edited_meanwhile = edited_since(started, read);
        let mut inputs = Inputs::record(&batch.request, read).ok().filter(|_| !edited_meanwhile);
        if let Some((inputs, (_, response))) = inputs.as_mut().zip(responses.first()) {
            inputs.absent.extend(response.absent.iter().cloned());
        }
        let entries = responses.into_iter().map(|(selection, response)| {
            let names = calls_through_pointers(&response).then(|| batch.siblings.names.clone());
            (selection, Entry { tool: tool.build(), inputs: inputs.clone(), names, response })
        });
        let compiled = Self { entries: entries.collect() };
        // A full or read-only cache costs time, never the build.
        let _ = Shelf::artifacts().map(|shelf| compiled.store(&batch.request, &shelf));
        Ok(compiled)
    }

    fn store(&self, request: &Request, shelf: &Shelf) -> std::io::Result<()> {
        for (selection, entry) in &self.entries {
            if let Some(selection) = selection
                && entry.response.artifact.is_some()
                && entry.inputs.is_some()
                && let Some(key) = key(&request.with_selection(selection.clone()))
            {
                shelf.store(key, || postcard::to_stdvec(entry).ok())?;
            }
        }
        shelf.trim()
    }

    pub fn get(&self, selection: &Selection) -> Option<&Entry> {
        let mut entries = self.entries.iter();
        let found = entries.find(|(own, _)| own.as_ref().is_none_or(|own| own == selection));
        found.map(|(_, entry)| entry)
    }

    /// Whether the batch failed for a reason that no line of the source is to blame for. That may
    /// be its size, or one selection's meeting with a bug, and then the others compile alone.
    pub fn failed_obscurely(&self) -> bool {
        let [(None, entry)] = &self.entries[..] else {
            return false;
        };
        let mut diagnostics = entry.response.diagnostics.iter();
        !diagnostics.any(|it| it.severity == Severity::Error && it.location.is_some())
    }
}

/// A refused kernel may have been refused for a function that it would call so.
fn calls_through_pointers(response: &Response) -> bool {
    response.artifact.as_ref().is_some_and(|artifact| {
        let mut sites = artifact.kernels.iter().flat_map(|kernel| &kernel.sites);
        sites.any(|site| site.kind == SiteKind::BadCall) || !artifact.refused.is_empty()
    })
}

fn key(request: &Request) -> Option<Key> {
    Some(Key::new(&[postcard::to_stdvec(&(VERSION, request)).ok()?]))
}
