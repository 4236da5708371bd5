//! Events.

use std::ffi::c_uint;

use super::last_error::call;
use super::per_thread::per_thread;
use crate::ffi::Out;
use crate::model::{Code, Event, Stream};

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreate(to: Out<usize>) -> Code {
    cudaEventCreateWithFlags(to, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventCreateWithFlags(to: Out<usize>, flags: c_uint) -> Code {
    call(|| to.set_with(|| Event::create(flags)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventDestroy(event: usize) -> Code {
    call(|| Event::destroy(event))
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecord(event: usize, stream: usize) -> Code {
    cudaEventRecordWithFlags(event, stream, 0)
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventRecordWithFlags(event: usize, stream: usize, flags: c_uint) -> Code {
    call(|| {
        let (event, stream) = (Event::find(event)?, Stream::find(stream)?);
        event.record(&stream, flags)
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventQuery(event: usize) -> Code {
    call(|| Event::find(event)?.query())
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventSynchronize(event: usize) -> Code {
    call(|| Event::find(event)?.synchronize())
}

#[unsafe(no_mangle)]
extern "C" fn cudaEventElapsedTime(to: Out<f32>, start: usize, end: usize) -> Code {
    call(|| to.set_with(|| Event::find(end)?.elapsed_since(&*Event::find(start)?)))
}

per_thread! {
    cudaEventRecord(event: usize, stream: usize);
    cudaEventRecordWithFlags(event: usize, stream: usize, flags: c_uint);
}
