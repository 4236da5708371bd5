//! Modules, and their kernels and variables by name.

mod ahead;
mod arg;
mod describe;
mod embedded;
mod handle;
mod instance;
mod kernel;
mod lookup;
mod plans;
mod variable;

pub use arg::Arg;
pub use embedded::EmbeddedModule;
pub use handle::Module;
pub use instance::{CompiledInstance, HasInstance, Instance};
pub use kernel::Kernel;
pub use variable::Variable;
