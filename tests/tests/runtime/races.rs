//! The guide's way to find a race.

use std::process::Command;

use gpukernel_rt::{Arg, Buffer, Device, LaunchConfig, Module};

use crate::{compile, launch};

#[test]
#[ignore = "run in a child process, as the guide says"]
fn runs_each_kernel() {
    let module = Module::from_bytes(&compile("races.cu")).unwrap();
    let stream = Device::open_default().unwrap().default_stream();
    for kernel in module.kernels() {
        eprintln!("--- {}", kernel.name());
        let mut values = Buffer::from_slice(&stream, &Vec::from_iter(0..64)).unwrap();
        launch(
            &module,
            kernel.name(),
            &stream,
            LaunchConfig::new(1, 64),
            &[Arg::from(&mut values)],
        );
        stream.synchronize().unwrap();
    }
}

#[test]
fn the_guides_recipe_finds_a_missing_barrier_and_nothing_else() {
    let guide = include_str!("../../../docs/guide.md");
    let (_, section) = guide.split_once("### Finding a race").unwrap();
    let recipe = section.split("```").nth(1).unwrap().strip_prefix("sh").unwrap();
    // This binary stands in for the one that the tool would build and run.
    let settings = recipe.trim().strip_suffix("cargo gpukernel run").unwrap();
    let output = Command::new("sh")
        .args(["-c", &format!("{settings} \"$0\" \"$@\"")])
        .arg(std::env::current_exe().unwrap())
        .args(["--ignored", "--exact", "--nocapture", "races::runs_each_kernel"])
        .output()
        .unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    let parts: Vec<_> = stderr.split("--- ").filter_map(|part| part.split_once('\n')).collect();
    assert_eq!(parts.len(), 6, "{stderr}");
    for (kernel, report) in parts {
        match kernel.ends_with("_racy") {
            true => assert!(report.contains("Read-write data race at local"), "{kernel}: {report}"),
            false => assert_eq!(report, "", "{kernel}"),
        }
    }
}
