//! `init`, `build` and its kin, and plain cargo.

use crate::scratch::{DECLARATION, FILL, MAIN, Run, Scratch, VALUE, manifest, target_folder};

#[test]
fn the_first_program_runs_and_needs_nothing_beside_it() {
    let user = Scratch::empty();
    user.write("Cargo.toml", manifest("first_program"));
    user.write("src/main.rs", include_str!("first_program.rs.txt"));
    let saxpy = include_str!("../../../examples/kernels/saxpy.cu");
    user.write("kernels/saxpy.cu", saxpy);
    user.write("kernels/ops.cu", "__global__ void negate(float *x) { *x = -*x; }");
    user.tool("build").succeeds();

    std::fs::remove_dir_all(user.path("kernels")).unwrap();
    user.tool("clean").succeeds();
    let program = target_folder().join("debug/first_program");
    assert_eq!(user.bare(&program, "").succeeds().out, "2000");
    let libraries = user.bare("ldd", "").arg(program).succeeds().out;
    assert!(!libraries.contains("LLVM") && !libraries.contains("OpenCL"));
}

#[test]
fn init_gives_a_new_package_a_kernel_that_runs() {
    let user = Scratch::empty();
    user.cargo("init --vcs none --name initialised").succeeds();
    user.tool("init").succeeds();
    user.tool("init").succeeds().mentions(&["clangd for 1 file"]);
    let said = user.tool("run").succeeds();
    said.mentions(&["[12.0, 14.0, 16.0, 18.0]"]);
}

#[test]
fn init_overwrites_nothing() {
    let user = Scratch::package("has_a_main");
    let main = user.read("src/main.rs");
    user.tool("init").succeeds().mentions(&["--example saxpy"]);
    assert_eq!(user.read("src/main.rs"), main);

    user.write("kernels/saxpy.cu", "mine");
    user.tool("init").fails().mentions(&["already exists"]);
    assert_eq!(user.read("kernels/saxpy.cu"), "mine");
}

#[test]
fn both_ways_to_build_follow_every_change() {
    let user = Scratch::package("changing");
    let tool = || user.tool("run");
    let cargo = || user.cargo("run");
    assert_eq!(cargo().succeeds().out, "1");
    for (run, n) in [(&tool as &dyn Fn() -> _, 2), (&cargo, 3)] {
        user.write("Cargo.toml", manifest("changing"));
        user.write("kernels/fill.cu", FILL.replace("VALUE", &format!("VALUE + {n}0")));
        user.write("kernels/value.h", "#define VALUE 1\n");
        assert_eq!(run().succeeds().out, format!("{n}1"));

        let header = "#ifndef VALUE\n#define VALUE 5\n#endif\n";
        user.write("kernels/value.h", header);
        assert_eq!(run().succeeds().out, format!("{n}5"));

        user.append("Cargo.toml", "[package.metadata.gpukernel]\ndefines = ['VALUE=7']\n");
        assert_eq!(run().succeeds().out, format!("{n}7"));
    }
}

#[test]
fn only_what_changed_is_compiled_whoever_builds() {
    let user = Scratch::package("alternating");
    user.write("kernels/other.cu", "__global__ void other() {}");
    user.append("src/main.rs", "#[gpukernel_rt::kernel(source = \"kernels/other.cu\")] mod m {}");
    user.tool("build").succeeds();
    for mut build in [user.cargo("build"), user.tool("build")] {
        assert_eq!(build.succeeds().statuses("Compiling"), [""; 0]);
    }
    user.tool("build -v").succeeds().mentions(&["Fresh kernels/other.cu"]);

    user.append("kernels/other.cu", "\n");
    let said = user.tool("build").succeeds();
    let mut compiled = said.statuses("Compiling");
    compiled.retain(|subject| subject.contains(".cu"));
    assert_eq!(compiled, ["kernels/other.cu (alternating)"]);

    // The cache is enough for the macro.
    user.append("src/main.rs", "\n");
    user.bare(env!("CARGO"), "build").succeeds();
    user.append("kernels/other.cu", "\n");
    let said = user.tool("build -q").succeeds();
    assert_eq!(said.statuses("Compiling"), [""; 0]);
}

