//! `cublasHandle_t` and its settings.

use std::ffi::c_char;
use std::sync::{Arc, Mutex};

use super::operands::{Address, Scalar};
use super::status::require;
use super::types::Type;
use crate::ffi::Out;
use crate::model::{Code, Device, Error, Handles, Result, Stream, lock, not_supported};

/// Major, minor and patch, as in the headers.
const VERSION: [i32; 3] = [12, 6, 0];

static HANDLES: Handles<Mutex<Settings>> = Handles::new();

/// Only the stream and the pointer mode have an effect.
#[derive(Clone, Copy, Default)]
struct Settings {
    stream: usize,
    pointer_mode: i32,
    math_mode: i32,
    atomics_mode: i32,
    unit_target: i32,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Handle(usize);

/// What a routine runs with.
pub(super) struct Call {
    pub stream: Arc<Stream>,
    pub has_scalars_on_device: bool,
}

impl Handle {
    pub fn create(result: Out<Self>) -> Result<()> {
        Device::usable().map_err(|error| Error { code: Code::NOT_INITIALIZED, ..error })?;
        result.set_with(|| Ok(Self(HANDLES.insert(Mutex::default()))))
    }

    pub fn destroy(self) -> Result<()> {
        HANDLES.remove(self.0).map(drop).map_err(|_| Code::NOT_INITIALIZED.into())
    }

    fn with<T>(self, body: impl FnOnce(&mut Settings) -> Result<T>) -> Result<T> {
        let settings = HANDLES.get(self.0).map_err(|_| Code::NOT_INITIALIZED)?;
        body(&mut lock(&settings))
    }

    pub fn check(self) -> Result<()> {
        self.with(|_| Ok(()))
    }

    pub fn call(self) -> Result<Call> {
        let Settings { stream, pointer_mode, .. } = self.with(|settings| Ok(*settings))?;
        Ok(Call { stream: Stream::find(stream)?, has_scalars_on_device: pointer_mode == 1 })
    }

    fn set(self, field: fn(&mut Settings) -> &mut i32, value: i32, is_valid: bool) -> Result<()> {
        self.with(|settings| {
            Code::INVALID_VALUE.unless(is_valid).map(|()| *field(settings) = value)
        })
    }
}

impl Call {
    pub fn scalar(&self, address: Address, ty: Type) -> Result<Scalar> {
        Scalar::at(address, ty, self.has_scalars_on_device)
    }
}

pub(super) fn version() -> i32 {
    VERSION[0] * 10000 + VERSION[1] * 100 + VERSION[2]
}

pub(super) fn property(which: i32, value: Out<i32>) -> Result<()> {
    value.set(*VERSION.get(which as usize).ok_or(Code::INVALID_VALUE)?)
}

#[unsafe(no_mangle)]
pub(super) extern "C" fn cublasGetCudartVersion() -> usize {
    VERSION[0] as usize * 1000 + VERSION[1] as usize * 10
}

routine! {
    fn cublasCreate_v2(handle: Out<Handle>) { Handle::create(handle) }
    fn cublasDestroy_v2(handle: Handle) { handle.destroy() }
    fn cublasGetVersion_v2(_handle: Handle, result: Out<i32>) { result.set(version()) }
    fn cublasGetProperty(which: i32, value: Out<i32>) { property(which, value) }

    fn cublasSetStream_v2(handle: Handle, stream: usize) {
        handle.with(|settings| {
            require(Stream::find(stream).is_ok(), "the stream does not exist")?;
            settings.stream = stream;
            Ok(())
        })
    }
    fn cublasGetStream_v2(handle: Handle, stream: Out<usize>) { handle.with(|it| stream.set(it.stream)) }

    // Routines take what they need from the stream's memory pool.
    fn cublasSetWorkspace_v2(handle: Handle, _workspace: Address, _bytes: usize) { handle.check() }

    fn cublasSetPointerMode_v2(handle: Handle, mode: i32) {
        handle.set(|it| &mut it.pointer_mode, mode, matches!(mode, 0 | 1))
    }
    fn cublasSetMathMode(handle: Handle, mode: i32) {
        handle.set(|it| &mut it.math_mode, mode, mode >= 0)
    }
    fn cublasSetAtomicsMode(handle: Handle, mode: i32) {
        handle.set(|it| &mut it.atomics_mode, mode, matches!(mode, 0 | 1))
    }
    fn cublasSetSmCountTarget(handle: Handle, count: i32) { handle.set(|it| &mut it.unit_target, count, count >= 0) }
    fn cublasGetPointerMode_v2(handle: Handle, mode: Out<i32>) { handle.with(|it| mode.set(it.pointer_mode)) }
    fn cublasGetMathMode(handle: Handle, mode: Out<i32>) { handle.with(|it| mode.set(it.math_mode)) }
    fn cublasGetAtomicsMode(handle: Handle, mode: Out<i32>) { handle.with(|it| mode.set(it.atomics_mode)) }
    fn cublasGetSmCountTarget(handle: Handle, count: Out<i32>) { handle.with(|it| count.set(it.unit_target)) }

    fn cublasLoggerConfigure(is_on: i32, _to_output: i32, _to_errors: i32, _file: *const c_char) {
        if is_on == 0 { Ok(()) } else { Err(not_supported("a log of calls")) }
    }
}
