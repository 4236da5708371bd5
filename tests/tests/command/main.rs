//! Drives the real tool and plain cargo on crates outside the workspace.

#![cfg(unix)]

mod building;
mod checked;
mod compatibility;
mod diagnostics;
mod editor;
mod faults;
mod files;
mod library;
mod lints;
mod machine;
mod nvcc;
mod packages;
mod scratch;
mod toolkit;
mod units;
mod vendoring;
