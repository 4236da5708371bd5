//! `vendor`, and building a vendored crate without the tool.

use crate::scratch::{DECLARATION, MAIN, Run, Scratch, VALUE, manifest, repository};

const FOLDER: &str = "gpukernel-vendor";

fn library(name: &str) -> Scratch {
    let author = Scratch::package(name);
    author.remove("src/main.rs");
    author.write("src/lib.rs", [DECLARATION, VALUE].concat());
    author
}

/// The name and the bytes of each vendored file.
fn vendored(author: &Scratch) -> Vec<(std::ffi::OsString, Vec<u8>)> {
    let files = author.files(FOLDER).into_iter();
    files.map(|at| (at.file_name().unwrap().to_owned(), std::fs::read(at).unwrap())).collect()
}

#[test]
fn a_vendored_crate_needs_no_tool_by_path_from_git_or_from_its_package() {
    let author = library("shipped");
    let settings = "[features]\nextra = []\n[package.metadata.gpukernel]\ndefines = ['UNUSED']\n";
    author.append("Cargo.toml", settings);
    author.append(
        "src/lib.rs",
        "#[cfg(feature = \"extra\")]
         #[gpukernel_rt::kernel(code = \"__global__ void extra() {}\")] fn extra();
         #[cfg(any())] #[gpukernel_rt::kernel(code = \"not_cuda\")] fn never();",
    );
    author.tool("vendor").succeeds().mentions(&["2 artifacts", "left out"]);
    author.tool("vendor --check").succeeds();

    author.cargo("package --no-verify --exclude-lockfile --target-dir ../packaged").succeeds();
    author.bare("tar", "-xmf ../packaged/package/shipped-0.1.0.crate -C ..").succeeds();
    let unpacked = author.path("../shipped-0.1.0");
    // The packaged manifest, unlike the author's, has no path that git's checkout would lack.
    for git in ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"] {
        author.bare("git", git).current_dir(&unpacked).succeeds();
    }
    let url = format!("file://{}", unpacked.display());

    let runtime = repository().join("gpukernel-rt");
    for origin in [
        format!("path = {:?}", author.path("")),
        format!("path = {unpacked:?}"),
        format!("git = {url:?}"),
    ] {
        let user = Scratch::empty();
        let dependency = format!(
            "shipped = {{ {origin}, features = ['extra'] }}\n\
             [patch.crates-io]\ngpukernel-rt.path = {runtime:?}\n"
        );
        user.write("Cargo.toml", manifest("shipped_user") + &dependency);
        user.write("src/main.rs", "fn main() { print!(\"{}\", shipped::value()); }");
        let mut run = user.bare(env!("CARGO"), "run");
        if origin.starts_with("git") {
            run.env_remove("CARGO_NET_OFFLINE");
        }
        assert_eq!(run.succeeds().out, "1");
    }
}

#[test]
fn a_stale_artifact_is_an_error_that_names_the_file() {
    let author = Scratch::package("stale");
    author.tool("vendor --check").fails().mentions(&["kernels/fill.cu", "not vendored"]);
    author.tool("vendor").succeeds();
    assert_eq!(author.cargo("run").succeeds().out, "1");

    author.write("kernels/value.h", "#define VALUE 2\n");
    for mut build in [author.cargo("run"), author.tool("run"), author.tool("vendor --check")] {
        build.fails().mentions(&["`kernels/value.h` has changed", "cargo gpukernel vendor"]);
    }
    author.tool("vendor").succeeds();
    assert_eq!(author.bare(env!("CARGO"), "run").succeeds().out, "2");

    author.append("Cargo.toml", "[package.metadata.gpukernel]\narch = 'sm_70'\n");
    author.tool("vendor --check").fails().mentions(&["not vendored", "no declaration uses"]);
    author.write("gpukernel-vendor/notes.json", "{}");
    author.tool("vendor").succeeds();
    assert_eq!(author.files(FOLDER).len(), 3);

    std::fs::write(&author.files(FOLDER)[0], "damaged").unwrap();
    author.cargo("build").fails().mentions(&[".gpk", "not a gpukernel artifact"]);
}

#[test]
fn the_output_depends_on_neither_the_checkout_nor_its_line_ends_nor_its_variables() {
    let [first, second] = [(); 2].map(|()| library("reproducible"));
    for file in ["kernels/fill.cu", "kernels/value.h"] {
        second.write(file, second.read(file).replace('\n', "\r\n"));
    }
    let [first, second] = [first, second].map(|author| {
        // The variable's value is in this kernel's line table, and decides what it stores.
        author.write("../far/far.cu", "__global__ void far(int *out) { *out = sizeof(__FILE__); }");
        author
            .append("src/lib.rs", &DECLARATION.replace("kernels", "${FAR}").replace("fill", "far"));
        author.tool("vendor").env("FAR", author.path("../far")).succeeds();
        vendored(&author)
    });
    assert_eq!(first.len(), 4);
    assert!(first == second);
}

