//! Makes the folder's two parts, each when it is first needed. A part's stamp is written last.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use gpukernel_build::cccl;
use gpukernel_build::store::Tool;

use super::library::{self, Library};
use super::{archive, files};
use crate::shell::Shell;

/// The release that our headers and our library present themselves as.
pub const CUDA_RELEASE: &str = "12.6";
/// The variable that gives the folder of the toolkits, and of the library's build.
const VARIABLE: &str = "GPUKERNEL_HOME";

/// Each of these is our library, as `libNAME.so` and as `libNAME_static.a`.
const LIBRARIES: &[&str] =
    &["cudart", "cuda", "cublas", "cublasLt", "curand", "nvrtc", "nvToolsExt"];
/// Archives that builds name, and whose contents only NVIDIA's own libraries need.
const EMPTY_ARCHIVES: &[&str] =
    &["cudadevrt", "culibos", "nvrtc-builtins_static", "nvptxcompiler_static"];

const ONLY_LINUX: &str = "the toolkit works only on Linux";

/// What `doctor` says of the programs that the toolkit runs.
pub fn check_programs() -> anyhow::Result<String> {
    ensure!(cfg!(target_os = "linux"), ONLY_LINUX);
    for name in ["g++", "cc", "ar", "nm"] {
        let runs = Command::new(name).arg("--version").output().is_ok();
        ensure!(runs, "`nvcc` and `--toolkit` need `{name}`; `apt install g++` brings it");
    }
    Ok(format!("g++ and binutils are there, so it can stand in for CUDA {CUDA_RELEASE}"))
}

/// The folder of all that the tool keeps for a user and that is no cache.
pub(super) fn home() -> anyhow::Result<PathBuf> {
    let home = match env::var_os(VARIABLE).filter(|folder| !folder.is_empty()) {
        Some(folder) => std::path::absolute(folder).ok(),
        None => dirs::data_dir().map(|data| data.join("gpukernel")),
    };
    home.with_context(|| format!("neither HOME nor {VARIABLE} is set"))
}

pub struct Toolkit {
    home: PathBuf,
    folder: PathBuf,
    tool: PathBuf,
    build: [u8; 32],
}

impl Toolkit {
    /// The toolkit of this tool, with all that a build needs.
    pub fn complete(tool: &Tool, shell: &Shell) -> anyhow::Result<Self> {
        let toolkit = Self::with_headers(tool)?;
        toolkit.add_library(shell)?;
        Ok(toolkit)
    }

    /// The toolkit of this tool, perhaps without its libraries.
    pub fn with_headers(tool: &Tool) -> anyhow::Result<Self> {
        ensure!(cfg!(target_os = "linux"), ONLY_LINUX);
        let home = home()?;
        let name = blake3::hash(format!("{:?}", (tool.path(), library::given())).as_bytes());
        let folder = home.join("toolkits").join(&name.to_hex()[..12]);
        let toolkit = Self { home, folder, tool: tool.path().to_owned(), build: tool.build() };
        toolkit.make_part("headers", &toolkit.build, || toolkit.write_headers())?;
        Ok(toolkit)
    }

