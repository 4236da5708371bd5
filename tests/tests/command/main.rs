//! Drives the real tool and plain cargo on crates outside the workspace.

#![cfg(unix)]

mod building;
mod checked;
mod compatibility;
mod diagnostics;
mod faults;
mod files;
mod machine;
mod packages;
mod scratch;
mod units;
mod vendoring;
