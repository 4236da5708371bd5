//! The folder that is laid out as a CUDA toolkit.
//!
//! Each place where the tool is installed has one, which a new build of the tool brings up to date
//! in place. So a path that a program, a makefile or CMake has recorded stays good. It is not a
//! cache, since programs load their library from it.

mod archive;
mod checkout;
mod editor;
mod files;
mod folder;
mod library;
mod variables;

pub use editor::editor_headers;
pub use files::update;
pub use folder::{CUDA_RELEASE, Toolkit, check_programs};
pub use variables::point_at;
