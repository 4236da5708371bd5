//! Checked mode: each kind of fault is an error that says where, and right code is left alone.

#[path = "../common/mod.rs"]
mod common;
mod ptx;
mod shared;

use std::path::Path;
use std::sync::LazyLock;

use gpukernel_build::Options;
use gpukernel_rt::{
    Arg, Buffer, Device, Error, FaultKind, LaunchConfig, Lowering, Module, Null, Result,
};
use gpukernel_tests::conformance;

const BOTH: [Lowering; 2] = [Lowering::Cpu, Lowering::Portable];

/// A kernel, a value of `i` that makes it fail, and what the message then says.
#[rustfmt::skip]
const FAULTS: &[(&str, i32, &str)] = &[
    ("view_write", 4, "write of 4 bytes out of bounds, at byte offset 16 of argument `out`, which has 16"),
    ("view_read", -1, "read of 4 bytes out of bounds, at byte offset -4 of argument `out`"),
    ("one_thread", 1 << 30, "offset 4294967296 of argument `out`"),
    ("walk", 4, "offset 16 of argument `out`"),
    ("shared", 4, "offset 16 of `tile`, which has 16 bytes"),
    ("dynamic_shared", 2, "offset 8 of `pool`, which has 8 bytes"),
    ("local", 3, "offset 12 of `digits`, which has 12 bytes"),
    ("local_constant", 0, "offset 8 of `pair`"),
    ("variable", 2, "offset 8 of `table`"),
    ("through_memory", 5, "offset 20 of argument `out`"),
    ("through_integer", 4, "offset 16 of argument `out`"),
    ("in_a_call", 4, "offset 16 of argument `out`"),
    ("null_argument", 5000, "from argument `absent`, which is null"),
    ("null_constant", 0, "write of 4 bytes through a null pointer"),
    ("misaligned", 3, "misaligned write of 4 bytes at byte offset 2 of argument `out`"),
    ("misaligned_view", 0, "misaligned write of 4 bytes at byte offset 0 of argument `out`"),
    ("heap_block", 5, "offset 5 of `malloc(...)`, which has 5 bytes"),
    ("heap_stored", 21, "write of 1 byte to the heap, past the end of a block"),
    ("heap_freed", 0, "read of 4 bytes from the heap, past the end of a block or after it was freed"),
    ("heap_full", 0, "write of 4 bytes through a null pointer"),
    ("after_grid_sync", 4, "offset 16 of argument `out`"),
    ("division", 0, "division by zero"),
    ("constant_division", 0, "division by zero"),
];

static KERNELS: LazyLock<Vec<u8>> = LazyLock::new(|| compile("tests/checked", "kernels.cu"));

fn compile(folder: &str, file: &str) -> Vec<u8> {
    let options = Options { checked: true, ..Options::default() };
    common::compile(folder, file, options).unwrap().to_bytes()
}

/// Gives the kernel the middle four of six zeros. Returns how it ended, and all six.
fn run(device: &Device, module: &Module, name: &str, i: i32) -> Result<(Result<()>, Vec<i32>)> {
    let stream = device.new_stream()?;
    let mut buffer = Buffer::<i32>::zeroed(&stream, 6)?;
    let config = match name {
        "one_thread" => LaunchConfig::new(2, 64),
        _ => LaunchConfig::new(1, 1).shared_bytes(8),
    };
    {
        let mut view = buffer.slice_mut(1..5);
        let args = [Arg::from(&mut view), Arg::from(Null), Arg::from(i)];
        // SAFETY: the kernel is checked, so it performs no bad access.
        unsafe { module.kernel(name)?.launch(&stream, config, &args)? };
    }
    Ok((stream.synchronize(), buffer.to_vec(&stream)?))
}

fn faults_are_errors(lowering: Lowering) -> Result<()> {
    let device = Device::open_default()?.with_lowering(lowering);
    let module = Module::from_bytes(&KERNELS)?;
    for &(name, i, expected) in FAULTS {
        let (Err(Error::Fault(fault)), memory) = run(&device, &module, name, i)? else {
            panic!("{name} did not fail");
        };
        assert!(fault.to_string().contains(expected), "{fault}");
        let kind = match expected {
            _ if expected.contains("null") => FaultKind::NullPointer,
            _ if expected.contains("misaligned") => FaultKind::Misaligned,
            _ if expected.contains("division") => FaultKind::DivisionByZero,
            _ => FaultKind::OutOfBounds,
        };
        assert_eq!(fault.kind(), kind, "{fault}");
        assert_eq!(memory, [0; 6], "{name} performed the access");
        let mut lines = (1..).zip(include_str!("kernels.cu").lines());
        let line = lines.find(|(_, text)| text.ends_with(&format!("// {name}")));
        assert_eq!(fault.line(), line.map(|(number, _)| number), "{fault}");
        assert_eq!(fault.kernel(), name);
        if name == "one_thread" {
            assert_eq!((fault.block().x, fault.thread().x), (1, 37));
        }

        let (outcome, memory) = run(&device, &module, name, 1)?;
        outcome?;
        assert_eq!(memory.iter().sum::<i32>(), 7, "{name}");
    }
    Ok(())
}

#[test]
fn faults_are_errors_under_cpu() -> Result<()> {
    faults_are_errors(Lowering::Cpu)
}

#[test]
fn faults_are_errors_under_portable() -> Result<()> {
    faults_are_errors(Lowering::Portable)
}

#[test]
fn right_code_still_gives_nvccs_results() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance");
    for name in ["mem_pointer_integer", "cxx_virtual_call", "warp_block_reduce"] {
        let artifact = compile("conformance", &format!("cases/{name}.cu"));
        for lowering in BOTH {
            let device = Device::open_default().unwrap().with_lowering(lowering);
            let outcome = conformance::check(&folder, name, &artifact, &device);
            assert!(outcome.is_ok(), "{name} under {lowering}: {outcome:?}");
        }
    }
}
