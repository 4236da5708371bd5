//! Owned OpenCL handles. Unlike opencl3's, they do not panic in `drop` once a device is lost.

use std::ffi::c_void;
use std::ptr;

use cl3::error_codes::{self, ClError};
use cl3::types::{cl_command_queue, cl_event, cl_int, cl_kernel, cl_mem};

use super::{Driver, NdRange, fork};
use crate::error::{Error, Result};

/// Names the OpenCL function behind a failure.
pub(crate) trait During<T> {
    fn during(self, call: &'static str) -> Result<T>;
}

impl<T, E: Into<ClError>> During<T> for Result<T, E> {
    fn during(self, call: &'static str) -> Result<T> {
        self.map_err(|error| match error.into().0 {
            // Drivers allocate lazily, so any command may be the one that finds no room.
            error_codes::CL_MEM_OBJECT_ALLOCATION_FAILURE => {
                Error::OutOfMemory(format!("the device ran out of memory in {call}"))
            }
            code => Error::Driver { call, code },
        })
    }
}

macro_rules! handle {
    ($name:ident, $raw:ty, $release:path) => {
        pub(crate) struct $name($raw);

        impl $name {
            /// # Safety
            ///
            /// The caller gives up one reference to the valid object `raw`.
            pub unsafe fn own(raw: $raw) -> Self {
                Self(raw)
            }

            pub fn get(&self) -> $raw {
                self.0
            }
        }

        impl Drop for $name {
            fn drop(&mut self) {
                if !fork::is_child() {
                    // SAFETY: we own a reference. The driver keeps the object for queued commands.
                    let _ = unsafe { $release(self.0) };
                }
            }
        }

        // SAFETY: every OpenCL call on this kind of object is thread-safe.
        unsafe impl Send for $name {}
        // SAFETY: as for `Send`.
        unsafe impl Sync for $name {}
    };
}

handle!(ClMem, cl_mem, cl3::memory::release_mem_object);
handle!(ClEvent, cl_event, cl3::event::release_event);

impl ClEvent {
    pub fn wait(&self) -> Result<()> {
        fork::check()?;
        cl3::event::wait_for_events(&[self.0]).during("clWaitForEvents")
    }

    /// Whether the command has ended, well or badly.
    pub fn has_ended(&self) -> Result<bool> {
        fork::check()?;
        let status =
            cl3::event::get_event_info(self.0, cl3::event::CL_EVENT_COMMAND_EXECUTION_STATUS);
        Ok(status.during("clGetEventInfo")?.to_int() <= cl3::event::CL_COMPLETE)
    }

    pub fn start_ns(&self, driver: &Driver) -> Result<u64> {
        self.time(cl3::event::CL_PROFILING_COMMAND_START).map(|ticks| driver.nanoseconds(ticks))
    }

    pub fn end_ns(&self, driver: &Driver) -> Result<u64> {
        self.time(cl3::event::CL_PROFILING_COMMAND_END).map(|ticks| driver.nanoseconds(ticks))
    }

    fn time(&self, which: u32) -> Result<u64> {
        fork::check()?;
        let time = cl3::event::get_event_profiling_info(self.0, which);
        Ok(time.during("clGetEventProfilingInfo")?.to_ulong())
    }
}

impl Clone for ClEvent {
    fn clone(&self) -> Self {
        if !fork::is_child() {
            // SAFETY: the event is valid, so retaining it cannot fail.
            let _ = unsafe { cl3::event::retain_event(self.0) };
        }
        Self(self.0)
    }
}

/// An event for everything on a queue so far.
///
/// # Safety
///
/// The queue is valid.
pub(crate) unsafe fn marker(queue: cl_command_queue) -> Result<ClEvent> {
    // SAFETY: the list is empty, and the new event is ours.
    let marker =
        unsafe { cl3::command_queue::enqueue_marker_with_wait_list(queue, 0, ptr::null()) };
    Ok(ClEvent(marker.during("clEnqueueMarkerWithWaitList")?))
}

/// Enqueues a kernel. opencl3 would always make an event, which costs as much as the launch.
///
/// # Safety
///
/// The handles are valid, every argument is set, and the kernel is sound with them over `range`.
#[inline]
pub(crate) unsafe fn enqueue_kernel(
    queue: cl_command_queue,
    kernel: cl_kernel,
    range: &NdRange,
    with_event: bool,
) -> Result<Option<ClEvent>, cl_int> {
    let mut event: cl_event = ptr::null_mut::<c_void>();
    let wanted = if with_event { &raw mut event } else { ptr::null_mut() };
    let offset = match range.offset {
        [0, 0, 0] => ptr::null(),
        _ => range.offset.as_ptr(),
    };
    let code = cl3::load_library().as_ref().ok().and_then(|library| {
        library.clEnqueueNDRangeKernel(
            queue,
            kernel,
            3,
            offset,
            range.global.as_ptr(),
            range.local.as_ptr(),
            0,
            ptr::null(),
            wanted,
        )
    });
    match code.unwrap_or(error_codes::DLOPEN_FUNCTION_NOT_AVAILABLE) {
        error_codes::CL_SUCCESS => Ok(with_event.then(|| ClEvent(event))),
        code => Err(code),
    }
}
