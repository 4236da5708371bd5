//! Modules and libraries, which are one thing here, as are functions and kernels.

use std::ffi::{c_char, c_void};
use std::{fs, io, slice};

use gpukernel_abi::image::{HEADER_BYTES, Image, MAGIC};

use super::context::{self, Context};
use super::entry::api;
use crate::ffi::{In, Out};
use crate::model::{Code, Device, Error, Function, Handles, Module, Result};

const INVALID_PTX: Code = Code(218);
const FILE_NOT_FOUND: Code = Code(301);
const ADVICE: &str = "which only NVIDIA's driver runs; compile its source with `cargo gpukernel nvcc \
                      --ptx`, or build the crate that makes it with `cargo gpukernel build --toolkit`";

static MODULES: Handles<Module> = Handles::new();

/// The bytes of an image of either form, or enough of anything else to tell what it is.
fn bytes_at(image: &In<c_char>) -> Result<&[u8]> {
    let text = image.text()?.to_bytes_with_nul();
    if text != MAGIC {
        return Ok(text);
    }
    // SAFETY: what starts with the magic has a header, which gives its length.
    unsafe {
        let header = text.as_ptr().cast::<[u8; HEADER_BYTES]>();
        let (_, length) = Image::describe(&header.read()).ok_or(Code::INVALID_IMAGE)?;
        Ok(slice::from_raw_parts(header.cast(), length))
    }
}

/// The error for what NVIDIA's tools have made.
fn refusal(bytes: &[u8]) -> Option<Error> {
    let is_target = |line: &[u8]| line.trim_ascii().starts_with(b".target");
    let (code, what) = match bytes {
        [0x7f, b'E', b'L', b'F', ..] => (Code::NO_KERNEL_IMAGE, "a cubin"),
        [0x50, 0xed, 0x55, 0xba, ..] | [0xb1, 0x43, 0x62, 0x46, ..] => {
            (Code::NO_KERNEL_IMAGE, "a fat binary of NVIDIA's")
        }
        _ if bytes.split(|&byte| byte == b'\n').any(is_target) => (INVALID_PTX, "PTX"),
        _ => return None,
    };
    Some(code.because(format_args!("the module is {what}, {ADVICE}")))
}

fn load(bytes: &[u8]) -> Result<usize> {
    let module = Module::from_image(bytes).map_err(|error| refusal(bytes).unwrap_or(error))?;
    Ok(MODULES.insert(module))
}

fn read(path: &In<c_char>) -> Result<Vec<u8>> {
    fs::read(path.path()?).map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => FILE_NOT_FOUND.into(),
        _ => FILE_NOT_FOUND.because(error),
    })
}

fn load_in_context(out: Out<usize>, bytes: &[u8]) -> Result<()> {
    let context = Context::current()?;
    context.device.check()?;
    out.set_with(|| load(bytes).inspect(|&it| context.own(it as u64, move || unload(it))))
}

fn load_library(out: Out<usize>, bytes: &[u8]) -> Result<()> {
    context::check_initialized().and_then(|()| out.set_with(|| load(bytes)))
}

fn unload(handle: usize) -> Result<()> {
    context::disown(handle as u64);
    MODULES.remove(handle).map(|module| module.forget_handles())
}

fn name_of(name: &In<c_char>) -> Result<&str> {
    name.text()?.to_str().map_err(|_| Code::NOT_FOUND.into())
}

fn function(out: Out<usize>, module: usize, name: In<c_char>) -> Result<()> {
    let module = MODULES.get(module)?;
    out.set_with(|| Ok(module.function(name_of(&name)?)?.handle()))
}

fn global(
    device: &Device,
    module: usize,
    name: In<c_char>,
    out: (Out<u64>, Out<usize>),
) -> Result<()> {
    let region = MODULES.get(module)?.variable(device, name_of(&name)?)?;
    out.0.offer(region.exposed_start());
    out.1.offer(region.size);
    Ok(())
}

