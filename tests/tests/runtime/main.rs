//! What the runtime and generated code do together: faults, `printf`, stored pointers and variables.

#[path = "../common/mod.rs"]
mod common;
mod constants;
mod grids;
mod heap;
mod language;
mod races;
mod small;
mod threads;
mod tuning;

use std::process::Command;
use std::sync::LazyLock;

use gpukernel_build::Options;
use gpukernel_rt::{
    Arg, Buffer, Device, DeviceCopy, DevicePtr, Dim3, Error, FaultKind, LaunchConfig, Lowering,
    Module, Stream, SvmBuffer,
};

fn compile(file: &str) -> Vec<u8> {
    common::compile("tests/runtime", file, Options::default()).unwrap().to_bytes()
}

fn with_state(test: impl Fn(&Module, &Stream)) {
    static STATE: LazyLock<Vec<u8>> = LazyLock::new(|| compile("state.cu"));
    with_module(&STATE, test);
}

/// Runs a test under each lowering that every device has, with fresh variables.
fn with_module(artifact: &[u8], test: impl Fn(&Module, &Stream)) {
    for lowering in [Lowering::Cpu, Lowering::Portable] {
        let device = Device::open_default().unwrap().with_lowering(lowering);
        test(&Module::from_bytes(artifact).unwrap(), &device.new_stream().unwrap());
    }
}

