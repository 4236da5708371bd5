//! The toolkit's folder, as make, CMake and build scripts use it.

use crate::nvcc::LAUNCHER;
use crate::scratch::{FILL, Run, Scratch, repository, target_folder};

const MAIN: &str = "#include <stdio.h>\n#include <cuda_runtime_api.h>\nint value(void);\n\
    int main(void) { int found = value(); printf(\"%d %d\", found, cudaGetLastError()); }\n";

const MAKEFILE: &str = "\
app: main.c libfill.so
\tgcc -Wall -Werror -I'$(CUDA_HOME)/include' main.c -L. -lfill -Wl,-rpath,'$$ORIGIN' \
    -L'$(CUDA_HOME)/lib64' -lcudart_static -o $@
libfill.so: fill.o
\t'$(CUDA_HOME)/bin/nvcc' -shared $^ -o $@
fill.o: fill.cu
\t'$(CUDA_HOME)/bin/nvcc' -I'$(CUDA_HOME)/include' -gencode arch=compute_70,code=sm_70 -O3 \
    -Xcompiler -fPIC -MMD -c $< -o $@
-include fill.d
";

#[test]
fn make_builds_a_shared_library_and_follows_its_headers() {
    let scratch = Scratch::empty();
    scratch.write("Makefile", MAKEFILE);
    scratch.write("main.c", MAIN);
    scratch.write("fill.cu", [FILL, LAUNCHER].concat());
    scratch.write("value.h", "#define VALUE __CUDA_ARCH_LIST__\n");
    let make =
        |arguments| scratch.bare("make", arguments).env("CUDA_HOME", scratch.toolkit()).succeeds();
    make("");
    assert_eq!(scratch.bare(scratch.path("app"), "").succeeds().out, "700 0");
    make("--question");
    make("--dry-run --what-if=value.h").mentions(&["fill.cu"]);
}

const CMAKE_LISTS: &str = r#"
cmake_minimum_required(VERSION 3.24)
project(app C CUDA)
find_package(CUDAToolkit 12 REQUIRED)
add_library(fill STATIC fill.cu twice.cu)
set_target_properties(fill PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_include_directories(fill PRIVATE "my headers")
target_compile_definitions(fill PRIVATE "TEXT=\"a b\"")
add_executable(app main.c)
set_target_properties(app PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_link_libraries(app fill CUDA::cudart CUDA::cublas)
"#;

#[test]
fn cmake_links_device_code_across_files() {
    let scratch = Scratch::empty();
    scratch.write("CMakeLists.txt", CMAKE_LISTS);
    scratch.write("main.c", MAIN);
    scratch.write("fill.cu", [FILL, LAUNCHER].concat());
    scratch.write(
        "my headers/value.h",
        "__device__ int twice(int);\n#define VALUE twice(sizeof TEXT)\n",
    );
    scratch.write("twice.cu", "__device__ int twice(int n) { return 2 * n; }\n");
    let mut configure = scratch.bare("cmake", "-B build");
    configure.env("CUDACXX", scratch.toolkit().join("bin/nvcc")).succeeds();
    scratch.bare("cmake", "--build build --parallel 2").succeeds();
    assert_eq!(scratch.bare(scratch.path("build/app"), "").succeeds().out, "8 0");
}

/// It skips outputs that exist, as cudaforge and bindgen_cuda do.
const BUILD_SCRIPT: &str = r#"fn main() {
    let out = std::env::var("OUT_DIR").unwrap();
    if !std::path::Path::new(&out).join("libfill.a").exists() {
        cc::Build::new().cuda(true).cudart("none").file("fill.cu").compile("fill");
    }
    println!("cargo::rustc-link-search=native={out}");
    println!("cargo::rustc-link-lib=static=fill");
    println!("cargo::rustc-link-lib=stdc++");
    println!("cargo::rustc-link-lib=static=cudart_static");
    println!("cargo::rustc-link-lib=static=culibos");
}
"#;

/// It loads the driver by its bare name, as cudarc can.
const PROGRAM: &str = r#"unsafe extern "C" {
    fn value() -> i32;
    fn cudaGetLastError() -> i32;
    fn dlopen(name: *const std::ffi::c_char, flags: i32) -> usize;
}

