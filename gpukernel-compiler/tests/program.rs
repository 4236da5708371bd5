//! The halves of a whole program's files. What they do when they run is in `tests/programs`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use gpukernel_abi::{Artifact, Severity};
use gpukernel_compiler::program::{self, Job, Macro, Outcome};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("it's a \"folder\" ").tempdir().unwrap())
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    fn job(&self, name: &str, text: &str) -> Job {
        self.write(name, text);
        Job { root: self.0.path().to_owned(), source: name.into(), ..Job::default() }
    }

    fn object(&self, job: &Job) -> PathBuf {
        self.write(&format!("{}.o", job.source.display()), value(program::object(job)))
    }

    /// What the program that g++ builds from these arguments prints.
    fn output(&self, arguments: &[&str], input: &Path) -> String {
        let path = self.0.path().join("program");
        let mut build = Command::new("g++");
        assert!(build.args(arguments).arg(input).arg("-o").arg(&path).status().unwrap().success());
        let output = Command::new(path).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    }
}

fn value<T>(outcome: Outcome<T>) -> T {
    outcome.value.unwrap_or_else(|| panic!("{:#?}", outcome.diagnostics))
}

fn said<T>(outcome: &Outcome<T>, severity: Severity) -> String {
    let messages = outcome.diagnostics.iter().filter(|it| it.severity == severity);
    messages.map(|it| format!("{it}\n")).collect()
}

#[track_caller]
fn assert_fails<T>(outcome: Outcome<T>, words: &str) {
    let errors = said(&outcome, Severity::Error);
    assert!(outcome.value.is_none() && errors.contains(words), "no `{words}` in: {errors}");
}

#[test]
fn an_error_anywhere_fails_the_file() {
    let kernel = "__global__ void k() {}\n";
    for (text, words) in [
        ("void f() { absent(); }", "a.cu:2: use of undeclared identifier 'absent'"),
        ("#ifndef __CUDA_ARCH__\nvoid f() { on_host(); }\n#endif", "'on_host'"),
        ("#ifdef __CUDA_ARCH__\n__device__ void f() { on_device(); }\n#endif", "'on_device'"),
        ("void f() { __trap(); }", "no matching function for call to '__trap'"),
        ("#include <absent.h>", "'absent.h' file not found"),
        ("#ifndef __CUDA_ARCH__\n#error stop here\n#endif", "stop here"),
        (
            "__device__ void d() {}\n__host__ __device__ void f() { d(); }",
            "__device__ function 'd'",
        ),
    ] {
        let folder = Folder::new();
        assert_fails(program::object(&folder.job("a.cu", &format!("{kernel}{text}\n"))), words);
    }
}

#[test]
fn halves_that_disagree_fail() {
    let shifted = "template <class F> __global__ void k(F f) { f(); }
        void launch() {
        #ifndef __CUDA_ARCH__
            [] {}();
        #endif
            k<<<1, 1>>>([] __device__ {});
            k<<<1, 1>>>([] __device__ { __trap(); });
        }";
    let resized = "struct S {
        #ifndef __CUDA_ARCH__
            long extra[2];
        #endif
            int x;
        };
        __global__ void k(int* out, S s) { *out = s.x; }";
    let folder = Folder::new();
    assert_fails(
        program::object(&folder.job("a.cu", shifted)),
        "only the host code has the kernel",
    );
    let words = "parameter 2 of the kernel `k` has 24 bytes on the host and 4 on the device";
    assert_fails(program::object(&folder.job("a.cu", resized)), words);
}

#[test]
fn a_kernel_that_cannot_be_translated_is_a_warning() {
    let text = "__device__ void elsewhere();
        __global__ void refused() { elsewhere(); }
        static __global__ void plain() {}
        __managed__ int shared = 1;
        __device__ int own;";
    let outcome = program::image(&Folder::new().job("a.cu", text));
    assert!(said(&outcome, Severity::Warning).contains("`refused`, so launching it will fail"));
    let artifact = Artifact::from_bytes(&value(outcome).artifact).unwrap();
    assert_eq!(artifact.refused[0].signature.symbol, "_Z7refusedv");
    assert_eq!(artifact.kernels[0].signature.symbol, "_ZL5plainv");
    let variables: Vec<_> = artifact.variables.iter().map(|it| (&*it.symbol, it.managed)).collect();
    assert_eq!(variables, [("shared", true), ("own", false)]);
}

