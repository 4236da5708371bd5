//! cuBLAS and cuBLASLt. Each file imports only those before it here.
//!
//! | File | Job |
//! |---|---|
//! | `status`, `types`, `operands` | Statuses, the types of elements, and the kernels' parameters |
//! | `kernels`, `scratch` | Launches of `kernels/blas`, and memory that lasts for one call |
//! | `elements`, `lists` | Work with a thread for each element; batches that are arrays of pointers |
//! | `plan`, `product` | The choice of a kernel for a product of matrices, and that product |
//! | `handle` | A handle's state, through which each routine gets its stream and its scalars |
//! | `gemm`, `matrices`, `triangular`, `vectors`, `reductions`, `transfers`, `lt`, `missing` | The C functions |

/// Defines a C function that runs its body under [`status::entry`].
macro_rules! routine {
    ($(fn $name:ident($($parameter:ident: $ty:ty),* $(,)?) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: $ty),*) -> $crate::blas::status::Status {
            $crate::blas::status::entry(stringify!($name), || $body)
        }
    )*};
}

mod elements;
mod gemm;
mod handle;
mod kernels;
mod lists;
mod lt;
mod matrices;
mod missing;
mod operands;
mod plan;
mod product;
mod reductions;
mod scratch;
mod status;
mod transfers;
mod triangular;
mod types;
mod vectors;
