//! The runtime API: the functions whose names start with `cuda`.

mod arrays;
mod copies;
mod devices;
mod errors;
mod events;
mod graphs;
mod kernels;
mod last_error;
mod launches;
mod memory;
mod per_thread;
mod pools;
mod properties;
mod registry;
mod streams;
mod textures;
mod volumes;

pub(crate) use last_error::call;
