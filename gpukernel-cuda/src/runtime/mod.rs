//! The runtime API: the functions whose names start with `cuda`.

mod copies;
mod devices;
mod events;
mod kernels;
mod last_error;
mod launches;
mod memory;
mod per_thread;
mod pools;
mod registry;
mod streams;
mod volumes;
