//! Where the artifact for a request comes from.

mod builder;
mod cache;
mod error;
mod inputs;
mod memo;
mod obtain;
mod premise;
pub mod protocol;
pub mod recording;
mod tool;
pub mod vendored;

pub use builder::Builder;
pub use cache::Entry;
pub use error::Error;
pub use memo::Memo;
pub use obtain::{Obtained, obtain};
pub use premise::Premise;
pub use tool::Tool;
