//! Who is told of the faults of compiled kernels.

use std::sync::LazyLock;
use std::thread;

use gpukernel_abi::Artifact;
use gpukernel_build::Options;
use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module, Result, SvmBuffer};

use crate::{common, launch};

fn compile(checked: bool) -> Artifact {
    common::compile("tests/runtime", "threads.cu", Options { checked, ..Options::default() })
        .unwrap()
}

static PLAIN: LazyLock<Artifact> = LazyLock::new(|| compile(false));

fn fails_elsewhere<T: Send>(work: impl FnOnce() -> Result<T> + Send) -> bool {
    thread::scope(|scope| scope.spawn(work).join().unwrap()).is_err()
}

fn one() -> LaunchConfig {
    LaunchConfig::new(1, 1)
}

/// A kernel that follows stored pointers counts as writing every `SvmBuffer` of the process, so
/// this has a process of its own.
#[test]
#[ignore = "run in a child process"]
fn fails_through_shared_state() {
    let open = || Device::open_default().unwrap().default_stream();
    let stream = open();
    let input = Buffer::from_slice(&stream, &[4]).unwrap();
    for (artifact, name) in [(&*PLAIN, "pick"), (&compile(true), "pick"), (&compile(true), "copy")]
    {
        let module = Module::from_bytes(&artifact.to_bytes()).unwrap();
        let run = |stream: &_, bad: i32| {
            let mut out = Buffer::<i32>::zeroed(stream, 1).unwrap();
            launch(&module, name, stream, one(), &[(&input).into(), (&mut out).into(), bad.into()]);
            out
        };
        let spoiled = run(&stream, 1);
        assert!(!fails_elsewhere(|| run(&open(), 0).to_vec(&open())), "{name}");
        assert!(!fails_elsewhere(|| module.variable::<i32>("table")?.to_vec(&open())), "{name}");
        assert!(fails_elsewhere(|| spoiled.to_vec(&open())));
        assert!(stream.synchronize().is_err());
    }

    let module = Module::from_bytes(&PLAIN.to_bytes()).unwrap();
    let last = module.variable::<i32>("last").unwrap();
    launch(&module, "remember", &stream, one(), &[1.into()]);
    assert!(fails_elsewhere(|| last.read(&open())));
    last.write(&stream, &2).unwrap();
    assert!(!fails_elsewhere(|| last.read(&open())));
    assert!(stream.synchronize().is_err());

    let run = |stream: &_, bad: i32| {
        // With variables of its own, since such a kernel may write them too.
        let module = Module::from_bytes(&PLAIN.to_bytes()).unwrap();
        let rows = [(); 2].map(|()| SvmBuffer::<i32>::zeroed(stream, 1).unwrap());
        let mut table = Buffer::from_slice(stream, &[rows[1].device_ptr()]).unwrap();
        launch(&module, "through", stream, one(), &[Arg::from(&mut table), bad.into()]);
        rows
    };
    let rows = run(&stream, 1);
    assert!(fails_elsewhere(|| rows[1].to_vec(&open())));
    drop(rows);
    assert!(!fails_elsewhere(|| run(&open(), 0)[1].to_vec(&open())));
    assert!(stream.synchronize().is_err());
}

#[test]
fn a_fault_spoils_what_the_kernel_could_write_and_not_what_it_reads() {
    let output = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "threads::fails_through_shared_state"])
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("1 passed"), "{text}");
}

#[test]
fn only_a_kernel_that_prints_needs_a_log() {
    let printing = PLAIN.kernels.iter().filter(|kernel| !kernel.never_prints);
    assert_eq!(Vec::from_iter(printing.map(|kernel| &kernel.signature.name)), ["pick"]);
}
