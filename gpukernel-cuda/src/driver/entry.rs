//! How the driver API's functions are declared.

/// Exports functions whose bodies give a `Result<()>`, and defines `look_up`, which finds them by
/// name. `#[twin]` adds a symbol with that suffix, for which the null stream is the thread's own.
macro_rules! api {
    ($(
        $(#[doc = $doc:literal])*
        $(#[twin($suffix:literal)])?
        fn $name:ident $parameters:tt $body:block
    )*) => {
        $(api!(@one $(#[doc = $doc])* $name $parameters $body);)*

        pub(super) fn look_up(name: &str, _per_thread: bool) -> Option<usize> {
            match name {
                $(stringify!($name) => {
                    $(if _per_thread {
                        return Some(api!(@twin $name $suffix $parameters));
                    })?
                    Some($name as *const () as usize)
                })*
                _ => None,
            }
        }
    };
    (@one $(#[$doc:meta])* $name:ident ($($arg:ident: $ty:ty),* $(,)?) $body:block) => {
        $(#[$doc])*
        #[unsafe(no_mangle)]
        extern "C" fn $name($($arg: $ty),*) -> $crate::model::Code {
            $crate::model::Code::of($crate::model::guard(|| $body))
        }
    };
    (@twin $name:ident $suffix:literal ($($arg:ident: $ty:ty),* $(,)?)) => {{
        #[unsafe(export_name = concat!(stringify!($name), $suffix))]
        extern "C" fn twin($($arg: $ty),*) -> $crate::model::Code {
            $crate::model::Stream::with_per_thread_default(|| $name($($arg),*))
        }
        twin as *const () as usize
    }};
}
pub(super) use api;
