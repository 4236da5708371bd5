//! Everything that can go wrong.

mod fault;

use std::fmt;

pub use fault::{Fault, FaultKind};

/// The result of a call to the runtime.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. The device stays usable unless its driver says otherwise.
#[derive(Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// OpenCL is not installed, or it has no device that fits.
    #[error("{0}")]
    NoDevice(String),
    /// A `GPUKERNEL_*` variable has a value that means nothing.
    #[error("{0}")]
    Environment(String),
    /// The device has no room for an allocation.
    #[error("{0}")]
    OutOfMemory(String),
    /// A buffer or an event was used with a stream or an event of another device.
    #[error("{0}")]
    WrongDevice(String),
    /// The two sides of a copy differ in length.
    #[error("cannot copy {from} elements into {to}: the lengths must be equal")]
    #[non_exhaustive]
    LengthMismatch {
        /// The elements of the source.
        from: usize,
        /// The elements of the destination.
        to: usize,
    },
    /// The bytes are not an artifact that this release can read.
    #[error("{0}")]
    Artifact(String),
    /// A module has no kernel, parameter or variable of that name, or more than one.
    #[error("{0}")]
    NotFound(String),
    /// The compiler could not translate the kernel.
    #[error("kernel `{kernel}` was not translated: {diagnostic}")]
    #[non_exhaustive]
    Refused {
        /// The kernel's C++ name.
        kernel: String,
        /// The compiler's message, with the source line and what to do instead.
        diagnostic: String,
    },
    /// The device lacks something that a kernel or a buffer needs.
    #[error("{0}")]
    Unsupported(String),
    /// The driver could not build a kernel's OpenCL C.
    #[error("the driver of {device} could not build kernel `{kernel}`:\n{log}")]
    #[non_exhaustive]
    Build {
        /// The kernel's C++ name.
        kernel: String,
        /// The device's name.
        device: String,
        /// What the driver's compiler said.
        log: String,
    },
    /// The grid, the block or the shared memory of a launch is empty or too large.
    #[error("{0}")]
    InvalidLaunch(String),
    /// An argument or a variable does not fit its C++ declaration.
    #[error("{0}")]
    InvalidArgument(String),
    /// A kernel failed while it ran, such as by a failed `assert`.
    #[error("{0}")]
    Fault(Box<Fault>),
    /// An OpenCL call failed.
    #[error("{call} failed with {} ({code})", cl3::error_codes::error_text(*.code))]
    #[non_exhaustive]
    Driver {
        /// The OpenCL function.
        call: &'static str,
        /// Its error code.
        code: i32,
    },
    /// The process is the child of a `fork` that came after its parent's first use of a device.
    #[error(
        "this process was forked after its parent opened a device, and OpenCL drivers do not \
         survive a fork; fork before opening a device, or start the child with exec"
    )]
    Forked,
}

macro_rules! kinds {
    ($($kind:ident),*) => {
        /// Which variant an [`Error`] is, as a value that can be compared, copied and stored.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $(
                #[doc = concat!("[`Error::", stringify!($kind), "`].")]
                $kind,
            )*
        }

        impl Error {
            /// Which variant it is. For a fault, [`Fault::kind`] says more.
            pub fn kind(&self) -> ErrorKind {
                match self {
                    $(Self::$kind { .. } => ErrorKind::$kind,)*
                }
            }
        }
    };
}

kinds! {
    NoDevice, Environment, OutOfMemory, WrongDevice, LengthMismatch, Artifact, NotFound, Refused,
    Unsupported, Build, InvalidLaunch, InvalidArgument, Fault, Driver, Forked
}

/// The message again, because this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[doc(hidden)]
impl From<gpukernel_abi::DecodeError> for Error {
    fn from(error: gpukernel_abi::DecodeError) -> Self {
        Self::Artifact(error.to_string())
    }
}
