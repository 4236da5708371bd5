//! Untyped device memory.

use std::any::Any;
use std::ffi::c_void;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use cl3::error_codes as codes;
use cl3::memory::{CL_MEM_COPY_HOST_PTR, CL_MEM_READ_WRITE};
use cl3::types::{cl_mem, cl_mem_flags};

use super::addresses::{SharedMemory, SvmAddress};
use super::history::History;
use crate::device::Context;
use crate::driver::{ClMem, During};
use crate::error::{Error, Result};

pub(crate) struct Allocation {
    pub context: &'static Context,
    /// From [`fresh_id`].
    pub id: u64,
    pub storage: Storage,
    /// The bytes asked for, without padding.
    pub size: usize,
    /// Whether it is a module's variable. Threads may copy to one at the same time, so a copy has to be
    /// one command.
    pub is_variable: bool,
    /// Whether the host has written values that may leave some of their bytes unset.
    pub has_unset_bytes: AtomicBool,
    /// Whether a kernel may have stored its address.
    pub is_exposed: AtomicBool,
    /// Where a buffer lies on its device, once a kernel has been asked.
    pub address: OnceLock<u64>,
    pub(super) history: Arc<History>,
    /// What frees shared virtual memory or gives a block back to its pool, when all
    /// that [share](Self::share) it are gone.
    pub owner: Option<Arc<dyn Any + Send + Sync>>,
}

// The owner is only ever dropped, so a panic cannot leave it half changed.
impl UnwindSafe for Allocation {}
impl RefUnwindSafe for Allocation {}

pub(crate) enum Storage {
    Buffer(ClMem),
    Svm(SvmAddress),
}

impl Allocation {
    pub fn from_storage(context: &'static Context, storage: Storage, size: usize) -> Self {
        Self::with_history(context, storage, size, Arc::default())
    }

    fn with_history(
        context: &'static Context,
        storage: Storage,
        size: usize,
        history: Arc<History>,
    ) -> Self {
        Self {
            context,
            id: fresh_id(),
            storage,
            size,
            is_variable: false,
            has_unset_bytes: AtomicBool::new(false),
            is_exposed: AtomicBool::new(false),
            address: OnceLock::new(),
            history,
            owner: None,
        }
    }

    /// A buffer whose contents are undefined.
    pub fn new(context: &'static Context, size: usize) -> Result<Self> {
        // SAFETY: these flags take no host pointer.
        let buffer = unsafe { create(context, CL_MEM_READ_WRITE, size, ptr::null_mut()) }?;
        Ok(Self::from_storage(context, Storage::Buffer(buffer), size))
    }

    /// A buffer filled without a command, and so without a wait. `bytes` is whole words.
    pub fn with_contents(context: &'static Context, bytes: &[u8]) -> Result<Self> {
        let size = bytes.len();
        assert_eq!(size, padded(size), "the driver reads the padded size");
        let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
        // SAFETY: the driver only reads the `size` bytes, and only during the call.
        let buffer = unsafe { create(context, flags, size, bytes.as_ptr().cast_mut().cast()) }?;
        Ok(Self::from_storage(context, Storage::Buffer(buffer), size))
    }

    /// The same memory with the same history, which it keeps alive.
    pub fn share(&self) -> Result<Self> {
        let storage = match &self.storage {
            &Storage::Svm(address) => Storage::Svm(address),
            // SAFETY: the buffer is valid, and the reference that we add is ours.
            Storage::Buffer(buffer) => unsafe {
                cl3::memory::retain_mem_object(buffer.get()).during("clRetainMemObject")?;
                Storage::Buffer(ClMem::own(buffer.get()))
            },
        };
        let (history, owner) = (Arc::clone(&self.history), self.owner.clone());
        Ok(Self {
            id: self.id,
            owner,
            is_variable: self.is_variable,
            ..Self::with_history(self.context, storage, self.size, history)
        })
    }

    /// The OpenCL buffer of an allocation that is known not to be shared virtual memory.
    pub fn handle(&self) -> cl_mem {
        match &self.storage {
            Storage::Buffer(buffer) => buffer.get(),
            Storage::Svm(_) => unreachable!("shared virtual memory has an address, not a handle"),
        }
    }

    /// Shared virtual memory, which stays in the address map until its owner takes it out.
    pub fn shared(context: &'static Context, size: usize) -> Result<Self> {
        if !context.info.limits.svm {
            return Err(Error::Unsupported(format!(
                "{context} has no shared virtual memory, which an SvmBuffer needs"
            )));
        }
        let (handle, memory) = (context.handle()?.get(), SharedMemory::of(context));
        let allocate = |size| {
            // SAFETY: the context is valid, and its device has shared virtual memory.
            let start =
                unsafe { cl3::memory::svm_alloc(handle, CL_MEM_READ_WRITE, padded(size), 0) };
            (start.map(|start| SvmAddress(start.expose_provenance())))
                .map_err(|_| no_room(context, size))
        };
        let mut map = memory.map()?;
        if map.generation == 0 {
            // Drivers refuse an empty list of a kernel's allocations, so one is never freed.
            map.insert(allocate(0)?, 0);
        }
        memory.forget_gaps(&map);
        let address = allocate(size)?;
        map.insert(address, size);
        Ok(Self::from_storage(context, Storage::Svm(address), size))
    }
}

/// Never 0 and never used again, unlike the driver's handles.
pub(crate) fn fresh_id() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

/// Drivers refuse an empty buffer, and narrow atomics work on the whole word around them.
pub(crate) fn padded(size: usize) -> usize {
    size.max(1).next_multiple_of(4)
}

/// The size, if the device can hold that much in one allocation.
pub(crate) fn checked_size(context: &Context, size: u128) -> Result<usize> {
    let most = (context.info.limits.max_allocation_bytes).min(isize::MAX as u64);
    if size > u128::from(most) {
        return Err(Error::OutOfMemory(format!(
            "an allocation of {size} bytes is too large for {context}, whose limit is {most} bytes"
        )));
    }
    Ok(size as usize)
}

fn no_room(context: &Context, size: usize) -> Error {
    Error::OutOfMemory(format!("{context} is out of memory: it could not allocate {size} bytes"))
}

/// # Safety
///
/// `host` is what `flags` asks for, over the padded size.
pub(crate) unsafe fn create(
    context: &Context,
    flags: cl_mem_flags,
    size: usize,
    host: *mut c_void,
) -> Result<ClMem> {
    let size = padded(checked_size(context, size as u128)?);
    // SAFETY: the context is valid, and the caller vouches for `host`.
    match unsafe { cl3::memory::create_buffer(context.handle()?.get(), flags, size, host) } {
        Err(
            codes::CL_INVALID_BUFFER_SIZE
            | codes::CL_MEM_OBJECT_ALLOCATION_FAILURE
            | codes::CL_OUT_OF_HOST_MEMORY,
        ) => Err(no_room(context, size)),
        // SAFETY: the new buffer's one reference is ours.
        created => Ok(unsafe { ClMem::own(created.during("clCreateBuffer")?) }),
    }
}
