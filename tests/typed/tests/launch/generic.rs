//! Generic declarations.

use gpukernel_rt::half::{self, f16};
use gpukernel_rt::{
    kernel, Buffer, DeviceCopy, HasInstance, Instance, KernelArg, LaunchConfig, Result, View, NULL,
};

use crate::stream;

#[kernel(
    source = "kernels/generic.cu",
    name = "axpy<T, STEP>",
    instances(T = [f32, f16, i64, half::bf16], STEP = [1, 4])
)]
fn axpy<T, const STEP: usize>(#[specialize] n: i32, a: T, x: &[T], y: &mut [T]);

/// `a * x + x`, at every `STEP`th element.
fn stepped<T: DeviceCopy, const STEP: usize>(a: T, x: [T; 5]) -> Result<Vec<T>>
where
    axpy<T, STEP>: Instance,
{
    let stream = stream();
    let (x, mut y) = (Buffer::from_slice(&stream, &x)?, Buffer::from_slice(&stream, &x)?);
    // SAFETY: both buffers have 5 elements.
    unsafe { axpy::<T, STEP>::launch(&stream, LaunchConfig::new(1, 8), 5, a, &x, &mut y)? };
    y.to_vec(&stream)
}

#[test]
fn a_generic_function_launches_the_instance_of_its_arguments() -> Result<()> {
    let x = [1.0, 2.0, 3.0, 4.0, 5.0];
    assert_eq!(stepped::<f32, 4>(2.0, x)?, [3.0, 2.0, 3.0, 4.0, 15.0]);
    let halves = stepped::<_, 1>(f16::from_f32(0.5), x.map(f16::from_f32))?;
    assert_eq!(halves, x.map(|x| f16::from_f32(1.5 * x)));
    assert_eq!(
        stepped::<i64, 4>(1 << 40, [1, 2, 3, 4, -1])?,
        [(1 << 40) + 1, 2, 3, 4, -(1 << 40) - 1]
    );
    let kernel = axpy::<half::bf16, 1>::module().kernels().next().unwrap();
    assert_eq!(kernel.name(), "axpy<__nv_bfloat16, 1>");
    Ok(())
}

#[derive(KernelArg)]
struct Square;

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Shift {
    by: i32,
}

#[derive(KernelArg)]
struct Gather<'a, T: DeviceCopy> {
    table: View<'a, T>,
}

#[kernel(
    source = "kernels/generic.cu",
    name = "ops::map<F, 10, OFFSET, NEGATE>",
    instances(
        F = [Square, Shift as "ops::Shift", Gather<'_, i32>],
        (OFFSET, NEGATE) = [(-3, false), (2, true)],
    )
)]
fn map<const NEGATE: bool, F, const OFFSET: i32>(f: F, out: &mut [i32]);

