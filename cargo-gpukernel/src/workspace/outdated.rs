//! Finds the crates that cargo takes for fresh, though they embed an artifact that is not.

use std::collections::BTreeSet;
use std::path::Path;

use gpukernel_build::store::Premise;
use walkdir::WalkDir;

use super::declared::Declared;

/// A dep-info file lies at most this deep, as in `TRIPLE/debug/build/PACKAGE/HASH/out/NAME.d`.
const DEPTH: usize = 7;
/// Large folders of cargo's that have none.
const SKIPPED: [&str; 5] = ["incremental", ".fingerprint", "doc", "package", "tmp"];

/// The variables to set, so that cargo rebuilds those crates: see [`Premise`].
pub fn false_premises(target_folder: &Path) -> BTreeSet<String> {
    let walk = WalkDir::new(target_folder).max_depth(DEPTH).into_iter();
    let files = walk
        .filter_entry(|it| it.depth() == 0 || !SKIPPED.iter().any(|name| it.file_name() == *name));
    let mut variables = BTreeSet::new();
    for file in files.flatten().filter(|it| it.path().extension().is_some_and(|kind| kind == "d")) {
        let text = std::fs::read_to_string(file.path()).unwrap_or_default();
        let read = text.lines().filter_map(|line| line.strip_prefix("# env-dep:"));
        variables.extend(read.filter_map(|line| line.split('=').next()).map(str::to_owned));
    }
    let declared = |root: &Path| Some(Declared::scan(root, None)?.digest);
    variables.retain(|name| Premise::from_variable(name).is_some_and(|it| it.is_false(declared)));
    variables
}
