//! What generic code could rely on.

use std::ffi::c_void;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::marker::PhantomData;
use std::ops::DerefMut;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::rc::Rc;
use std::sync::Arc;

use gpukernel_rt::half::{bf16, f16};
use gpukernel_rt::*;

macro_rules! implement {
    ($([$($bounds:tt)*] $($ty:ty),*;)*) => {$({
        fn holds<T: $($bounds)*>() {}
        $(holds::<$ty>();)*
    })*};
}

pub fn check() {
    implement! {
        [Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe]
            Aliased<i32>, Arg, Buffer<i32>, Device, DeviceKind, DevicePtr<i32>, Dim3, Error, Event, Fault, Kernel,
            LaunchConfig, Limits, Local<i32>, Lowering, Module, Null, PinnedBuffer<i32>, Ptr<i32>, PtrMut<i32>,
            Stream, SvmBuffer<i32>, Variable<i32>, View<i32>, ViewMut<i32>;
        [Clone] Error, Event, Kernel, Module, Stream, Variable<i32>;
        [Clone + Eq] Device, Fault, Limits;
        [Copy] Aliased<i32>, Ptr<i32>, View<i32>;
        [Copy + Eq] DevicePtr<i32>, Local<i32>, Null;
        [Copy + Eq + Hash] DeviceKind, Dim3, LaunchConfig, Lowering;
        [Default] DevicePtr<i32>, Null, Ptr<i32>, PtrMut<i32>;
        [Display] DeviceKind, Dim3, Kernel, Lowering;
        [std::error::Error] Error, Fault;
        [DerefMut<Target = [i32]>] PinnedBuffer<i32>;
        [DeviceCopy]
            i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize, f16, bf16, f32, f64, [[f32; 2]; 3], (),
            DevicePtr<i32>, PhantomData<String>;
        [KernelArg] i32, bool, Null, Local<i32>, Ptr<i32>, PtrMut<Like<c_void>>, Option<View<i32>>, Option<&Buffer<i32>>;
        [SliceArg<i32> + NullableArg<i32> + NullableArg<Like<c_void>> + KernelArg + Into<Ptr<'static, i32>>]
            View<i32>, &View<i32>, &ViewMut<i32>, &Buffer<i32>, &&Buffer<i32>, &&mut Buffer<i32>, &Arc<Buffer<i32>>,
            &Rc<Buffer<i32>>, &SvmBuffer<i32>, &Arc<SvmBuffer<i32>>;
        [SliceArg<i32> + SliceMutArg<i32> + NullableMutArg<i32> + KernelArg + Into<PtrMut<'static, i32>>]
            ViewMut<i32>, &mut ViewMut<i32>, Aliased<i32>, &Aliased<i32>, &mut Buffer<i32>, &mut &mut Buffer<i32>,
            &mut SvmBuffer<i32>;
        [NullableArg<i32> + Into<Ptr<'static, i32>>] Null, Ptr<i32>, Option<&Buffer<i32>>;
        [NullableMutArg<i32> + Into<PtrMut<'static, i32>>] Null, PtrMut<i32>, Option<&mut Buffer<i32>>;
        [NullableArg<Like<f16>> + NullableArg<Like<bf16>> + NullableArg<Like<i16>>] &Buffer<u16>;
        [Into<View<'static, i32>>] &Buffer<i32>, &SvmBuffer<i32>, &View<i32>, &ViewMut<i32>;
        [Into<Arg<'static>>]
            i32, bool, Null, &Buffer<i32>, &mut Buffer<i32>, &Arc<Buffer<i32>>, &SvmBuffer<i32>, &mut SvmBuffer<i32>,
            View<i32>, &View<i32>, ViewMut<i32>, &ViewMut<i32>, &mut ViewMut<i32>, Aliased<i32>;
    }
}
