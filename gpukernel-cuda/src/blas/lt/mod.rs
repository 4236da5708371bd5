//! cuBLASLt. Each file imports only those before it here.
//!
//! | File | Job |
//! |---|---|
//! | `attributes` | The objects that describe an operation, each a table of numbers |
//! | `layouts` | A layout as a batch of matrices, and the transform |
//! | `matmul` | The product with its epilogues |
//! | `algorithms` | The C functions that choose a kernel and run it |

mod algorithms;
mod attributes;
mod layouts;
mod matmul;
