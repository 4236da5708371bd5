//! GEMM and GEMV, with the kernels that the library chooses.

use crate::api::{self, Handle};
use crate::arrays::Type::{self, Bf16, C32, C64, F16, F32, F64, I8, I32};
use crate::arrays::{Case, Memory, Product, Stored, compute};

pub const TYPES: [[Type; 2]; 10] = [
    [F32; 2],
    [F16; 2],
    [F16, F32],
    [Bf16; 2],
    [Bf16, F32],
    [F64; 2],
    [I8, I32],
    [I8, F32],
    [C32; 2],
    [C64; 2],
];

/// Makes the call, with the addresses of A, B and C.
pub fn strided(product: &Product, [a_at, b_at, c_at]: [u64; 3]) -> i32 {
    let (Product { case, a, b, c, .. }, handle) = (product, Handle::new());
    let ([m, n, k], [alpha, beta], [input, output]) =
        (case.sizes.map(|it| it as i32), product.factors(), case.types);
    let [a_op, b_op] = case.operations;
    // SAFETY: alpha and beta have the compute type's scale.
    unsafe {
        api::cublasGemmStridedBatchedEx(
            handle.0,
            a_op,
            b_op,
            m,
            n,
            k,
            alpha,
            a_at,
            input as i32,
            a.ld as i32,
            a.stride as i64,
            b_at,
            input as i32,
            b.ld as i32,
            b.stride as i64,
            beta,
            c_at,
            output as i32,
            c.ld as i32,
            c.stride as i64,
            case.batches as i32,
            compute(case.types).0,
            -1,
        )
    }
}

/// The same with arrays of pointers.
pub fn listed(product: &Product, [a_at, b_at, c_at]: [u64; 3]) -> i32 {
    let (Product { case, a, b, c, .. }, handle) = (product, Handle::new());
    let ([m, n, k], [alpha, beta], [input, output]) =
        (case.sizes.map(|it| it as i32), product.factors(), case.types);
    let [a_op, b_op] = case.operations;
    // SAFETY: alpha and beta have the compute type's scale.
    unsafe {
        api::cublasGemmBatchedEx(
            handle.0,
            a_op,
            b_op,
            m,
            n,
            k,
            alpha,
            a_at,
            input as i32,
            a.ld as i32,
            b_at,
            input as i32,
            b.ld as i32,
            beta,
            c_at,
            output as i32,
            c.ld as i32,
            case.batches as i32,
            compute(case.types).0,
            -1,
        )
    }
}

pub fn addresses(product: &Product) -> [u64; 3] {
    [&product.a, &product.b, &product.c].map(|it| it.address(0))
}

fn check(case: Case) {
    let product = Product::new(case);
    assert_eq!(strided(&product, addresses(&product)), 0, "{case:?}");
    product.check("strided", |_, value| value);
}

fn check_listed(case: Case) {
    let product = Product::new(case);
    let list =
        |it: &Stored| Memory::of_pointers((0..case.batches).rev().map(|batch| it.address(batch)));
    let lists = [&product.a, &product.b, &product.c].map(list);
    assert_eq!(listed(&product, lists.each_ref().map(|it| it.0)), 0, "{case:?}");
    product.check("listed", |_, value| value);
}

pub const PLAIN: Case = Case {
    types: [F32; 2],
    operations: [1, 0],
    sizes: [21, 19, 11],
    batches: 2,
    alignments: [false; 3],
    beta: 3.0,
};

#[test]
fn every_type() {
    for types in TYPES {
        let operations = if matches!(types[0], C32 | C64) { [2, 0] } else { [1, 0] };
        check(Case { types, operations, ..PLAIN });
        check(Case { types, operations, beta: 0.0, ..PLAIN });
    }
}

#[test]
fn every_transposition() {
    for operations in [[0, 0], [0, 1], [1, 0], [1, 1]] {
        check(Case { operations, ..PLAIN });
    }
}

