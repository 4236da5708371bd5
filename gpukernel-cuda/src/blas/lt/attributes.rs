//! Descriptions, layouts and preferences. Each is a table of attributes by their numbers.

use std::sync::Mutex;

use crate::blas::handle::{Handle, property, version};
use crate::blas::status::require;
use crate::ffi::{In, Out};
use crate::model::{Code, Handles, Result, lock};

/// An attribute's number, its size in bytes, and its value at first.
type Row = (usize, usize, i64);

pub(super) struct Kind {
    rows: &'static [Row],
    objects: Handles<Mutex<Values>>,
}

/// By number, with the sign extended.
pub(super) type Values = [i64; 32];

pub(super) mod description {
    pub const COMPUTE_TYPE: usize = 0;
    pub const SCALE_TYPE: usize = 1;
    pub const POINTER_MODE: usize = 2;
    pub const TRANSA: usize = 3;
    pub const TRANSB: usize = 4;
    pub const TRANSC: usize = 5;
    pub const FILL_MODE: usize = 6;
    pub const EPILOGUE: usize = 7;
    pub const BIAS_POINTER: usize = 8;
    pub const BIAS_BATCH_STRIDE: usize = 10;
    pub const AUX_POINTER: usize = 11;
    pub const AUX_LD: usize = 12;
    pub const AUX_BATCH_STRIDE: usize = 13;
    pub const AUX_TYPE: usize = 22;
    pub const BIAS_TYPE: usize = 26;
    /// The scales and maxima that go with 8-bit floats.
    pub const FP8_POINTERS: [usize; 7] = [17, 18, 19, 20, 21, 23, 24];
}

pub(super) mod layout {
    pub const TYPE: usize = 0;
    pub const ORDER: usize = 1;
    pub const ROWS: usize = 2;
    pub const COLUMNS: usize = 3;
    pub const LD: usize = 4;
    pub const BATCH_COUNT: usize = 5;
    pub const BATCH_STRIDE: usize = 6;
    pub const PLANE_OFFSET: usize = 7;
}

pub(super) mod transform {
    pub const SCALE_TYPE: usize = 0;
    pub const POINTER_MODE: usize = 1;
    pub const TRANSA: usize = 2;
    pub const TRANSB: usize = 3;
}

#[rustfmt::skip]
pub(super) static DESCRIPTIONS: Kind = Kind::new(&[
    (0, 4, 0), (1, 4, 0), (2, 4, 0), (3, 4, 0), (4, 4, 0), (5, 4, 0), (6, 4, 2), (7, 4, 1), (8, 8, 0),
    (10, 8, 0), (11, 8, 0), (12, 8, 0), (13, 8, 0), (14, 8, 0), (15, 4, 0), (17, 8, 0), (18, 8, 0),
    (19, 8, 0), (20, 8, 0), (21, 8, 0), (22, 4, -1), (23, 8, 0), (24, 8, 0), (25, 1, 0), (26, 4, -1),
]);

#[rustfmt::skip]
pub(super) static LAYOUTS: Kind = Kind::new(&[
    (0, 4, 0), (1, 4, 0), (2, 8, 0), (3, 8, 0), (4, 8, 0), (5, 4, 1), (6, 8, 0), (7, 8, 0),
]);

#[rustfmt::skip]
pub(super) static PREFERENCES: Kind = Kind::new(&[
    (0, 4, 0), (1, 8, 0), (3, 4, 7), (5, 4, 256), (6, 4, 256), (7, 4, 256), (8, 4, 256), (9, 4, 0), (12, 8, -1),
]);

pub(super) static TRANSFORMS: Kind = Kind::new(&[(0, 4, 0), (1, 4, 0), (2, 4, 0), (3, 4, 0)]);

impl Kind {
    const fn new(rows: &'static [Row]) -> Self {
        Self { rows, objects: Handles::new() }
    }

    /// With these attributes set.
    fn create(&self, result: Out<usize>, given: &[(usize, i64)]) -> Result<()> {
        let mut values = Values::default();
        for (number, value) in
            self.rows.iter().map(|row| (row.0, row.2)).chain(given.iter().copied())
        {
            values[number] = value;
        }
        result.set_with(|| Ok(self.objects.insert(Mutex::new(values))))
    }

    fn destroy(&self, handle: usize) -> Result<()> {
        require(handle == 0 || self.objects.remove(handle).is_ok(), "the object does not exist")
    }

