//! The bounds of generic declarations.

use super::embedded::EmbeddedModule;
use crate::typed::generated::{Step, Writer};

/// A generic kernel with arguments that its declaration lists in `instances(...)`. Only those can
/// be launched, so a generic function states `where axpy<T, 4>: Instance`.
///
/// # Safety
///
/// Only `#[kernel]` may implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not among the kernel's instances",
    label = "not listed in its `instances(...)`",
    note = "list it there, or in generic code add the bound `{Self}: gpukernel_rt::Instance`"
)]
pub unsafe trait Instance {
    #[doc(hidden)]
    fn compiled() -> CompiledInstance;
}

/// [`Instance`] as a supertrait, so that a library's own trait can stand for all its kernels.
///
/// Given `trait Element: HasInstance<axpy<Self, 4>> + HasInstance<sum<Self>> {}`, the bound
/// `T: Element` is enough to launch `axpy::<T, 4>` and `sum::<T>`. Every type implements
/// `HasInstance<K>` for every `K` that is an instance.
pub trait HasInstance<K>: Names<K, Kernel = K> + Names<K, Kernel: Instance> {}

impl<T: ?Sized, K: Instance> HasInstance<K> for T {}

/// A trait's `where` clauses do not follow from it, but the bounds on an associated type do.
pub trait Names<K> {
    type Kernel;
}

impl<T: ?Sized, K> Names<K> for T {
    type Kernel = K;
}

/// What a generic `launch` needs of one instance.
pub struct CompiledInstance {
    /// Its only kernel is the instance.
    pub module: &'static EmbeddedModule,
    /// Where its arguments go.
    pub plan: &'static [Step],
    /// Writes the argument of this index, which is passed by value, from its address. So `launch`
    /// needs no bounds on its parameters' types, and nor do its callers.
    pub write: unsafe fn(usize, *const (), &mut Writer<'_>),
}
