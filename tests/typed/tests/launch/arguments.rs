//! What the parameters of a `fn` declaration accept.

use std::sync::Arc;

use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::{kernel, Buffer, Error, KernelArg, Local, Ptr, Result, SvmBuffer, NULL};

use crate::{run, stream};

/// Adds `a * x` to `y`.
#[kernel(source = "kernels/arguments.cu")]
pub fn saxpy(n: i32, a: f32, x: &[f32], y: &mut [f32]);

#[test]
fn buffers_and_views() -> Result<()> {
    let stream = stream();
    let mut x = Buffer::from_slice(&stream, &[1.0, 2.0, 3.0, 4.0])?;
    let mut y = Buffer::zeroed(&stream, 4)?;
    run!(saxpy, stream, 4, 4, 1.0, &x, &mut y);
    run!(saxpy, stream, 4, 4, 1.0, &mut x, &mut y);
    run!(saxpy, stream, 4, 2, 10.0, x.slice(1..3), y.slice_mut(2..));
    assert_eq!(y.to_vec(&stream)?, [2.0, 4.0, 26.0, 38.0]);

    let (view, mut view_mut) = (x.slice(3..), y.slice_mut(..1));
    run!(saxpy, stream, 4, 1, 1.0, &view, &mut view_mut);
    run!(saxpy, stream, 4, 1, 1.0, view, view_mut);
    run!(saxpy, stream, 4, 2, 100.0, &Arc::new(x), &mut y);
    assert_eq!(y.to_vec(&stream)?, [110.0, 204.0, 26.0, 38.0]);
    Ok(())
}

#[test]
fn one_buffer_twice() -> Result<()> {
    let stream = stream();
    let mut buffer = SvmBuffer::from_slice(&stream, &[1.0, 2.0, 3.0])?;
    let io = buffer.aliased();
    run!(saxpy, stream, 3, 3, 2.0, io, io);
    run!(saxpy, stream, 3, 1, 1.0, io, io.slice(2..));
    assert_eq!(buffer.to_vec(&stream)?, [3.0, 6.0, 12.0]);
    Ok(())
}

#[test]
fn null_pointers() -> Result<()> {
    #[kernel(source = "kernels/arguments.cu")]
    fn optional(r#in: Option<&[f32]>, out: Option<&mut [f32]>, _: &mut [i32]);

    let stream = stream();
    let x = Buffer::from_slice(&stream, &[5.0, 6.0])?;
    let mut y = Buffer::zeroed(&stream, 2)?;
    let mut nulls = Buffer::from_slice(&stream, &[-1; 6])?;
    run!(optional, stream, 1, None, None, nulls.slice_mut(0..));
    run!(optional, stream, 1, NULL, &mut y, nulls.slice_mut(1..));
    run!(optional, stream, 1, &x, NULL, nulls.slice_mut(2..));
    run!(optional, stream, 1, Some(&x), Some(&mut y), nulls.slice_mut(3..));
    let second = Ptr::from(Some(x.slice(1..)));
    run!(optional, stream, 1, second, y.slice_mut(1..), nulls.slice_mut(4..));
    assert_eq!(nulls.to_vec(&stream)?, [3, 1, 2, 0, 0, -1]);
    assert_eq!(y.to_vec(&stream)?, [5.0, 6.0]);
    Ok(())
}

#[test]
fn every_kind_of_scalar() -> Result<()> {
    type Real = f64;

    #[derive(KernelArg)]
    enum Sign {
        Minus = -1,
    }

    #[kernel(source = "kernels/arguments.cu")]
    fn scalars(
        flag: bool,
        sign: Sign,
        letter: u8,
        size: usize,
        step: isize,
        h: f16,
        b: bf16,
        d: Real,
        out: &mut [Real],
    );

    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 8)?;
    let (h, b) = (f16::from_f32(1.5), bf16::from_f32(-2.0));
    run!(scalars, stream, 1, true, Sign::Minus, 0xfe, 1 << 40, -3, h, b, 0.1, &mut out);
    let expected = [1.0, -1.0, -2.0, 2f64.powi(40), -3.0, 1.5, -2.0, 0.1];
    assert_eq!(out.to_vec(&stream)?, expected);
    Ok(())
}