#[test]
fn options_and_repairs_reach_the_host_half() {
    let folder = Folder::new();
    let text = "\u{feff}#include <cuda_runtime.h>\r\n#include <system.h>\r\n\
        struct S { int S::get() { return FORCED + SYSTEM; } };\r\n\
        #if !defined(GONE) && !defined(__CUDA_ARCH__)\r\n#include \"host.h\"\r\n#endif\r\n";
    let main =
        "int main() { printf(\"%s %d %d %s\", TEXT, S().get(), __CUDA_ARCH_LIST__, __FILE__); }";
    let headers = [
        folder.write("forced.h", "#define FORCED 1"),
        folder.write("a b/system.h", "#define SYSTEM 20"),
        folder.write("host.h", main),
    ];
    program::write_headers(&folder.0.path().join("toolkit")).unwrap();
    let defines = ["TEXT=\"a \\\"b\\\"\"", "GONE"].map(|it| Macro::Define(it.into()));
    let job = Job {
        include: vec!["toolkit".into()],
        system_include: vec!["a b".into()],
        macros: [&defines[..], &[Macro::Undefine("GONE".into())]].concat(),
        forced_includes: vec!["forced.h".into()],
        arch: Some(75),
        host_flags: ["-O2", "-Wall", "-Werror", "-ftree-vectorize", "-fno-such"]
            .map(String::from)
            .into(),
        ..folder.job("-odd name.cu", text)
    };
    let outcome = program::object(&job);
    assert!(said(&outcome, Severity::Warning).starts_with("`-fno-such` is left out"));
    assert_eq!(outcome.inputs[1..], headers);
    let object = folder.write("a.o", value(outcome));
    assert_eq!(folder.output(&[], &object), "a \"b\" 21 750 host.h");
}

#[test]
fn host_code_may_name_device_functions_in_the_device_half() {
    let text = "#ifdef __CUDA_ARCH__
        #define FAIL() __trap()
        #else
        #define FAIL() abort()
        #endif
        template <class T> __global__ void k(T) {}
        template <class T> void inner(T x) { k<<<1, 1>>>(x); }
        void outer(int x) { if (x < 0) FAIL(); else inner(x); }";
    let outcome = program::object(&Folder::new().job("a.cu", text));
    assert_eq!(outcome.diagnostics, []);
}

#[test]
fn a_stub_has_its_kernels_symbol() {
    let long = "k".repeat(120);
    let text = format!(
        "extern \"C\" __global__ void plain() {{}}
        namespace v1 {{ __global__ void inner(int*) {{}} }}
        __global__ void {long}() {{}}
        template <class T> __global__ void elsewhere(T);
        void launch() {{ elsewhere<<<1, 1>>>(1); }}"
    );
    let folder = Folder::new();
    let symbols = Command::new("nm").arg(folder.object(&folder.job("a.cu", &text))).output();
    let symbols = String::from_utf8(symbols.unwrap().stdout).unwrap();
    let long = format!("T _Z120{long}v");
    for symbol in ["T plain", "T _ZN2v15innerEPi", &long, "U _Z9elsewhereIiEvT_"] {
        assert!(symbols.lines().any(|line| line.ends_with(symbol)), "no {symbol} in {symbols}");
    }
}

#[test]
fn an_array_of_variable_length_can_be_cleared() {
    let text = "int sum(int n) {
            int flat[n] = {0}, square[n][n] = {{0}}, sum = 0;
            char* names[n]{};
            for (int i = 0; i < n; i++) sum += ++flat[i] + ++square[i][n - 1] + !names[i]++;
            return sum;
        }
        int main() { printf(\"%d\", sum(9) + sum(9)); }";
    let folder = Folder::new();
    assert_eq!(folder.output(&[], &folder.object(&folder.job("a.cu", text))), "54");
}

#[test]
fn host_code_that_reaches_a_device_function_ends_the_program() {
    let folder = Folder::new();
    let object = folder.object(&folder.job("a.cu", include_str!("program/device_calls.cu")));
    assert_eq!(folder.output(&[], &object), "7gpukernel: host code called a __device__ function\n");
}

#[test]
fn openmp_gives_what_it_gives_under_gcc() {
    let folder = Folder::new();
    let with_openmp =
        |text| Job { host_flags: vec!["-fopenmp".into()], ..folder.job("a.cu", text) };
    let object = folder.object(&with_openmp(include_str!("program/openmp.cu")));
    let expected = folder.output(&["-fopenmp", "-xc++"], &folder.0.path().join("a.cu"));
    assert_eq!(folder.output(&["-fopenmp"], &object), expected);
    let task = with_openmp("void f(int* p) {\n#pragma omp task\n*p = 1;\n}");
    assert_fails(program::object(&task), "OpenMP is not supported with `task");
}

#[test]
fn a_device_link_takes_each_definition_once() {
    let folder = Folder::new();
    let [first, second] = ["first.cu", "second.cu"].map(|name| {
        let job = folder.job(name, "__device__ int f() { return 1; }\n__device__ int v;");
        folder.object(&Job { relocatable: true, ..job })
    });
    assert_fails(
        program::device_link(&[first.clone(), second.clone()]),
        "defines `f` a second time",
    );

    // The host's linker may leave a member out.
    let archive = folder.0.path().join("libsecond.a");
    assert!(Command::new("ar").arg("rc").arg(&archive).arg(second).status().unwrap().success());
    let mut files = vec![first, archive.clone(), archive, folder.write("script", "INPUT(-lm)")];
    files.push(folder.write("linked.o", value(program::device_link(&files)).unwrap()));
    assert_eq!(value(program::device_link(&files)), None);
}
