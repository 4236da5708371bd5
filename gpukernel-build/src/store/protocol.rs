//! A conversation with `cargo-gpukernel`, which runs in a process of its own because
//! it links LLVM.
//!
//! The tool is started with a task's argument and a request on its standard input. It prints a line
//! with its version, then the answer. The request and the answer are in postcard's encoding.

use std::io::{self, Read, Write};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The release. The macro and the tool must be of the same one.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The variable that gives the tool's path.
pub const VARIABLE: &str = "GPUKERNEL_TOOL";
pub(super) const GREETING: &str = "gpukernel-tool ";
/// The processor time and the memory that the tool allows itself for one request, beside clang's.
pub const SECONDS: u64 = 300;
pub const MEMORY_GIB: u64 = 4;

/// What the tool is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// A [`Batch`](crate::Batch) is answered by [`Answers`](crate::Answers).
    Compile,
    /// A request is answered by a response with signatures alone.
    Signatures,
    /// A request is answered by a `Result<String, Vec<Diagnostic>>`.
    Ir,
    /// An [`Enquiry`](crate::Enquiry) is answered by a [`Survey`](crate::Survey).
    Survey,
}

impl Task {
    pub(super) fn argument(self) -> &'static str {
        match self {
            Self::Compile => "--serve-compile",
            Self::Signatures => "--serve-signatures",
            Self::Ir => "--serve-ir",
            Self::Survey => "--serve-survey",
        }
    }

    pub fn from_argument(argument: &str) -> Option<Self> {
        let mut tasks = [Self::Compile, Self::Signatures, Self::Ir, Self::Survey].into_iter();
        tasks.find(|task| task.argument() == argument)
    }
}

/// The tool's end: answers one request on the standard streams.
pub fn serve<Q: DeserializeOwned, A: Serialize>(answer: impl FnOnce(&Q) -> A) -> io::Result<()> {
    let mut output = io::stdout();
    writeln!(output, "{GREETING}{VERSION}")?;
    output.flush()?;
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let request = postcard::from_bytes(&bytes).map_err(io::Error::other)?;
    output.write_all(&postcard::to_stdvec(&answer(&request)).map_err(io::Error::other)?)?;
    output.flush()
}
