//! Each kernel, whatever the device, as an algorithm of cuBLASLt. Off NVIDIA, `mma` is emulated.

use std::ptr;

use crate::api::{self, Handle};
use crate::arrays::Type::{self, Bf16, F16, F32};
use crate::arrays::{Case, Memory, Product, Stored, compute};
use crate::products::TYPES;

const RELU_BIAS: i32 = 6;

fn algorithms([input, output]: [Type; 2]) -> Vec<i32> {
    let (handle, mut ids, mut count) = (Handle::new(), vec![0; 99], 0);
    let (compute, [scale, a, c]) = (
        compute([input, output]).0,
        [compute([input, output]).1, input, output].map(|ty| ty as i32),
    );
    // SAFETY: the array has that room.
    let status = unsafe {
        api::cublasLtMatmulAlgoGetIds(
            handle.0,
            compute,
            scale,
            a,
            a,
            c,
            c,
            99,
            ids.as_mut_ptr(),
            &mut count,
        )
    };
    assert!(status == 0 && count > 0);
    ids[..count as usize].into()
}

fn set<T>(
    with: unsafe extern "C" fn(usize, i32, api::Any, usize) -> i32,
    object: usize,
    which: i32,
    value: T,
) {
    // SAFETY: the value has that size.
    assert_eq!(unsafe { with(object, which, ptr::from_ref(&value).cast(), size_of::<T>()) }, 0);
}

fn check(id: i32, parts: u32, has_epilogue: bool, case: Case) {
    let (handle, product, [input, output]) = (Handle::new(), Product::new(case), case.types);
    let (compute, [scale, a, c]) = (
        compute([input, output]).0,
        [compute([input, output]).1, input, output].map(|ty| ty as i32),
    );
    let (mut description, mut algorithm) = (0, api::Algorithm::default());
    assert_eq!(api::cublasLtMatmulDescCreate(&mut description, compute, scale), 0);
    assert_eq!(
        api::cublasLtMatmulAlgoInit(handle.0, compute, scale, a, a, c, c, id, &mut algorithm),
        0
    );
    set(api::cublasLtMatmulDescSetAttribute, description, 3, case.operations[0]);
    set(api::cublasLtMatmulDescSetAttribute, description, 4, case.operations[1]);
    let bias = output.numbers(case.sizes[0], &mut fastrand::Rng::with_seed(4));
    let bias_memory = Memory::of(output, &bias);
    if has_epilogue {
        set(api::cublasLtMatmulDescSetAttribute, description, 7, RELU_BIAS);
        set(api::cublasLtMatmulDescSetAttribute, description, 8, bias_memory.0);
    }
    let describe = |stored: &Stored| {
        let (mut layout, [rows, columns]) = (0, stored.shape.map(|it| it as u64));
        assert_eq!(
            api::cublasLtMatrixLayoutCreate(
                &mut layout,
                stored.ty as i32,
                rows,
                columns,
                stored.ld as i64
            ),
            0
        );
        set(api::cublasLtMatrixLayoutSetAttribute, layout, 5, case.batches as i32);
        set(api::cublasLtMatrixLayoutSetAttribute, layout, 6, stored.stride);
        (stored.address(0), layout)
    };
    let ([a, b, c], [alpha, beta]) =
        ([&product.a, &product.b, &product.c].map(describe), product.factors());
    let context = format!("algorithm {id} in {parts} parts");
    // SAFETY: the number of parts has that size, and alpha and beta have the scale's type.
    unsafe {
        assert_eq!(
            api::cublasLtMatmulAlgoConfigSetAttribute(
                &mut algorithm,
                2,
                ptr::from_ref(&parts).cast(),
                4
            ),
            0
        );
        let status = api::cublasLtMatmul(
            handle.0,
            description,
            alpha,
            a.0,
            a.1,
            b.0,
            b.1,
            beta,
            c.0,
            c.1,
            c.0,
            c.1,
            &algorithm,
            0,
            0,
            0,
        );
        assert_eq!(status, 0, "{context}: {case:?}");
    }
    product.check(
        &context,
        |row, value| if has_epilogue { (value + bias[row][0]).max(0.0) } else { value },
    );
    assert_eq!([a, b, c].map(|it| api::cublasLtMatrixLayoutDestroy(it.1)), [0; 3]);
    assert_eq!(api::cublasLtMatmulDescDestroy(description), 0);
}

/// One build of a kernel: with whole and partial tiles, then with a long k in parts and an epilogue.
fn check_build(id: i32, types: [Type; 2], operations: [i32; 2], [a, b]: [bool; 2]) {
    let has_epilogue = matches!(types[0], F32 | F16 | Bf16 | Type::F64);
    let (more, alignments) = (usize::from(!(a || b)), [a, b, a]);
    let case = Case {
        types,
        operations,
        sizes: [136 + more, 136 + more, 16 + more],
        batches: 1,
        alignments,
        beta: 0.0,
    };
    check(id, 1, false, case);
    check(
        id,
        1,
        has_epilogue,
        Case { sizes: [16 + more, 16 + more, 328 + more], beta: 3.0, ..case },
    );
    check(
        id,
        3,
        has_epilogue,
        Case { sizes: [24 + more, 16 + more, 200 + more], batches: 2, beta: 1.0, ..case },
    );
}

/// The builds are spread so that each kind of kernel reads each factor in most ways.
fn check_one_build(id: i32, ty: Type) {
    check_build(id, [ty; 2], [id % 2, id / 2 % 2], [id % 3 != 0, id % 3 != 1]);
}

#[test]
fn for_floats() {
    algorithms([F32; 2]).into_iter().for_each(|id| check_one_build(id, F32));
}

#[test]
fn only_for_halves() {
    let others = algorithms([F32; 2]);
    let own = Vec::from_iter(algorithms([F16; 2]).into_iter().filter(|id| !others.contains(id)));
    assert!(!own.is_empty());
    own.into_iter().for_each(|id| check_one_build(id, F16));
}

#[test]
#[ignore = "it builds hundreds of programs"]
fn every_build() {
    let cases = TYPES
        .into_iter()
        .flat_map(|types| algorithms(types).into_iter().map(move |id| (types, id)));
    for (types, id) in cases {
        for ways in (0..8).filter(|&ways| crate::is_in_share(ways + 8 * id)) {
            check_build(id, types, [ways & 1, ways >> 1 & 1], [ways < 4; 2]);
        }
    }
}
