//! Kernels from a string.

#![cfg(unix)]

use std::os::unix::fs::PermissionsExt;
use std::process::Command;
use std::{env, fs};

use gpukernel_rt::{Buffer, Device, FaultKind, LaunchConfig, Module};
use gpukernel_rtc::{ErrorKind, Source};

/// What one thread of the kernel leaves in a buffer of one element.
fn stored(module: &Module, name: &str) -> gpukernel_rt::Result<i32> {
    let stream = Device::open_default()?.new_stream()?;
    let mut out = Buffer::<i32>::zeroed(&stream, 1)?;
    // SAFETY: each kernel here writes one element, or is checked.
    unsafe { module.kernel(name)?.launch(&stream, LaunchConfig::new(1, 1), &[(&mut out).into()])? };
    Ok(out.to_vec(&stream)?[0])
}

#[test]
fn every_option_reaches_the_kernel() {
    let folder = tempfile::Builder::new().prefix("user's é ").tempdir().unwrap();
    let text = "\u{feff}#include <ops/memory.cuh>\r\n#include \"disk.h\" // é\r\n\
        #warning mind this\r\n\
        static_assert(__cplusplus == 202002 && __CUDA_ARCH__ == 750 && __USE_FAST_MATH__);\r\n\
        __device__ int calls;\r\n\
        using Number = int;\r\n\
        template <class T, int N = 4000> __global__ void sum(T *out) {\r\n\
            *out = N + TWICE(100) + MEMORY + DISK + 10000 * calls++;\r\n\
        }\r\n\
        __global__ void overrun(int *out) { out[threadIdx.x + 1] = 1; }\r\n";
    let source = Source::new(text)
        .define("TWICE(x)=(2 * (x))")
        .include(folder.path())
        .header("ops/memory.cuh", "#include \"../thirty.h\"")
        .header("thirty.h", "#error replaced")
        .header("thirty.h", "\u{feff}#define MEMORY 30")
        .instance("sum<Number>")
        .instance("sum<int, 2 + 3>")
        .std("c++20")
        .arch("sm_75")
        .fast_math(true)
        .checked(true);
    fs::write(folder.path().join("disk.h"), "#define DISK 1").unwrap();
    let compiled = source.compile().unwrap();
    assert_eq!(compiled.module.kernels().len(), 3);
    assert_eq!(stored(&compiled.module, "sum<Number>").unwrap(), 4231);
    // The instances share the variable.
    assert_eq!(stored(&compiled.module, "sum<int, 2+3>").unwrap(), 10236);
    let Err(gpukernel_rt::Error::Fault(fault)) = stored(&compiled.module, "overrun") else {
        panic!("the write was not guarded");
    };
    assert_eq!((fault.kind(), fault.line()), (FaultKind::OutOfBounds, Some(10)));
    let [warning] = &compiled.warnings[..] else { panic!("{:?}", compiled.warnings) };
    assert_eq!((warning.file(), warning.line()), (Some("<code>"), Some(3)));
    assert_eq!(source.compile().unwrap().warnings, compiled.warnings);

    fs::write(folder.path().join("disk.h"), "#define DISK 2").unwrap();
    assert_eq!(stored(&source.compile().unwrap().module, "sum<Number>").unwrap(), 4232);
}

#[test]
fn an_error_names_its_line() {
    let good = "__global__ void good() {}\n";
    let template = "template <class T> __global__ void k(T *p) {\n*p = T::zero; }\n";
    let with = |text: &str| Source::new([good, text].concat());
    for (source, place, words) in [
        (with("// é\n__global__ void k() { oops; }"), Some(("<code>", 3)), "3 | __global__ void k"),
        (
            with("#include \"a.h\"").header("a.h", "\n#error own"),
            Some(("a.h", 2)),
            "2 | #error own",
        ),
        (with("\n\0"), Some(("<code>", 3)), "NUL"),
        (with(template).instance("k<int>"), Some(("<code>", 3)), "cannot be used prior to '::'"),
        (
            with("__device__ void f();\n__global__ void k() { f(); }"),
            Some(("<code>", 3)),
            "not defined",
        ),
        (with("").instance("good").instance("&good"), None, "are the same kernel"),
        (with("").instance("k<int>"), None, "`k<int>` does not name one kernel"),
        (with("").instance("k; int x"), None, "is not the name of a kernel"),
        (with("").header("/a.h", ""), None, "cannot name a header"),
        (with("").define("1=2"), None, "does not start with a macro's name"),
        (Source::new(template), None, "has no kernel"),
        (Source::new(""), None, "is empty"),
    ] {
        let error = source.compile().unwrap_err();
        let first = &error.diagnostics()[0];
        assert_eq!((error.kind(), first.file().zip(first.line())), (ErrorKind::Compile, place));
        let error: Box<dyn std::error::Error + Send + Sync> = error.into();
        assert!(error.to_string().contains(words), "{error}");
    }
}

/// The cache and the tool come from the environment, so this test runs itself as the user's program.
#[test]
fn the_tool_runs_once_for_all_threads_and_runs() {
    const AS_PROGRAM: &str = "AS_PROGRAM";
    if env::var_os(AS_PROGRAM).is_some() {
        let compile = || gpukernel_rtc::compile("__global__ void cached() {}");
        let threads = Vec::from_iter((0..8).map(|_| std::thread::spawn(compile)));
        for thread in threads {
            match thread.join().unwrap() {
                Ok(module) => println!("{module:?}"),
                Err(error) => println!("{:?}: {error}", error.kind()),
            }
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let [counted, old, runs] = ["counted", "old", "runs"].map(|name| folder.path().join(name));
    for (script, text) in [
        (&counted, format!("echo >>{runs:?}; exec {:?} \"$@\"", env!("GPUKERNEL_TOOL"))),
        (&old, "echo gpukernel-tool 0.0.1".to_owned()),
    ] {
        fs::write(script, format!("#!/bin/sh\n{text}\n")).unwrap();
        fs::set_permissions(script, fs::Permissions::from_mode(0o755)).unwrap();
    }
    let absent = folder.path().join("absent");
    let found = "Kernel(cached())";
    for (tool, words) in [
        (&absent, "Tool: cannot run the gpukernel tool"),
        (&old, "is version 0.0.1"),
        (&counted, found),
        (&counted, found),
        (&absent, found),
    ] {
        let output = Command::new(env::current_exe().unwrap())
            .args(["the_tool_runs_once", "--nocapture"])
            .current_dir(tempfile::tempdir_in(&folder).unwrap().keep())
            .env(AS_PROGRAM, "1")
            .env("GPUKERNEL_TOOL", tool)
            .env("GPUKERNEL_CACHE", folder.path().join("cache"))
            .output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        assert_eq!(printed.matches(words).count(), 8, "{printed}");
    }
    assert_eq!(fs::read_to_string(runs).unwrap(), "\n");
}