    pub fn add_library(&self, shell: &Shell) -> anyhow::Result<()> {
        let library = Library::find()?;
        let stamp = [library.digest().as_bytes(), &self.build].concat();
        self.make_part("libraries", &stamp, || {
            self.write_libraries(&library.bytes(&self.home, &self.tool, shell)?)
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn nvcc(&self) -> PathBuf {
        self.folder.join("bin/nvcc")
    }

    pub fn include(&self) -> PathBuf {
        self.folder.join("include")
    }

    pub fn libraries(&self) -> PathBuf {
        self.folder.join("lib64")
    }

    /// The folder that links search unasked. CMake leaves such a folder out of a program's run path,
    /// so there each shared library is a linker script that leads to the static one.
    pub fn link_folder(&self) -> PathBuf {
        self.libraries().join("stubs")
    }

    /// The arguments for a C compiler with which a program finds the library beside itself, or here.
    pub fn run_path_arguments(&self) -> [OsString; 2] {
        let mut path = OsString::from("-rpath=$ORIGIN:");
        path.push(self.libraries());
        ["-Xlinker".into(), path]
    }

    fn make_part(
        &self,
        part: &str,
        stamp: &[u8],
        make: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let folder = self.folder.join(".stamps").join(part);
        let file = folder.join("stamp");
        if files::holds(&file, stamp) {
            return Ok(());
        }
        let update = || {
            let _lock = files::lock(&folder)?;
            if !files::holds(&file, stamp) {
                // Were this interrupted, the part would be neither the old one nor the new.
                files::update(&file, b"")?;
                make()?;
                files::update(&file, stamp)?;
            }
            anyhow::Ok(())
        };
        update().with_context(|| format!("cannot make the toolkit in `{}`", self.folder.display()))
    }

    fn write_headers(&self) -> anyhow::Result<()> {
        let (scratch, include) = (tempfile::tempdir()?, self.include());
        gpukernel_compiler::program::write_headers(scratch.path())?;
        let mut headers = files::read_tree(scratch.path())?;
        let package = cccl::Package::find()?.filter(|it| !it.folder.starts_with(&self.home));
        for name in ["cub", "thrust", "cuda", "nv"] {
            let place = include.join(name);
            match package.as_ref().filter(|package| package.offers(name)) {
                Some(package) => {
                    headers.retain(|path, _| !path.starts_with(name));
                    if place.is_dir() && !place.is_symlink() {
                        std::fs::remove_dir_all(&place)?;
                    }
                    files::link(&place, package.folder.join(name))?;
                }
                None if place.is_symlink() => std::fs::remove_file(place)?,
                None => {}
            }
        }
        files::update_tree(&include, &headers)?;

        // Where cc, CMake and others look.
        let target = self.folder.join(format!("targets/{}-linux", env::consts::ARCH));
        files::link(&target.join("include"), "../../include")?;
        files::link(&target.join("lib"), "../../lib64")?;
        files::link(&self.folder.join("lib"), "lib64")?;
        std::fs::create_dir_all(self.folder.join("nvvm/libdevice"))?;
        std::fs::create_dir_all(self.link_folder())?;
        let version = serde_json::json!({ "cuda": { "name": "gpukernel", "version": format!("{CUDA_RELEASE}.0") } });
        files::update(&self.folder.join("version.json"), version.to_string().as_bytes())?;
        Ok(files::update_executable(&self.nvcc(), self.script()?.as_bytes())?)
    }

    /// It sets what decides the toolkit's folder, so that it always uses its own.
    fn script(&self) -> anyhow::Result<String> {
        let quote = |path: &Path| {
            let text =
                path.to_str().with_context(|| format!("`{}` is not UTF-8", path.display()))?;
            anyhow::Ok(shlex::try_quote(text)?.into_owned())
        };
        let (home, tool, library) = (quote(&self.home)?, quote(&self.tool)?, library::VARIABLE);
        let given = quote(&library::given().unwrap_or_default())?;
        Ok(format!(
            "#!/bin/sh\nexport {VARIABLE}={home} {library}={given}\nexec {tool} nvcc \"$@\"\n"
        ))
    }

    fn write_libraries(&self, library: &[u8]) -> anyhow::Result<()> {
        let folder = self.libraries();
        files::update_executable(&folder.join(library::FILE), library)?;
        let forwarder = archive::forwarding_to(&folder.join(library::FILE))?;
        let script = format!("INPUT(\"{}\")\n", folder.join("libcudart_static.a").display());
        let mut names = vec![library::FILE.to_owned()];
        for name in LIBRARIES {
            let [shared, archive] = [format!("lib{name}.so"), format!("lib{name}_static.a")];
            files::link(&folder.join(&shared), library::FILE)?;
            files::update(&folder.join(&archive), &forwarder)?;
            files::update(&self.link_folder().join(shared), script.as_bytes())?;
            names.push(archive);
        }
        for name in EMPTY_ARCHIVES.iter().map(|name| format!("lib{name}.a")) {
            files::update(&folder.join(&name), archive::EMPTY)?;
            names.push(name);
        }
        let link = |name| files::link(&self.link_folder().join(name), Path::new("..").join(name));
        Ok(names.iter().try_for_each(link)?)
    }
}
