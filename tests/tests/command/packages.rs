//! Finding Thrust, CUB and libcu++.

use gpukernel_rt::Device;
use gpukernel_tests::conformance;

use crate::scratch::{DECLARATION, MAIN, Run, Scratch, VALUE, manifest, repository};

const CCCL: &str = "GPUKERNEL_CCCL";
/// Stores the version of the Thrust that it is given.
const FILL: &str = "#include <cassert>\n#include <thrust/version.h>\n\
    __global__ void fill(int *out) { *out = thrust::version(); }\n";

/// Puts what passes for a release of the three libraries in `folder`.
fn install(user: &Scratch, folder: &str, version: u32) {
    let thrust = format!(
        "namespace thrust {{ __device__ int version() {{ assert(!threadIdx.x); return {version}; }} }}"
    );
    user.write(&format!("{folder}/thrust/version.h"), thrust);
    user.write(&format!("{folder}/cub/version.cuh"), format!("#define CUB_VERSION {version}\n"));
    user.write(&format!("{folder}/cuda/std/version"), "");
}

#[test]
fn a_build_follows_the_package_and_vendors_none_of_its_paths() {
    let user = Scratch::empty();
    user.write("Cargo.toml", manifest("follows-cccl"));
    user.write("src/main.rs", [DECLARATION, VALUE, MAIN].concat());
    user.write("kernels/fill.cu", FILL);
    let tool = |arguments| user.tool(arguments).env("XDG_DATA_HOME", user.path("data")).succeeds();
    for version in [200_100, 200_200] {
        install(&user, "data/gpukernel/cccl/nvidia/cuda_cccl/include", version);
        assert_eq!(tool("run").out, version.to_string());
    }
    tool("vendor");
    for file in user.files("gpukernel-vendor") {
        let bytes = std::fs::read(&file).unwrap();
        let text = match gpukernel_abi::Artifact::from_bytes(&bytes) {
            Ok(artifact) => format!("{artifact:?}"),
            Err(_) => String::from_utf8(bytes).unwrap(),
        };
        assert!(text.contains("fill.cu") && !text.contains("cuda_cccl"), "{}", file.display());
    }
}

#[test]
fn only_one_release_is_seen_and_nothing_beside_it() {
    let user = Scratch::empty();
    install(&user, "toolkit/include", 200_100);
    user.write("toolkit/include/neighbour.h", "");
    user.write("own/cub/version.cuh", "#define CUB_VERSION 7\n");
    let holds = |condition: &str, flags: &str| {
        let test = format!("#if !({condition})\n#error\n#endif\n__global__ void k() {{}}\n");
        user.write("k.cu", format!("#include <cub/version.cuh>\n{test}"));
        let mut compile = user.tool(&format!("compile k.cu -o k.gpk {flags}"));
        compile.env(CCCL, user.path("toolkit")).succeeds();
    };
    holds("CUB_VERSION == 200100 && !__has_include(<neighbour.h>)", "");
    assert!(std::fs::exists("/usr/include/cub/util_type.cuh").unwrap());
    holds("!__has_include(<cub/util_type.cuh>)", "");
    holds("CUB_VERSION == 7 && !__has_include(<thrust/version.h>)", "-I own");
}

#[test]
fn what_is_missing_is_named_with_the_fix() {
    let user = Scratch::empty();
    user.write("k.cu", FILL);
    let fix = "nvidia-cuda-cccl-cu12";
    let compile = |package: &str| user.tool("compile k.cu -o k.gpk").env(CCCL, package).fails();
    compile("none").mentions(&["thrust/version.h", fix]);
    compile("absent").mentions(&[CCCL, "holds none of"]);

    let doctor = |package: &str| {
        user.tool("doctor").env(CCCL, package).env("GPUKERNEL_CLANG", user.path("no-clang")).fails()
    };
    doctor("none").mentions(&["warning Thrust, CUB and libcu++: they are missing", fix]);
    user.write("part/cub/version.cuh", "");
    doctor("part").mentions(&["is missing a current Thrust and libcu++", fix]);
    install(&user, "whole", 200_802);
    doctor("whole").mentions(&["ok Thrust, CUB and libcu++: 2.8.2 in"]);
}

#[test]
fn atomics_and_the_standard_library_need_no_package() {
    let (user, folder) = (Scratch::empty(), repository().join("tests/conformance"));
    let case = std::fs::read_to_string(folder.join("cases/atomic_classes.cu")).unwrap();
    user.write("k.cu", format!("#include <cuda/std/algorithm>\n#include <cuda/std/tuple>\n{case}"));
    user.tool("compile k.cu -o k.gpk").env(CCCL, "none").succeeds();
    let artifact = std::fs::read(user.path("k.gpk")).unwrap();
    let device = Device::open_default().unwrap();
    conformance::check(&folder, "atomic_classes", &artifact, &device).unwrap();
}

#[test]
fn debians_cub_serves_alone() {
    let user = Scratch::empty();
    let kernel = "#include <cub/warp/warp_reduce.cuh>\n#include <cuda/atomic>
        static_assert(CUB_VERSION < 200000);
        __global__ void k(cuda::atomic<int> *sum) {
            __shared__ cub::WarpReduce<int>::TempStorage storage;
            *sum += cub::WarpReduce<int>(storage).Sum(threadIdx.x);
        }";
    user.write("k.cu", format!("#include <cub/version.cuh>\n{kernel}"));
    user.tool("compile k.cu -o k.gpk").env(CCCL, "/usr/include").succeeds();
}
