//! Finds GPU drivers that are installed but that OpenCL does not see.

use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::table::DRIVERS;

const LIBRARY_FOLDERS: [&str; 9] = [
    "/usr/lib/x86_64-linux-gnu",
    "/usr/lib/x86_64-linux-gnu/intel-opencl",
    "/usr/lib/aarch64-linux-gnu",
    "/usr/lib64",
    "/usr/lib64/intel-opencl",
    "/usr/lib",
    "/usr/lib/intel-opencl",
    "/usr/local/nvidia/lib64",
    "/opt/rocm/lib",
];

/// A vendor's OpenCL library that no `.icd` file names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingIcd {
    /// Such as `NVIDIA`.
    pub vendor: &'static str,
    /// The library that was found.
    pub library: PathBuf,
    /// The `.icd` file that should name it.
    pub icd_file: PathBuf,
}

impl MissingIcd {
    /// What to do about it.
    pub fn fix(&self) -> String {
        format!(
            "write the line `{}` into {}, or into a .icd file in a folder that OCL_ICD_VENDORS names",
            self.library.display(),
            self.icd_file.display()
        )
    }
}

impl fmt::Display for MissingIcd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (vendor, fix) = (self.vendor, self.fix());
        write!(f, "{vendor}'s OpenCL driver is installed but has no .icd file; {fix}")
    }
}

/// The vendor libraries on this machine that the ICD loader is not told about.
pub fn missing_icds() -> Vec<MissingIcd> {
    let search = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let folders: Vec<_> = env::split_paths(&search)
        .filter(|folder| folder.is_absolute())
        .chain(LIBRARY_FOLDERS.map(PathBuf::from))
        .collect();
    let vendors = env::var_os("OCL_ICD_VENDORS")
        .map(PathBuf::from)
        .filter(|folder| folder.is_dir())
        .unwrap_or_else(|| "/etc/OpenCL/vendors".into());
    unlisted(&folders, &vendors)
}

fn unlisted(library_folders: &[PathBuf], vendors: &Path) -> Vec<MissingIcd> {
    let listed: String = fs::read_dir(vendors)
        .into_iter()
        .flatten()
        .filter_map(|entry| Some(entry.ok()?.path()))
        .filter(|path| path.extension().is_some_and(|extension| extension == "icd"))
        .filter_map(|path| fs::read_to_string(path).ok())
        .collect();
    DRIVERS
        .iter()
        .filter_map(|driver| Some((driver.name, driver.library?)))
        .filter(|(_, (library, _))| !listed.contains(library.trim_end_matches(".1")))
        .filter_map(|(vendor, (library, icd_file))| {
            let mut places = library_folders.iter().map(|folder| folder.join(library));
            Some(MissingIcd {
                vendor,
                library: places.find(|path| path.exists())?,
                icd_file: vendors.join(icd_file),
            })
        })
        .collect()
}

/// Why a machine that seems to have a GPU shows none, if it seems to.
pub(crate) fn hidden_gpu() -> Option<String> {
    if let Some(missing) = missing_icds().first() {
        return Some(missing.to_string());
    }
    let mut nodes = DRIVERS.iter().filter_map(|driver| driver.device_node);
    let node = nodes.find(|node| Path::new(node).exists())?;
    Some(format!(
        "{node} shows a GPU driver, but OpenCL lists no GPU; run `cargo gpukernel doctor`"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_reported_until_an_icd_file_names_it() {
        let (libraries, vendors) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let find = || unlisted(&[libraries.path().to_owned()], vendors.path());
        assert_eq!(find(), []);

        fs::write(libraries.path().join("libnvidia-opencl.so.1"), "").unwrap();
        let [missing] = &find()[..] else {
            panic!("expected one finding");
        };
        assert_eq!(missing.vendor, "NVIDIA");

        fs::write(&missing.icd_file, "libnvidia-opencl.so.1\n").unwrap();
        assert_eq!(find(), []);
    }
}
