//! What trials do to the state that kernels reach without being given it.

use std::process::Command;
use std::thread;

use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module, SvmBuffer};

use super::{compile, launch};

#[test]
#[ignore = "run in a child process, whose output is compared"]
fn tunes_a_kernel_that_touches_everything() {
    let module = Module::from_bytes(&compile("tuning.cu")).unwrap();
    let stream = Device::open_default().unwrap().new_stream().unwrap();
    let target = SvmBuffer::from_slice(&stream, &[20u32]).unwrap();
    let targets = Buffer::from_slice(&stream, &[target.device_ptr()]).unwrap();
    let mut block = Buffer::<u64>::zeroed(&stream, 1).unwrap();
    let (mut anothers, mut calls) = (SvmBuffer::<u32>::zeroed(&stream, 1).unwrap(), 0);
    let run = |_: &u8| {
        let args = [Arg::from(&targets), Arg::from(&mut block)];
        launch(&module, "everything", &stream, LaunchConfig::new(1, 1), &args);
        calls += 1;
        // The kernel counts as writing this too, but another thread's writes must last.
        let count = || {
            let before = anothers.to_vec(&stream)?[0];
            anothers.copy_from_slice(&stream, &[before + 1])
        };
        thread::scope(|scope| scope.spawn(count).join().unwrap())
    };
    stream.tune(std::time::SystemTime::now(), &[0, 1], run).unwrap();
    assert!(calls > 4);
    assert_eq!(anothers.to_vec(&stream).unwrap(), [calls]);
    assert_eq!(target.to_vec(&stream).unwrap(), [21]);
    assert_eq!(module.variable::<u32>("launches").unwrap().read(&stream).unwrap(), 11);
    // The heap has room for one such block.
    assert_ne!(block.to_vec(&stream).unwrap(), [0]);
}

#[test]
fn trials_leave_no_trace_in_variables_the_heap_or_the_output() {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--nocapture", "tunes_a_kernel_that_touches_everything"])
        .output()
        .unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{stdout}{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!((stdout.matches("ran with").count(), stdout.contains("ran with 11\n")), (1, true));
}
