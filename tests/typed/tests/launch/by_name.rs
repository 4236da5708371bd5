//! A launch by name accepts and refuses what a typed one does.

use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::{kernel, Arg, Buffer, DeviceCopy, Error, LaunchConfig, Result, Stream};

use crate::{run, stream};

#[kernel(source = "kernels/by_name.cu")]
pub mod all {}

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
struct Swapped {
    y: f32,
    x: f32,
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

/// `ui/layout.rs` and `ui/parameters.rs` have the declarations that are refused for these reasons.
#[test]
fn what_does_not_compile_is_refused_by_name() -> Result<()> {
    let stream = stream();
    let (integers, mut out) =
        (Buffer::<[i32; 4]>::zeroed(&stream, 1)?, Buffer::<f32>::zeroed(&stream, 1)?);
    let cases = [
        ("vectors", Arg::from(&integers), "`i32`, but its type in C++ is `float`"),
        ("pair", Arg::from([1i32, 2]), "`i32`, but its type in C++ is `float`"),
        ("pair", Arg::from(Swapped { y: 1.0, x: 2.0 }), "has the field `y` where"),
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
    assert_refused(module.variable::<[i32; 4]>("corner"), "`float`");
    assert_refused(module.variable::<Swapped>("pairs"), "`pairs`");
    Ok(())
}
