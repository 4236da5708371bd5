//! Where the artifact for a request comes from: the package's vendored files, else the per-user
//! cache, else the tool.

pub mod cache;
mod error;
mod inputs;
pub mod tool;
pub mod vendored;

pub use error::Error;

use crate::{Request, Response};
use cache::Cache;
use tool::Tool;

/// Answers a request without ever running cargo. The response's `inputs` are the files that cargo
/// must watch.
pub fn obtain(request: &Request) -> Result<Response, Error> {
    if let Some(response) = vendored::load(request)? {
        return Ok(response);
    }
    let cache = Cache::for_user();
    let tool = Tool::locate();
    if let Some(entry) = cache.find(request)
        && entry.is_fresh(tool.as_ref().ok())
    {
        return Ok(entry.response);
    }
    cache.compile(request, &tool?)
}

/// The environment variables that change what a declaration expands to.
///
/// The places of the tool and of the cache are not among them: `cargo gpukernel build` sets those
/// and plain `cargo build` does not, and taking turns must not rebuild anything.
pub fn watched_variables() -> &'static [&'static str] {
    &["GPUKERNEL_CHECKED"]
}
