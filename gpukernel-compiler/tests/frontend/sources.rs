//! Files as people save them, options, and what clang says about them.

use std::process::Command;

use gpukernel_abi::Severity;
use gpukernel_build::{Selection, Source};
use gpukernel_compiler::signatures;

use crate::{Package, accepted, assert_fails, declarations, read};

const CLEAN: &str = "// note\n__global__ void k(\n    int* out) {}\n";

#[test]
fn the_way_a_file_is_saved_makes_no_difference() {
    let clean = accepted(read("k.cu", CLEAN, Selection::All));
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    assert_eq!(accepted(read("k.cu", windows, Selection::All)), clean);

    let comments = b"// caf\xe9 \xe6\x97\xa5\xe6\x9c\xac\n__global__ void k(int* out) {}";
    let response = read("k.cu", comments, Selection::All);
    assert_eq!(response.diagnostics, []);
    assert_eq!(accepted(response).kernels, clean.kernels);
}

#[test]
fn utf16_is_named_as_the_cause() {
    let bytes: Vec<_> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_fails(&read("k.cu", bytes, Selection::All), &["UTF-16", "save the file as UTF-8"]);
}

#[test]
fn paths_names_and_defines_stay_text() {
    let file = "-o $(ü) \"a\"; b=c/@k: error: .cu";
    let source = "#include <h.h>\nstatic_assert(sizeof(TEXT) == 12);\n\
                  template <class T> __global__ void größe(T 長さ) { 1 / 0; }";
    let package = Package::new(&[(file, &source), ("@it's \"x\"/h.h", &"")]);
    let mut request = package.request(file);
    request.selection = Selection::Named("größe<int>".to_owned());
    request.options.defines = vec!["TEXT=\"a -o 'b' $c\"".to_owned()];
    request.options.include = vec!["@it's \"x\"".into()];
    let response = signatures(&request);
    assert_eq!(response.inputs, [file, "@it's \"x\"/h.h"].map(|it| package.root().join(it)));
    let artifact = accepted(response);
    assert_eq!(declarations(&artifact), ["größe<int>(int 長さ)"]);
    assert_eq!(artifact.kernels[0].signature.location.as_ref().unwrap().file, file);
}

#[test]
fn bad_options() {
    let package = Package::new(&[("k.cu", &CLEAN)]);
    let with = |change: &dyn Fn(&mut gpukernel_build::Options)| {
        let mut request = package.request("k.cu");
        change(&mut request.options);
        signatures(&request)
    };
    assert_fails(&with(&|it| it.defines = vec!["A=1\nint x;".into()]), &["more than one line"]);
    assert_fails(&with(&|it| it.defines = vec!["-o x".into()]), &["macro's name"]);
    assert_fails(&with(&|it| it.arch = Some("ampere".into())), &["not a CUDA architecture"]);
    assert_fails(&with(&|it| it.arch = Some("sm_11".into())), &["sm_11"]);
    assert_fails(&with(&|it| it.std = Some("c++18".into())), &["c++18"]);
    assert_fails(&package.read("missing.cu"), &["cannot read", "missing.cu"]);
}

#[test]
fn options_reach_the_source() {
    let source = "#if __CUDA_ARCH__ == 700 && __cplusplus > 201703 && defined(__USE_FAST_MATH__) && !defined(NDEBUG)
        __global__ void k(long n) { register char narrow[] = {n}; }
        #endif";
    let package = Package::new(&[("k.cu", &source)]);
    let mut request = package.request("k.cu");
    request.options.arch = Some("sm_70".to_owned());
    request.options.std = Some("c++20".to_owned());
    request.options.fast_math = true;
    assert_eq!(declarations(&accepted(signatures(&request))), ["k(long n)"]);
}

#[test]
fn errors_and_warnings_keep_their_place_and_the_inputs_are_listed() {
    let package = Package::new(&[
        ("src/k.cu", &"#include \"a.h\"\n__global__ void k() { f(); }\n#include \"absent.h\"\n"),
        ("src/a.h", &"__device__ int f(int x) { return x / 0; }\n"),
    ]);
    let response = package.read("src/k.cu");
    assert!(response.artifact.is_none());
    assert_eq!(response.inputs, ["src/k.cu", "src/a.h"].map(|it| package.root().join(it)));
    let found = response.diagnostics.iter().map(|it| {
        let place = it.location.as_ref().unwrap();
        (it.severity, place.file.as_str(), place.line, place.column, it.notes.len())
    });
    let expected = [
        (Severity::Warning, "src/k.cu", 3, 10, 0),
        (Severity::Warning, "src/a.h", 1, 36, 1),
        (Severity::Error, "src/k.cu", 2, 23, 1),
    ];
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert_eq!(response.diagnostics[2].message, "no matching function for call to 'f'");
}

#[test]
fn inline_code_includes_from_the_root() {
    let package = Package::new(&[("lib/a.h", &"typedef int Count;")]);
    let mut request = package.request("");
    request.source = Source::Code("#include \"lib/a.h\"\n__global__ void k(Count n) {}".to_owned());
    let response = signatures(&request);
    assert_eq!(response.inputs, [package.root().join("lib/a.h")]);
    let location = accepted(response).kernels[0].signature.location.clone();
    assert_eq!(location.unwrap().to_string(), "<code>:2");
}

