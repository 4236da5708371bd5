//! sppark's number-theoretic transform, in three fields. Its input is in bit-reversed order.

use std::iter::successors;

use fastrand::Rng;
use num_bigint::BigUint;

use crate::case::Case;
use crate::cases::{indices, launch};
use crate::element::{Element, U32, U64_AS_WORDS};

/// A prime field whose elements have `BYTES` bytes.
struct Field<const BYTES: usize> {
    source: &'static str,
    /// The C++ type.
    name: &'static str,
    element: Element,
    prime: BigUint,
    generator: u32,
    /// A number is stored times 2 to this power.
    montgomery_bits: u32,
}

pub fn cases() -> Vec<Case> {
    let prime = |hex: &str| BigUint::parse_bytes(hex.as_bytes(), 16).unwrap();
    let goldilocks = Field::<8> {
        source: "checked/ntt_goldilocks",
        name: "gl64_t",
        element: U64_AS_WORDS,
        prime: prime("ffffffff00000001"),
        generator: 7,
        montgomery_bits: 0,
    };
    let baby_bear = Field::<4> {
        source: "checked/ntt_baby_bear",
        name: "bb31_t",
        element: U32,
        prime: prime("78000001"),
        generator: 31,
        montgomery_bits: 32,
    };
    let bls = Field::<32> {
        source: "checked/ntt_bls12_381",
        name: "bls12_381::fr_t",
        element: U32,
        prime: prime("73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001"),
        generator: 7,
        montgomery_bits: 256,
    };
    let mut cases = Vec::from(goldilocks.narrow(28, 7));
    cases.extend(baby_bear.narrow(27, 6));
    cases.push(bls.whole("0"));
    cases
}

/// Which steps of a transform of 2^`size` numbers one launch takes.
struct Pass {
    size: u32,
    done: u32,
    steps: u32,
    /// How many pairs a thread has.
    pairs: usize,
}

impl<const BYTES: usize> Field<BYTES> {
    /// The table's kernel, a transform in one launch, and both launches of a larger one. sppark's
    /// tables serve sizes up to 2^`largest`, in windows of `window` bits.
    fn narrow(&self, largest: u32, window: u32) -> [Case; 4] {
        let table =
            Case::new(self.source, format!("generate_twiddles<{}>", self.name), launch(1, 512))
                .output(self.element, self.inner_twiddles())
                .unsigneds(&[9])
                .bytes(self.bytes(&self.stored(&self.root(10))));
        let root = self.root(largest);
        let power = |exponent: usize| self.stored(&root.modpow(&exponent.into(), &self.prime));
        let shape = [largest.div_ceil(window) as usize, 1 << window];
        let partial = indices(shape).map(|[row, i]| power(i << (row * window as usize)));
        let shape = [largest as usize - 15, 1024];
        let plus_one = indices(shape).map(|[row, i]| power(reversed(i, 10) << row));
        let (partial, plus_one) = (self.words(partial), self.words(plus_one));
        let pairs = 32 / BYTES;
        let half = |done| {
            let pass = Pass { size: 12, done, steps: 6, pairs };
            let case = self.start(&format!("{pairs}, {}", done > 0), &pass);
            let case = case.input(self.element, &partial).input(self.element, &plus_one);
            self.finish(case.input(self.element, &self.inner_twiddles()), &pass)
        };
        [table, self.whole("1, false"), half(0), half(6)]
    }

    /// A first pass reads only the inner twiddles, which the two kinds of kernel take in different places.
    fn whole(&self, arguments: &str) -> Case {
        let pass = Pass { size: 10, done: 0, steps: 10, pairs: 1 };
        let case = self.start(arguments, &pass).null();
        let inner = self.inner_twiddles();
        let case = match BYTES {
            ..=8 => case.null().input(self.element, &inner),
            _ => case.input(self.element, &inner).null(),
        };
        self.finish(case, &pass)
    }

    fn start(&self, arguments: &str, &Pass { size, done, steps, pairs }: &Pass) -> Case {
        let mut random = Rng::with_seed(1);
        let mut number =
            |_| BigUint::from_bytes_le(&[0; BYTES].map(|_| random.u8(..))) % &self.prime;
        let input = Vec::from_iter((0..1 << size).map(&mut number));
        let after = |steps: u32| {
            let parts = input.chunks(1 << steps);
            parts.flat_map(move |part| self.transform(part, &self.root(steps)))
        };
        // The last pass of an inverse transform divides by its size.
        let scale = if done + steps == size { self.inverse_size(size) } else { 1u8.into() };
        let output = after(done + steps).map(|x| x * &scale % &self.prime);
        let threads = 1 << (steps - 1);
        let config = launch((1 << (size - steps)) / pairs, threads);
        let config = config.shared_bytes((threads * pairs * BYTES) as u32);
        Case::new(self.source, format!("_CT_NTT<{arguments}, {}>", self.name), config)
            .updated(self.element, &self.words(after(done)), self.words(output))
            .unsigneds(&[size as usize, done as usize, steps as usize])
    }

    fn finish(&self, case: Case, pass: &Pass) -> Case {
        case.flag(true).bytes(self.bytes(&self.stored(&self.inverse_size(pass.size))))
    }

    /// The values at the powers of `root` of a polynomial whose coefficients are in bit-reversed order.
    fn transform(&self, coefficients: &[BigUint], root: &BigUint) -> Vec<BigUint> {
        if coefficients.len() == 1 {
            return coefficients.to_vec();
        }
        let (even, odd) = coefficients.split_at(coefficients.len() / 2);
        let [even, odd] = [even, odd].map(|it| self.transform(it, &(root * root % &self.prime)));
        let powers = successors(Some(BigUint::from(1u8)), |x| Some(x * root % &self.prime));
        let value = |(i, x): (usize, BigUint)| {
            (&even[i % even.len()] + x * &odd[i % odd.len()]) % &self.prime
        };
        (0..coefficients.len()).zip(powers).map(value).collect()
    }

    fn inner_twiddles(&self) -> Vec<f64> {
        let root = self.root(10);
        self.words((0..512).map(|i| self.stored(&root.modpow(&reversed(i, 9).into(), &self.prime))))
    }

    /// A root of unity of order 2^`bits`.
    fn root(&self, bits: u32) -> BigUint {
        BigUint::from(self.generator).modpow(&((&self.prime - 1u8) >> bits), &self.prime)
    }

    fn inverse_size(&self, bits: u32) -> BigUint {
        &self.prime - ((&self.prime - 1u8) >> bits)
    }

    /// The transform is linear, so only its factors need this form.
    fn stored(&self, number: &BigUint) -> BigUint {
        (number << self.montgomery_bits) % &self.prime
    }

    fn bytes(&self, number: &BigUint) -> [u8; BYTES] {
        let bytes = number.to_bytes_le();
        std::array::from_fn(|i| bytes.get(i).copied().unwrap_or(0))
    }

    fn words(&self, numbers: impl Iterator<Item = BigUint>) -> Vec<f64> {
        let words = |number: BigUint| {
            let digits = number.to_u32_digits().into_iter().chain(std::iter::repeat(0));
            digits.take(BYTES / 4).map(f64::from)
        };
        numbers.flat_map(words).collect()
    }
}

fn reversed(index: usize, bits: u32) -> usize {
    index.reverse_bits() >> (usize::BITS - bits)
}
