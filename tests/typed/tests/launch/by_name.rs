//! A launch by name accepts what a typed one does, and what fits by size.

use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::{
    kernel, Arg, Buffer, DeviceCopy, Error, LaunchConfig, Result, Stream, SvmBuffer, NULL,
};

use crate::{run, stream};

#[kernel(source = "kernels/by_name.cu")]
pub mod all {}

#[kernel(source = "kernels/by_size.cu")]
mod sized {}

pub fn by_name(name: &str, stream: &Stream, args: &[Arg<'_>]) -> Result<()> {
    // SAFETY: each kernel uses one element of each pointer, and the tests give that many.
    unsafe { all::module().kernel(name)?.launch(stream, LaunchConfig::new(1, 1), args) }
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, expected: &str) {
    match result {
        Err(Error::InvalidArgument(message)) => assert!(message.contains(expected), "{message}"),
        _ => panic!("expected a refusal with `{expected}`"),
    }
}

/// Declares a kernel with these inputs, and expects its output from both kinds of launch.
macro_rules! both {
    ($stream:ident, $name:literal, ($($input:ident: $ty:ty = $value:expr),*) -> $expected:expr) => {{
        #[kernel(source = "kernels/by_name.cu", name = $name)]
        fn typed($($input: $ty,)* out: &mut [f32]);

        let mut out = Buffer::<f32>::zeroed(&$stream, 2)?;
        run!(typed, $stream, 1, $($value,)* &mut out);
        by_name($name, &$stream, &[$(Arg::from($value),)* out.slice_mut(1..).into()])?;
        assert_eq!(out.to_vec(&$stream)?, [$expected; 2]);
    }};
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Flat {
    x: f32,
    y: f32,
    z: f32,
    mass: f32,
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Words {
    y: u32,
    x: u32,
}

#[test]
fn both_accept_the_same() -> Result<()> {
    let stream = stream();
    let floats = Buffer::from_slice(&stream, &[1.0f32, 2.0, 3.0, 4.0])?;
    let bits = Buffer::from_slice(&stream, &[bf16::from_f32(2.0).to_bits()])?;
    let half = f16::from_f32(0.5).to_bits();
    both!(stream, "halves", (h: u16 = half, b: &[u16] = &bits) -> 2.5);
    both!(stream, "vectors", (input: &[f32] = &floats) -> 5.0);
    both!(stream, "untyped", (input: &[f32] = floats.slice(2..)) -> 3.0);
    both!(stream, "body", (b: [f32; 4] = [0f32, 0.0, 2.0, 3.0]) -> 6.0);
    both!(stream, "body", (b: Flat = Flat { x: 0.0, y: 0.0, z: 2.0, mass: 4.0 }) -> 8.0);
    both!(stream, "pair", (p: [u8; 8] = u64::from(1f32.to_bits()).to_le_bytes()) -> 1.0);

    let mut out = Buffer::<f32>::zeroed(&stream, 1)?;
    run!(all::vectors, stream, 1, &floats, &mut out);
    assert_eq!(out.to_vec(&stream)?, [5.0]);
    Ok(())
}

#[test]
fn both_refuse_a_misaligned_view() -> Result<()> {
    let stream = stream();
    let (floats, mut out) = (Buffer::<f32>::zeroed(&stream, 8)?, Buffer::zeroed(&stream, 1)?);
    let view = floats.slice(1..5).cast::<[f32; 4]>().unwrap();
    // SAFETY: the launch is refused.
    let typed = unsafe { all::vectors::launch(&stream, LaunchConfig::new(1, 1), view, &mut out) };
    assert_refused(typed, "multiple of 16 bytes");
    for view in [Arg::from(view), Arg::from(floats.slice(2..))] {
        assert_refused(by_name("vectors", &stream, &[view, (&mut out).into()]), "multiple of 16");
    }
    by_name("vectors", &stream, &[floats.slice(4..).into(), (&mut out).into()])
}

#[test]
fn a_wrong_number_size_or_constness_is_refused() -> Result<()> {
    let stream = stream();
    let (integers, mut out) =
        (Buffer::<i32>::zeroed(&stream, 4)?, Buffer::<f32>::zeroed(&stream, 1)?);
    let cases = [
        (
            "vectors",
            Arg::from(&integers),
            "`i32`, but its type in C++ is `float4`; a view's `cast`",
        ),
        ("pair", Arg::from([1f32; 3]), "`[f32; 3]`, but its type in C++ is `Pair`"),
        ("pair", Arg::from(1f64), "`f64`, but its type in C++ is `Pair`"),
        ("pair", Arg::fields([1.into(), 2.into()]), "`i32`, but its type in C++ is `float`"),
    ];
    for (name, arg, expected) in cases {
        assert_refused(by_name(name, &stream, &[arg, (&mut out).into()]), expected);
    }
    assert_refused(by_name("overwritten", &stream, &[(&out).into()]), "may write");
    Ok(())
}

#[test]
fn fields_reach_bit_fields_and_pass_empty_members() -> Result<()> {
    let stream = stream();
    let (data, mut out) =
        (Buffer::from_slice(&stream, &[100])?, Buffer::<i32>::zeroed(&stream, 3)?);
    let tags = [Some(Arg::from(0u8)), Some(Arg::fields([])), None];
    for (index, tag) in tags.into_iter().enumerate() {
        let flags = Arg::fields([Arg::from(&data), 5u32.into(), (20 + index as u32).into()]);
        let tagged = Arg::fields(tag.into_iter().chain([out.slice_mut(index..).into()]));
        by_name("flags", &stream, &[flags, tagged])?;
    }
    assert_eq!(out.to_vec(&stream)?, [200, 205, 210]);
    Ok(())
}

#[test]
fn a_variable_takes_what_a_pointer_to_it_would() -> Result<()> {
    let (stream, module) = (stream(), all::module());
    module.variable::<u16>("scale")?.write(&stream, &f16::ONE.to_bits())?;
    assert_eq!(all::scale()?.read(&stream)?, f16::ONE);
    assert_eq!(module.variable::<f32>("corner")?.to_vec(&stream)?, [1.0, 2.0, 3.0, 4.0]);
    assert_eq!(module.variable::<all::Pair>("pairs")?.len(), 2);
    assert_eq!(module.variable::<[[f32; 2]; 2]>("pairs")?.len(), 1);
    assert_refused(module.variable::<i16>("scale"), "`__half`");
    assert_refused(module.variable::<i32>("corner"), "`float4`");
    assert_refused(module.variable::<[f32; 3]>("pairs"), "`pairs`");
    Ok(())
}

/// Launches a kernel of `by_size.cu`, and returns the bytes that it shows.
fn shown(stream: &Stream, name: &str, arg: Arg<'_>) -> Result<Vec<u8>> {
    let mut out = Buffer::<u8>::zeroed(stream, 16)?;
    let kernel = sized::module().kernel(name)?;
    // SAFETY: each kernel reads one value and writes at most 16 bytes.
    unsafe { kernel.launch(stream, LaunchConfig::new(1, 1), &[arg, (&mut out).into()]) }?;
    out.to_vec(stream)
}

/// Each case has a kernel, its argument, and the bytes that it shows as a little-endian number.
fn assert_shown<const N: usize>(stream: &Stream, cases: [(&str, Arg<'_>, u128); N]) {
    let wrong = cases.into_iter().filter_map(|(name, arg, expected)| {
        let case = format!("{arg:?} for {name}");
        match shown(stream, name, arg) {
            Ok(bytes) if bytes == expected.to_le_bytes() => None,
            other => Some(format!("{case}: {other:?}")),
        }
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_value_fits_by_size() {
    const ONE_TWO: u128 = 2 << 32 | 1;
    let cases = [
        // A number for an aggregate of nothing but that number.
        ("of_dims", Arg::from(7i64), 7),
        ("of_nested", 7i64.into(), 7),
        ("of_bits", 0x0302u32.into(), 0x0302),
        ("of_word", 1f32.into(), 0x3f80_0000),
        ("of_boxed", 7u32.into(), 7),
        ("of_switch", true.into(), 1),
        ("of_switch", 1u8.into(), 1),
        ("of_switches", true.into(), 1),
        ("of_switches", 1u8.into(), 1),
        ("of_byte", true.into(), 1),
        // Any integer where C++ leaves the sign open.
        ("of_mode", 1i32.into(), 1),
        ("of_mode", 1u32.into(), 1),
        ("of_char", (-2i8).into(), 254),
        ("of_char", 254u8.into(), 254),
        ("of_bool", true.into(), 1),
        // Any other value of the same size.
        ("of_long", [1u32, 2].into(), ONE_TWO),
        ("of_long", Words { y: 1, x: 2 }.into(), ONE_TWO),
        ("of_mode", [1u16, 0].into(), 1),
        ("of_pair", [1i32, 2].into(), ONE_TWO),
        ("of_pair", Words { y: 1, x: 2 }.into(), ONE_TWO),
        ("of_grid", [7u64].into(), 7),
    ];
    assert_shown(&stream(), cases);
}

#[test]
fn fields_fit_by_size() -> Result<()> {
    let stream = stream();
    let data = Buffer::from_slice(&stream, &[100])?;
    let tensor = |sizes| Arg::fields([Arg::from(&data), sizes, NULL.into()]);
    let derived = |pair, tags| Arg::fields([pair, tags, 4i16.into(), 5.into()]);
    let (none, byte) = (|| Arg::fields([]), || Arg::from([9u8]));
    let pair = || Arg::fields([2f32.into(), 3f32.into()]);
    let cases = [
        ("tensor", tensor(7i64.into()), 108),
        ("tensor", tensor([7u64].into()), 108),
        ("tensor", tensor(Arg::fields([7i64.into()])), 108),
        ("derived", derived(pair(), Arg::fields([none(), none()])), 26),
        ("derived", derived(pair(), Arg::fields([byte(), byte()])), 26),
        ("derived", derived([2f32, 3.0].into(), [9u16].into()), 26),
        ("of_nested", Arg::fields([Arg::fields([7i64.into()])]), 7),
        ("of_grid", Arg::fields([Arg::fields([1.into(), 2.into()])]), 2 << 32 | 1),
        ("of_tail", Arg::fields([7.into(), none()]), 7),
        ("of_switches", Arg::fields([true.into()]), 1),
    ];
    assert_shown(&stream, cases);
    Ok(())
}

#[test]
fn memory_fits_by_size() -> Result<()> {
    let stream = stream();
    let mut words = Buffer::from_slice(&stream, &[1u32, 0, 3, 0, 0, 0])?;
    let shared = SvmBuffer::from_slice(&stream, &[7u32, 0])?;
    let all = 3 << 64 | 1;
    fn cast<T: DeviceCopy>(words: &Buffer<u32>) -> Arg<'_> {
        words.slice(..).cast::<T>().unwrap().into()
    }
    let cases = [
        ("to_nested", cast::<i64>(&words), 1),
        ("to_bits", cast::<u32>(&words), 1),
        ("to_grid", cast::<i32>(&words), 1),
        ("to_float4", cast::<f32>(&words), all),
        ("to_float4", cast::<[u8; 4]>(&words), all),
        ("to_wide", cast::<f64>(&words), all),
        ("to_wide", cast::<[f32; 3]>(&words), all),
        ("to_mode", cast::<i32>(&words), 1),
        ("to_char", cast::<u8>(&words), 1),
        ("to_bool", cast::<u8>(&words), 1),
        ("to_long", cast::<[f32; 2]>(&words), 1),
        ("to_pair", cast::<Words>(&words), 1),
        // The bytes of an address, in any value of their size.
        ("to_long", shared.device_ptr().into(), 7),
        ("to_long", [shared.device_ptr()].into(), 7),
    ];
    assert_shown(&stream, cases);
    assert_shown(&stream, [("to_bits", (&mut words).into(), 1)]);
    Ok(())
}

#[test]
fn a_number_of_another_kind_does_not_fit_by_size() {
    let stream = stream();
    let cases = [
        ("of_dims", Arg::from(7u64)),
        ("of_nested", 7f64.into()),
        ("of_grid", 7i64.into()),
        ("of_bits", 1f32.into()),
        ("of_char", true.into()),
        ("of_bool", 1u8.into()),
        ("of_bool", [1u8].into()),
        ("to_long", 0u64.into()),
    ];
    for (name, arg) in cases {
        assert_refused(shown(&stream, name, arg), "but its type in C++ is");
    }
}

#[test]
fn a_variable_fits_by_size_at_each_level() -> Result<()> {
    fn read<T: DeviceCopy>(stream: &Stream, name: &str) -> Result<Vec<T>> {
        sized::module().variable(name)?.to_vec(stream)
    }
    let stream = stream();
    assert_eq!(read::<i32>(&stream, "table")?, [1, 2, 3, 4]);
    assert_eq!(read::<[u16; 2]>(&stream, "table")?, [[1, 0], [2, 0], [3, 0], [4, 0]]);
    assert_eq!(read::<[u32; 2]>(&stream, "table")?, [[1, 2], [3, 4]]);
    assert_eq!(read::<[u32; 4]>(&stream, "table")?, [[1, 2, 3, 4]]);
    assert_eq!(read::<i64>(&stream, "single")?, [5]);
    assert_eq!(read::<u32>(&stream, "packed")?, [0x0201, 0x0403]);
    assert_eq!(read::<i32>(&stream, "modes")?, [1, 0]);
    assert_eq!(read::<u8>(&stream, "switches")?, [0, 1]);
    assert_refused(read::<u32>(&stream, "table"), "`table`");
    Ok(())
}

#[test]
fn an_integer_of_llvm_ir_takes_either_sign() -> Result<()> {
    #[kernel(source = "kernels/triple.ll")]
    mod ir {}

    let stream = stream();
    let (triple, mut out) = (ir::module().kernel("triple")?, Buffer::<i32>::zeroed(&stream, 3)?);
    for (index, value) in [Arg::from(-1), 2u32.into(), [3u16, 0].into()].into_iter().enumerate() {
        let args = [value, out.slice_mut(index..).into()];
        // SAFETY: the kernel writes one element.
        unsafe { triple.launch(&stream, LaunchConfig::new(1, 1), &args) }?;
    }
    assert_eq!(out.to_vec(&stream)?, [-3, 6, 9]);
    Ok(())
}
