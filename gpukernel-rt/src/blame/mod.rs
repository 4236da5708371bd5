//! Which launches may have spoiled which bytes, and which threads have been told.

mod caller;
mod marks;
mod verdict;

pub(crate) use caller::Caller;
pub(crate) use marks::Marks;
pub(crate) use verdict::{Failure, Outcome, Suspect, Verdict};
