//! The `mod` form.

use gpukernel_rt::half::f16;
use gpukernel_rt::{kernel, Buffer, DevicePtr, Result, SvmBuffer, NULL};

use crate::{run, stream};

#[kernel(source = "kernels/arguments.cu", specialize = ["saxpy::a", "count"])]
mod ops {
    pub const ANSWER: f32 = 42.0;

    #[gpukernel_rt::kernel(source = "kernels/arguments.cu", name = "scale<float, 4>")]
    pub fn scale(values: &mut [f32]);
}

#[kernel(source = "kernels/structs.cu", only = ["comb*", "total", "advance"])]
mod structs {}

#[kernel(source = "kernels/names.cu")]
mod names {}

#[test]
fn any_pointer_may_be_null() -> Result<()> {
    let stream = stream();
    let x = Buffer::from_slice(&stream, &[ops::ANSWER])?;
    let mut y = Buffer::zeroed(&stream, 1)?;
    let mut nulls = Buffer::zeroed(&stream, 3)?;
    run!(ops::optional, stream, 1, None, NULL, &mut nulls);
    run!(ops::optional, stream, 1, x.slice(..), None, nulls.slice_mut(1..));
    run!(ops::optional, stream, 1, Some(&x), Some(&mut y), nulls.slice_mut(2..));
    run!(ops::saxpy, stream, 1, 1, 2.0, &x, &mut y);
    run!(ops::scale, stream, 1, &mut y);
    assert_eq!(nulls.to_vec(&stream)?, [3, 2, 0]);
    assert_eq!(y.to_vec(&stream)?, [504.0]);
    Ok(())
}

#[test]
fn elements_with_several_spellings() -> Result<()> {
    let stream = stream();
    let raw = Buffer::from_slice(&stream, &[100i32])?;
    let mut out = Buffer::zeroed(&stream, 2)?;
    let scale = ops::float2 { x: 0.0, y: 2.0 };

    let h = Buffer::from_slice(&stream, &[f16::ONE])?;
    let v = Buffer::from_slice(&stream, &[ops::float4::from([0.0, 0.0, 0.0, 3.0])])?;
    run!(ops::mixed, stream, 1, &raw, Some(&h), &v, scale, &mut out);

    let h = Buffer::from_slice(&stream, &[0x3800u16])?;
    let v = Buffer::from_slice(&stream, &[[5f32; 4]])?;
    run!(ops::mixed, stream, 1, &raw, &h, &v, scale, out.slice_mut(1..));
    assert_eq!(out.to_vec(&stream)?, [107.0, 110.5]);

    // This only has to infer.
    let _ = || -> Result<()> {
        run!(ops::mixed, stream, 1, None, None, None, scale, None);
        Ok(())
    };
    Ok(())
}

#[test]
fn variables() -> Result<()> {
    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 1)?;
    ops::weights()?.write_slice(&stream, &[10, 20])?;
    run!(ops::weigh, stream, 1, 3, &mut out);
    assert_eq!(out.to_vec(&stream)?, [33]);
    assert_eq!(ops::launches()?.read(&stream)?, 1);
    assert!(ops::module().kernel("saxpy").is_ok());
    Ok(())
}

#[test]
fn structs_with_pointers() -> Result<()> {
    let stream = stream();
    let x = Buffer::from_slice(&stream, &[2.0, 3.0])?;
    let (mut first, mut second) = (Buffer::zeroed(&stream, 1)?, Buffer::zeroed(&stream, 2)?);
    let term = |at: usize, weight| structs::Term { data: x.slice(at..).into(), weight };
    let job = structs::Job {
        negate: true,
        terms: [[term(0, 1.0), term(1, 1.0)], [term(1, 2.0), term(1, 1.0)]],
        combine: structs::Combine::Multiply,
        outputs: [(&mut first).into(), second.slice_mut(1..).into()],
        ..Default::default()
    };
    run!(structs::combine, stream, 1, job);
    assert_eq!(first.to_vec(&stream)?, [-6.0]);
    assert_eq!(second.to_vec(&stream)?, [0.0, -18.0]);

    let last = structs::NodeInMemory { next: DevicePtr::null(), value: 4 };
    let tail = SvmBuffer::from_slice(&stream, &[last])?;
    let head = structs::Node { next: (&tail).into(), value: 1 };
    let mut out = Buffer::zeroed(&stream, 1)?;
    run!(structs::total, stream, 1, head, &tail, &mut out);
    assert_eq!(out.to_vec(&stream)?, [405]);
    Ok(())
}

