//! cuRAND's host API.

mod generator;

use std::sync::Mutex;

use self::generator::{Algorithm, Generator, Numbers};
use crate::ffi::Out;
use crate::model::{Code, Handles, Result, Stream, guard, lock, not_supported};

const VERSION: i32 = 10307;
const LARGEST_LAMBDA: f64 = 400_000.0;

static GENERATORS: Handles<Mutex<Generator>> = Handles::new();

/// `curandStatus_t`.
#[derive(Clone, Copy)]
#[repr(i32)]
enum Status {
    Success = 0,
    NotInitialized = 101,
    AllocationFailed = 102,
    TypeError = 103,
    OutOfRange = 104,
    LengthNotMultiple = 105,
    LaunchFailure = 201,
    InitializationFailed = 203,
}

fn call(body: impl FnOnce() -> Result<Status>) -> Status {
    guard(body).unwrap_or_else(|error| match error.code {
        Code::OUT_OF_MEMORY => Status::AllocationFailed,
        Code::NO_DEVICE | Code::NOT_INITIALIZED => Status::InitializationFailed,
        _ => Status::LaunchFailure,
    })
}

fn with(handle: usize, body: impl FnOnce(&mut Generator) -> Result<Status>) -> Status {
    call(|| GENERATORS.get(handle).map_or(Ok(Status::NotInitialized), |it| body(&mut lock(&it))))
}

/// Changes a setting that seeding depends on. The body tells whether it must be done again.
fn set(handle: usize, body: impl FnOnce(&mut Generator) -> bool) -> Status {
    with(handle, |generator| {
        if body(generator) {
            generator.position = None;
        }
        Ok(Status::Success)
    })
}

fn refuse(what: &str, status: Status) -> Status {
    not_supported(what).tell();
    status
}

fn create(out: Out<usize>, kind: i32, is_host: bool) -> Status {
    let algorithm = match kind {
        100 | 101 => Algorithm::Xorwow,
        121 => Algorithm::Mrg32k3a,
        161 => Algorithm::Philox,
        141 | 142 => return refuse("cuRAND's Mersenne Twister", Status::TypeError),
        200..=204 => return refuse("cuRAND's Sobol generator", Status::TypeError),
        _ => return Status::TypeError,
    };
    let made =
        out.set_with(|| Ok(GENERATORS.insert(Mutex::new(Generator::new(algorithm, is_host)))));
    made.map_or(Status::NotInitialized, |()| Status::Success)
}

fn generate<T>(
    handle: usize,
    out: *mut T,
    count: usize,
    name: &str,
    parameters: &[&[u8]],
) -> Status {
    let comes_in_pairs = name.starts_with("normal");
    let numbers = Numbers { name, bytes: size_of::<T>(), comes_in_pairs, parameters };
    with(handle, |generator| {
        if generator.is_paired(&numbers) && !count.is_multiple_of(2) {
            return Ok(Status::LengthNotMultiple);
        }
        generator
            .generate(out.expose_provenance() as u64, count, &numbers)
            .map(|()| Status::Success)
    })
}

#[unsafe(no_mangle)]
extern "C" fn curandGetVersion(out: Out<i32>) -> Status {
    out.set(VERSION).map_or(Status::OutOfRange, |()| Status::Success)
}

#[unsafe(no_mangle)]
extern "C" fn curandCreateGenerator(out: Out<usize>, kind: i32) -> Status {
    create(out, kind, false)
}

#[unsafe(no_mangle)]
extern "C" fn curandCreateGeneratorHost(out: Out<usize>, kind: i32) -> Status {
    create(out, kind, true)
}

#[unsafe(no_mangle)]
extern "C" fn curandDestroyGenerator(handle: usize) -> Status {
    call(|| Ok(GENERATORS.remove(handle).map_or(Status::NotInitialized, |_| Status::Success)))
}

