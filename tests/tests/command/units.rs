//! What the declarations of one source share: variables, function addresses and one compilation.

use std::process::Command;

use crate::scratch::{Run, Scratch, manifest};

/// `launch!(kernel)` runs one thread of a kernel that takes an `int *`, and gives what it stored.
const PRELUDE: &str = "#[allow(unused_imports)] use gpukernel_rt::*;
#[allow(unused_macros)] macro_rules! launch { ($($kernel:ident)::+) => {{
    let stream = Device::open_default().unwrap().default_stream();
    let mut out = Buffer::<i32>::zeroed(&stream, 1).unwrap();
    unsafe { $($kernel)::+::launch(&stream, LaunchConfig::new(1, 1), &mut out) }.unwrap();
    out.to_vec(&stream).unwrap()[0]
}}}
";

fn package(name: &str, cuda: &str, rust: &str) -> Scratch {
    let user = Scratch::empty();
    user.write("Cargo.toml", manifest(name));
    user.write("kernels/lib.cu", cuda);
    user.write("src/main.rs", [PRELUDE, rust].concat());
    user
}

fn declare(name: &str, keys: &str) -> String {
    format!("#[kernel(source = \"kernels/lib.cu\", {keys})] pub fn {name}(out: &mut [i32]);\n")
}

/// Runs a build with an empty cache, and counts how often clang compiles CUDA.
fn clang_runs(user: &Scratch, mut build: Command, succeeds: bool) -> (usize, String) {
    let clang = gpukernel_compiler::toolchain().unwrap().clang;
    let script =
        format!("echo \"$*\" >>\"$(dirname \"$0\")/runs\"; exec '{}' \"$@\"", clang.display());
    user.write("../runs", "");
    user.tool("clean").succeeds();
    user.append("src/main.rs", "\n");
    let said = build.env("GPUKERNEL_CLANG", user.script("../clang", &script)).ends(succeeds);
    (user.read("../runs").matches("--cuda-device-only").count(), said.out + &said.err)
}

#[test]
fn two_packages_share_nothing_however_alike_their_sources_are() {
    let main = "fn main() { left::set(); print!(\"{} {}\", left::get(), right::get()); }";
    let user = package("two_packages", "", main);
    user.append("Cargo.toml", "left.path = 'left'\nright.path = 'right'\n");
    for (name, added) in [("left", 100), ("right", 200)] {
        let header =
            "__constant__ int base;\n__global__ void read(int *out) { *out = base + ADDED; }";
        user.write(&format!("{name}/Cargo.toml"), manifest(name));
        user.write(&format!("{name}/kernels/lib.cu"), "#include \"all.h\"\n");
        user.write(&format!("{name}/kernels/all.h"), header.replace("ADDED", &added.to_string()));
        let rust = "pub fn get() -> i32 { launch!(read) }
            pub fn set() {
                let stream = Device::open_default().unwrap().default_stream();
                read::module().variable(\"base\").unwrap().write(&stream, &7).unwrap();
            }";
        user.write(&format!("{name}/src/lib.rs"), [PRELUDE, &declare("read", ""), rust].concat());
    }
    assert_eq!(user.tool("run").succeeds().out, "107 200");
}

#[test]
fn only_defines_and_other_headers_part_the_variables_of_a_file() {
    let cuda = "#include <step.h>
        __device__ int total;
        __global__ void add(int *out) { *out = total += STEP; }";
    let mut rust = String::new();
    for (name, keys) in [
        ("plain", "include = \"one\", defines = [\"A\", \"B=2\"]"),
        ("fast", "include = \"one\", defines = [\"B=2\", \"A=1\"], fast_math"),
        (
            "older",
            "include = [\"./one\", \"idle\"], defines = [\"A\", \"B=2\"], arch = \"sm_70\", std = \"c++20\"",
        ),
        ("defined", "include = \"one\", defines = [\"A\", \"B=3\"]"),
        ("included", "include = \"ten\", defines = [\"A\", \"B=2\"]"),
    ] {
        rust += &declare(name, &format!("name = \"add\", {keys}"));
    }
    rust += r#"#[kernel(source = "one/../kernels/lib.cu", include = "one", defines = ["A", "B=2"])] mod all {}
        fn main() {
            let shared = [launch!(plain), launch!(fast), launch!(older), launch!(all::add)];
            print!("{shared:?} {} {}", launch!(defined), launch!(included));
        }"#;
    let user = package("sharing", cuda, &rust);
    user.write("one/step.h", "#define STEP 1\n");
    user.write("ten/step.h", "#define STEP 10\n");
    assert_eq!(user.tool("run").succeeds().out, "[1, 2, 3, 4] 1 10");
}

#[test]
fn a_kernel_calls_what_any_instance_of_its_package_stored() {
    let cuda = "template <int N> __device__ int times(int x) { return N * x; }
        __device__ int (*chosen)(int);
        template <int N> __global__ void choose(int *) { chosen = times<N>; }
        constexpr auto choose_five = choose<5>;
        __global__ void call(int *out) { *out = chosen(7); }";
    let rust = declare("two", "name = \"choose<2>\"")
        + &declare("three", "name = \"choose<3>\", fast_math")
        + &declare("choose_five", "")
        + r#"macro_rules! instance { ($rust:ident, $cxx:literal) => {
            #[kernel(source = "kernels/lib.cu", name = $cxx)] fn $rust(out: &mut [i32]);
        }}
        instance!(four, "choose<4>");
        macro_rules! show { ($($it:ident)*) => { $(launch!($it); print!("{} ", pointers::run());)* } }
        fn main() { show!(two three four choose_five); }"#;
    let user = package("pointers", cuda, &rust);
    let library = [PRELUDE, &declare("call", ""), "pub fn run() -> i32 { launch!(call) }"];
    user.write("src/lib.rs", library.concat());
    assert_eq!(user.cargo("run").succeeds().out, "14 21 28 35 ");

    // The library's kernel learns of an instance in a file that is new.
    let main = "fn main() { launch!(six); print!(\"{}\", pointers::run()); }";
    user.write(
        "examples/six.rs",
        [PRELUDE, &declare("six", "name = \"choose<6>\""), main].concat(),
    );
    assert_eq!(user.tool("run --example six").succeeds().out, "42");
}