#[test]
fn a_new_header_that_shadows_an_old_one_is_noticed() {
    let user = Scratch::package("shadowed");
    user.append("Cargo.toml", "[package.metadata.gpukernel]\ninclude = ['include']\n");
    user.remove("kernels/value.h");
    user.write("include/value.h", "#define VALUE 8\n");
    assert_eq!(user.tool("run").succeeds().out, "8");
    user.write("kernels/value.h", "#define VALUE 9\n");
    assert_eq!(user.tool("run").succeeds().out, "9");
}

#[test]
fn a_header_that_is_replaced_by_an_older_file_is_noticed() {
    let user = Scratch::package("backdated");
    // Of a declaration inside a macro, only rustc knows what it reads.
    let hidden = format!("macro_rules! declare {{ () => {{ {DECLARATION} }} }} declare!();");
    for (first, declaration) in [(10, DECLARATION), (20, &hidden)] {
        user.write("src/main.rs", [declaration, VALUE, MAIN].concat());
        let _ = std::fs::remove_file(user.path("kernels/value.h"));
        user.write("kernels/value.h", "#define VALUE 1\n");
        assert_eq!(user.tool("run").succeeds().out, "1");
        let ways = ["cp -p kernels/old", "mv kernels/old", "ln -sf old", "ln -sf old"];
        for (value, replace) in (first..).zip(ways) {
            user.write(&format!("kernels/old{value}"), format!("#define VALUE {value}\n"));
            user.bare("touch", &format!("-d 2001-01-01 kernels/old{value}")).succeeds();
            user.bare("sh", "-c").arg(format!("{replace}{value} kernels/value.h")).succeeds();
            if value % 2 == 0 {
                // Another build brings the cache up to date first, as an editor's does.
                user.tool("check").succeeds();
            }
            assert_eq!(user.tool("run").succeeds().out, value.to_string(), "{replace}");
        }
    }
    for mut build in [user.cargo("build"), user.tool("build")] {
        assert_eq!(build.succeeds().statuses("Compiling"), [""; 0]);
    }
}

#[test]
fn a_build_script_may_provide_the_source() {
    let user = Scratch::package("generated");
    let main = user.read("src/main.rs");
    user.write("src/main.rs", main.replace("kernels/", "${OUT_DIR}/"));
    user.write(
        "build.rs",
        r#"fn main() {
            let path = std::env::var("OUT_DIR").unwrap() + "/fill.cu";
            std::fs::write(path, "__global__ void fill(int *out) { *out = 6; }").unwrap();
        }"#,
    );
    assert_eq!(user.tool("run").succeeds().out, "6");
}

