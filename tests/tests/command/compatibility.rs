//! A crate written against an earlier release builds and runs unchanged, and with no tool if it was vendored.

use crate::scratch::{Run, Scratch, repository};

fn copy_of(name: &str) -> Scratch {
    let user = Scratch::empty();
    let fixture = repository().join("tests/compatibility").join(name);
    for entry in walkdir::WalkDir::new(&fixture) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let file = path.strip_prefix(&fixture).unwrap().to_str().unwrap();
            user.write(file, std::fs::read(&path).unwrap());
        }
    }
    let runtime = format!("{:?}", repository().join("gpukernel-rt"));
    let manifest = user.read("Cargo.toml");
    user.write("Cargo.toml", manifest.replace("\"../../../gpukernel-rt\"", &runtime));
    user
}

/// A copy of the crate that was vendored in this format.
fn vendored(format: u8) -> Scratch {
    let user = copy_of(&format!("format-{format}"));
    let artifact = std::fs::read(&user.files("gpukernel-vendor")[0]).unwrap();
    assert!(artifact.starts_with(&[b"GPUKERN\0", &[format, 0, 0, 0][..]].concat()));
    user
}

#[test]
fn format_1_still_builds_and_runs() {
    let user = vendored(1);
    for lowering in ["cpu", "portable"] {
        let mut run = user.bare(env!("CARGO"), "run");
        run.env("GPUKERNEL_TOOL", user.path("../no-such-tool"));
        // The rows of 1 to 96 add up to 528, 1552 and 2576.
        run.env("GPUKERNEL_LOWERING", lowering).succeeds().mentions(&[
            "initial scale: [1057, 3105, 5153]",
            "new scale: [-527, -1551, -2575]",
            "rows done: [6]",
            "sum >= 0",
            "kernels/rows.cu:17",
        ]);
    }
}

#[test]
fn format_2_still_builds_and_runs() {
    let user = vendored(2);
    for lowering in ["cpu", "portable"] {
        let mut run = user.bare(env!("CARGO"), "run");
        run.env("GPUKERNEL_TOOL", user.path("../no-such-tool"));
        // The squares of 1 to 64 add up to 89440, and their cubes to 4326400.
        run.env("GPUKERNEL_LOWERING", lowering).succeeds().mentions(&[
            "power 2: 89440",
            "power 3: 4326400",
            "blocks done: 2",
            "value >= 0",
            "kernels/powers.cu:21",
        ]);
    }
}

#[test]
fn every_item_of_release_1_still_works() {
    let user = copy_of("release-1");
    let options = "kernels/ops.cu -I kernels/include -D STEP=2 --std c++17 --arch sm_80";
    let flags = "--fast-math --checked --only aff* --keep-going -q --color never";
    user.tool(&format!("compile {options} {flags} -o ops.gpk")).succeeds();
    user.tool(&format!("inspect {options} --name affine --emit ir -v")).succeeds();
    let shown = "inspect ops.gpk --emit opencl --lowering portable --message-format short";
    user.tool(shown).succeeds().mentions(&["kernel "]);

    let mut run = user.tool("run --profile-kernels --trace trace.json");
    run.env("GPUKERNEL_DEVICE", "0").env("GPUKERNEL_LOWERING", "cpu");
    run.succeeds().mentions(&["the first release's items work", "reverse"]);
    assert!(user.read("trace.json").contains("reverse"));
}