fn launch(module: &Module, name: &str, stream: &Stream, config: LaunchConfig, args: &[Arg<'_>]) {
    // SAFETY: each test's buffers are as large as its launch needs.
    unsafe { module.kernel(name).unwrap().launch(stream, config, args) }.unwrap();
}

#[test]
fn a_failed_assert_names_its_place_and_the_next_launch_works() {
    with_state(|module, stream| {
        let mut values = [1; 256];
        let mut out = Buffer::<i32>::zeroed(stream, 256).unwrap();
        let mut run = |values: &[i32]| {
            let input = Buffer::from_slice(stream, values).unwrap();
            let args = [Arg::from(&input), Arg::from(&mut out)];
            launch(module, "positive", stream, LaunchConfig::new(4, 64), &args);
            out.to_vec(stream)
        };
        values[133] = 0;
        let Err(Error::Fault(fault)) = run(&values) else {
            panic!("the assertion did not fail");
        };
        assert_eq!((fault.file(), fault.line()), (Some("state.cu"), Some(5)));
        assert_eq!((fault.kernel(), fault.block().x, fault.thread().x), ("positive", 2, 5));
        assert_eq!(fault.kind(), FaultKind::Assert);
        assert!(fault.to_string().contains("`in[i] > 0`"), "{fault}");
        assert_eq!(run(&[3; 256]).unwrap(), [3; 256]);
    });
}

#[test]
fn a_trap_is_reported_by_an_event() {
    with_state(|module, stream| {
        launch(module, "trap", stream, LaunchConfig::new(1, (1, 8)), &[3.into()]);
        let Err(Error::Fault(fault)) = stream.record().unwrap().synchronize() else {
            panic!("the trap was not reported");
        };
        assert_eq!((fault.line(), fault.thread()), (Some(10), Dim3::from((0, 3, 0))));
        assert_eq!(fault.kind(), FaultKind::Trap);
        assert_eq!(Error::Fault(fault).kind(), gpukernel_rt::ErrorKind::Fault);
        stream.synchronize().unwrap();
    });
}

#[derive(Clone, Copy, DeviceCopy)]
#[repr(C)]
struct Node {
    next: DevicePtr<Node>,
    value: i64,
}

#[test]
fn a_linked_list_crosses_allocations() {
    with_state(|module, stream| {
        let mut nodes: Vec<SvmBuffer<Node>> = Vec::new();
        for value in 1..=4 {
            let next = nodes.last().map_or(DevicePtr::null(), SvmBuffer::device_ptr);
            nodes.push(SvmBuffer::from_slice(stream, &[Node { next, value }]).unwrap());
        }
        let head = Arg::from(&mut nodes[3]);
        launch(module, "running_sum", stream, LaunchConfig::new(1, 1), &[head]);
        let other = stream.device().new_stream().unwrap();
        let sums = nodes.iter().map(|node| node.to_vec(&other).unwrap()[0].value);
        assert_eq!(Vec::from_iter(sums), [10, 9, 7, 4]);
    });
}

#[test]
fn a_batch_of_row_pointers_may_lose_a_row_while_queued() {
    with_state(|module, stream| {
        let kept = SvmBuffer::from_slice(stream, &[1f32, 2.0, 3.0, 4.0, 5.0]).unwrap();
        let dropped = SvmBuffer::<f32>::zeroed(stream, 2).unwrap();
        let rows = [kept.device_ptr().add(3), dropped.device_ptr(), kept.device_ptr()];
        let mut rows = Buffer::from_slice(stream, &rows).unwrap();
        let args = [Arg::from(&mut rows), Arg::from(10f32)];
        launch(module, "scale_rows", stream, LaunchConfig::new(3, 2), &args);
        drop(dropped);
        assert_eq!(kept.to_vec(stream).unwrap(), [10.0, 20.0, 3.0, 40.0, 50.0]);
    });
}

#[test]
fn variables_keep_their_values_between_launches() {
    with_state(|module, stream| {
        let weights = module.variable::<f32>("weights").unwrap();
        weights.write_slice(stream, &[9.0, 8.0]).unwrap();
        let mut out = Buffer::<f32>::zeroed(stream, 4).unwrap();
        launch(module, "weigh", stream, LaunchConfig::new(1, 4), &[Arg::from(&mut out)]);
        assert_eq!(out.to_vec(stream).unwrap(), [9.0, 8.0, 3.0, 4.0]);

        let launches = module.variable::<i32>("launches").unwrap();
        let other = stream.device().new_stream().unwrap();
        let count = |on| launch(module, "count", on, LaunchConfig::new(2, 3), &[]);
        count(stream);
        count(&other);
        assert_eq!(launches.read(stream).unwrap(), 22);
        launches.write(&other, &100).unwrap();
        count(stream);
        assert_eq!(launches.read(&other).unwrap(), 106);
    });
}

const FLOOD: u32 = 1 << 19;
const PART: &str = "--- next part\n";

#[test]
#[ignore = "run in a child process, whose output is compared"]
fn prints() {
    let module = Module::from_bytes(&compile("printing.cu")).unwrap();
    let stream = Device::open_default().unwrap().default_stream();
    let parts = [
        ("formats", LaunchConfig::new(1, 1), vec![Arg::from(7)]),
        ("lines", LaunchConfig::for_num_elems(FLOOD), vec![]),
        ("lines", LaunchConfig::for_num_elems(256), vec![]),
    ];
    for (name, config, args) in parts {
        print!("{PART}");
        launch(&module, name, &stream, config, &args);
        stream.synchronize().unwrap();
    }
    print!("{PART}");
}

#[test]
fn printf_prints_as_c_does_and_counts_what_it_loses() {
    for lowering in ["cpu", "portable"] {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--ignored", "--exact", "--nocapture", "prints"])
            .env("GPUKERNEL_LOWERING", lowering)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        let [_, formats, flood, after, _] = stdout.split(PART).collect::<Vec<_>>()[..] else {
            panic!("{stderr}");
        };
        assert_eq!(formats, include_str!("formats.txt"));

        let numbers = |text: &str| {
            let number = |line: &str| line.strip_prefix("line ").unwrap().parse::<u32>().unwrap();
            text.lines().map(number).collect::<std::collections::BTreeSet<_>>()
        };
        let lost = FLOOD as usize - numbers(flood).len();
        assert!(stderr.contains(&format!("output of {lost} printf calls was lost")), "{stderr}");
        assert_eq!(numbers(after), (0..256).collect());
    }
}
