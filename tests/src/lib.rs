//! Support code for the end-to-end tests.

pub mod conformance;
pub mod differential;
pub mod library;
pub mod textures;

pub const OCLGRIND_LIBRARY: &str = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";
