//! Builds that meet a broken cache, a broken tool or each other.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use crate::scratch::{Run, Scratch};

const ENTRIES: &str = "../cache/artifacts";

/// Makes the macro run again, and returns what the program prints.
fn rebuild(user: &Scratch) -> String {
    user.append("src/main.rs", "\n");
    user.cargo("run").succeeds().out
}

#[test]
fn eight_builds_share_one_cache() {
    let user = Scratch::package("crowded");
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| user.tool("build").succeeds());
        }
    });
    assert_eq!(user.files(ENTRIES).len(), 1);
    assert_eq!(rebuild(&user), "1");
}

#[test]
fn a_killed_build_leaves_nothing_wrong_behind() {
    let user = Scratch::package("killed");
    for milliseconds in [10, 40, 80, 160, 320, 640] {
        user.write("kernels/value.h", format!("#define VALUE {milliseconds}\n"));
        // Killed on its way into cargo, it must not damage the target folder that tests share.
        let mut build = user.tool("build --target-dir ../doomed");
        build.process_group(0).stderr(Stdio::null());
        let mut build = build.env("TMPDIR", user.path("..")).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        user.bare("sh", "-c").arg(format!("kill -KILL -{}", build.id())).succeeds();
        build.wait().unwrap();
        assert_eq!(user.tool("run").succeeds().out, milliseconds.to_string());
    }
}

#[test]
fn a_corrupt_entry_is_compiled_again() {
    let user = Scratch::package("corrupted");
    user.tool("build").succeeds();
    let entry = &user.files(ENTRIES)[0];
    let good = std::fs::read(entry).unwrap();
    let mut flipped = good.clone();
    flipped[good.len() / 2] ^= 1;
    for damaged in [&flipped[..], &good[..good.len() / 2], &[]] {
        std::fs::write(entry, damaged).unwrap();
        assert_eq!(rebuild(&user), "1");
        assert!(std::fs::read(entry).unwrap() == good);
    }
}

#[test]
fn a_cache_that_takes_no_writes_only_costs_time() {
    let user = Scratch::package("uncached");
    // Permissions do not bind root, but nobody can make a folder inside a file.
    user.write("../cache", "");
    assert_eq!(user.tool("run").succeeds().out, "1");

    // Here an entry is written and then cannot be put in place, as when the disk fills up.
    user.remove("../cache");
    user.tool("build").succeeds();
    let entries = user.files(ENTRIES);
    std::fs::remove_file(&entries[0]).unwrap();
    std::fs::create_dir(&entries[0]).unwrap();
    assert_eq!(rebuild(&user), "1");
    assert_eq!(user.files(ENTRIES), entries);
}

#[test]
fn clean_removes_the_caches_and_nothing_else() {
    let user = Scratch::package("cleaned");
    user.write("../cache/mine", "");
    user.tool("run").succeeds();
    assert_eq!(user.files("../cache").len(), 3);
    user.tool("clean").succeeds();
    assert_eq!(user.files("../cache"), [user.path("../cache/mine")]);
}

#[test]
fn a_faulty_tool_is_explained() {
    let user = Scratch::package("toolless");
    let install = "cargo install --locked --path cargo-gpukernel";
    user.bare(env!("CARGO"), "build").fails().mentions(&["not on PATH", install]);

    // A cached artifact must not hide that the tool is now another one.
    user.cargo("build").succeeds();
    user.append("src/main.rs", "\n");
    let greeting = concat!("echo gpukernel-tool ", env!("CARGO_PKG_VERSION"));
    for (script, messages) in [
        ("echo gpukernel-tool 0.0.1", ["is version 0.0.1", install]),
        ("echo lost a library >&2; exit 127", ["lost a library", install]),
        (&format!("{greeting}; kill -SEGV $$"), ["SIGSEGV", "a bug in gpukernel"]),
        (&format!("{greeting}; echo oops >&2; exit 101"), ["oops", "a bug in gpukernel"]),
        (&format!("{greeting}; kill -XCPU $$"), ["out of processor time", "300 s"]),
        (&format!("{greeting}; kill -KILL $$"), ["SIGKILL", "out of memory"]),
    ] {
        let tool = user.script("../impostor", script);
        user.cargo("build").env("GPUKERNEL_TOOL", tool).fails().mentions(&messages);
    }
}
