//! Pointers that are stored in device memory.

use std::fmt;
use std::marker::PhantomData;

/// A C++ `T*` as it is stored in device memory, from
/// [`SvmBuffer::device_ptr`](crate::SvmBuffer::device_ptr). It does not keep the buffer alive.
#[repr(C, align(8))]
pub struct DevicePtr<T> {
    address: u64,
    pointee: PhantomData<fn() -> T>,
}

impl<T> DevicePtr<T> {
    pub(crate) const fn at(address: u64) -> Self {
        Self { address, pointee: PhantomData }
    }

    /// The null pointer.
    pub const fn null() -> Self {
        Self::at(0)
    }

    /// Whether it is the null pointer.
    pub const fn is_null(self) -> bool {
        self.address == 0
    }

    /// The address on the device.
    pub const fn address(self) -> u64 {
        self.address
    }

    /// The pointer `count` elements further on.
    #[must_use]
    pub const fn add(self, count: usize) -> Self {
        self.offset(count as isize)
    }

    /// The pointer `count` elements further on, or back if `count` is negative.
    #[must_use]
    pub const fn offset(self, count: isize) -> Self {
        let bytes = (count as i64).wrapping_mul(size_of::<T>() as i64);
        Self::at(self.address.wrapping_add_signed(bytes))
    }

    /// The same address, pointing to another type.
    pub const fn cast<U>(self) -> DevicePtr<U> {
        DevicePtr::at(self.address)
    }
}

impl<T> Clone for DevicePtr<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DevicePtr<T> {}

impl<T> Default for DevicePtr<T> {
    fn default() -> Self {
        Self::null()
    }
}

impl<T> PartialEq for DevicePtr<T> {
    fn eq(&self, other: &Self) -> bool {
        self.address == other.address
    }
}

impl<T> Eq for DevicePtr<T> {}

impl<T> fmt::Debug for DevicePtr<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DevicePtr({:#x})", self.address)
    }
}
