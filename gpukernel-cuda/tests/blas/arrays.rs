//! Numbers of any type on the device, and a product of them with its expected result.

use gpukernel_rt::half::{bf16, f16};

use crate::api::{Any, cudaFree, cudaMalloc, cudaMemcpy};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    F32 = 0,
    F64 = 1,
    F16 = 2,
    I8 = 3,
    C32 = 4,
    C64 = 5,
    I32 = 10,
    Bf16 = 14,
}

use Type::{Bf16, C32, C64, F16, F32, F64, I8, I32};

/// A real and an imaginary part.
pub type Number = [f64; 2];

impl Type {
    pub fn encode(self, [re, im]: Number) -> Vec<u8> {
        match self {
            F32 => (re as f32).to_ne_bytes().into(),
            F64 => re.to_ne_bytes().into(),
            F16 => f16::from_f64(re).to_ne_bytes().into(),
            Bf16 => bf16::from_f64(re).to_ne_bytes().into(),
            I8 => (re as i8).to_ne_bytes().into(),
            I32 => (re as i32).to_ne_bytes().into(),
            C32 => [F32.encode([re, 0.0]), F32.encode([im, 0.0])].concat(),
            C64 => [F64.encode([re, 0.0]), F64.encode([im, 0.0])].concat(),
        }
    }

    pub fn size(self) -> usize {
        self.encode([0.0; 2]).len()
    }

    /// Whole numbers from -2 to 2.
    pub fn numbers(self, count: usize, random: &mut fastrand::Rng) -> Vec<Number> {
        let parts = [1.0, f64::from(matches!(self, C32 | C64))];
        Vec::from_iter((0..count).map(|_| parts.map(|part| part * f64::from(random.i8(-2..=2)))))
    }
}

/// The `cublasComputeType_t` of a product with these types of factors and result, and the type of alpha.
pub fn compute([_, result]: [Type; 2]) -> (i32, Type) {
    match result {
        F32 | F16 | Bf16 => (68, F32),
        C32 => (68, C32),
        F64 | C64 => (70, result),
        I8 | I32 => (72, I32),
    }
}

pub struct Memory(pub u64, usize);

impl Memory {
    pub fn of(ty: Type, numbers: &[Number]) -> Self {
        Self::of_bytes(&Vec::from_iter(numbers.iter().flat_map(|&number| ty.encode(number))))
    }

    pub fn of_pointers(pointers: impl IntoIterator<Item = u64>) -> Self {
        Self::of_bytes(&Vec::from_iter(pointers.into_iter().flat_map(u64::to_ne_bytes)))
    }

    pub fn of_bytes(bytes: &[u8]) -> Self {
        let mut address = 0;
        // SAFETY: both sides have that size.
        unsafe {
            assert_eq!(cudaMalloc(&mut address, bytes.len()), 0);
            assert_eq!(cudaMemcpy(address, bytes.as_ptr() as u64, bytes.len(), 4), 0);
        }
        Self(address, bytes.len())
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = vec![0; self.1];
        // SAFETY: both sides have that size.
        assert_eq!(unsafe { cudaMemcpy(bytes.as_mut_ptr() as u64, self.0, self.1, 4) }, 0);
        bytes
    }

    /// The first element that differs, other than by the sign of a zero.
    pub fn difference(&self, ty: Type, expected: &[Number]) -> Option<(usize, Number, Vec<u8>)> {
        let bytes = self.bytes();
        let is = |found: &[u8], [re, im]: Number| {
            let signs = |part: f64| if part == 0.0 { [0.0, -0.0] } else { [part; 2] };
            found == ty.encode([re, im])
                || signs(re)
                    .iter()
                    .any(|&re| signs(im).iter().any(|&im| found == ty.encode([re, im])))
        };
        let mut pairs = bytes.chunks(ty.size()).zip(expected).enumerate();
        pairs
            .find(|(_, (found, want))| !is(found, **want))
            .map(|(at, (found, want))| (at, *want, found.into()))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        cudaFree(self.0);
    }
}

/// A batch of matrices, stored by columns. Around them lies NaN, or a large integer.
pub struct Stored {
    pub ty: Type,
    pub shape: [usize; 2],
    pub ld: usize,
    pub stride: usize,
    pub first: usize,
    pub numbers: Vec<Number>,
    pub memory: Memory,
}

