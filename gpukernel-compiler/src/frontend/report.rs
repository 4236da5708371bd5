//! What is gathered while a source is read.

use std::path::PathBuf;

use gpukernel_abi::Diagnostic;
use gpukernel_build::Selection;

/// What every response about a source carries, whether or not there is an artifact.
#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub inputs: Vec<PathBuf>,
    /// Where a missing header was looked for.
    pub absent: Vec<PathBuf>,
}

/// The source as a whole is at fault. The reason is in the [`Report`].
pub struct Failed;

impl Report {
    pub fn check<T>(&mut self, result: Result<T, Diagnostic>) -> Result<T, Failed> {
        result.map_err(|error| {
            self.diagnostics.push(error);
            Failed
        })
    }
}

/// What one selection comes to.
pub struct Answer<T> {
    pub selection: Selection,
    /// Absent when there is an error among the diagnostics.
    pub found: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Answer<T> {
    /// Puts them first, but for those that repeat one of its errors.
    pub fn add_warnings(&mut self, warnings: &[Diagnostic]) {
        let is_new = |it: &&Diagnostic| {
            it.location.is_none() || self.diagnostics.iter().all(|own| own.location != it.location)
        };
        let new: Vec<_> = warnings.iter().filter(is_new).cloned().collect();
        self.diagnostics.splice(..0, new);
    }

    pub fn new(selection: Selection, outcome: Result<T, Diagnostic>) -> Self {
        match outcome {
            Ok(found) => Self { selection, found: Some(found), diagnostics: Vec::new() },
            Err(error) => Self { selection, found: None, diagnostics: vec![error] },
        }
    }
}
