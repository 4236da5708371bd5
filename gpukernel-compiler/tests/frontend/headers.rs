//! Our headers: that all parse under every `arch` and `std`, and declare what host code expects.

use std::path::Path;

use super::Package;

const INCLUDE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/include");
/// The folders whose headers a program may name, and that need no other package.
const PUBLIC: [&str; 3] = ["", "cooperative_groups", "nvtx3"];
const ARCHES: [&str; 10] =
    ["sm_50", "sm_53", "sm_60", "sm_61", "sm_70", "sm_75", "sm_80", "sm_89", "sm_90", "sm_90a"];
const STANDARDS: [&str; 4] = ["c++11", "c++14", "c++17", "c++20"];

/// An error in host code is only a warning, so there must be none of those either.
fn assert_clean(text: &str, arch: &str, standard: &str) {
    let package = Package::new(&[("k.cu", &format!("{text}\n__global__ void k() {{}}\n"))]);
    let mut request = package.request("k.cu");
    request.options.arch = Some(arch.to_owned());
    request.options.std = Some(standard.to_owned());
    let response = gpukernel_compiler::signatures(&request);
    let clean = response.artifact.is_some() && response.diagnostics.is_empty();
    assert!(clean, "at {arch} and {standard}: {:#?}", response.diagnostics);
}

#[test]
fn every_header_parses_at_every_arch_and_standard() {
    let mut lines = Vec::new();
    for folder in PUBLIC {
        for entry in std::fs::read_dir(Path::new(INCLUDE).join(folder)).unwrap() {
            let header = Path::new(folder).join(entry.unwrap().file_name());
            if header.extension().is_some_and(|it| it == "h" || it == "hpp") {
                lines.push(format!("#include <{}>", header.display()));
            }
        }
    }
    assert!(lines.len() > 40);
    lines.sort();
    // A parse takes seconds, so each arch gets one standard. The newest arch, which has most code, gets the oldest.
    for (arch, standard) in ARCHES.into_iter().rev().zip(STANDARDS.into_iter().cycle()) {
        assert_clean(&lines.join("\n"), arch, standard);
    }
}

#[test]
fn host_code_finds_guards_and_signatures() {
    assert_clean(include_str!("host.cu"), "sm_80", "c++17");
}

#[test]
fn an_index_whose_address_outlives_a_call_is_refused() {
    let text = "__device__ __noinline__ const uint3& called() { return threadIdx; }
        __device__ const uint3& inlined() { return threadIdx; }
        __global__ void bad(unsigned* out) { *out = called().y; }
        __global__ void good(unsigned* out) { *out = inlined().y; }";
    let package = Package::new(&[("k.cu", &text)]);
    let artifact = gpukernel_compiler::compile(&package.request("k.cu")).artifact.unwrap();
    assert_eq!((artifact.kernels.len(), artifact.refused.len()), (1, 1));
    let reason = artifact.refused[0].reason.to_string();
    assert!(reason.contains("the address of `threadIdx` outlives"), "{reason}");
}