    fn with<T>(&self, handle: usize, body: impl FnOnce(&mut Values) -> Result<T>) -> Result<T> {
        let missing = |_| {
            Code::INVALID_VALUE.because("a description, a layout or a preference does not exist")
        };
        body(&mut lock(&*self.objects.get(handle).map_err(missing)?))
    }

    pub fn values(&self, handle: usize) -> Result<Values> {
        self.with(handle, |values| Ok(*values))
    }

    fn size_of(&self, number: u32) -> Result<usize> {
        let row = self.rows.iter().find(|row| row.0 == number as usize);
        row.map(|row| row.1).ok_or_else(|| {
            Code::INVALID_VALUE.because(format_args!("there is no attribute {number}"))
        })
    }
}

/// An attribute of `size` bytes from the program's buffer.
pub(super) fn take(from: In<u8>, given: usize, size: usize) -> Result<i64> {
    require(given == size, format_args!("the attribute has {size} bytes, not {given}"))?;
    let mut bytes = [0; 8];
    bytes[8 - size..].copy_from_slice(from.slice(size)?);
    Ok(i64::from_le_bytes(bytes) >> (8 * (8 - size)))
}

/// The other way. A buffer of no bytes asks for the size.
pub(super) fn give(
    value: i64,
    size: usize,
    to: *mut u8,
    room: usize,
    written: Out<usize>,
) -> Result<()> {
    if room == 0 {
        return written.set(size);
    }
    require(
        room == size && !to.is_null(),
        format_args!("the attribute needs a buffer of {size} bytes"),
    )?;
    // SAFETY: the program says that the buffer has that room.
    unsafe { to.copy_from(value.to_le_bytes().as_ptr(), size) };
    written.offer(size);
    Ok(())
}

macro_rules! objects {
    ($($kind:ident: $destroy:ident, $set:ident, $get:ident;)*) => {$(routine! {
        fn $destroy(handle: usize) { $kind.destroy(handle) }

        fn $set(handle: usize, number: u32, from: In<u8>, size: usize) {
            let value = take(from, size, $kind.size_of(number)?)?;
            $kind.with(handle, |values| {
                values[number as usize] = value;
                Ok(())
            })
        }

        fn $get(handle: usize, number: u32, to: *mut u8, room: usize, written: Out<usize>) {
            let size = $kind.size_of(number)?;
            give($kind.values(handle)?[number as usize], size, to, room, written)
        }
    })*};
}

objects! {
    DESCRIPTIONS: cublasLtMatmulDescDestroy, cublasLtMatmulDescSetAttribute, cublasLtMatmulDescGetAttribute;
    LAYOUTS: cublasLtMatrixLayoutDestroy, cublasLtMatrixLayoutSetAttribute, cublasLtMatrixLayoutGetAttribute;
    PREFERENCES: cublasLtMatmulPreferenceDestroy, cublasLtMatmulPreferenceSetAttribute,
        cublasLtMatmulPreferenceGetAttribute;
    TRANSFORMS: cublasLtMatrixTransformDescDestroy, cublasLtMatrixTransformDescSetAttribute,
        cublasLtMatrixTransformDescGetAttribute;
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetVersion() -> usize {
    version() as usize
}

#[unsafe(no_mangle)]
extern "C" fn cublasLtGetCudartVersion() -> usize {
    crate::blas::handle::cublasGetCudartVersion()
}

routine! {
    // A handle of cuBLAS's is one of cuBLASLt's too.
    fn cublasLtCreate(handle: Out<Handle>) { Handle::create(handle) }
    fn cublasLtDestroy(handle: Handle) { handle.destroy() }
    fn cublasLtGetProperty(which: i32, value: Out<i32>) { property(which, value) }

    fn cublasLtMatmulDescCreate(result: Out<usize>, compute: i32, scale: i32) {
        DESCRIPTIONS.create(result, &[(description::COMPUTE_TYPE, compute.into()), (description::SCALE_TYPE, scale.into())])
    }

    fn cublasLtMatrixLayoutCreate(result: Out<usize>, ty: i32, rows: i64, columns: i64, ld: i64) {
        use layout::{COLUMNS, LD, ROWS, TYPE};
        LAYOUTS.create(result, &[(TYPE, ty.into()), (ROWS, rows), (COLUMNS, columns), (LD, ld)])
    }

    fn cublasLtMatmulPreferenceCreate(result: Out<usize>) { PREFERENCES.create(result, &[]) }

    fn cublasLtMatrixTransformDescCreate(result: Out<usize>, scale: i32) {
        TRANSFORMS.create(result, &[(transform::SCALE_TYPE, scale.into())])
    }
}