impl Stored {
    pub fn new(
        ty: Type,
        shape: [usize; 2],
        batches: usize,
        is_aligned: bool,
        random: &mut fastrand::Rng,
    ) -> Self {
        let [rows, columns] = shape;
        let (first, ld) =
            if is_aligned { (16, rows.next_multiple_of(16) + 16) } else { (1, rows | 1) };
        let stride = ld * (columns + 1);
        // The allocation ends with the last element, so that checks of bounds are exact.
        let len = first + stride * (batches - 1) + ld * columns.saturating_sub(1) + rows;
        let mut numbers = vec![[if matches!(ty, I8 | I32) { 99.0 } else { f64::NAN }; 2]; len];
        for (batch, column) in
            (0..batches).flat_map(|batch| (0..columns).map(move |it| (batch, it)))
        {
            numbers[first + batch * stride + column * ld..][..rows]
                .copy_from_slice(&ty.numbers(rows, random));
        }
        Self { ty, shape, ld, stride, first, memory: Memory::of(ty, &numbers), numbers }
    }

    pub fn index(&self, batch: usize, row: usize, column: usize) -> usize {
        self.first + batch * self.stride + column * self.ld + row
    }

    pub fn address(&self, batch: usize) -> u64 {
        self.memory.0 + (self.index(batch, 0, 0) * self.ty.size()) as u64
    }

    /// An element after a `cublasOperation_t`.
    pub fn at(&self, operation: i32, batch: usize, row: usize, column: usize) -> Number {
        let [row, column] = if operation == 0 { [row, column] } else { [column, row] };
        let [re, im] = self.numbers[self.index(batch, row, column)];
        [re, if operation == 2 { -im } else { im }]
    }
}

pub fn multiply_add(a: Number, b: Number, c: Number) -> Number {
    [c[0] + a[0] * b[0] - a[1] * b[1], c[1] + a[0] * b[1] + a[1] * b[0]]
}

#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// Of the factors, and of the result.
    pub types: [Type; 2],
    pub operations: [i32; 2],
    pub sizes: [usize; 3],
    pub batches: usize,
    /// Whether A, B and C each start and step at multiples of 16 elements.
    pub alignments: [bool; 3],
    /// With 0, C holds NaN at first.
    pub beta: f64,
}

pub struct Product {
    pub case: Case,
    pub a: Stored,
    pub b: Stored,
    pub c: Stored,
    factors: [Vec<u8>; 2],
}

impl Product {
    const ALPHA: f64 = -2.0;

    pub fn new(case: Case) -> Self {
        let Case {
            types: [input, output],
            operations,
            sizes: [m, n, k],
            batches,
            alignments,
            beta,
        } = case;
        let random = &mut fastrand::Rng::with_seed((m * 1000 + k) as u64);
        let mut factor = |side: usize, [rows, columns]: [usize; 2]| {
            let shape = if operations[side] == 0 { [rows, columns] } else { [columns, rows] };
            Stored::new(input, shape, batches, alignments[side], random)
        };
        let (a, b) = (factor(0, [m, k]), factor(1, [k, n]));
        let mut c = Stored::new(output, [m, n], batches, alignments[2], random);
        if beta == 0.0 {
            c.numbers.fill([f64::NAN; 2]);
            c.memory = Memory::of(output, &c.numbers);
        }
        Self {
            case,
            a,
            b,
            c,
            factors: [Self::ALPHA, beta].map(|it| compute(case.types).1.encode([it, 0.0])),
        }
    }

    /// Alpha and beta.
    pub fn factors(&self) -> [Any; 2] {
        self.factors.each_ref().map(|bytes| bytes.as_ptr().cast())
    }

    /// `finish` has each element's row, and its value before rounding.
    #[track_caller]
    pub fn check(&self, context: &str, finish: impl Fn(usize, f64) -> f64) {
        let Self { case, a, b, c, .. } = self;
        let (Case { operations, sizes: [m, n, k], batches, beta, .. }, mut expected) =
            (*case, c.numbers.clone());
        for batch in 0..batches {
            let rows =
                Vec::from_iter((0..m * k).map(|at| a.at(operations[0], batch, at / k, at % k)));
            for column in 0..n {
                let line = Vec::from_iter((0..k).map(|at| b.at(operations[1], batch, at, column)));
                for row in 0..m {
                    let sum = (0..k)
                        .fold([0.0; 2], |sum, at| multiply_add(rows[row * k + at], line[at], sum));
                    let place = &mut expected[c.index(batch, row, column)];
                    let old = if beta == 0.0 { [0.0; 2] } else { place.map(|part| part * beta) };
                    let [re, im] = multiply_add([Self::ALPHA, 0.0], sum, old);
                    *place = [finish(row, re), im];
                }
            }
        }
        assert_eq!(c.memory.difference(case.types[1], &expected), None, "{context}: {case:?}");
    }
}