#[test]
fn untyped_and_vector_elements() -> Result<()> {
    #[kernel(source = "kernels/arguments.cu")]
    fn mixed(raw: &[i32], h: &[f16], v: &[[f32; 4]], scale: [f32; 2], out: &mut [f32]);

    let stream = stream();
    let raw = Buffer::from_slice(&stream, &[100])?;
    let h = Buffer::from_slice(&stream, &[f16::from_f32(0.5)])?;
    let floats = Buffer::from_slice(&stream, &[0f32, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0])?;
    let mut out = Buffer::zeroed(&stream, 1)?;
    let mut from = |start: usize| {
        let v = floats.slice(start..start + 4).cast().expect("4 floats");
        run!(mixed, stream, 1, &raw, &h, v, [0.0, 2.0], &mut out);
        out.to_vec(&stream)
    };
    assert_eq!(from(4)?, [114.5]);
    assert!(matches!(from(1), Err(Error::InvalidArgument(text)) if text.contains("16 bytes")));
    Ok(())
}

#[test]
fn templates_and_overloads() -> Result<()> {
    type Real = f32;

    #[kernel(source = "kernels/arguments.cu", name = "scale<float, 4>")]
    fn quadruple(values: &mut [f32]);
    #[kernel(source = "kernels/arguments.cu", name = "fill")]
    fn fill_int(out: &mut [i32], value: i32);
    #[kernel(source = "kernels/arguments.cu", name = "fill")]
    fn fill_real(out: &mut [Real], value: Real);

    let stream = stream();
    let (mut int, mut real) = (Buffer::zeroed(&stream, 1)?, Buffer::zeroed(&stream, 1)?);
    run!(fill_int, stream, 1, &mut int, 3);
    run!(fill_real, stream, 1, &mut real, 3.0);
    run!(quadruple, stream, 1, &mut real);
    assert_eq!((int.to_vec(&stream)?[0], real.to_vec(&stream)?[0]), (3, 14.0));
    assert_eq!(fill_int::module().kernels().count(), 1);
    Ok(())
}

#[test]
fn inline_code_and_defines() -> Result<()> {
    #[kernel(
        code = r#"__global__ void loop(int* out) { *out = OWN + PACKAGE_BIAS; }"#,
        defines = ["OWN=30"]
    )]
    fn r#loop(out: &mut [i32]);

    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 1)?;
    run!(r#loop, stream, 1, &mut out);
    assert_eq!(out.to_vec(&stream)?, [37]);
    Ok(())
}

#[test]
fn a_specialised_parameter_may_change() -> Result<()> {
    #[kernel(source = "kernels/arguments.cu", defines = ["OWN_VARIABLES"])]
    fn weigh(#[specialize] count: i32, out: &mut [i32]);

    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 3)?;
    for (index, count) in [2, 3, 2].into_iter().enumerate() {
        run!(weigh, stream, 1, count, out.slice_mut(index..));
    }
    assert_eq!(out.to_vec(&stream)?, [3, 6, 3]);
    let launches = weigh::module().variable::<u32>("launches")?;
    assert_eq!(launches.read(&stream)?, 3);
    assert!(saxpy::module().variable::<u32>("launches").is_err());
    Ok(())
}

#[test]
fn local_memory_of_opencl_c() -> Result<()> {
    #[kernel(source = "kernels/reverse.cl")]
    fn reverse(input: &[f32], out: &mut [f32], tile: Local<f32>);

    let stream = stream();
    let input = Buffer::from_slice(&stream, &[0.0, 1.0, 2.0, 3.0])?;
    let mut out = Buffer::zeroed(&stream, 3)?;
    run!(reverse, stream, 3, input.slice(1..), &mut out, Local::new(3));
    assert_eq!(out.to_vec(&stream)?, [3.0, 2.0, 1.0]);
    Ok(())
}

#[test]
fn llvm_ir_as_the_source() -> Result<()> {
    #[kernel(source = "kernels/triple.ll")]
    fn triple(value: i32, out: &mut [i32]);

    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 1)?;
    run!(triple, stream, 1, 14, &mut out);
    assert_eq!(out.to_vec(&stream)?, [42]);
    Ok(())
}
