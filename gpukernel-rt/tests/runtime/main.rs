//! The runtime against artifacts that are put together by hand, so that no compiler is involved.

mod arguments;
mod artifacts;
mod awaiting;
mod builds;
mod constants;
mod environment;
mod faults;
#[cfg(unix)]
mod fork;
mod hazards;
mod launches;
mod memory;
mod padding;
mod parts;
mod pools;
mod rects;
mod repeats;
mod streams;
mod support;
mod tiers;
mod tuning;
mod variants;