#[unsafe(no_mangle)]
extern "C" fn curandSetStream(handle: usize, stream: usize) -> Status {
    with(handle, |generator| {
        generator.stream = stream;
        Ok(Status::Success)
    })
}

#[unsafe(no_mangle)]
extern "C" fn curandSetPseudoRandomGeneratorSeed(handle: usize, seed: u64) -> Status {
    set(handle, |generator| std::mem::replace(&mut generator.seed, seed) != seed)
}

#[unsafe(no_mangle)]
extern "C" fn curandSetGeneratorOffset(handle: usize, offset: u64) -> Status {
    set(handle, |generator| {
        generator.offset = offset;
        true
    })
}

#[unsafe(no_mangle)]
extern "C" fn curandSetGeneratorOrdering(handle: usize, ordering: i32) -> Status {
    const SEEDED: i32 = 102;
    const LEGACY: i32 = 103;
    match ordering {
        SEEDED => with(handle, |_| Ok(refuse("cuRAND's seeded ordering", Status::OutOfRange))),
        100..=104 => set(handle, |generator| {
            generator.is_legacy = ordering == LEGACY;
            true
        }),
        _ => with(handle, |_| Ok(Status::OutOfRange)),
    }
}

/// Only quasi-random generators have dimensions.
#[unsafe(no_mangle)]
extern "C" fn curandSetQuasiRandomGeneratorDimensions(handle: usize, _count: u32) -> Status {
    with(handle, |_| Ok(Status::TypeError))
}

#[unsafe(no_mangle)]
extern "C" fn curandGenerateSeeds(handle: usize) -> Status {
    with(handle, |generator| {
        generator.position = None;
        generator.prepare(&*Stream::find(generator.stream)?).map(|_| Status::Success)
    })
}

#[unsafe(no_mangle)]
extern "C" fn curandGenerate(handle: usize, out: *mut u32, count: usize) -> Status {
    generate(handle, out, count, "bits", &[])
}

/// Only quasi-random generators make 64 bits at once.
#[unsafe(no_mangle)]
extern "C" fn curandGenerateLongLong(handle: usize, _out: *mut u64, _count: usize) -> Status {
    with(handle, |_| Ok(Status::TypeError))
}

#[unsafe(no_mangle)]
extern "C" fn curandGenerateUniform(handle: usize, out: *mut f32, count: usize) -> Status {
    generate(handle, out, count, "uniform_float", &[])
}

#[unsafe(no_mangle)]
extern "C" fn curandGenerateUniformDouble(handle: usize, out: *mut f64, count: usize) -> Status {
    generate(handle, out, count, "uniform_double", &[])
}

macro_rules! normal {
    ($function:ident, $number:ty, $name:literal, $is_logarithmic:literal) => {
        #[unsafe(no_mangle)]
        extern "C" fn $function(
            handle: usize,
            out: *mut $number,
            count: usize,
            mean: $number,
            deviation: $number,
        ) -> Status {
            let (mean, deviation) = (mean.to_ne_bytes(), deviation.to_ne_bytes());
            let exponential = i32::from($is_logarithmic).to_ne_bytes();
            generate(handle, out, count, $name, &[&mean, &deviation, &exponential])
        }
    };
}
normal!(curandGenerateNormal, f32, "normal_float", false);
normal!(curandGenerateNormalDouble, f64, "normal_double", false);
normal!(curandGenerateLogNormal, f32, "normal_float", true);
normal!(curandGenerateLogNormalDouble, f64, "normal_double", true);

#[unsafe(no_mangle)]
extern "C" fn curandGeneratePoisson(
    handle: usize,
    out: *mut u32,
    count: usize,
    lambda: f64,
) -> Status {
    match lambda > 0.0 && lambda <= LARGEST_LAMBDA {
        true => generate(handle, out, count, "poisson", &[&lambda.to_ne_bytes()]),
        false => with(handle, |_| Ok(Status::OutOfRange)),
    }
}
