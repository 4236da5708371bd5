//! Finds CCCL, the package of Thrust, CUB and libcu++.

use std::env;
use std::path::{Path, PathBuf};

/// The variable that gives the package's folder, or `none`.
pub const VARIABLE: &str = "GPUKERNEL_CCCL";

/// What a message tells the user to run. `scripts/setup.sh` installs the same release.
pub const INSTALL: &str = "python3 -m pip install --no-deps --upgrade \
    --target ~/.local/share/gpukernel/cccl nvidia-cuda-cccl-cu12==12.9.27";

/// The folder of each library, its name, and the header that every release of it has.
pub const LIBRARIES: [(&str, &str, &str); 3] = [
    ("cub", "CUB", "cub/version.cuh"),
    ("thrust", "Thrust", "thrust/version.h"),
    ("cuda", "libcu++", "cuda/std/version"),
];

/// Where the libraries lie under a prefix: in a toolkit of CUDA 13, in an older one, in a conda
/// environment and in NVIDIA's wheels.
const LAYOUTS: &[&str] = &[
    "",
    "include/cccl",
    "include",
    "targets/x86_64-linux/include/cccl",
    "targets/x86_64-linux/include",
    "targets/sbsa-linux/include/cccl",
    "targets/sbsa-linux/include",
    "nvidia/cuda_cccl/include",
    "nvidia/cu13/include/cccl",
];

/// One installation. A distribution's may lack some of the libraries.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Package {
    /// The folder that holds `cub`, `thrust` and `cuda`.
    pub folder: PathBuf,
}

/// [`VARIABLE`] names a folder without the libraries.
#[derive(Debug, thiserror::Error)]
#[error("{VARIABLE} is `{}`, which holds none of Thrust, CUB and libcu++", .0.display())]
pub struct NotThere(PathBuf);

impl Package {
    /// The package that [`VARIABLE`] names. Without that, the first complete one in the usual
    /// places, or else the first.
    pub fn find() -> Result<Option<Self>, NotThere> {
        match env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
            Some(value) if value == "none" => Ok(None),
            Some(value) => {
                let prefix = std::path::absolute(&value).unwrap_or_else(|_| value.into());
                Self::under(&prefix).map(Some).ok_or(NotThere(prefix))
            }
            None => Ok(Self::best(usual_prefixes())),
        }
    }

    fn best(prefixes: impl IntoIterator<Item = PathBuf>) -> Option<Self> {
        let mut found = prefixes.into_iter().filter_map(|prefix| Self::under(&prefix)).peekable();
        let first = found.peek().cloned();
        found.find(|package| package.missing().is_empty()).or(first)
    }

    fn under(prefix: &Path) -> Option<Self> {
        let folders = LAYOUTS.iter().map(|layout| prefix.join(layout).components().collect());
        let folders = folders.chain(site_packages(prefix).into_iter().flat_map(|site| {
            let in_wheels = LAYOUTS.iter().filter(|layout| layout.starts_with("nvidia"));
            in_wheels.map(move |layout| site.join(layout))
        }));
        folders.filter_map(Self::at).next()
    }

    /// The package in just this folder.
    pub fn at(folder: PathBuf) -> Option<Self> {
        let has_any = LIBRARIES.iter().any(|(.., header)| folder.join(header).is_file());
        has_any.then_some(Self { folder })
    }

    /// Whether it has this folder, in a release that is of use. Before 2.0, CUB and Thrust need no
    /// libcu++, and its atomics take fewer types than those that we provide without it.
    pub fn offers(&self, folder: &str) -> bool {
        let is_early =
            || !self.folder.join("cuda/std/span").is_file() && self.version() < Some([2, 0, 0]);
        self.folder.join(folder).is_dir() && !(folder == "cuda" && is_early())
    }

    /// The names of the libraries that it does not offer.
    pub fn missing(&self) -> Vec<&'static str> {
        let lacked = LIBRARIES.iter().filter(|(folder, ..)| !self.offers(folder));
        lacked.map(|(_, name, _)| *name).collect()
    }

    /// The major, minor and patch numbers of its CUB or Thrust, which are CCCL's.
    pub fn version(&self) -> Option<[u32; 3]> {
        LIBRARIES.iter().find_map(|(folder, _, header)| {
            let text = std::fs::read_to_string(self.folder.join(header)).ok()?;
            let (_, rest) =
                text.split_once(&format!("define {}_VERSION ", folder.to_uppercase()))?;
            let number: u32 = rest.split_whitespace().next()?.parse().ok()?;
            Some([number / 100_000, number / 100 % 1000, number % 100])
        })
    }
}

