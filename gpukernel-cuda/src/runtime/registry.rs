//! The kernels and variables of a program's files, by their addresses on the host. The constructors
//! that clang writes register them. An image is read when it is first needed.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_int, c_void};
use std::slice;
use std::sync::{Arc, Mutex, OnceLock};

use gpukernel_abi::image::{HEADER_BYTES, Image};

use super::last_error::record;
use crate::ffi::In;
use crate::model::{
    Code, Device, Error, Function, Handles, Module, Region, Result, guard, is_exiting, lock,
};

static FILES: Handles<File> = Handles::new();
static KERNELS: Mutex<BTreeMap<usize, Arc<Entry>>> = Mutex::new(BTreeMap::new());
static VARIABLES: Mutex<BTreeMap<usize, Arc<Entry>>> = Mutex::new(BTreeMap::new());

#[repr(C)]
struct Wrapper {
    _magic: c_int,
    _version: c_int,
    image: In<[u8; HEADER_BYTES]>,
}

struct File {
    /// It lasts until the file is unregistered. None for nvcc's own fat binary.
    image: Option<&'static [u8]>,
    /// The symbols and addresses of those that kernels may write.
    variables: Mutex<Vec<(String, u64)>>,
    module: OnceLock<Result<Arc<Module>>>,
}

struct Entry {
    file: Arc<File>,
    symbol: String,
    function: OnceLock<Result<Function>>,
}

impl File {
    fn module(&self) -> Result<&Arc<Module>> {
        let load = || {
            let mut module = Module::from_image(self.image.ok_or_else(|| {
                Code::NO_KERNEL_IMAGE.because(
                    "a kernel was compiled by NVIDIA's nvcc; build its file again with \
                     `cargo gpukernel nvcc`",
                )
            })?)?;
            for (symbol, address) in lock(&self.variables).iter() {
                module.set_shadow(symbol, *address)?;
            }
            Ok(Arc::new(module))
        };
        self.module.get_or_init(load).as_ref().map_err(Error::clone)
    }
}

/// The stub of a kernel that has been launched or looked up. The library's own kernels have none.
pub(super) fn stub_of(wanted: &Function) -> Option<usize> {
    let is_wanted =
        |it: &Function| Arc::ptr_eq(&it.module, &wanted.module) && it.index == wanted.index;
    let has_it = |entry: &Entry| entry.function.get().into_iter().flatten().any(is_wanted);
    lock(&KERNELS).iter().find(|(_, entry)| has_it(entry)).map(|(stub, _)| *stub)
}

/// The kernel whose stub is at this address.
pub(super) fn function(stub: usize) -> Result<Function> {
    Code::INVALID_FUNCTION.unless(stub != 0)?;
    let entry = lock(&KERNELS).get(&stub).cloned().ok_or(Code::INVALID_HANDLE)?;
    let find = || {
        entry.file.module()?.function(&entry.symbol).map_err(|error| match error.code {
            Code::NOT_FOUND => Code::INVALID_FUNCTION.because(format_args!(
                "kernel `{}` is only in the host's half of its file; what a file instantiates must \
                 not depend on __CUDA_ARCH__",
                entry.symbol
            )),
            _ => error,
        })
    };
    entry.function.get_or_init(find).clone()
}

/// On the current device, the variable that the host has at this address.
pub(super) fn variable(shadow: usize) -> Result<Arc<Region>> {
    let entry = lock(&VARIABLES).get(&shadow).cloned().ok_or(Code::INVALID_SYMBOL)?;
    let found = entry.file.module()?.variable(Device::current()?, &entry.symbol);
    found.map_err(
        |error| if error.code == Code::NOT_FOUND { Code::INVALID_SYMBOL.into() } else { error },
    )
}

fn entry(file: usize, symbol: &In<c_char>) -> Result<Arc<Entry>> {
    let symbol = symbol.text()?.to_string_lossy().into_owned();
    Ok(Arc::new(Entry { file: FILES.get(file)?, symbol, function: OnceLock::new() }))
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFatBinary(wrapper: In<Wrapper>) -> usize {
    let register = || {
        let start = &wrapper.get()?.image;
        let image = Image::describe(start.get()?).map(|(arch, length)| {
            Device::admit_architecture(arch);
            // SAFETY: an image has the length that its header gives.
            unsafe { slice::from_raw_parts(start.as_ptr().cast(), length) }
        });
        Ok(FILES.insert(File { image, variables: Mutex::default(), module: OnceLock::new() }))
    };
    guard(register).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFatBinaryEnd(file: usize) {
    // A managed variable is known memory before any kernel has run.
    if let Ok(file) = FILES.get(file)
        && !lock(&file.variables).is_empty()
    {
        let _ = guard(|| file.module().map(drop));
    }
}

#[unsafe(no_mangle)]
extern "C" fn __cudaUnregisterFatBinary(file: usize) {
    // Later destructors may still launch, and the driver may be gone.
    if is_exiting() {
        return;
    }
    let _ = guard(|| {
        let file = FILES.remove(file)?;
        for entries in [&KERNELS, &VARIABLES] {
            lock(entries).retain(|_, entry| !Arc::ptr_eq(&entry.file, &file));
        }
        Ok(())
    });
}

/// The parameters that follow these are never set.
#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterFunction(
    file: usize,
    stub: usize,
    _: *const c_void,
    symbol: In<c_char>,
) -> Code {
    record(|| {
        // The linker merges the stubs of a template that several files instantiate.
        lock(&KERNELS).entry(stub).or_insert(entry(file, &symbol)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn __cudaRegisterVar(
    file: usize,
    shadow: usize,
    _: *const c_void,
    symbol: In<c_char>,
    _is_extern: c_int,
    _size: usize,
    is_constant: c_int,
) -> Code {
    record(|| {
        let entry = entry(file, &symbol)?;
        if is_constant == 0 {
            lock(&entry.file.variables).push((entry.symbol.clone(), shadow as u64));
        }
        lock(&VARIABLES).entry(shadow).or_insert(entry);
        Ok(())
    })
}
