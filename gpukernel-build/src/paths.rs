//! Paths that mean the same wherever a package is checked out.

use std::path::{Component, Path, PathBuf};

/// Resolves `.` and `..` by the text alone.
pub fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if normal.file_name().is_some() => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

/// The way from one absolute path to another.
pub fn relative(from: &Path, to: &Path) -> PathBuf {
    let to = normalise(to);
    let way = from.ancestors().enumerate().find_map(|(levels, shared)| {
        let up: PathBuf = std::iter::repeat_n("..", levels).collect();
        Some(up.join(to.strip_prefix(shared).ok()?))
    });
    way.unwrap_or(to)
}

/// A path of the request as its author wrote it, whether or not it has been joined to the root.
pub fn relative_if_inside(root: &Path, path: &Path) -> PathBuf {
    normalise(path.strip_prefix(root).unwrap_or(path))
}

pub fn portable(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn relative_paths_leave_the_package() {
        let way = relative("/w/app".as_ref(), "/w/app/k/../../common/x.h".as_ref());
        assert_eq!(way, Path::new("../common/x.h"));
    }
}
