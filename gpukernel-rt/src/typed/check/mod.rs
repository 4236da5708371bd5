//! Which Rust value fits which C++ one. These are the only rules: a `fn` declaration is checked
//! with them during constant evaluation, and a launch by name and a variable when they are used.
//! Those two differ from a declaration only by what `by_size` adds.
//! The same walk plans where each value goes, so that what is written is what was checked.

mod binding;
mod by_size;
mod matcher;
mod members;
mod numbers;
mod pointers;
mod text;
mod values;

pub use binding::Binding;
pub(crate) use matcher::Matcher;
pub(crate) use text::Spelling;
