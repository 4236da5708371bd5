use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::*;

#[kernel(source = "kernels/ops.cu", only = ["affine", "work", "all::*"], specialize = ["affine::n"])]
pub mod ops {
    pub const KEPT: i32 = 1;
}

#[derive(Clone, Copy, KernelArg)]
enum Mode {
    Add,
    Negate,
}

#[derive(KernelArg)]
struct Job<'a> {
    inputs: [View<'a, i32>; 2],
    output: Option<ViewMut<'a, i32>>,
    doubles: bool,
    mode: Mode,
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Particle {
    position: [f32; 3],
    mass: f32,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct ByHand(pub [i16; 2]);

// SAFETY: it has no padding, and any bits are a value.
unsafe impl DeviceCopy for ByHand {}

#[kernel(source = "kernels/ops.cu")]
fn affine(#[specialize] n: i32, input: Option<&[i32]>, out: Option<&mut [i32]>);

#[kernel(source = "kernels/ops.cu")]
fn work(job: Job<'_>);

#[kernel(source = "kernels/ops.cu", name = "all::match")]
fn everything(
    c: u8,
    wide: usize,
    on: bool,
    h: f16,
    b: u16,
    v: [f32; 4],
    p: Particle,
    w: ByHand,
    held: f64,
    flags: &mut [ops::Flags],
    raw: &[i32],
    text: &[i8],
    halves: &[u16],
    node: &[ops::Node],
    out: &mut [i32],
);

#[kernel(source = "kernels/ops.cu", name = "scale<int, 3>")]
fn scale(values: &mut [i32]);

#[kernel(
    code = r#"#include "extra.h"
    consteval int year() { return __cplusplus / 100; }
    __global__ void options(int* out) { *out = year() + __CUDA_ARCH__ + STEP + EXTRA + ON; }"#,
    defines = ["STEP=30", "ON"], include = ["${MORE}"], std = "c++20", arch = "sm_90", fast_math = true
)]
fn options(out: &mut [i32]);

#[kernel(source = "kernels/reverse.cl")]
pub fn reverse(values: &mut [i32], tile: Local<i32>);

#[kernel(source = "${CARGO_MANIFEST_DIR}/kernels/triple.ll")]
fn triple(value: i32, out: &mut [i32]);

pub fn run(stream: &Stream) -> Result<()> {
    let (one, two) = (LaunchConfig::new(1, 1), LaunchConfig::new(1, 2));
    let input = Buffer::from_slice(stream, &[10, 20])?;
    let mut out = Buffer::<i32>::zeroed(stream, 2)?;
    // SAFETY: each kernel stays within the elements that it is given.
    macro_rules! gives {
        ($expected:expr, $($kernel:ident)::+($($argument:expr),*)) => {
            unsafe { $($kernel)::+::launch(stream, $($argument),*)? };
            assert_eq!(out.to_vec(stream)?, $expected);
        };
    }

    gives!([21, 41], affine(two, 2, Some(&input), &mut out));
    gives!([1, 41], affine(two, 1, None, Some(&mut out)));
    gives!([1, 41], affine(two, 0, Ptr::from(Some(input.slice(..))), PtrMut::from(NULL)));
    let weights: Variable<i32> = ops::weights()?;
    weights.write_slice(stream, &[2, 3])?;
    gives!([41, 121], ops::affine(two, 2, &input, &mut out));
    assert!(weights.to_vec(stream)? == [2, 3] && weights.len() == 2 && !weights.is_empty());
    ops::calls()?.write(stream, &ops::KEPT)?;
    gives!([1, 1], ops::affine(two, 2, NULL, out.aliased()));
    assert_eq!(ops::module().variable::<i32>("calls")?.read(stream)?, 2);
    assert_eq!(affine::module().kernel("affine")?.name(), "affine");

    let inputs = [input.slice(..1), input.slice(1..)];
    gives!(
        [-60, 1],
        work(
            one,
            Job { inputs, output: Some(out.slice_mut(..)), doubles: true, mode: Mode::Negate }
        )
    );
    gives!([-60, 1], work(one, Job { inputs, output: None, doubles: false, mode: Mode::Add }));
    let (inputs, mode) = (inputs.map(Into::into), ops::Mode(ops::Mode::Add.0));
    gives!(
        [30, 1],
        ops::work(one, ops::Job { inputs, output: (&mut out).into(), mode, ..Default::default() })
    );
    gives!([3, 90], scale(two.shared_bytes(8), &mut out));
    gives!([90, 3], reverse(two, &mut out, Local::new(2)));
    gives!([90, 21], triple(one, 7, out.slice_mut(1..)));
    gives!([2020 + 900 + 30 + 100 + 1, 21], options(one, &mut out));

    // The terms are 1 to 15, but that `on` and `flags.on` are 1 in place of 3 and 11.
    let mut flags = ops::Flags::default();
    flags.on = 1;
    flags.set_high(10);
    assert_eq!((flags.low(), flags.high()), (0, 10));
    let mut flags = Buffer::from_slice(stream, &[flags])?;
    let last = SvmBuffer::from_slice(stream, &[ops::Node { next: DevicePtr::null(), value: 15 }])?;
    let node = Buffer::from_slice(stream, &[ops::Node { next: last.device_ptr(), value: 0 }])?;
    let (raw, text) = (Buffer::from_slice(stream, &[12])?, Buffer::from_slice(stream, &[13i8])?);
    let halves = Buffer::from_slice(stream, &[f16::from_f32(14.0).to_bits()])?;
    let (h, b) = (f16::from_f32(4.0), bf16::from_f32(5.0));
    let (v, p) = ([0.0, 0.0, 0.0, 6.0], Particle { position: [0.0; 3], mass: 7.0 });
    gives!(
        [108, 21],
        everything(
            one,
            1,
            2,
            true,
            h,
            b.to_bits(),
            v,
            p,
            ByHand([0, 8]),
            9.0,
            &mut flags,
            &raw,
            &text,
            &halves,
            &node,
            &mut out
        )
    );
    let (v, p) = (
        ops::float4 { w: 6.0, ..Default::default() },
        ops::Particle { mass: 7.0, ..Default::default() },
    );
    let (w, held): (_, ops::Box) = (ops::Word { halves: [0, 8] }, ops::Box_double { held: 9.0 });
    gives!(
        [108, 108],
        ops::all::r#match(
            one,
            1,
            2,
            true,
            h,
            b,
            v,
            p,
            w,
            held,
            &mut flags,
            &raw,
            &text,
            &halves,
            &node,
            out.slice_mut(1..)
        )
    );
    Ok(())
}
