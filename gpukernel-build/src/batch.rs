//! A source is compiled once for all that a package declares of it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::request::{Request, Response, Selection};

/// A request, and the other declarations of its source.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Batch {
    pub request: Request,
    pub siblings: Siblings,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Siblings {
    /// To be answered too, with the request's options.
    pub selections: Vec<Selection>,
    /// What the package may declare through macros. Each that names a kernel is answered.
    pub guesses: BTreeSet<String>,
    /// Whether to guess the name of every kernel that is no template's instance.
    pub guess_all: bool,
    /// The names that the package declares of the unit, under any options. Each is instantiated,
    /// so that every kernel can call the functions whose address an instance takes.
    pub names: BTreeSet<String>,
}

impl From<Request> for Batch {
    fn from(request: Request) -> Self {
        Self { request, siblings: Siblings::default() }
    }
}

impl Batch {
    /// Those that are certain to be answered.
    pub fn selections(&self) -> impl Iterator<Item = &Selection> {
        std::iter::once(&self.request.selection).chain(&self.siblings.selections)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answers {
    Each(Vec<(Selection, Response)>),
    /// The source failed as a whole, so this is the response to any selection.
    Failed(Response),
}

impl Answers {
    /// The response to one of [`Batch::selections`].
    pub fn into_response(self, selection: &Selection) -> Response {
        match self {
            Self::Each(mut all) => {
                let index = all.iter().position(|(answered, _)| answered == selection);
                all.swap_remove(index.expect("each selection is answered")).1
            }
            Self::Failed(response) => response,
        }
    }
}

/// Asks what a package declares beside a request.
#[derive(Serialize, Deserialize)]
pub struct Enquiry {
    pub request: Request,
    /// The Rust file with its declaration, which a build script may have written anywhere.
    pub declared_in: Option<PathBuf>,
}

/// What the package's Rust files say of a request's source.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Survey {
    pub siblings: Siblings,
    /// The files that declare the unit's kernels.
    pub files: BTreeSet<PathBuf>,
    /// Changes with the kernels' names that the package declares.
    pub digest: String,
}
