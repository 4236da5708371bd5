//! What stopped a kernel.

use std::fmt;

use gpukernel_abi::Location;

use crate::config::Dim3;

/// What stopped a thread of a kernel. The results of that launch are not to be trusted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub(crate) kind: FaultKind,
    pub(crate) kernel: String,
    pub(crate) location: Option<Location>,
    pub(crate) block: Dim3,
    pub(crate) thread: Dim3,
    pub(crate) what: String,
}

/// The cause of a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaultKind {
    /// An `assert` failed.
    Assert,
    /// The thread reached `__trap()`.
    Trap,
    /// Recursion went too deep.
    StackOverflow,
    /// A call went through a pointer that is no function of its type.
    BadCall,
    /// No thread of the block could go on.
    Deadlock,
    /// Checked mode found an integer division by zero.
    DivisionByZero,
    /// Checked mode found an access outside its array or view, or one was outside a surface.
    OutOfBounds,
    /// Checked mode found an access through a null pointer.
    NullPointer,
    /// Checked mode found a misaligned access, or one to a surface was misaligned.
    Misaligned,
    /// A function of a texture or a surface was given a handle that does not fit it, or that stands
    /// for nothing.
    BadTexture,
    /// The report itself was damaged, probably by a write out of bounds.
    Unknown,
    /// `free` or `delete` was given what is no block of the heap.
    BadFree,
    /// Checked mode found two threads' accesses to shared memory that nothing puts in order, at
    /// least one of them a write.
    Race,
    /// Checked mode found a read of shared memory that no thread had written.
    UnwrittenRead,
}

impl Fault {
    /// Its cause.
    pub fn kind(&self) -> FaultKind {
        self.kind
    }

    /// The kernel's C++ name.
    pub fn kernel(&self) -> &str {
        &self.kernel
    }

    /// The source file, if it is known.
    pub fn file(&self) -> Option<&str> {
        Some(&self.location.as_ref()?.file)
    }

    /// The line in that file. In checked mode, the message also has the calls that lead there, and
    /// the other line of a race.
    pub fn line(&self) -> Option<u32> {
        Some(self.location.as_ref()?.line)
    }

    /// The thread's `blockIdx`.
    pub fn block(&self) -> Dim3 {
        self.block
    }

    /// The thread's `threadIdx`. When several threads fail, this is the first that did.
    pub fn thread(&self) -> Dim3 {
        self.thread
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(location) = &self.location {
            write!(f, "{location}: ")?;
        }
        write!(
            f,
            "kernel `{}` failed in block {}, thread {}: {}",
            self.kernel, self.block, self.thread, self.what
        )
    }
}

impl std::error::Error for Fault {}
