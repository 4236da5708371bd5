//! The headers of the C APIs, against NVIDIA's numbers and against our library.

use std::collections::BTreeSet;
use std::fs;

use libtest_mimic::{Failed, Trial};

use crate::toolkit::{self, command, scratch, succeed};

/// Every header that declares functions of the library.
const HEADERS: &[&str] = &[
    "cublasLt.h",
    "cublas_v2.h",
    "cuda.h",
    "cuda_profiler_api.h",
    "cuda_runtime.h",
    "curand.h",
    "nvrtc.h",
    "nvtx3/nvToolsExtCudaRt.h",
];

pub fn trials() -> [Trial; 5] {
    [
        Trial::test("headers::c_has_nvidias_numbers", || has_nvidias_numbers("gcc", "facts.c")),
        Trial::test("headers::cpp_has_nvidias_numbers", || has_nvidias_numbers("g++", "facts.cpp")),
        Trial::test("headers::a_host_compiler_has_the_devices_types", has_the_devices_types),
        Trial::test("headers::every_function_links", every_function_links),
        Trial::test("headers::a_missing_function_says_so_once", a_missing_function_says_so_once),
    ]
}

fn includes(headers: &[&str]) -> String {
    headers.iter().map(|name| format!("#include <{name}>\n")).collect()
}

fn has_nvidias_numbers(compiler: &str, file: &str) -> Result<(), Failed> {
    let facts = include_str!("../../headers/facts.txt").lines();
    let checks: String = facts.map(|fact| format!("static_assert({fact}, \"\");\n")).collect();
    let at = scratch(file)?;
    fs::write(at.join(file), includes(&["assert.h", "cuda.h", "cuda_runtime.h"]) + &checks)?;
    let include = toolkit::folder()?.join("include");
    succeed(command(compiler, &at)?.args(["-fsyntax-only", file, "-I"]).arg(include)).map(drop)
}

fn has_the_devices_types() -> Result<(), Failed> {
    let at = scratch("types")?;
    let headers = includes(&["cuComplex.h", "cuda_bf16.h", "cuda_fp16.h", "curand_kernel.h"]);
    let check = "static_assert(sizeof(curandState) == 48 && sizeof(__half2) == 4);";
    fs::write(at.join("types.cpp"), headers + check)?;
    succeed(command("nvcc", &at)?.args(["-c", "types.cpp"])).map(drop)
}

fn every_function_links() -> Result<(), Failed> {
    let (at, include) = (scratch("declared")?, toolkit::folder()?.join("include"));
    for define in ["-DLEGACY_STREAM", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM"] {
        fs::write(at.join("all.c"), includes(HEADERS))?;
        let list = [define, "-fsyntax-only", "-aux-info", "declared", "all.c", "-I"];
        succeed(command("gcc", &at)?.args(list).arg(&include))?;
        let declared = fs::read_to_string(at.join("declared"))?;
        let ours = declared.lines().filter(|line| line.contains(&*include.to_string_lossy()));
        let names: BTreeSet<_> = ours
            .filter_map(|line| {
                line.split_once("*/ extern ")?.1.split_once(" (")?.0.rsplit([' ', '*']).next()
            })
            .collect();
        assert!(names.len() > 400, "only {names:?} are declared");
        let all = Vec::from_iter(names).join(",\n");
        let program = format!("void* all[] = {{{all}}};\nint main() {{}}\n");
        fs::write(at.join("all.c"), includes(HEADERS) + &program)?;
        succeed(command("nvcc", &at)?.args([define, "all.c", "-lcuda"]))?;
    }
    Ok(())
}

fn a_missing_function_says_so_once() -> Result<(), Failed> {
    let at = scratch("missing")?;
    fs::write(at.join("missing.c"), include_str!("missing.c"))?;
    succeed(command("nvcc", &at)?.args(["missing.c", "-lcuda"]))?;
    let output = command("./a.out", &at)?.output()?;
    let said = String::from_utf8(output.stderr)?;
    assert!(output.status.success(), "{said}");
    assert_eq!(said.lines().count(), 2, "{said}");
    assert!(
        said.contains("cudaIpcCloseMemHandle") && said.contains("cuIpcCloseMemHandle"),
        "{said}"
    );
    Ok(())
}
