//! Streams, events and host functions.

use std::sync::Arc;

use super::context::{self, Context, stream};
use super::entry::api;
use crate::ffi::{HostFunction, Out};
use crate::model::{Code, Event, Result, Stream, Work};

type Callback = Option<extern "C" fn(usize, Code, usize)>;

/// Makes something that the current context owns.
fn create(
    out: Out<usize>,
    make: impl FnOnce() -> Result<usize>,
    destroy: fn(usize) -> Result<()>,
) -> Result<()> {
    let context = Context::current()?;
    out.set_with(|| make().inspect(|&handle| context.own(handle as u64, move || destroy(handle))))
}

fn elapsed(out: Out<f32>, start: usize, end: usize) -> Result<()> {
    out.set_with(|| Event::find(end)?.elapsed_since(&*Event::find(start)?))
}

api!(
    fn cuStreamCreate(out: Out<usize>, flags: u32) {
        create(out, || Stream::create(flags), Stream::destroy)
    }

    /// There is one priority, to which any other is clamped.
    fn cuStreamCreateWithPriority(out: Out<usize>, flags: u32, _priority: i32) {
        create(out, || Stream::create(flags), Stream::destroy)
    }

    fn cuStreamDestroy_v2(handle: usize) {
        context::disown(handle as u64);
        Stream::destroy(handle)
    }

    #[twin("_ptsz")]
    fn cuStreamGetCtx(handle: usize, out: Out<usize>) {
        let device = stream(handle)?.device();
        out.set(match handle {
            0..=2 => Context::current()?.handle,
            _ => context::owner(handle as u64, device),
        })
    }

    #[twin("_ptsz")]
    fn cuStreamGetFlags(handle: usize, out: Out<u32>) {
        out.set(stream(handle)?.flags())
    }

    #[twin("_ptsz")]
    fn cuStreamGetPriority(handle: usize, out: Out<i32>) {
        stream(handle).and_then(|_| out.set(0))
    }

    #[twin("_ptsz")]
    fn cuStreamGetId(handle: usize, out: Out<u64>) {
        out.set(stream(handle)?.id)
    }

    #[twin("_ptsz")]
    fn cuStreamQuery(handle: usize) {
        stream(handle)?.query()
    }

    #[twin("_ptsz")]
    fn cuStreamSynchronize(handle: usize) {
        stream(handle)?.synchronize()
    }

    #[twin("_ptsz")]
    fn cuStreamWaitEvent(handle: usize, event: usize, flags: u32) {
        Event::find(event)?.hold_back(&*stream(handle)?, flags)
    }

    #[twin("_ptsz")]
    fn cuStreamAddCallback(handle: usize, callback: Callback, data: usize, flags: u32) {
        let callback = callback.filter(|_| flags == 0).ok_or(Code::INVALID_VALUE)?;
        stream(handle)?.uncaptured()?.call(Arc::new(move |fault| callback(handle, fault, data)))
    }

    #[twin("_ptsz")]
    fn cuLaunchHostFunc(handle: usize, function: HostFunction, data: usize) {
        stream(handle)?.submit(&Work::Host(function.with(data)?))
    }

    fn cuEventCreate(out: Out<usize>, flags: u32) {
        create(out, || Event::create(flags), Event::destroy)
    }

    fn cuEventDestroy_v2(event: usize) {
        context::disown(event as u64);
        Event::destroy(event)
    }

    #[twin("_ptsz")]
    fn cuEventRecord(event: usize, handle: usize) {
        Event::find(event)?.record(&*stream(handle)?, 0)
    }

    #[twin("_ptsz")]
    fn cuEventRecordWithFlags(event: usize, handle: usize, flags: u32) {
        Event::find(event)?.record(&*stream(handle)?, flags)
    }

    fn cuEventQuery(event: usize) {
        Event::find(event)?.query()
    }

    fn cuEventSynchronize(event: usize) {
        Event::find(event)?.synchronize()
    }

    fn cuEventElapsedTime(out: Out<f32>, start: usize, end: usize) {
        elapsed(out, start, end)
    }

    fn cuEventElapsedTime_v2(out: Out<f32>, start: usize, end: usize) {
        elapsed(out, start, end)
    }
);