#[test]
fn functors_and_constants_reach_their_template_parameters() -> Result<()> {
    let (stream, config) = (stream(), LaunchConfig::new(1, 3));
    let table = Buffer::from_slice(&stream, &[7, 8, 9])?;
    let mut out = Buffer::<i32>::zeroed(&stream, 9)?;
    // SAFETY: each of the three threads has an element of each view.
    unsafe {
        map::<false, _, -3>::launch(&stream, config, Square, out.slice_mut(..3))?;
        map::<true, _, 2>::launch(&stream, config, Shift { by: 4 }, out.slice_mut(3..6))?;
        let gather = Gather { table: table.slice(..) };
        map::<true, _, 2>::launch(&stream, config, gather, out.slice_mut(6..))?;
    }
    assert_eq!(out.to_vec(&stream)?, [-3, 7, 37, -42, -52, -62, -72, -82, -92]);
    Ok(())
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Params<T> {
    bias: T,
    count: i32,
}

type Real = f64;

#[kernel(source = "kernels/generic.cu", instances(T = [Real as "double", u16], N = [3]))]
fn weigh<'a, T: DeviceCopy + 'a, const N: usize>(
    params: Params<T>,
    weights: [T; N],
    extra: Option<&'a [T]>,
    gather: Gather<'a, T>,
    out: &mut [T],
) where
    T: PartialEq;

#[test]
fn parameters_of_every_kind_may_be_generic() -> Result<()> {
    fn weighed<T: DeviceCopy + PartialEq + From<u8>>() -> Result<Vec<T>>
    where
        weigh<T, 3>: Instance,
    {
        let (stream, config) = (stream(), LaunchConfig::new(1, 1));
        let table = Buffer::from_slice(&stream, &[100, 16].map(T::from))?;
        let mut out = Buffer::zeroed(&stream, 2)?;
        let (params, weights) = (Params { bias: 1.into(), count: 2 }, [2, 4, 8].map(T::from));
        let gather = || Gather { table: table.slice(..) };
        // SAFETY: the kernel reads two elements of the table, and writes one.
        unsafe {
            weigh::launch(&stream, config, params, weights, NULL, gather(), &mut out)?;
            weigh::launch(&stream, config, params, weights, &table, gather(), out.slice_mut(1..))?;
        }
        out.to_vec(&stream)
    }
    assert_eq!((weighed::<f64>()?, weighed::<u16>()?), (vec![23.0, 123.0], vec![23, 123]));
    Ok(())
}

/// A library whose bound names no kernel.
mod library {
    use super::*;

    mod kernels {
        /// Adds up `n` elements.
        #[gpukernel_rt::kernel(source = "kernels/generic.cu", instances(T = [i8, f32]))]
        pub fn total<T: super::Element>(n: i32, x: &[T], out: &mut [T::Sum]);
    }

    pub trait Element: DeviceCopy + HasInstance<kernels::total<Self>> {
        type Sum: DeviceCopy;
    }

    impl Element for i8 {
        type Sum = i32;
    }

    impl Element for f32 {
        type Sum = f32;
    }

    pub fn sum<T: Element>(x: [T; 3]) -> Result<T::Sum> {
        let (stream, config) = (stream(), LaunchConfig::new(1, 1));
        let (x, mut out) = (Buffer::from_slice(&stream, &x)?, Buffer::zeroed(&stream, 1)?);
        // SAFETY: there are three elements, and one for the sum.
        unsafe { kernels::total::<T>::launch(&stream, config, 3, &x, &mut out)? };
        Ok(out.to_vec(&stream)?[0])
    }
}

#[test]
fn one_trait_stands_for_a_librarys_kernels() -> Result<()> {
    assert_eq!((library::sum([100i8; 3])?, library::sum([0.5f32; 3])?), (300, 1.5));
    Ok(())
}

macro_rules! declare {
    ($name:ident, $($ty:ty),*) => {
        #[kernel(source = "kernels/generic.cu", instances(V = [$($ty),*]))]
        fn $name<V>(values: &mut [V]);
    };
}
declare!(swap, [f32; 2], [u8; 2]);

#[test]
fn instances_share_their_variables() -> Result<()> {
    let (stream, config) = (stream(), LaunchConfig::new(1, 1));
    let mut floats = Buffer::from_slice(&stream, &[[1f32, 2.0]])?;
    let mut bytes = Buffer::from_slice(&stream, &[[3u8, 4]])?;
    // SAFETY: each buffer has one element.
    unsafe {
        swap::launch(&stream, config, &mut floats)?;
        swap::launch(&stream, config, &mut bytes)?;
    }
    assert_eq!((floats.to_vec(&stream)?, bytes.to_vec(&stream)?), (vec![[2.0, 1.0]], vec![[4, 3]]));
    assert_eq!(swap::<[u8; 2]>::module().variable::<i32>("calls")?.read(&stream)?, 2);
    Ok(())
}

#[test]
fn an_argument_may_be_spelt_as_a_whole_name() {
    #[kernel(source = "kernels/generic.cu", name = "T", instances(T = [f32 as "one_f32", u8 as "one_u8"]))]
    fn one<T>(out: &mut [T]);

    assert_eq!(one::<f32>::module().kernels().next().unwrap().name(), "one_f32");
    assert_eq!(one::<u8>::module().kernels().next().unwrap().name(), "one_u8");
}
