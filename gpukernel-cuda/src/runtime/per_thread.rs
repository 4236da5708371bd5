//! The twins of functions, for code that was compiled with `--default-stream per-thread`.

/// Exports each function again with `_ptsz` after its name, where the null stream is the thread's own.
macro_rules! per_thread {
    ($($name:ident($($param:ident: $ty:ty),*);)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!(stringify!($name), "_ptsz"))]
            extern "C" fn twin($($param: $ty),*) -> $crate::model::Code {
                $crate::model::Stream::with_per_thread_default(|| $name($($param),*))
            }
        };
    )*};
}
pub(super) use per_thread;
