//! CUDA's objects and their rules, without C. Each file imports only those before it here.
//!
//! | File | Job |
//! |---|---|
//! | `error`, `error_texts`, `handles` | Error codes, and the numbers that stand for objects |
//! | `device`, `attributes` | The visible devices, their faults, and what they report |
//! | `lane`, `callbacks` | A stream's queue, with the default stream's rules and host functions |
//! | `pool`, `addresses`, `memory` | Stream-ordered reuse, the map of allocations, and each kind of them |
//! | `module`, `function` | Loaded images with their variables, and what a kernel reports and takes |
//! | `visits`, `array`, `texture`, `launch` | Kernels on the host's memory, arrays and textures, and a launch |
//! | `own_kernels`, `sides`, `copy`, `fill`, `work` | The other things that a stream does |
//! | `capture`, `stream`, `event`, `reset` | What programs hold |
//! | `graph`, `executable` | Graphs, and their launches |
//! | `runtime` | Whether the runtime API has been used |

pub(crate) mod addresses;
mod array;
mod attributes;
mod callbacks;
pub(crate) mod capture;
mod copy;
mod device;
mod error;
mod error_texts;
mod event;
mod executable;
mod fill;
mod function;
mod graph;
mod handles;
mod lane;
mod launch;
pub(crate) mod memory;
mod module;
mod own_kernels;
mod pool;
mod reset;
pub(crate) mod runtime;
mod sides;
mod stream;
mod texture;
mod visits;
mod work;

pub(crate) use addresses::{Kind, Region};
pub(crate) use array::{Array, format_of, texel_bytes};
pub(crate) use callbacks::HostCall;
pub(crate) use copy::Copy;
pub(crate) use device::{Device, VERSION};
pub(crate) use error::{Code, Error, Result, guard, lock, not_supported};
pub(crate) use event::Event;
pub(crate) use executable::Executable;
pub(crate) use fill::Fill;
pub(crate) use function::{Arguments, Function, KernelCall, args};
pub(crate) use gpukernel_rt::__private::raw::Rows;
pub(crate) use graph::{Graph, Node};
pub(crate) use handles::Handles;
pub(crate) use lane::{is_exiting, synchronize};
pub(crate) use module::Module;
pub(crate) use pool::Pool;
pub(crate) use reset::reset;
pub(crate) use stream::Stream;
pub(crate) use texture::{Resource, Sampling, Texture};
pub(crate) use work::Work;
