//! Lets one compilation by PoCL serve both the cache and every launch.
//!
//! A binary of PoCL's holds files of its cache folder. Asking for one compiles a *general* function,
//! which is right for any work-group, offset and grid. A launch looks for a file that is named after
//! its own, and compiles the kernel again if there is none. For work-groups of one work-item that
//! gains nothing, so the general function is put under those names too.

/// The folder of the general function.
const GENERAL: &str = "/0-0-0/";
/// The folders for one work-item, with and without an offset, and for small and large grids.
const OF_LAUNCHES: [&str; 4] =
    ["/1-1-1-goffs0-smallgrid/", "/1-1-1-goffs0/", "/1-1-1-smallgrid/", "/1-1-1/"];

/// The binary of a program with the one kernel `entry`, with a file for each launch. `None` if it is
/// not laid out as those of PoCL 3 to 7 are; such a binary works as it is, and costs a compilation.
pub(crate) fn for_every_launch(binary: &[u8], entry: &str) -> Option<Vec<u8>> {
    binary.strip_prefix(b"poclbin\0")?;
    // A kernel's record starts with its own size and that of its files, which end it and the binary.
    let (start, files_size) = (0..binary.len()).find_map(|at| {
        let (size, rest) = binary[at..].split_first_chunk()?;
        (u64::from_le_bytes(*size) == (binary.len() - at) as u64).then_some(())?;
        let (files_size, rest) = rest.split_first_chunk()?;
        let (name, _) = string(rest.get(size_of::<u32>()..)?)?;
        (name == entry.as_bytes()).then_some((at, u64::from_le_bytes(*files_size)))
    })?;
    let files = files(&binary[binary.len().checked_sub(files_size.try_into().ok()?)?..])?;

    let mut completed = binary.to_vec();
    for (path, content) in files.iter().filter(|(path, _)| path.contains(GENERAL)) {
        for path in OF_LAUNCHES.map(|folder| path.replacen(GENERAL, folder, 1)) {
            if files.iter().all(|(other, _)| *other != path) {
                for string in [path.as_bytes(), content] {
                    completed.extend((string.len() as u32).to_le_bytes());
                    completed.extend(string);
                }
            }
        }
    }
    let added = (completed.len() - binary.len()) as u64;
    let sizes = [(binary.len() - start) as u64 + added, files_size + added].map(u64::to_le_bytes);
    completed[start..][..size_of_val(&sizes)].copy_from_slice(sizes.as_flattened());
    Some(completed)
}

/// Each path with its content.
fn files(mut bytes: &[u8]) -> Option<Vec<(&str, &[u8])>> {
    let mut files = Vec::new();
    while !bytes.is_empty() {
        let (path, rest) = string(bytes)?;
        let (content, rest) = string(rest)?;
        files.push((str::from_utf8(path).ok()?, content));
        bytes = rest;
    }
    Some(files)
}

/// The bytes that follow their `u32` count, and the rest.
fn string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    rest.split_at_checked(u32::from_le_bytes(*length) as usize)
}
