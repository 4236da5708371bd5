//! `clangd`, judged by clangd itself.

use std::path::PathBuf;

use crate::scratch::{Run, Scratch, manifest};

/// The errors that clangd finds in a file, each with its line.
fn errors(user: &Scratch, file: &str) -> Vec<String> {
    let clang = gpukernel_compiler::toolchain().unwrap().clang;
    let mut clangd = user.bare(clang.with_file_name("clangd"), "");
    clangd.arg(format!("--check={}", user.path(file).display())).arg("--check-locations=false");
    let log = String::from_utf8(clangd.output().unwrap().stderr).unwrap();
    assert!(log.contains("All checks completed") && !log.contains("] config "), "{log}");
    let errors = log.lines().filter(|line| line.starts_with("E["));
    errors.map(|line| line.rsplit_once("] ").unwrap().1.to_owned()).collect()
}

fn snapshot(user: &Scratch) -> Vec<(PathBuf, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(user.path("")).sort_by_file_name().into_iter().flatten();
    let read = |path: PathBuf| Some((path.clone(), std::fs::read(path).ok()?));
    entries.filter_map(|entry| read(entry.into_path())).collect()
}

const LIBRARY: &str = r#"
#[gpukernel_rt::kernel(source = "kernels/all (new).cu", defines = ["TILE=8"], std = "c++20", arch = "sm_90")]
mod all {}
#[gpukernel_rt::kernel(source = "../common/k.cu", include = ["${ELSEWHERE}/more", "${UNKNOWN}"])]
mod common {}
"#;

#[test]
fn clangd_reads_each_file_as_the_build_does() {
    let user = Scratch::empty();
    user.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['ops', 'other']\n");
    let defaults = "[package.metadata.gpukernel]\ndefines = ['TILE=4', 'TEXT=\"a b\"']\ninclude = ['my headers']";
    user.write("ops/Cargo.toml", manifest("ops") + defaults);
    user.write("ops/src/lib.rs", LIBRARY);
    user.write("ops/kernels/all (new).cu", include_str!("editor.cu"));
    user.write(
        "ops/my headers/tile.cuh",
        "#pragma once\n#include \"inner.h\"\nstatic_assert(TILE == 8);",
    );
    user.write("ops/my headers/inner.h", "__device__ inline int inner() { return threadIdx.x; }");
    user.write("common/k.cu", "#include <more.h>\n__global__ void k() { mistake(TILE); }");
    user.write("../far/more/more.h", "");
    user.write("other/Cargo.toml", manifest("other"));
    user.write("other/src/lib.rs", "");

    let own = "\u{feff}# Mine\r\nCompileFlags:\r\n  Add: [-xc++, -std=c++11, -DFROM_CONFIG]";
    user.write("ops/.clangd", own);
    user.write(
        "ops/host.cpp",
        "#ifndef __CUDA__\nint n = FROM_CONFIG + FROM_DATABASE;\n#endif\nint m = n;",
    );
    let command = "c++ -DFROM_DATABASE host.cpp";
    let database = serde_json::json!([{ "directory": user.path("ops"), "file": "host.cpp", "command": command }]);
    user.write("ops/compile_commands.json", database.to_string());

    let set_up = || user.tool("clangd -p ops").env("ELSEWHERE", user.path("../far")).succeeds();
    set_up().mentions(&["clangd for 4 files of ops", "`${UNKNOWN}` has no value"]);
    let written = snapshot(&user);
    set_up();
    assert!(written == snapshot(&user));
    assert!(user.read("ops/.clangd").starts_with(own) && !user.path("other/.clangd").exists());
    assert_eq!(user.read("ops/compile_commands.json"), database.to_string());
    user.tool("clean").succeeds();

    let later =
        "#include <inner.h>\nstatic_assert(TILE == 4 && __CUDA_ARCH__ == 800 && sizeof TEXT == 4);";
    user.write("ops/kernels/all later.cu", later);
    for file in [
        "kernels/all (new).cu",
        "kernels/all later.cu",
        "my headers/tile.cuh",
        "my headers/inner.h",
        "host.cpp",
    ] {
        assert_eq!(errors(&user, &format!("ops/{file}")), [""; 0], "{file}");
    }
    assert_eq!(errors(&user, "common/k.cu"), ["Line 2: use of undeclared identifier 'mistake'"]);

    // What git would commit, and what cargo would package without git.
    let packaged = user.cargo("package --list --allow-dirty -p ops").succeeds().out;
    user.bare("git", "init").succeeds();
    let committed = user.bare("git", "ls-files --others --exclude-standard").succeeds().out;
    assert!(committed.contains("ops/.clangd") && !(committed + &packaged).contains(".gpukernel"));
    for file in [".clangd", "ops/.clangd"] {
        assert!(!user.read(file).contains("\"/"), "{}", user.read(file));
    }
}

#[test]
fn clangd_learns_what_only_a_build_shows() {
    let user = Scratch::package("generated_for_clangd");
    let script = r##"fn main() {
        let out = std::env::var("OUT_DIR").unwrap();
        std::fs::write(format!("{out}/made.h"), "#define MADE 2").unwrap();
        println!("cargo::rustc-env=MADE_IN={out}");
    }"##;
    user.write("build.rs", script);
    user.append("Cargo.toml", "[package.metadata.gpukernel]\ninclude = ['${MADE_IN}']");
    let declared = r#"macro_rules! declare {
        ($define:literal) => { #[gpukernel_rt::kernel(source = "kernels/k.cu", defines = [$define])] mod k {} };
    }
    declare!("SIZE=3");"#;
    user.append("src/main.rs", declared);
    user.write(
        "kernels/k.cu",
        "#include <made.h>\n#include \"size.h\"\n__global__ void k() { mistake(MADE); }",
    );
    user.write("kernels/size.h", "static_assert(sizeof(float3) == 4 * SIZE);");
    user.tool("clangd").succeeds();
    assert_eq!(errors(&user, "kernels/k.cu"), ["Line 3: use of undeclared identifier 'mistake'"]);
    assert_eq!(errors(&user, "kernels/size.h"), [""; 0]);
}
