//! Rust's streams and buffers as CUDA's, and the other way round.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};

use gpukernel_rt::__private::raw::Memory;
use gpukernel_rt::{DeviceCopy, Error, Ptr, PtrMut, Result, Stream, ViewMut};

use crate::model::memory::Loan;
use crate::model::{self, Device, Region, addresses, lock};

/// The buffers that C can see, by their ids, each with how many [`CudaPtr`]s lead into it.
static LOANS: Mutex<BTreeMap<u64, (Loan, usize)>> = Mutex::new(BTreeMap::new());

fn explain(error: model::Error) -> Error {
    let code = || format!("CUDA's error {}", error.code.0);
    Error::InvalidArgument(error.reason.as_deref().map_or_else(code, str::to_owned))
}

/// The device of this index among all of `gpukernel_rt`'s.
fn shared_device(index: usize) -> Result<&'static Device> {
    let found = Device::all().map_err(explain)?.iter().find(|it| it.inner.index() == index);
    let device = found.ok_or_else(|| {
        Error::WrongDevice(format!(
            "device {index} is not among those that CUDA's API sees; set GPUKERNEL_DEVICE={index}"
        ))
    })?;
    if !device.is_shared_with_rust.swap(true, Ordering::Relaxed) {
        // Until now, C's launches have left no record for Rust's streams to wait by.
        model::synchronize(device).map_err(explain)?;
    }
    Ok(device)
}

/// One stream under both of its names: a [`Stream`] and a `cudaStream_t`.
#[derive(Debug)]
pub struct CudaStream {
    stream: Stream,
    handle: usize,
    is_ours: bool,
}

impl CudaStream {
    /// Gives a stream a handle, which lasts as long as this does. The stream's device becomes the
    /// thread's current one. The handle is non-blocking, in CUDA's words.
    pub fn new(stream: &Stream) -> Result<Self> {
        let device = shared_device(stream.device().index())?;
        device.make_current();
        let handle = model::Stream::adopt(device, stream.clone());
        Ok(Self { stream: stream.clone(), handle, is_ours: true })
    }

    /// The stream behind a `cudaStream_t` or a `CUstream`, which stays its maker's to destroy. Null
    /// is the default stream. A capture does not record what is done through [`Self::stream`].
    pub fn from_raw(handle: *mut c_void) -> Result<Self> {
        let found = model::Stream::find(handle.addr())
            .map_err(|_| Error::InvalidArgument(format!("{handle:?} is no live CUDA stream")))?;
        shared_device(found.device().inner.index())?;
        Ok(Self { stream: found.lane.inner.clone(), handle: handle.addr(), is_ours: false })
    }

    /// For typed launches and copies.
    pub fn stream(&self) -> &Stream {
        &self.stream
    }

    /// The `cudaStream_t`.
    pub fn as_raw(&self) -> *mut c_void {
        ptr::without_provenance_mut(self.handle)
    }
}

impl Drop for CudaStream {
    fn drop(&mut self) {
        if self.is_ours {
            model::Stream::disown(self.handle);
        }
    }
}

/// A device pointer into a buffer or a view, which it borrows. C may use the pointer for as long as
/// this lives, and the work that it has queued by then may end later.
#[derive(Debug)]
pub struct CudaPtr<'a, T> {
    address: u64,
    /// A key of [`LOANS`].
    loan: Option<u64>,
    borrowed: PhantomData<&'a [T]>,
}

impl<'a, T: DeviceCopy> CudaPtr<'a, T> {
    /// For memory that C only reads: whatever a kernel takes for a `const T*`.
    pub fn new(memory: impl Into<Ptr<'a, T>>) -> Result<Self> {
        Self::lend(Memory::behind(&memory.into())?)
    }

    /// For memory that C may write: whatever a kernel takes for a `T*`.
    pub fn new_mut(memory: impl Into<PtrMut<'a, T>>) -> Result<Self> {
        Self::lend(Memory::behind_mut(&memory.into())?)
    }

    fn lend(memory: Option<(Memory, usize)>) -> Result<Self> {
        let at = |address, loan| Ok(Self { address, loan, borrowed: PhantomData });
        let Some((memory, offset)) = memory else { return at(0, None) };
        let (id, offset, mut loans) = (memory.id(), offset as u64, lock(&LOANS));
        if let Some((loan, count)) = loans.get_mut(&id) {
            *count += 1;
            return at(loan.region().start + offset, Some(id));
        }
        // A view of what C allocated has an address already.
        if let Some(start) = memory.address().filter(|it| addresses::find(it + offset).is_some()) {
            return at(start + offset, None);
        }
        let loan =
            Loan::of_device(shared_device(memory.device_index())?, memory).map_err(explain)?;
        let address = loan.region().start + offset;
        loans.insert(id, (loan, 1));
        at(address, Some(id))
    }

    /// The pointer, which the host must not follow.
    pub fn as_raw(&self) -> *mut T {
        ptr::without_provenance_mut(self.address as usize)
    }
}

impl<T> Drop for CudaPtr<'_, T> {
    fn drop(&mut self) {
        let mut loans = lock(&LOANS);
        if let Some(id) = self.loan
            && let Some((_, count)) = loans.get_mut(&id)
        {
            *count -= 1;
            if *count == 0 {
                loans.remove(&id);
            }
        }
    }
}

/// Device memory that C allocated, for typed launches and copies.
pub struct CudaMemory<T> {
    region: Arc<Region>,
    address: u64,
    size: usize,
    element: PhantomData<T>,
}

impl<T: DeviceCopy> CudaMemory<T> {
    /// `len` elements at a pointer from `cudaMalloc` or its kin. It is an error unless they are
    /// aligned, and lie within one allocation of a device's own memory.
    ///
    /// # Safety
    ///
    /// They are values of `T`, and are not freed while this lives.
    pub unsafe fn from_raw(start: *mut T, len: usize) -> Result<Self> {
        let (address, size) = (start.addr() as u64, len.saturating_mul(size_of::<T>()));
        let fits = |region: &Arc<Region>| start.is_aligned() && region.bytes(address, size).is_ok();
        let region = addresses::find(address).filter(fits).ok_or_else(|| {
            Error::InvalidArgument(format!(
                "{len} elements at {start:?} are misaligned, or not within one device allocation"
            ))
        })?;
        Ok(Self { region, address, size, element: PhantomData })
    }

    /// The elements.
    pub fn view_mut(&mut self) -> ViewMut<'_, T> {
        let bytes = self.region.bytes(self.address, self.size).expect("`from_raw` has checked");
        // SAFETY: the caller of `from_raw` vouches for the values, and it checked their alignment.
        unsafe { bytes.view_mut() }
    }
}