/// A hundred kernels, each of which stores its number, as `k0` and so on and as `numbered<N>`.
fn hundred_kernels() -> String {
    let plain = (0..100).map(|n| format!("__global__ void k{n}(int *out) {{ *out = {n}; }}\n"));
    plain.collect::<String>()
        + "template <int N> __global__ void numbered(int *out) { *out = N; }\n"
}

const THREE_RESULTS: &str =
    "fn main() { print!(\"{} {} {}\", launch!(k0), launch!(k57), launch!(k99)); }";

#[test]
fn a_hundred_declarations_compile_their_file_once_and_report_a_typo_once() {
    let rust: String = (0..100).map(|n| declare(&format!("k{n}"), "")).collect();
    let user = package("hundred", &hundred_kernels(), &(rust + THREE_RESULTS));
    for build in [user.tool("run -q"), user.cargo("run -q")] {
        assert_eq!(clang_runs(&user, build, true), (1, "0 57 99".into()));
    }
    // Without its brace, the function cannot be taken out. One more run preprocesses the file.
    user.append("kernels/lib.cu", "int broken() { return typo;\n");
    for build in [user.tool("build"), user.cargo("build")] {
        let (runs, said) = clang_runs(&user, build, false);
        assert_eq!((runs, said.matches("undeclared identifier").count()), (2, 1), "{said}");
    }
}

#[test]
fn instances_and_what_macros_declare_are_compiled_together_too() {
    let mut rust = r#"macro_rules! declare { ($($name:ident $(= $cxx:literal)?),*) => {$(
        #[kernel(source = "kernels/lib.cu" $(, name = $cxx)?)] fn $name(out: &mut [i32]);
    )*}}"#
        .to_owned();
    for n in 0..100 {
        rust += &match n % 3 {
            0 => format!("declare!(k{n} = \"numbered<{n}>\");"),
            1 => format!("declare!(k{n});"),
            _ => declare(&format!("k{n}"), &format!("name = \"numbered<{n}>\"")),
        };
    }
    let user = package("many_ways", &hundred_kernels(), &(rust + THREE_RESULTS));
    // One run finds the plain names, and one instantiates.
    assert_eq!(clang_runs(&user, user.cargo("run -q"), true), (2, "0 57 99".into()));

    // Every instance meets this one, and the plain kernels do not.
    let faulty = hundred_kernels().replace("<int N>", "<int N, class T = int>");
    user.write("kernels/lib.cu", faulty.replace("*out = N", "*out = T().typo"));
    let (runs, said) = clang_runs(&user, user.cargo("build"), false);
    assert_eq!((runs, said.matches("is not a structure").count()), (2, 1), "{said}");
}

#[test]
fn the_instances_of_a_generic_declaration_take_one_run() {
    let rust = r#"#[kernel(source = "kernels/lib.cu", instances(N = [1, 2, -3]))]
        fn numbered<const N: i32>(out: &mut [i32]);
        type Last = numbered<-3>;
        fn main() { print!("{}", launch!(Last)); }"#;
    let user = package("generic", &hundred_kernels(), rust);
    for build in [user.tool("run -q --checked"), user.cargo("run -q")] {
        assert_eq!(clang_runs(&user, build, true), (1, "-3".into()));
    }
    user.write("kernels/lib.cu", hundred_kernels().replace("*out = N", "static_assert(N != 2)"));
    user.tool("build").fails().mentions(&["the instance `numbered::<2>`"]);
}

#[test]
fn a_declaration_that_is_not_built_fails_no_other() {
    let cuda = "int on_host();
        template <int N> __host__ __device__ int value() { if constexpr (N == 3) return on_host(); else return N; }
        template <int N> __global__ void k(int *out) { static_assert(N != 2); *out = value<N>(); }";
    let mut rust = declare("good", "name = \"k<1>\"") + &declare("also_good", "name = \"k<4>\"");
    for name in ["k<2>", "k<3>", "k<nonsense>", "k<(", "absent"] {
        rust += &("#[cfg(any())]".to_owned() + &declare("bad", &format!("name = \"{name}\"")));
    }
    rust += "fn main() { print!(\"{} {}\", launch!(good), launch!(also_good)); }";
    assert_eq!(package("bystanders", cuda, &rust).cargo("run").succeeds().out, "1 4");
}

#[test]
fn a_module_does_not_gain_the_instances_of_other_declarations() {
    let cuda = "template <class T> struct Box { T value; };
        template <class T> __global__ void unbox(Box<T> box, int *out) { *out = box.value; }
        template __global__ void unbox(Box<int>, int *);";
    // With a second instance, the struct would be called `Box_int`.
    let rust = r#"#[kernel(source = "kernels/lib.cu")] mod all {}
        #[kernel(source = "kernels/lib.cu", name = "unbox<float>")] fn float(value: f32, out: &mut [i32]);
        fn main() { print!("{} {}", all::Box { value: 3 }.value, all::module().kernels().len()); }"#;
    assert_eq!(package("unmixed", cuda, rust).tool("run").succeeds().out, "3 1");
}
