//! A crate vendored by an earlier release builds and runs unchanged, with no tool.

use crate::scratch::{Run, Scratch, repository};

/// A copy of the crate that was vendored in this format.
fn vendored(format: u8) -> Scratch {
    let user = Scratch::empty();
    let fixture = repository().join(format!("tests/compatibility/format-{format}"));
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
