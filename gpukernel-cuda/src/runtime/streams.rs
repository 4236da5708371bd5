//! Streams and their host functions.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::Arc;

use super::last_error::call;
use super::per_thread::per_thread;
use crate::ffi::{HostFunction, In, Out};
use crate::model::{Code, Event, Stream, Work, memory};

type Callback = Option<extern "C" fn(usize, Code, usize)>;

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreate(to: Out<usize>) -> Code {
    cudaStreamCreateWithFlags(to, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithFlags(to: Out<usize>, flags: c_uint) -> Code {
    call(|| to.set_with(|| Stream::create(flags)))
}

/// A priority is brought into the device's range, which has only zero.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamCreateWithPriority(to: Out<usize>, flags: c_uint, _: c_int) -> Code {
    cudaStreamCreateWithFlags(to, flags)
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetPriority(stream: usize, to: Out<c_int>) -> Code {
    call(|| to.set_with(|| Stream::find(stream).map(|_| 0)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetFlags(stream: usize, to: Out<c_uint>) -> Code {
    call(|| to.set_with(|| Ok(Stream::find(stream)?.flags())))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamGetId(stream: usize, to: Out<u64>) -> Code {
    call(|| to.set_with(|| Ok(Stream::find(stream)?.id)))
}

/// Every attribute of a stream is a hint, which OpenCL has no way to pass on.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamSetAttribute(stream: usize, which: c_int, value: In<c_void>) -> Code {
    call(|| {
        Stream::find(stream).and(value.get())?;
        Code::INVALID_VALUE.unless(matches!(which, 1 | 3 | 8..=10))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamDestroy(stream: usize) -> Code {
    call(|| Stream::destroy(stream))
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamSynchronize(stream: usize) -> Code {
    call(|| Stream::find(stream)?.synchronize())
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamQuery(stream: usize) -> Code {
    call(|| Stream::find(stream)?.query())
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamWaitEvent(stream: usize, event: usize, flags: c_uint) -> Code {
    call(|| {
        let (stream, event) = (Stream::find(stream)?, Event::find(event)?);
        event.hold_back(&stream, flags)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaStreamAddCallback(
    stream: usize,
    callback: Callback,
    data: usize,
    flags: c_uint,
) -> Code {
    call(|| {
        let callback = callback.filter(|_| flags == 0).ok_or(Code::INVALID_VALUE)?;
        Stream::find(stream)?
            .uncaptured()?
            .call(Arc::new(move |fault| callback(stream, fault, data)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaLaunchHostFunc(stream: usize, function: HostFunction, data: usize) -> Code {
    call(|| Stream::find(stream)?.submit(&Work::Host(function.with(data)?)))
}

/// The host may always use managed memory, so it does not matter which stream has it.
#[unsafe(no_mangle)]
extern "C" fn cudaStreamAttachMemAsync(
    stream: usize,
    start: u64,
    size: usize,
    flags: c_uint,
) -> Code {
    call(|| {
        Stream::find(stream)?.device().check()?;
        Code::INVALID_VALUE.unless(matches!(flags, 1 | 2 | 4))?;
        memory::check_managed(start, size.max(1))
    })
}

per_thread! {
    cudaStreamGetPriority(stream: usize, to: Out<c_int>);
    cudaStreamGetFlags(stream: usize, to: Out<c_uint>);
    cudaStreamGetId(stream: usize, to: Out<u64>);
    cudaStreamSetAttribute(stream: usize, which: c_int, value: In<c_void>);
    cudaStreamSynchronize(stream: usize);
    cudaStreamQuery(stream: usize);
    cudaStreamWaitEvent(stream: usize, event: usize, flags: c_uint);
    cudaStreamAddCallback(stream: usize, callback: Callback, data: usize, flags: c_uint);
    cudaLaunchHostFunc(stream: usize, function: HostFunction, data: usize);
    cudaStreamAttachMemAsync(stream: usize, start: u64, size: usize, flags: c_uint);
}
