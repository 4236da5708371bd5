//! What depends on the process's environment. Each test runs an ignored one in a child process.

use std::fs;
use std::path::Path;
use std::process::Command;

use gpukernel_rt::__private::profile::{Kind, Record};
use gpukernel_rt::{Buffer, BufferPool, CopyRect, Device, NULL};

use crate::support::*;

/// Whether the child passed, and what it printed.
pub fn child(test: &str, variables: &[(&str, &dyn AsRef<Path>)]) -> (bool, String) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "--nocapture", test])
        .envs(variables.iter().map(|(name, value)| (name, value.as_ref())))
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(text.contains("running 1 test"), "{text}");
    (output.status.success(), format!("{text}{}", output.status))
}

#[track_caller]
pub fn passes(test: &str, variables: &[(&str, &dyn AsRef<Path>)]) {
    let (passed, text) = child(test, variables);
    assert!(passed, "{text}");
}

#[test]
#[ignore = "run in a child process"]
fn adds() {
    let (stream, add) = (Device::open_default().unwrap().default_stream(), load(&add_artifact()));
    let mut out = Buffer::<u32>::zeroed(&stream, 1).unwrap();
    launch(&add, &stream, one_thread(), (1, 7), NULL, &mut out).unwrap();
    assert_eq!(out.to_vec(&stream).unwrap(), [7]);
    // The process ends with this launch unfinished.
    launch(&add, &stream, one_thread(), (1, 7), NULL, &mut out).unwrap();
    std::mem::forget(stream);
}

#[test]
fn a_bad_setting_is_named() {
    let empty = tempfile::tempdir().unwrap();
    let cases: [(_, &dyn AsRef<Path>, _); 5] = [
        ("GPUKERNEL_DEVICE", &"no such thing", "there is device 0"),
        ("GPUKERNEL_DEVICE", &"99", "no device's index or name"),
        ("GPUKERNEL_LOWERING", &"fast", "must be native, portable or cpu"),
        ("GPUKERNEL_SPECIALIZE", &"no", "must be 0 or 1"),
        ("OCL_ICD_VENDORS", &empty, "no OpenCL device was found"),
    ];
    for (name, value, expected) in cases {
        let (passed, text) = child("environment::adds", &[(name, value)]);
        assert!(!passed && text.contains(expected), "{text}");
    }
}

#[test]
fn a_device_is_chosen_by_part_of_its_name() {
    let name = Device::open_default().unwrap().name().to_uppercase();
    passes("environment::adds", &[("GPUKERNEL_DEVICE", &&name[1..])]);
}

#[test]
fn a_corrupt_or_unusable_cache_costs_only_time() {
    let cache = tempfile::tempdir().unwrap();
    passes("environment::adds", &[("GPUKERNEL_CACHE", &cache)]);
    let mut entries = fs::read_dir(cache.path().join("programs")).unwrap();
    let entry = entries.next().unwrap().unwrap().path();
    assert!(entries.next().is_none());
    let stored = fs::read(&entry).unwrap();
    passes("environment::adds", &[("GPUKERNEL_CACHE", &cache)]);
    assert_eq!(fs::read(&entry).unwrap(), stored);

    fs::write(&entry, &stored[..stored.len() / 2]).unwrap();
    passes("environment::adds", &[("GPUKERNEL_CACHE", &cache)]);
    assert!(fs::read(&entry).unwrap().len() > stored.len() / 2);
    // No folder can be made under a file, even by root.
    passes("environment::adds", &[("GPUKERNEL_CACHE", &entry)]);
}

#[test]
fn the_profile_is_complete_at_exit() {
    let folder = tempfile::tempdir().unwrap();
    passes("environment::adds", &[("GPUKERNEL_PROFILE", &folder)]);
    let file = fs::read_dir(&folder).unwrap().next().unwrap().unwrap();
    let records: Vec<Record> = (fs::read_to_string(file.path()).unwrap().lines())
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let seen: Vec<_> = records.iter().map(|record| (record.kind, &*record.name)).collect();
    let (fill, read) = ((Kind::Copy, "fill with zeros"), (Kind::Copy, "device to host"));
    assert_eq!(seen, [fill, (Kind::Kernel, "add"), read, (Kind::Kernel, "add")]);
    assert!(records.is_sorted_by(|a, b| a.start_ns <= a.end_ns && a.end_ns <= b.start_ns));
}

#[test]
#[ignore = "run in a child process"]
fn uses_two_devices() {
    let [first, second, ..] = &Device::all().unwrap()[..] else {
        panic!("expected two devices");
    };
    let (here, there, add) =
        (first.default_stream(), second.default_stream(), load(&add_artifact()));
    let mut near = Buffer::<u32>::zeroed(&here, 3).unwrap();
    let mut far = Buffer::<u32>::zeroed(&there, 3).unwrap();
    launch(&add, &here, one_thread(), (3, 5), NULL, &mut near).unwrap();
    far.slice_mut(1..).copy_from(&there, near.slice(1..)).unwrap();
    let io = far.aliased();
    launch(&add, &there, one_thread(), (3, 1), io, io).unwrap();
    here.wait(&there.record().unwrap()).unwrap();
    near.copy_from(&there, &far).unwrap();
    assert_eq!(near.to_vec(&here).unwrap(), [1, 6, 6]);
    let ends = CopyRect::new([1, 2]).source([0, 0], [2, 2]).destination([1, 0], [2, 2]);
    let mut grid = Buffer::<u32>::zeroed(&there, 4).unwrap();
    grid.copy_rect_from(&here, &near, ends).unwrap();
    assert_eq!(grid.to_vec(&there).unwrap(), [0, 1, 0, 6]);
    assert_fails(BufferPool::new(first).zeroed::<u8>(&there, 1), "the pool belongs to another");

    let mixed = launch(&add, &here, one_thread(), (3, 1), &far, &mut near);
    assert_fails(mixed, "the buffer for `from` belongs to another device");
    assert_fails(far.to_vec(&here), "another device");
    assert_fails(far.fill_zero(&here), "another device");
}

#[test]
fn two_devices_copy_to_each_other_and_do_not_mix() {
    passes("environment::uses_two_devices", &[("POCL_DEVICES", &"pthread pthread")]);
}
