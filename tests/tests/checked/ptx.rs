//! Inline PTX is guarded as C++ is.

use std::path::Path;

use gpukernel_rt::{Arg, Buffer, Device, Error, LaunchConfig, Module, Result};
use gpukernel_tests::conformance;

use crate::{BOTH, compile};

/// A kernel, and what the message says when it goes one step too far.
const FAULTS: &[(&str, &str)] = &[
    ("load_matrix", "read of 16 bytes out of bounds, at byte offset 256 of `tile`"),
    ("store_matrix", "misaligned write of 16 bytes"),
    ("copy_from", "read of 16 bytes out of bounds, at byte offset 256 of argument `data`"),
    ("copy_to", "write of 4 bytes out of bounds, at byte offset 128 of `first`"),
];

#[test]
fn a_bad_access_is_reported_on_its_line() -> Result<()> {
    let module = Module::from_bytes(&compile("tests/checked", "ptx.cu"))?;
    for lowering in BOTH {
        let stream = Device::open_default()?.with_lowering(lowering).new_stream()?;
        let mut data = Buffer::<i32>::zeroed(&stream, 64)?;
        for &(name, expected) in FAULTS {
            let mut run = |i: i32| {
                let args = [Arg::from(&mut data), Arg::from(i)];
                let config = LaunchConfig::new(1, 32).shared_bytes(512);
                // SAFETY: the kernel is checked, so it performs no bad access.
                unsafe { module.kernel(name)?.launch(&stream, config, &args)? };
                stream.synchronize()
            };
            run(0)?;
            let Err(Error::Fault(fault)) = run(1) else {
                panic!("{name} did not fail under {lowering}");
            };
            assert!(fault.to_string().contains(expected), "{fault}");
            let mut lines = (1..).zip(include_str!("ptx.cu").lines());
            let line = lines.find(|(_, text)| text.ends_with(&format!("// {name}")));
            assert_eq!(fault.line(), line.map(|(number, _)| number), "{fault}");
        }
    }
    Ok(())
}

#[test]
fn right_code_still_gives_nvccs_results() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance");
    let device = Device::open_default().unwrap();
    for name in ["ptx_shared_addresses", "ptx_matrix_moves"] {
        let artifact = compile("conformance", &format!("cases/{name}.cu"));
        let outcome = conformance::check(&folder, name, &artifact, &device);
        assert!(outcome.is_ok(), "{name}: {outcome:?}");
    }
}
