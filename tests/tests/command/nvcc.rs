//! `cargo gpukernel nvcc`.

use std::fs;
use std::process::Command;

use gpukernel_abi::Artifact;
use gpukernel_abi::image::Image;

use crate::scratch::{FILL, Run, Scratch};

/// Launches `fill`, and returns what it stored.
pub const LAUNCHER: &str = "extern \"C\" int value() {
    int *out, found = -1;
    cudaMalloc(&out, sizeof found);
    fill<<<1, 1>>>(out);
    cudaMemcpy(&found, out, sizeof found, cudaMemcpyDeviceToHost);
    return found;
}
";

fn nvcc(scratch: &Scratch, arguments: &str) -> Command {
    scratch.tool(&format!("nvcc {arguments}"))
}

#[test]
fn a_program_of_mixed_inputs_runs_and_can_be_shipped() {
    let scratch = Scratch::empty();
    scratch.write("fill.cu", [FILL, LAUNCHER].concat());
    scratch.write("a, b/value.h", "#define VALUE (BASE + 2)\n");
    scratch.write("a/name.c", "const char *name(void) { const char *new = TEXT; return new; }\n");
    scratch.write("b/name.c", "int letter(void) { return LETTER; }\n");
    scratch.write(
        "main.cpp",
        "#include <cstdio>\n#include <cuda_runtime.h>\n\
         extern \"C\" { int value(), letter(); const char *name(); }\n\
         int main(int count, char **words) {\n\
           printf(\"%d %s %c %d %s\", value(), name(), letter(), cudaGetLastError(), words[count - 1]);\n\
         }\n",
    );
    let mut library = nvcc(&scratch, "--lib a/name.c b/name.c -odir out -o libnames.a");
    library.arg(r#"-DTEXT="it's $HOME, \"quoted\"",LETTER=','"#).succeeds();
    scratch.write("flags.txt", "\"-Ia, b\"\n-lnames -Lout\n");
    let mut link = nvcc(&scratch, "-optf flags.txt fill.cu main.cpp -lcublas -o app -t0");
    link.args(["-Xcompiler", "-Wall -DBASE=40"]).env("NVCC_APPEND_FLAGS", "-run -run-args=word");
    let expected = "42 it's $HOME, \"quoted\" , 0 word";
    assert_eq!(link.succeeds().out, expected);

    // The copy beside the program is the one that it loads.
    let library = scratch.toolkit().join("lib64/libgpukernel_cuda.so");
    scratch.write("../shipped/libgpukernel_cuda.so", fs::read(library).unwrap());
    fs::rename(scratch.path("app"), scratch.path("../shipped/app")).unwrap();
    scratch.tool("clean").succeeds();
    let said =
        scratch.bare(scratch.path("../shipped/app"), "word").env("LD_DEBUG", "libs").succeeds();
    assert_eq!(said.out, expected);
    let loaded = said.err.lines().filter(|line| line.contains("calling init"));
    let loaded = Vec::from_iter(loaded.filter(|line| line.contains("gpukernel_cuda")));
    assert!(matches!(loaded[..], [line] if line.contains("shipped")), "{loaded:?}");
}

#[test]
fn a_compilation_is_cached_until_what_it_read_changes() {
    let scratch = Scratch::empty();
    let source =
        "#warning mind this\n#include \"value.h\"\nextern \"C\" __global__ void NAME() {}\n";
    scratch.write("k.cu", source);
    scratch.write("second/value.h", "#define NAME one\n");
    let real = gpukernel_compiler::toolchain().unwrap().clang;
    let clang =
        scratch.script("../clang", &format!("echo \"$*\" >>\"$0.log\"; exec {real:?} \"$@\""));
    scratch.write("../clang.log", "");
    let compile = |checked| {
        let before = scratch.read("../clang.log");
        let mut command = nvcc(&scratch, "--ptx -arch=sm_75 -Ifirst,second k.cu");
        command.env("GPUKERNEL_CLANG", &clang).env("GPUKERNEL_CHECKED", checked);
        command.env("GPUKERNEL_HOME", scratch.path("../home")).succeeds().mentions(&["mind this"]);
        let image = Image::read(scratch.read("k.ptx").as_bytes()).unwrap();
        assert_eq!(image.arch, 75);
        let mut artifact = Artifact::from_bytes(&image.artifact).unwrap();
        (artifact.kernels.remove(0).signature.name, scratch.read("../clang.log") != before)
    };
    assert_eq!(compile("0"), ("one".into(), true));
    assert_eq!(compile("0"), ("one".into(), false));
    scratch.write("second/value.h", "#define NAME two\n");
    assert_eq!(compile("0"), ("two".into(), true));
    scratch.write("first/value.h", "#define NAME three\n");
    assert_eq!(compile("0"), ("three".into(), true));
    assert_eq!(compile("1"), ("three".into(), true));

    // An object takes its device half from there, and so has only a host half left to compile.
    scratch.write("../clang.log", "");
    let mut object = nvcc(&scratch, "-c -O2 -arch=sm_75 -Ifirst,second k.cu");
    object.env("GPUKERNEL_CLANG", &clang).env("GPUKERNEL_HOME", scratch.path("../home"));
    assert_eq!(object.succeeds().err.matches("warning: mind this").count(), 1);
    let log = scratch.read("../clang.log");
    assert!(log.contains("--cuda-host-only") && !log.contains("--cuda-device-only"), "{log}");
    object.succeeds().mentions(&["mind this"]);
    assert_eq!(scratch.read("../clang.log"), log);
    assert!(!scratch.path("../home").exists(), "compiling needs no toolkit");
}

#[test]
fn dependencies_are_rules_for_make() {
    let scratch = Scratch::empty();
    scratch.write("src/k.cu", FILL);
    scratch.write("src/k.cpp", "#include \"value.h\"\n");
    scratch.write("my $dir/value.h", "#define VALUE 1\n");
    let words = |text: &str| Vec::from_iter(text.replace("\\\n", "").split_whitespace()).join(" ");
    for source in ["src/k.cu", "src/k.cpp"] {
        let mut list = nvcc(&scratch, &format!("-MM -MP -odir out {source}"));
        let rule = words(&list.args(["-I", "my $dir"]).succeeds().out).replace("o :", "o:");
        assert_eq!(rule, format!(r"out/k.o: {source} my\ $$dir/value.h my\ $$dir/value.h:"));
    }
}

#[test]
fn a_failure_says_what_is_wrong_and_writes_nothing() {
    let scratch = Scratch::empty();
    scratch.write("k.cu", "__global__ void k() { undeclared(); }\n");
    scratch.write("real.ptx", ".version 8.0\n.target sm_80\n");
    scratch.write("itself.txt", "--options-file itself.txt");
    for (arguments, message) in [
        ("--ptx k.cu -o out", "k.cu:1:23"),
        ("-c k.cu --fast -o out", "unknown option `--fast`"),
        ("-c absent.cu -o out", "absent.cu"),
        ("absent.o -o out", "cannot read `absent.o`"),
        ("-c k.cu k.cu -o out", "name one file"),
        ("-c k.cu -o ./k.cu", "both an input and the output"),
        ("notes.txt -o out", "cannot tell what `notes.txt` holds"),
        ("--cubin real.ptx -o out", "cannot read NVIDIA's PTX"),
        ("-optf itself.txt", "nested too deeply"),
        ("-o out", "no input files"),
    ] {
        nvcc(&scratch, arguments).fails().mentions(&[message]);
        assert!(!scratch.path("out").exists(), "{arguments}");
    }
}

#[test]
fn the_version_is_that_of_the_headers() {
    let scratch = Scratch::empty();
    let version = nvcc(&scratch, "--version").succeeds().out;
    let release = version.lines().nth(3).unwrap().split(", ").nth(1).unwrap();
    let (major, minor) = release.strip_prefix("release ").unwrap().split_once('.').unwrap();
    let source = "#include <cuda.h>\n#include <cuda_runtime_api.h>\n\
        _Static_assert(CUDART_VERSION == VERSION && CUDA_VERSION == VERSION, \"\");\n";
    scratch.write("version.c", source);
    nvcc(&scratch, &format!("-c version.c -DVERSION={major}*1000+{minor}*10")).succeeds();
    nvcc(&scratch, "--list-gpu-code").succeeds().mentions(&["\nsm_80\n"]);
}

#[test]
fn eager_loading_builds_the_kernels_that_are_never_launched() {
    let scratch = Scratch::empty();
    let rest =
        "__global__ void idle(float *x) { *x = 1; }\nint main() { return value() - VALUE; }\n";
    scratch.write("value.h", "#define VALUE 3\n");
    scratch.write("app.cu", [FILL, LAUNCHER, rest].concat());
    nvcc(&scratch, "app.cu -o app").succeeds();
    let [lazy, eager] = ["LAZY", "EAGER"].map(|mode| {
        scratch.bare(scratch.path("app"), "").env("CUDA_MODULE_LOADING", mode).succeeds();
        scratch.files("../cache/programs").len()
    });
    assert_eq!(eager, lazy + 1);
}
