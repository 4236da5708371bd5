//! The driver API.

mod by_name;
mod context;
mod copies;
mod devices;
mod entry;
mod errors;
mod graphs;
mod launches;
mod memory;
mod modules;
mod refused;
mod streams;