/// Differs when another package is found, or when the one that is found has been replaced.
pub(crate) fn stamp() -> String {
    let found = Package::find();
    let files = found.iter().flatten().flat_map(|package| {
        LIBRARIES.map(|(.., header)| {
            let file = std::fs::metadata(package.folder.join(header)).ok()?;
            Some((file.len(), file.modified().ok(), package.version()))
        })
    });
    format!("{found:?} {:?}", Vec::from_iter(files))
}

/// Ours come first, since that release is the one that is tested.
fn usual_prefixes() -> impl Iterator<Item = PathBuf> {
    let named = |variable| env::var_os(variable).map(PathBuf::from).filter(|it| it.is_absolute());
    let local = env::home_dir().map(|home| home.join(".local"));
    let data = [named("XDG_DATA_HOME"), local.as_ref().map(|local| local.join("share"))];
    let data = data.into_iter().flatten().chain(["/usr/local/share".into()]);
    let environments = ["VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH"].map(named);
    let system = ["/usr/local", "/usr/local/cuda", "/opt/cuda", "/usr"].map(PathBuf::from);
    (data.map(|data| data.join("gpukernel/cccl")))
        .chain(environments.into_iter().flatten())
        .chain(local)
        .chain(system)
}

/// Where pip installs under a prefix.
fn site_packages(prefix: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(prefix.join("lib")).into_iter().flatten().flatten();
    let pythons = entries.filter(|it| it.file_name().to_string_lossy().starts_with("python3"));
    let sites =
        pythons.flat_map(|it| ["site-packages", "dist-packages"].map(|to| it.path().join(to)));
    let mut sites = Vec::from_iter(sites);
    sites.sort_unstable();
    sites
}

#[cfg(test)]
mod tests {
    use super::*;

    fn install(folder: &Path, libraries: usize) -> Package {
        for (name, _, header) in &LIBRARIES[..libraries] {
            let header = folder.join(header);
            std::fs::create_dir_all(header.parent().unwrap()).unwrap();
            let text = format!("#define {}_VERSION 200802 // note", name.to_uppercase());
            std::fs::write(header, text).unwrap();
        }
        Package { folder: folder.to_owned() }
    }

    #[test]
    fn finds_each_layout() {
        let in_environment = "lib/python3.12/site-packages/nvidia/cuda_cccl/include";
        for layout in LAYOUTS.iter().chain([&in_environment]) {
            let prefix = tempfile::tempdir().unwrap();
            assert_eq!(Package::under(prefix.path()), None);
            let package = install(&prefix.path().join(layout), 3);
            assert_eq!(package.version(), Some([2, 8, 2]));
            assert_eq!(Package::under(prefix.path()), Some(package));
        }
    }

    #[test]
    fn prefers_a_complete_package() {
        let folder = tempfile::tempdir().unwrap();
        let [empty, part, whole] = ["empty", "part", "whole"].map(|it| folder.path().join(it));
        let (only_cub, all) = (install(&part, 1), install(&whole, 3));
        assert_eq!(only_cub.missing(), ["Thrust", "libcu++"]);
        assert_eq!(Package::best([empty.clone(), part.clone(), whole]), Some(all));
        assert_eq!(Package::best([empty, part]), Some(only_cub));
    }

    #[test]
    fn an_early_release_offers_no_libcudacxx() {
        let folder = tempfile::tempdir().unwrap();
        let package = install(folder.path(), 3);
        std::fs::write(folder.path().join("cub/version.cuh"), "#define CUB_VERSION 101702")
            .unwrap();
        assert_eq!(package.missing(), ["libcu++"]);
    }

    #[test]
    fn the_advice_is_what_the_set_up_installs() {
        let release = INSTALL.rsplit(' ').next().unwrap();
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        for file in ["scripts/setup.sh", "README.md"] {
            assert!(std::fs::read_to_string(root.join(file)).unwrap().contains(release), "{file}");
        }
    }
}
