//! What is gathered while a source is read.

use std::path::PathBuf;

use gpukernel_abi::Diagnostic;
use gpukernel_build::Selection;

/// What every response about a source carries, whether or not there is an artifact.
#[derive(Default)]
pub struct Report {
    pub diagnostics: Vec<Diagnostic>,
    pub inputs: Vec<PathBuf>,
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
    pub fn new(selection: Selection, outcome: Result<T, Diagnostic>) -> Self {
        match outcome {
            Ok(found) => Self { selection, found: Some(found), diagnostics: Vec::new() },
            Err(error) => Self { selection, found: None, diagnostics: vec![error] },
        }
    }
}
