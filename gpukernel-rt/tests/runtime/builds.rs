//! First builds: how many compilations they take, building ahead, and what a person is told.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use gpukernel_abi::Artifact;
use gpukernel_rt::{Buffer, Device, LaunchConfig, Module, NULL};

use crate::environment::passes;
use crate::support::*;

/// Kernels that differ in their text, each with a line before `add`'s.
fn module(lines: &[&str]) -> Module {
    let mut kernels = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let source = format!("{line}\n{}", include_str!("programs/add.cl"));
        let mut kernel = like_add(&source, &[]).kernels.remove(0);
        (kernel.signature.name, kernel.signature.symbol) =
            (format!("k{index}"), format!("k{index}"));
        kernel.programs.iter_mut().for_each(|program| program.looks_at = Default::default());
        kernels.push(kernel);
    }
    Module::from_bytes(&Artifact { kernels, ..add_artifact() }.to_bytes()).unwrap()
}

fn adds(module: &Module, name: &str, blocks: u32) {
    let (stream, kernel) = (stream(), module.kernel(name).unwrap());
    let mut out = Buffer::<u32>::zeroed(&stream, 3).unwrap();
    launch(&kernel, &stream, LaunchConfig::new(blocks, 1), (3, 7), NULL, &mut out).unwrap();
    assert_eq!(out.to_vec(&stream).unwrap(), [7; 3]);
}

/// The distinct pieces of machine code in a cache of PoCL's.
fn machine_code(folder: &Path) -> BTreeSet<Vec<u8>> {
    let of_file = |path: &Path| match path.extension().is_some_and(|it| it == "so") {
        true => BTreeSet::from([fs::read(path).unwrap()]),
        false => BTreeSet::new(),
    };
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { machine_code(&path) } else { of_file(&path) })
        .collect()
}

#[test]
#[ignore = "run in a child process"]
fn launches_small_and_large_grids() {
    let module = module(&[""]);
    adds(&module, "k0", 1);
    adds(&module, "k0", 100_000);
}

#[test]
fn one_compilation_serves_the_cache_and_every_grid() {
    let [ours, first, second] = [(); 3].map(|()| tempfile::tempdir().unwrap());
    for driver in [&first, &second] {
        let variables: [(_, &dyn AsRef<Path>); 2] =
            [("GPUKERNEL_CACHE", &ours), ("POCL_CACHE_DIR", driver)];
        passes("builds::launches_small_and_large_grids", &variables);
    }
    assert_eq!(machine_code(first.path()).len(), 1);
    assert!(machine_code(first.path()) == machine_code(second.path()));
}

#[test]
#[ignore = "run in a child process"]
fn waits_beside_running_launches() {
    let module = module(&["__attribute__((reqd_work_group_size(4, 1, 1)))"]);
    let (kernel, device) = (module.kernel("k0").unwrap(), Device::open_default().unwrap());
    let (config, len) = (LaunchConfig::new(1000, 4), 1 << 22);
    let outputs = [1, 200].map(|launches| {
        let stream = device.new_stream().unwrap();
        let mut out = Buffer::<u32>::zeroed(&stream, len).unwrap();
        for _ in 0..launches {
            launch(&kernel, &stream, config, (len as i32, 7), NULL, &mut out).unwrap();
        }
        (stream, out)
    });
    for (stream, out) in outputs {
        stream.synchronize().unwrap();
        assert!(out.to_vec(&stream).unwrap().iter().all(|&word| word == 7));
    }
}

#[test]
fn filling_the_cache_spares_running_launches_of_a_required_size() {
    let [ours, driver] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let variables: [(_, &dyn AsRef<Path>); 3] = [
        ("GPUKERNEL_CACHE", &ours),
        ("POCL_CACHE_DIR", &driver),
        ("GPUKERNEL_LOWERING", &"portable"),
    ];
    passes("builds::waits_beside_running_launches", &variables);
}

#[test]
fn pocl_needs_no_cache_of_its_own() {
    let ours = tempfile::tempdir().unwrap();
    for _ in 0..2 {
        let variables: [(_, &dyn AsRef<Path>); 2] =
            [("GPUKERNEL_CACHE", &ours), ("POCL_KERNEL_CACHE", &"0")];
        passes("builds::launches_small_and_large_grids", &variables);
    }
}

#[test]
#[ignore = "run in a child process"]
fn builds_ahead() {
    let driver = std::env::var_os("POCL_CACHE_DIR").unwrap();
    let module = module(&["", "#error first", "#define get_global_size(axis) 1", "#error second"]);
    assert_fails(module.build(&Device::open_default().unwrap()), "`k1`");
    let built = machine_code(driver.as_ref());
    assert_eq!(built.len(), 2);
    adds(&module, "k0", 1);
    adds(&module, "k2", 1);
    assert!(machine_code(driver.as_ref()) == built);
}

#[test]
fn a_module_is_built_ahead_to_machine_code_despite_a_bad_kernel() {
    let [ours, driver] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    passes("builds::builds_ahead", &[("GPUKERNEL_CACHE", &ours), ("POCL_CACHE_DIR", &driver)]);
}

#[cfg(target_os = "linux")]
mod terminal {
    use std::io::Read;
    use std::os::fd::{FromRawFd, OwnedFd};
    use std::process::{Command, Stdio};
    use std::ptr::{null, null_mut};
    use std::time::Duration;

    use super::*;

    /// The driver's compiler is kept waiting for a header, which is a pipe.
    #[test]
    #[ignore = "run in a child process"]
    fn builds_slowly() {
        let folder = tempfile::tempdir().unwrap();
        let header = folder.path().join("slow.h");
        assert!(Command::new("mkfifo").arg(&header).status().unwrap().success());
        let module = module(&[&format!("#include {header:?}")]);
        std::thread::spawn(move || {
            let mut pause = Duration::from_secs(2);
            loop {
                let _pipe = fs::File::options().write(true).open(&header);
                std::thread::sleep(std::mem::replace(&mut pause, Duration::from_millis(1)));
            }
        });
        adds(&module, "k0", 1);
    }

    fn start(stderr: Stdio) -> std::process::Child {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args(["--ignored", "--exact", "--nocapture", "builds::terminal::builds_slowly"]);
        child.stdout(Stdio::null()).stderr(stderr).spawn().unwrap()
    }

    #[test]
    fn a_long_build_is_named_there_and_nowhere_else() {
        let (mut ours, mut theirs) = (0, 0);
        // SAFETY: the call makes two descriptors, which nothing else owns.
        let (mut ours, theirs) = unsafe {
            assert_eq!(libc::openpty(&mut ours, &mut theirs, null_mut(), null(), null()), 0);
            (fs::File::from_raw_fd(ours), OwnedFd::from_raw_fd(theirs))
        };
        let (mut watched, piped) =
            (start(theirs.try_clone().unwrap().into()), start(Stdio::piped()));
        assert!(watched.wait().unwrap().success());
        std::io::Write::write_all(&mut fs::File::from(theirs), b"the end").unwrap();
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(b"the end") {
            ours.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        let expected = "gpukernel: building kernel `k0` for its first use\r\nthe end";
        assert_eq!(String::from_utf8_lossy(&seen), expected);

        let piped = piped.wait_with_output().unwrap();
        assert!(piped.status.success());
        assert_eq!(String::from_utf8_lossy(&piped.stderr), "");
    }
}