/// Fills the logs that `CUjit_option`s ask for. The other options tune a compiler that never runs.
fn report(outcome: Result<()>, options: &[i32], values: *mut usize) -> Result<()> {
    const INFO_LOG: i32 = 3;
    const ERROR_LOG: i32 = 5;
    let reason = outcome.as_ref().err().and_then(|error| error.reason.as_deref());
    let place = |option| options.iter().position(|&it| it == option).filter(|_| !values.is_null());
    for (log, text) in [(INFO_LOG, ""), (ERROR_LOG, reason.unwrap_or(""))] {
        // The option after a log is its size, and becomes the length of its text.
        let Some((buffer, size)) = place(log).zip(place(log + 1)) else { continue };
        // SAFETY: there is a value for each option, and a log's is a pointer to that many bytes.
        let (buffer, size) =
            unsafe { (values.add(buffer).cast::<Out<c_char>>().read(), &mut *values.add(size)) };
        let room = *size as i32;
        *size = buffer.set_text(text, room).map_or(0, |()| text.len().min(room as usize - 1));
    }
    outcome
}

api!(
    fn cuModuleLoad(out: Out<usize>, path: In<c_char>) {
        load_in_context(out, &read(&path)?)
    }

    fn cuModuleLoadData(out: Out<usize>, image: In<c_char>) {
        load_in_context(out, bytes_at(&image)?)
    }

    fn cuModuleLoadFatBinary(out: Out<usize>, image: In<c_char>) {
        load_in_context(out, bytes_at(&image)?)
    }

    fn cuModuleLoadDataEx(
        out: Out<usize>,
        image: In<c_char>,
        count: u32,
        options: In<i32>,
        values: *mut usize,
    ) {
        let options = options.slice(count as usize)?;
        report(load_in_context(out, bytes_at(&image)?), options, values)
    }

    fn cuModuleUnload(module: usize) {
        context::check_initialized().and_then(|()| unload(module))
    }

    fn cuModuleGetFunction(out: Out<usize>, module: usize, name: In<c_char>) {
        function(out, module, name)
    }

    fn cuModuleGetGlobal_v2(address: Out<u64>, size: Out<usize>, module: usize, name: In<c_char>) {
        global(context::usable()?, module, name, (address, size))
    }

    fn cuLibraryLoadData(
        out: Out<usize>,
        image: In<c_char>,
        options: In<i32>,
        values: *mut usize,
        count: u32,
        _hints: In<i32>,
        _hint_values: In<c_void>,
        _hint_count: u32,
    ) {
        let options = options.slice(count as usize)?;
        report(load_library(out, bytes_at(&image)?), options, values)
    }

    fn cuLibraryLoadFromFile(
        out: Out<usize>,
        path: In<c_char>,
        options: In<i32>,
        values: *mut usize,
        count: u32,
        _hints: In<i32>,
        _hint_values: In<c_void>,
        _hint_count: u32,
    ) {
        let options = options.slice(count as usize)?;
        report(load_library(out, &read(&path)?), options, values)
    }

    fn cuLibraryUnload(library: usize) {
        unload(library)
    }

    fn cuLibraryGetKernel(out: Out<usize>, library: usize, name: In<c_char>) {
        function(out, library, name)
    }

    fn cuLibraryGetModule(out: Out<usize>, library: usize) {
        MODULES.get(library).and_then(|_| out.set(library))
    }

    fn cuLibraryGetGlobal(address: Out<u64>, size: Out<usize>, library: usize, name: In<c_char>) {
        global(context::usable()?, library, name, (address, size))
    }

    fn cuKernelGetFunction(out: Out<usize>, kernel: usize) {
        Function::find(kernel).and_then(|_| out.set(kernel))
    }
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_nvidias_tools_make_is_named_with_the_remedy() {
        let cases: [(&[u8], _); 3] = [
            (b"//\n.version 8.5\n.target sm_80\n\0", "is PTX"),
            (b"\x7fELF\x02\x01\x01A\x08\0", "is a cubin"),
            (b"\x50\xed\x55\xba\x01\0", "is a fat binary"),
        ];
        for (bytes, what) in cases {
            let reason = load(bytes).unwrap_err().reason.unwrap();
            assert!(reason.contains(what) && reason.contains("--toolkit"), "{reason}");
        }
    }
}
