//! What a source includes, as far as its text shows without a preprocessor.

use std::path::{Path, PathBuf};

/// For each header that the text names, the places where `#include` looks for it, in order.
/// `searched` are the include folders.
pub fn places<'a>(
    text: &'a str,
    own_folder: &'a Path,
    searched: &'a [PathBuf],
) -> impl Iterator<Item = impl Iterator<Item = PathBuf>> {
    text.lines().filter_map(header_name).map(move |(name, quoted)| {
        let folders = quoted.then_some(own_folder).into_iter();
        folders.chain(searched.iter().map(PathBuf::as_path)).map(move |folder| folder.join(name))
    })
}

/// The header that an `#include` or `__has_include` line names, and whether it is in quotes.
fn header_name(line: &str) -> Option<(&str, bool)> {
    let (_, rest) = line.split_once('#')?.1.split_once("include")?;
    let rest = rest.trim_start_matches([' ', '\t', '(']);
    let (name, _) = rest.strip_prefix(['"', '<'])?.split_once(['"', '>'])?;
    Some((name, rest.starts_with('"')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_header_names() {
        assert_eq!(header_name("#include \"a b.h\""), Some(("a b.h", true)));
        assert_eq!(header_name(" # include<x/y> // z"), Some(("x/y", false)));
        assert_eq!(header_name("#if __has_include(<c>)"), Some(("c", false)));
        assert_eq!(header_name("#include NAME"), None);
    }
}