#[test]
fn nothing_depends_on_the_checkout_path() {
    let source = "#include <a.h>
        static __device__ int counter;
        namespace { __global__ void k(char* out) { *out = __FILE__[counter] + name()[counter]; } }
        template <class F> __global__ void apply(F f) { f(); }
        void host() { apply<<<1, 1>>>([] __device__ { counter = threadIdx.x; }); }";
    let header = "inline __device__ const char* name() { return __FILE__; }";
    let [first, second] = [(); 2].map(|()| {
        let package = Package::new(&[("src/k.cu", &source), ("include/a.h", &header)]);
        let mut request = package.request(package.root().join("src/k.cu").to_str().unwrap());
        request.options.include = vec![package.root().join("include")];
        accepted(gpukernel_compiler::compile(&request))
    });
    let data = first.variables.iter().map(|it| it.initial.unpack().unwrap());
    let data = String::from_utf8(data.flatten().collect()).unwrap();
    assert!(data.contains("include/a.h") && data.contains("src/k.cu"), "{data:?}");
    assert_eq!(first.kernels.len(), 2);
    assert!(first.to_bytes() == second.to_bytes());
}

#[test]
#[cfg(unix)]
fn a_linked_root_and_a_source_outside_it() {
    let source = "#ifndef AGAIN\n#define AGAIN\n#include \"k.cu\"\n#else\n\
                  template <class T> __global__ void k(T) {}\n#endif\n";
    let package = Package::new(&[("common/k.cu", &source), ("crate/Cargo.toml", &"")]);
    let mut request = package.request("../common/k.cu");
    request.root = package.root().join("link");
    std::os::unix::fs::symlink("crate", &request.root).unwrap();
    request.selection = Selection::Named("k<int>".to_owned());
    let location = accepted(signatures(&request)).kernels[0].signature.location.clone();
    assert_eq!(location.unwrap().to_string(), "../common/k.cu:5");
}

#[test]
fn a_huge_source_is_refused() {
    let text = CLEAN.to_owned() + &" ".repeat(32 << 20);
    assert_fails(&read("k.cu", text, Selection::All), &["limit of 32 MiB"]);
}

#[test]
fn a_constant_shift_by_the_width_is_refused_unless_it_is_never_reached() {
    let source = |mask: &str| {
        format!(
            "template <int N> __global__ void k(int* out) {{\n const int mask = {mask}; *out = mask; }}\n\
                 template __global__ void k<32>(int*);"
        )
    };
    assert_fails(&read("k.cu", source("(1u << N) - 1"), Selection::All), &["shift count"]);
    accepted(read("k.cu", source("N < 32 ? (1u << N) - 1 : ~0u"), Selection::All));
}

#[test]
fn structs_that_nest_without_end_are_refused() {
    for (levels, members) in [(600, "only"), (40, "left, right")] {
        let level = |n: u32| format!("struct S{} {{ S{n} {members}; }};\n", n + 1);
        let structs: String = (0..levels).map(level).collect();
        let text = format!("struct S0 {{ char x; }};\n{structs}__global__ void k(S{levels}*) {{}}");
        assert_fails(&read("k.cu", text, Selection::All), &["type `S", "is nested too deeply"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn clang_is_stopped_at_the_limit_on_memory() {
    let text = "__device__ char table[1 << 29] = {[(1 << 29) - 1] = 1}; __global__ void k() {}";
    assert_fails(&read("k.cu", text, Selection::All), &["out of memory", "2 GiB"]);
}

/// The toolchain is found once in a process, so this test runs itself again for each setting.
#[test]
#[cfg(unix)]
fn a_missing_or_wrong_clang_says_what_to_install() {
    use std::os::unix::fs::PermissionsExt;

    if let Ok(expected) = std::env::var("EXPECTED_MESSAGE") {
        let response = read("k.cu", CLEAN, Selection::All);
        return assert_fails(&response, &[&expected, "apt install clang-"]);
    }
    let real = gpukernel_compiler::toolchain().unwrap().clang;
    let script =
        format!("#!/bin/sh\n[ $1 != -dumpversion ] && exec {real:?} \"$@\"\necho 14.0.6\n");
    let package = Package::new(&[("clang", &script)]);
    let old = package.root().join("clang");
    std::fs::set_permissions(&old, std::fs::Permissions::from_mode(0o755)).unwrap();
    for (clang, expected) in
        [(package.root().join("absent"), "no clang that runs"), (old, "is clang 14.0.6")]
    {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", "sources::a_missing_or_wrong_clang_says_what_to_install"])
            .env("GPUKERNEL_CLANG", clang)
            .env("EXPECTED_MESSAGE", expected)
            .output()
            .unwrap();
        let stdout = String::from_utf8_lossy(&output.stdout);
        assert!(stdout.contains("1 passed"), "{stdout}");
    }
}

#[test]
fn short_macro_names_do_not_reach_our_headers() {
    let source = "#define Op 7\n#include <cooperative_groups.h>\n#include <cuda_fp16.h>\n#include <mma.h>\n\
                  static_assert(A + B + N + n + Op == 17);\n__global__ void k(T *x) { *x = sqrtf(*x); }";
    let package = Package::new(&[("k.cu", &source)]);
    let mut request = package.request("k.cu");
    request.options.defines = ["T=float", "A=1", "B=2", "N=3", "n=4"].map(String::from).into();
    assert_eq!(declarations(&accepted(signatures(&request))), ["k(float *x)"]);
}
