//! What is known of well-known host libraries, whose absence then casts less doubt.
//!
//! No header needs a row here. One without a row may have defined any macro, and specialised any
//! template that was declared before it.

use crate::frontend::repairs::outline::is_among;

/// Each field is a list of words.
pub struct Library {
    /// How the names of its headers start.
    headers: &'static str,
    /// How the names of its macros start.
    macros: &'static str,
    /// Namespaces in which a name that starts with a capital is a class.
    namespaces: &'static str,
}

const fn library(headers: &'static str, macros: &'static str, namespaces: &'static str) -> Library {
    Library { headers, macros, namespaces }
}

const TORCH: &str = "torch/ ATen/ c10/ THC/ TH/ caffe2/";

const LIBRARIES: &[Library] = &[
    library(TORCH, "TORCH_ AT_ C10_ CAFFE2_ TH_ THC_", "torch at c10"),
    library("pybind11/ nanobind/ Python.h numpy/", "PY Py NPY_ NB_", "pybind11 nanobind"),
    library("tensorflow/ xla/", "TF_ XLA_", "tensorflow xla"),
    library("cudnn", "CUDNN_", "cudnn_frontend"),
    library("nccl", "NCCL_", ""),
    library(
        "cublas cusparse cusolver cufft cutensor cudss",
        "CUBLAS CUSPARSE CUSOLVER CUFFT CUTENSOR CUDSS",
        "",
    ),
    library(
        "npp nvjpeg nvml nvrtc nvToolsExt nvtx3/ cupti cufile",
        "NPP NVJPEG NVML NVRTC NVTX CUPTI",
        "",
    ),
    library("NvInfer NvOnnx", "NV_TENSORRT", "nvinfer1"),
    library("cuda_gl_interop.h cudaGL.h cuda_egl_interop.h cudaEGL.h", "GL_ EGL_", ""),
    library(
        "helper_cuda.h helper_functions.h helper_timer.h helper_string.h helper_gl.h",
        "EXIT_WAIVED HELPER_ COMMON_HELPER_ MAX MIN",
        "",
    ),
    library("mpi.h", "MPI OMPI_ OPEN_MPI", "MPI"),
    library("omp.h", "KMP_", ""),
    library(
        "GL/ GLUT/ OpenGL/ GLFW/ glad/ EGL/ GLES vulkan/ SDL X11/",
        "GL EGL VK_ SDL_ FREEGLUT",
        "",
    ),
    library("opencv", "CV_ OPENCV_ HAVE_OPENCV", "cv"),
    library(
        "gtest/ gmock/ glog/ gflags/ benchmark/ catch2/",
        "GTEST_ GLOG_ GFLAGS_ BENCHMARK CATCH_",
        "testing",
    ),
    library("boost/ fmt/ spdlog/ tbb/ nlohmann/", "BOOST_ FMT_ SPDLOG_ TBB_ NLOHMANN_", ""),
    library(
        "hdf5 H5 netcdf png.h jpeglib.h zlib.h fftw3 cblas.h mkl lapack mex.h",
        "H5 NC_ PNG_ JPEG_ ZLIB_ FFTW_ MKL_ INTEL_MKL LAPACK_ MX_",
        "",
    ),
    library("windows.h Windows.h conio.h direct.h tchar.h", "WINAPI WINVER", ""),
];

/// Code counts on the headers that a missing one would have included: how its name starts, and those.
const IMPLIED: &[(&str, &str)] = &[
    (TORCH, "algorithm cfloat cmath cstdint limits tuple type_traits cuda_fp16.h cuda_bf16.h"),
    ("cublas cusparse cusolver", "cuComplex.h cuda_fp16.h"),
    ("cufftXt.h", "cufft.h"),
    ("nccl.h", "cuda_fp16.h cuda_bf16.h"),
];
const HALF_TYPES: &str = "cuda_fp16.h cuda_bf16.h";

/// The headers to include for these missing ones. The half types' come only if `with_halves`.
pub fn implied_headers(missing: &[String], with_halves: bool) -> Vec<&'static str> {
    let is_missing = |starts| missing.iter().any(|name| starts_with_any(name, starts));
    let rows = IMPLIED.iter().filter(|(starts, _)| is_missing(starts));
    let implied = rows.flat_map(|(_, headers)| headers.split(' '));
    let always = missing.first().map(|_| "stdint.h");
    always
        .into_iter()
        .chain(implied)
        .filter(|it| with_halves || !is_among(it, HALF_TYPES))
        .collect()
}

/// How the names of the macros start that only a compiler defines.
const COMPILERS: &str = "__CUDA __NVCC __HIP __MUSA __SYCL __OPENCL __METAL __GNU __clang __llvm \
    __INTEL __NVCOMPILER __PGI __cplusplus __cpp_ __has_ __STDC __APPLE __MACH __linux __unix \
    __FreeBSD __ANDROID __QNX __CYGWIN __MINGW __EMSCRIPTEN __x86 __i386 __amd64 __aarch64 __arm \
    __ARM __powerpc __PPC __riscv __SSE __AVX __gfx __AMDGCN __USE_FAST_MATH _MSC_ _MSVC_ _M_ _WIN \
    WIN32 WIN64 _OPENMP _OPENACC";

fn starts_with_any(name: &str, starts: &str) -> bool {
    starts.split_whitespace().any(|start| name.starts_with(start))
}

impl Library {
    pub fn of(header: &str) -> Option<&'static Self> {
        let is_its_own = |start: &str| {
            // A project's `cudnn_utils.cuh` or `nccl_config.h` is not the library's.
            let rest = header.strip_prefix(start);
            rest.is_some_and(|rest| {
                start.ends_with('/') || !rest.contains("config") && !rest.ends_with("cuh")
            })
        };
        LIBRARIES.iter().find(|it| it.headers.split(' ').any(is_its_own))
    }

    pub fn has_namespace(&self, name: &str) -> bool {
        is_among(name, self.namespaces)
    }
}

/// Whether a header of that library, or else of an unknown one, may define the macro.
pub fn may_define(library: Option<&Library>, name: &str) -> bool {
    match library {
        Some(library) => starts_with_any(name, library.macros),
        None => !starts_with_any(name, COMPILERS),
    }
}
