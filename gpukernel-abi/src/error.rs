//! Why bytes are not an artifact.

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("this is not a gpukernel artifact")]
    NotAnArtifact,
    #[error(
        "the artifact has format version {found}, but this release reads up to version {latest}; \
         update gpukernel or compile the source again"
    )]
    Version { found: u32, latest: u32 },
    #[error(
        "the artifact requires `{0}`, which this release does not know; update gpukernel or \
         compile the source again"
    )]
    Requirement(String),
    #[error("the artifact is truncated or corrupt: {0}")]
    Corrupt(String),
}

impl DecodeError {
    pub(crate) fn corrupt(how: impl ToString) -> Self {
        Self::Corrupt(how.to_string())
    }
}
