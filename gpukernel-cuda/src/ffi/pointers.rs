//! Pointers among the arguments of C functions. Only C makes these, so a pointer that is not null is
//! taken to be valid.

use std::ffi::{CStr, c_char};
use std::path::Path;

use crate::model::{Code, Result};

/// Where a result goes.
#[repr(transparent)]
pub(crate) struct Out<T>(*mut T);

impl<T> Out<T> {
    /// For a `void*` whose type another argument tells.
    pub fn cast<U>(&self) -> Out<U> {
        Out(self.0.cast())
    }

    /// Fails for null, before anything has been made.
    pub fn set_with(&self, make: impl FnOnce() -> Result<T>) -> Result<()> {
        Code::INVALID_VALUE.unless(!self.0.is_null())?;
        self.offer(make()?);
        Ok(())
    }

    pub fn set(&self, value: T) -> Result<()> {
        self.set_with(|| Ok(value))
    }

    pub const fn none() -> Self {
        Self(std::ptr::null_mut())
    }

    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// For an argument that is read before it is written.
    pub fn as_in(&self) -> In<T> {
        In(self.0)
    }

    /// A place in the array that starts here, which has room for it.
    pub fn at(&self, index: usize) -> Self {
        if self.is_null() { Self::none() } else { Self(self.0.wrapping_add(index)) }
    }

    /// Fills the array that starts here, which has room for them.
    pub fn set_all(&self, values: &[T]) -> Result<()>
    where
        T: Copy,
    {
        values.iter().enumerate().try_for_each(|(index, value)| self.at(index).set(*value))
    }

    /// For a result that the caller need not want.
    pub fn offer(&self, value: T) {
        if !self.0.is_null() {
            // SAFETY: see the module.
            unsafe { self.0.write_unaligned(value) };
        }
    }
}

/// An argument that is passed by its address.
#[repr(transparent)]
pub(crate) struct In<T>(*const T);

impl<T> In<T> {
    /// For a `void*` whose type another argument tells.
    pub fn cast<U>(&self) -> In<U> {
        In(self.0.cast())
    }

    pub const fn none() -> Self {
        Self(std::ptr::null())
    }

    pub fn as_ptr(&self) -> *const T {
        self.0
    }

    pub fn get(&self) -> Result<&T> {
        // SAFETY: see the module.
        unsafe { self.0.as_ref() }.ok_or(Code::INVALID_VALUE.into())
    }

    /// The array that starts here.
    pub fn slice(&self, len: usize) -> Result<&[T]> {
        if len == 0 {
            return Ok(&[]);
        }
        self.get()?;
        // SAFETY: see the module. The length is the caller's too.
        Ok(unsafe { std::slice::from_raw_parts(self.0, len) })
    }
}

impl In<c_char> {
    pub fn text(&self) -> Result<&CStr> {
        self.get()?;
        // SAFETY: see the module.
        Ok(unsafe { CStr::from_ptr(self.0) })
    }

    pub fn path(&self) -> Result<&Path> {
        #[cfg(unix)]
        let name: &std::ffi::OsStr =
            std::os::unix::ffi::OsStrExt::from_bytes(self.text()?.to_bytes());
        #[cfg(not(unix))]
        let name = self.text()?.to_str().map_err(|_| Code::INVALID_VALUE)?;
        Ok(Path::new(name))
    }
}

impl Out<c_char> {
    /// Writes as much of the text as fits in `room` bytes with its terminator.
    pub fn set_text(&self, text: &str, room: i32) -> Result<()> {
        Code::INVALID_VALUE.unless(!self.0.is_null() && room > 0)?;
        let len = text.len().min(room as usize - 1);
        // SAFETY: see the module. The room is the caller's too.
        unsafe {
            self.0.copy_from_nonoverlapping(text.as_ptr().cast(), len);
            self.0.add(len).write(0);
        }
        Ok(())
    }
}
