//! What would end NVIDIA's library in a fault is refused here, and leaves the device usable.

use crate::api::{self, Handle, INVALID_VALUE};
use crate::arrays::Type::F32;
use crate::arrays::{Memory, Product};
use crate::products::{PLAIN, addresses, listed, strided};

#[test]
fn matrices_must_lie_within_their_allocations() {
    let (product, host) = (Product::new(PLAIN), [0f32; 2000]);
    let before = product.c.memory.bytes();
    for side in 0..3 {
        let right = addresses(&product);
        for wrong in [0, right[side] + 4, right[side] - 2, host.as_ptr() as u64, u64::MAX - 3] {
            let mut all = right;
            all[side] = wrong;
            assert_eq!(strided(&product, all), INVALID_VALUE, "operand {side} at {wrong:#x}");
        }
    }
    let short = Memory::of_pointers([product.a.address(0)]);
    assert_eq!(listed(&product, [short.0; 3]), INVALID_VALUE);
    assert_eq!(api::cudaDeviceSynchronize(), 0);
    assert_eq!(product.c.memory.bytes(), before);
}

#[test]
fn vectors_and_scalars_are_checked() {
    let (handle, x, mut result) = (Handle::new(), Memory::of(F32, &[[1.0, 0.0]; 10]), 0.0);
    // SAFETY: each result is a float, or is refused.
    let dot = |handle, n, step, result| unsafe {
        api::cublasSdot_v2(handle, n, x.0, step, x.0, 1, result)
    };
    assert_eq!(dot(handle.0, 4, -3, &raw mut result), 0);
    assert_eq!(result, 4.0);
    for (n, step) in [(11, 1), (6, 2), (6, -2), (i32::MAX, i32::MIN)] {
        assert_eq!(dot(handle.0, n, step, &raw mut result), INVALID_VALUE, "{n} by {step}");
    }
    assert_eq!(dot(handle.0, 4, 1, x.0 as *mut f32), INVALID_VALUE);
    assert_eq!(api::cublasSetPointerMode_v2(handle.0, 1), 0);
    assert_eq!(dot(handle.0, 4, 1, &raw mut result), INVALID_VALUE);
    let destroyed = Handle::new().0;
    assert_eq!(dot(destroyed, 4, 1, &raw mut result), 1);
    assert_eq!(api::cudaDeviceSynchronize(), 0);
}
