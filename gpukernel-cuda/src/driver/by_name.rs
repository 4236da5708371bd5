//! `cuGetProcAddress`.

use std::ffi::c_char;

use super::entry::api;
use super::{copies, devices, errors, graphs, launches, memory, modules, refused, streams};
use crate::ffi::{In, Out};
use crate::model::{self, Code, Result};

/// `CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM`.
const PER_THREAD: u64 = 2;

/// The versions of functions that took other parameters before, with the CUDA that brought each.
/// The latest comes first. Any other `_v2` has served since before CUDA 11.3, which brought the look-up.
const VERSIONS: &[(&str, &str, i32)] = &[
    ("cuCtxCreate", "_v4", 12050),
    ("cuCtxCreate", "_v3", 11040),
    ("cuGetProcAddress", "_v2", 12000),
    ("cuGraphAddDependencies", "_v2", 12030),
    ("cuGraphAddKernelNode", "_v2", 12000),
    ("cuGraphExecKernelNodeSetParams", "_v2", 12000),
    ("cuGraphExecUpdate", "_v2", 12000),
    ("cuGraphGetEdges", "_v2", 12030),
    ("cuGraphInstantiate", "WithFlags", 12000),
    ("cuGraphKernelNodeGetParams", "_v2", 12000),
    ("cuGraphKernelNodeSetParams", "_v2", 12000),
    ("cuGraphRemoveDependencies", "_v2", 12030),
    ("cuMemAdvise", "_v2", 12020),
    ("cuMemPrefetchAsync", "_v2", 12020),
    ("cuStreamGetCaptureInfo", "_v3", 12030),
    ("cuStreamGetCtx", "_v2", 12050),
];

/// The function that a program written for this version of CUDA knows by this name.
fn function(name: &str, version: i32, per_thread: bool) -> Option<usize> {
    let find = |suffix| {
        let files = [
            look_up,
            copies::look_up,
            devices::look_up,
            errors::look_up,
            graphs::look_up,
            launches::look_up,
            memory::look_up,
            modules::look_up,
            refused::look_up,
            streams::look_up,
        ];
        files.iter().find_map(|look_up| look_up(&format!("{name}{suffix}"), per_thread))
    };
    let versions = || VERSIONS.iter().filter(|row| row.0 == name);
    match versions().find(|row| row.2 <= version) {
        Some(row) => find(row.1),
        None if versions().any(|row| row.1 == "_v2") => find(""),
        None => find("_v2").or_else(|| find("")),
    }
}

/// Tells whether it was found.
fn get_address(name: In<c_char>, out: Out<usize>, version: i32, flags: u64) -> Result<bool> {
    Code::INVALID_VALUE.unless(version <= model::VERSION && flags <= PER_THREAD)?;
    let found = function(&name.text()?.to_string_lossy(), version, flags == PER_THREAD);
    out.set(found.unwrap_or(0)).map(|()| found.is_some())
}

api!(
    fn cuGetProcAddress(name: In<c_char>, out: Out<usize>, version: i32, flags: u64) {
        Code::NOT_FOUND.unless(get_address(name, out, version, flags)?)
    }

    fn cuGetProcAddress_v2(
        name: In<c_char>,
        out: Out<usize>,
        version: i32,
        flags: u64,
        is_missing: Out<i32>,
    ) {
        get_address(name, out, version, flags).map(|found| is_missing.offer((!found).into()))
    }
);