#[test]
fn sizes_around_every_edge() {
    let edges = [1, 2, 5, 8, 9, 16, 17, 33, 65, 129, 270];
    let random = &mut fastrand::Rng::with_seed(1);
    for (m, n) in edges.into_iter().flat_map(|m| [(m, 3), (7, m), (m, 13)]).chain([(270, 200)]) {
        let k = if m * n > 9999 { 3 } else { edges[random.usize(..edges.len())] };
        check(Case { sizes: [m, n, k], batches: 1, beta: f64::from(random.i8(0..2)), ..PLAIN });
    }
    for sizes in [[0, 9, 9], [9, 0, 9], [9, 9, 0], [1, 1, 3001], [9, 10, 1500]] {
        check(Case { sizes, ..PLAIN });
    }
}

#[test]
fn arrays_of_pointers() {
    for types in [[F32; 2], [F16; 2]] {
        check_listed(Case { types, batches: 3, ..PLAIN });
    }
}

/// The host cannot see these pointers, and finds the rest fit for vectors.
#[test]
fn listed_pointers_need_no_alignment() {
    let case =
        Case { types: [F16; 2], sizes: [16, 16, 16], batches: 1, alignments: [true; 3], ..PLAIN };
    let mut product = Product::new(case);
    for stored in [&mut product.a, &mut product.b, &mut product.c] {
        stored.numbers.remove(0);
        stored.first -= 1;
        stored.memory = Memory::of(F16, &stored.numbers);
    }
    let lists = addresses(&product).map(|address| Memory::of_pointers([address]));
    assert_eq!(listed(&product, lists.each_ref().map(|it| it.0)), 0);
    product.check("listed", |_, value| value);
}

#[test]
fn vectors_with_any_step() {
    let (handle, random) = (Handle::new(), &mut fastrand::Rng::with_seed(2));
    for (operation, steps) in [(0, [1, 1]), (0, [-2, 3]), (1, [1, 1]), (1, [3, -2])] {
        let a = Stored::new(F32, [75, 301], 1, false, random);
        let [rows, k] = if operation == 0 { [75, 301] } else { [301, 75] };
        let (x, mut y) = (F32.numbers(3 * k, random), F32.numbers(3 * rows, random));
        let (x_memory, y_memory) = (Memory::of(F32, &x), Memory::of(F32, &y));
        // SAFETY: the factors are floats.
        let status = unsafe {
            let [x, y] = [x_memory.0, y_memory.0];
            api::cublasSgemv_v2(
                handle.0,
                operation,
                75,
                301,
                &2.0,
                a.address(0),
                75,
                x,
                steps[0],
                &-1.0,
                y,
                steps[1],
            )
        };
        assert_eq!(status, 0);
        let place = |step: i32, at: usize, len: usize| {
            step.unsigned_abs() as usize * if step > 0 { at } else { len - 1 - at }
        };
        for row in 0..rows {
            let sum: f64 = (0..k)
                .map(|at| a.at(operation, 0, row, at)[0] * x[place(steps[0], at, k)][0])
                .sum();
            let value = &mut y[place(steps[1], row, rows)][0];
            *value = 2.0 * sum - *value;
        }
        assert_eq!(y_memory.difference(F32, &y), None, "{operation}, {steps:?}");
    }
}

#[test]
#[ignore = "it builds hundreds of programs"]
fn random_products() {
    let random = &mut fastrand::Rng::with_seed(3);
    for round in 0..400 {
        let mut size = || {
            let most = [8, 40, 200][random.usize(..3)];
            random.usize(1..=most).next_multiple_of(if round % 2 == 0 { 8 } else { 1 })
        };
        let case = Case {
            sizes: [size(), size(), size()],
            types: TYPES[random.usize(..TYPES.len())],
            operations: [random.i32(0..3), random.i32(0..3)],
            batches: random.usize(1..4),
            alignments: [random.bool(); 3],
            beta: f64::from(random.i8(0..2)),
        };
        if crate::is_in_share(round) {
            if round % 5 == 0 { check_listed(case) } else { check(case) }
        }
    }
}