fn main() {
    let (value, error) = unsafe { (value(), cudaGetLastError()) };
    let has_driver = unsafe { dlopen(c"libcuda.so".as_ptr(), 1) } != 0;
    print!("{value} {} {has_driver} {}", error != 0, cfg!(users_flag));
}
"#;

#[test]
fn build_scripts_use_the_toolkit_when_asked() {
    let scratch = Scratch::empty();
    let manifest =
        "[package]\nname = 'launchers'\nedition = '2024'\n[build-dependencies]\ncc = '1'\n";
    scratch.write("Cargo.toml", manifest);
    scratch.write(".cargo/config.toml", "build.rustflags = ['--cfg=users_flag']");
    scratch.write("build.rs", BUILD_SCRIPT);
    scratch.write("src/main.rs", PROGRAM);
    // The stray write stays within what a driver allocates, and only a checked kernel minds it.
    let kernel = "__global__ void fill(int *out) { out[0] = 7; out[blockDim.x] = 0; }\n";
    scratch.write("fill.cu", [kernel, LAUNCHER].concat());
    let tool = |arguments| {
        let mut command = scratch.tool(arguments);
        command.env("NVCC", "/absent/nvcc").env_remove("RUSTFLAGS");
        command
    };
    scratch.cargo("clean --package launchers").succeeds();
    tool("build --toolkit").succeeds();
    let program = target_folder().join("debug/launchers");
    assert_eq!(scratch.bare(program, "").succeeds().out, "7 false true true");
    tool("build").fails().mentions(&["/absent/nvcc"]);

    scratch.append("Cargo.toml", "[package.metadata.gpukernel]\ntoolkit = true\n");
    tool("run --checked").succeeds().mentions(&[" true true true", "out of bounds"]);
    scratch
        .write("Cargo.toml", [manifest, "[workspace.metadata.gpukernel]\ntoolkit = 1\n"].concat());
    tool("build").fails().mentions(&["must be true or false"]);
}

#[test]
fn the_folder_is_made_once_by_calls_at_the_same_time() {
    let scratch = Scratch::empty();
    let library = scratch.toolkit().join("lib64/libgpukernel_cuda.so");
    let make = || {
        let mut command = scratch.tool("toolkit");
        command.env("GPUKERNEL_HOME", scratch.path("../home")).env("GPUKERNEL_LIBRARY", &library);
        command.succeeds().out
    };
    let folders = std::thread::scope(|scope| {
        [(); 3].map(|()| scope.spawn(make)).map(|thread| thread.join().unwrap())
    });
    assert!(folders.iter().all(|folder| *folder == folders[0]));
    let folder = std::path::Path::new(folders[0].trim_end());
    // Its path has a space and a quote, and its nvcc needs no variable to find it again.
    scratch.write(
        "main.c",
        "int cudaGetLastError(void);\nint main(void) { return cudaGetLastError(); }\n",
    );
    let said = scratch.bare(folder.join("bin/nvcc"), "-v -run main.c").succeeds();
    said.mentions(&[&format!("#$ TOP={}\n", folder.display())]);
}

#[test]
fn typed_launches_c_launchers_and_cublas_share_memory_and_a_profile() {
    let (scratch, example) = (Scratch::empty(), repository().join("examples/mixed"));
    let read = |file| std::fs::read_to_string(example.join(file)).unwrap();
    for file in ["build.rs", "src/main.rs", "kernels/bias.cu", "kernels/relu.cu"] {
        scratch.write(file, read(file));
    }
    let root = repository().to_str().unwrap();
    scratch.write("Cargo.toml", read("Cargo.toml").replace("../..", root));
    let said = scratch.tool("run --profile-kernels").succeeds();
    said.mentions(&["The layer matches", "add_bias", "relu", "panels_"]);
}