#[test]
fn what_users_would_not_get_is_pointed_out() {
    let author = library("incomplete");
    let listed = manifest("incomplete").replace("[dep", "include = ['src', 'kernels']\n[dep");
    author.write("Cargo.toml", listed);
    author.write("src/stray.rs", DECLARATION);
    author.tool("vendor").succeeds().mentions(&["would leave out", "src/stray.rs"]);

    let unset = DECLARATION.replace("kernels", "${NEVER_SET}");
    author.append("src/lib.rs", &format!("#[cfg(any())] {unset} const _: () = 0;"));
    author.tool("vendor").fails().mentions(&["mismatched types", "cannot be listed"]);
    author.write("src/lib.rs", format!("#[cfg(any())] {unset}"));
    author.tool("vendor").succeeds().mentions(&["left out", "${NEVER_SET}", "Removed"]);
}

/// Writes a source whose value depends on `BASE` and on a feature, and a declaration of it.
const BUILD_SCRIPT: &str = r##"fn main() {
    let var = |name| std::env::var(name).ok();
    let (out, root) = (var("OUT_DIR").unwrap(), var("CARGO_MANIFEST_DIR").unwrap());
    let value = var("BASE").unwrap_or("1".into()) + var("CARGO_FEATURE_WIDE").map_or("", |_| "0");
    std::fs::write(format!("{out}/value.h"), format!("#define VALUE {value}")).unwrap();
    std::fs::copy("kernels/fill.cu", format!("{out}/fill.cu")).unwrap();
    let rust = r#"#[kernel(source = "${OUT_DIR}/fill.cu")] fn fill(out: &mut [i32]);"#;
    std::fs::write(format!("{out}/fill.rs"), rust).unwrap();
    println!("cargo::rustc-env=ELSEWHERE={root}/../elsewhere/src");
    println!("cargo::rerun-if-env-changed=BASE");
}"##;

const HIDDEN: &str = r#"use gpukernel_rt::kernel;
include!(concat!(env!("OUT_DIR"), "/fill.rs"));
macro_rules! declare { ($name:ident: $($ty:ty),*) => {
    #[kernel(source = "${ELSEWHERE}/far.cu", name = "far", instances(T = [$($ty),*]))]
    pub fn $name<T>(out: &mut [T]);
}}
declare!(far: i32, f32);
#[cfg(feature = "wide")] declare!(wide: i64);
#[cfg(windows)] #[kernel(source = "${ELSEWHERE}/far.cu", name = "far<short>")] fn short(out: &mut [i16]);
declarer::declare!();
"#;

const DECLARER: &str = r##"#[proc_macro]
pub fn declare(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    r#"#[kernel(source = "${ELSEWHERE}/far.cu", name = "far<double>")] fn made(out: &mut [f64]);"#.parse().unwrap()
}"##;

/// A package of whose declarations a scan can resolve none.
fn hidden() -> Scratch {
    let author = Scratch::package("hidden");
    author.append("Cargo.toml", "declarer.path = 'declarer'\n[features]\nwide = []\n");
    author.write(
        "declarer/Cargo.toml",
        "package.name = 'declarer'\npackage.edition = '2024'\nlib.proc-macro = true",
    );
    author.write("declarer/src/lib.rs", DECLARER);
    author.write("build.rs", BUILD_SCRIPT);
    author.write("src/main.rs", [HIDDEN, VALUE, MAIN].concat());
    let far =
        "#include \"../far.h\"\ntemplate <class T> __global__ void far(T *out) { *out = size(); }";
    author.write("../elsewhere/src/far.cu", far);
    author.write("../elsewhere/far.h", "__device__ int size() { return 4; }");
    author
}

#[test]
fn what_only_a_build_shows_is_vendored_and_never_stale() {
    let author = hidden();
    author.tool("vendor").succeeds().mentions(&["7 artifacts"]);
    assert!(!author.path("${OUT_DIR}").is_symlink());
    author.tool("vendor --check").succeeds().mentions(&["7 artifacts"]);

    // A user has no tool, and lacks the folder outside the package.
    let other = hidden();
    std::fs::rename(author.path(FOLDER), other.path(FOLDER)).unwrap();
    std::fs::rename(other.path("../elsewhere"), other.path("../moved")).unwrap();
    assert_eq!(other.bare(env!("CARGO"), "run").succeeds().out, "1");
    assert_eq!(other.bare(env!("CARGO"), "run --features wide").succeeds().out, "10");
    let differs = ["value.h` has changed", "other files than this build has"];
    other.bare(env!("CARGO"), "run").env("BASE", "2").fails().mentions(&differs);
    assert_eq!(other.cargo("run").env("BASE", "2").succeeds().out, "2");

    std::fs::rename(other.path("../moved"), other.path("../elsewhere")).unwrap();
    other.append("../elsewhere/far.h", "\n");
    other.bare(env!("CARGO"), "check").fails().mentions(&["far.h` has changed"]);
}