#[test]
fn names_that_rust_lacks() -> Result<()> {
    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 5)?;
    run!(names::r#match, stream, 1, 1, 2, 3, 4, 5, 6, &mut out);
    run!(names::self__2, stream, 1, out.slice_mut(1..));
    run!(names::self_, stream, 1, out.slice_mut(2..));
    run!(names::module, stream, 1, out.slice_mut(3..));
    run!(names::größe, stream, 1, out.slice_mut(4..));
    assert_eq!(out.to_vec(&stream)?, [54321, 1, 2, 3, 4]);

    let mut out = Buffer::zeroed(&stream, 1)?;
    let by = names::geo::flat::Point { x: 5.0, y: 2.0 };
    run!(names::geo::flat::shift, stream, 1, by, &mut out);
    assert_eq!(out.to_vec(&stream)?, [3.0]);
    Ok(())
}

#[test]
fn names_and_literals_stay_text_in_opencl_c() -> Result<()> {
    let stream = stream();
    let mut out = Buffer::zeroed(&stream, 2)?;
    run!(names::kernel, stream, 1, 3, 4, &mut out);
    run!(names::barrier, stream, 1, out.slice_mut(1..));
    assert_eq!(out.to_vec(&stream)?, [19, 5]);

    let mut text = Buffer::<u8>::zeroed(&stream, 12)?;
    run!(names::quote, stream, 12, &mut text);
    assert_eq!(text.to_vec(&stream)?, b"*/\"#\\\n??/{}\xe9");
    Ok(())
}

#[test]
fn unions_and_packed_structs() -> Result<()> {
    let stream = stream();
    let mut result = names::Result_2::default();
    result.anonymous.whole = 7 << 16;
    result.range.high = 10;
    let record = names::Record { tag: 0, count: 5, word: names::Word { real: 1.0 } };
    let records = Buffer::from_slice(&stream, &[Default::default(), record])?;
    let mut out = Buffer::zeroed(&stream, 2)?;
    run!(names::Result, stream, 1, result, &records, &mut out);
    assert_eq!(out.to_vec(&stream)?, [17, 0x3f80_0005]);
    Ok(())
}

#[test]
fn a_template_instance_takes_a_generated_type() -> Result<()> {
    #[kernel(source = "kernels/names.cu")]
    fn evaluate(evaluator: names::Evaluator<'_>);

    let stream = stream();
    let x = Buffer::from_slice(&stream, &[1.0, 2.0, 3.0])?;
    let mut out = Buffer::zeroed(&stream, 1)?;
    let evaluator = names::Evaluator {
        data: (&x).into(),
        shape: [2, 0],
        result: (&mut out).into(),
        ..Default::default()
    };
    run!(evaluate, stream, 1, evaluator);
    assert_eq!(out.to_vec(&stream)?, [6.0]);
    Ok(())
}

#[test]
fn a_struct_that_no_parameter_names_is_generated() -> Result<()> {
    let stream = stream();
    let mut values = [names::Untyped::default(); 2];
    values[1].value = 2.5;
    let input = Buffer::from_slice(&stream, &values)?;
    let mut out = Buffer::<f64>::zeroed(&stream, 1)?;
    run!(names::untyped, stream, 1, &input, &mut out);
    assert_eq!(out.to_vec(&stream)?, [2.5]);
    Ok(())
}