#[test]
fn cargos_flags_choose_the_kernels() {
    let user = Scratch::empty();
    user.write("Cargo.toml", "[workspace]\nresolver = '3'\nmembers = ['good', 'bad']");
    for name in ["good", "bad"] {
        let features = "[features]\nextra = []\nbroken = []\n";
        user.write(&format!("{name}/Cargo.toml"), manifest(name) + features);
        user.write(&format!("{name}/src/lib.rs"), DECLARATION);
        user.write(&format!("{name}/kernels/fill.cu"), FILL);
    }
    user.write("good/kernels/value.h", "#define VALUE 1");
    let broken = "#[gpukernel_rt::kernel(code = \"not_cuda\")] mod broken {}";
    user.write("good/src/stray.rs", broken);
    user.write("good/src/gated.rs", broken);
    user.write("good/tests/unbuilt.rs", broken);
    user.append(
        "good/src/lib.rs",
        "#[cfg(feature = \"broken\")] mod gated;
         #[cfg(windows)] #[gpukernel_rt::kernel(source = \"absent.cu\")] mod elsewhere {}
         #[cfg(feature = \"extra\")]
         #[gpukernel_rt::kernel(code = \"__global__ void extra() {}\")] fn extra();",
    );

    let said = user.tool("build -p good -j1").succeeds();
    assert!(!said.err.contains("inline code") && !said.err.contains("absent.cu"));
    user.tool("build --workspace --exclude bad --features good/extra --color always")
        .succeeds()
        .mentions(&["\x1b[", "`extra` of inline code (good)"]);
    user.tool("build --manifest-path good/Cargo.toml").succeeds();
    user.tool("build --workspace").fails().mentions(&["bad/kernels/fill.cu", "value.h"]);
    user.tool("build -p good -F broken").fails().mentions(&["not_cuda"]);
    user.tool("test -p good").fails().mentions(&["not_cuda"]);
    user.tool("test -p good --lib -- --list").succeeds().mentions(&["0 tests"]);
    // These reach cargo, which would otherwise build every dependency again.
    user.tool("build -p good --release --target no-such-target")
        .fails()
        .mentions(&["no-such-target"]);
}

#[test]
fn a_terminal_gets_a_progress_bar() {
    let user = Scratch::package("on_a_terminal");
    let mut script = user.bare("script", "--quiet --return /dev/null --command");
    script.env("TERM", "xterm");
    let said = script.arg("../bin/cargo-gpukernel build").succeeds();
    said.mentions(&["Building [", "0/1 sources"]);
}

#[test]
fn the_profile_counts_kernels_and_copies() {
    let user = Scratch::package("profiled");
    let main = user.read("src/main.rs");
    user.write("src/main.rs", main.replace("value());", "value() + value() + value());"));
    let said = user.tool("run --profile-kernels --trace trace.json").succeeds();
    assert_eq!(said.out, "3");
    for name in ["  fill", "device to host"] {
        let row = said.err.lines().find(|line| line.ends_with(name));
        assert_eq!(row.unwrap().split_whitespace().next(), Some("3"));
    }
    let trace: serde_json::Value = serde_json::from_str(&user.read("trace.json")).unwrap();
    let events = trace["traceEvents"].as_array().unwrap().iter();
    let launches = events.filter(|event| event["name"] == "fill" && event["ph"] == "X");
    assert_eq!(launches.filter(|event| event["dur"].as_f64() > Some(0.0)).count(), 3);
}

#[test]
fn a_missing_header_is_noticed_when_it_appears() {
    let user = Scratch::package("late_header");
    // Nothing but the preprocessor can tell which file this names.
    let include = "#define LOGGING \"logging.h\"\n#include LOGGING\n";
    user.write("kernels/fill.cu", include.to_owned() + &user.read("kernels/fill.cu"));
    user.tool("build").succeeds().mentions(&["'logging.h' file not found"]);
    user.write("kernels/logging.h", "#error it was read\n");
    user.tool("build").fails().mentions(&["it was read"]);
}

#[test]
fn an_artifact_is_the_same_on_any_number_of_threads() {
    let user = Scratch::empty();
    let kernel = |n| {
        format!("__global__ void k{n}(float* x) {{ x[{n}] = __shfl_xor_sync(~0u, *x, {n}); }}\n")
    };
    user.write("many.cu", String::from_iter((0..12).map(kernel)));
    user.bare("mkfifo", "tokens").succeeds();
    let without_tokens = format!("--jobserver-auth=fifo:{}", user.path("tokens").display());
    let [alone, parallel] = [&*without_tokens, ""].map(|flags| {
        let mut compile = user.tool("compile many.cu -o many.gpk");
        compile.env("CARGO_MAKEFLAGS", flags).env("GPUKERNEL_CACHE", "/dev/null").succeeds();
        std::fs::read(user.path("many.gpk")).unwrap()
    });
    assert!(alone == parallel);
}
