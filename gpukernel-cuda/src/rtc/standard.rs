//! NVRTC has no standard library, so its programs define `int64_t` and parts of `std` themselves.
//! Here the real ones are always included, and a program that clashes with them gets other names.

use std::collections::BTreeSet;

/// The names that a failed compilation may have defined a second time.
pub fn clashes(log: &str) -> BTreeSet<String> {
    let is_integer = |word: &&str| {
        let rest = word.trim_start_matches('u').strip_prefix("int");
        rest.and_then(|rest| rest.strip_suffix("_t")).is_some_and(|size| {
            let bits = size.trim_start_matches("_fast").trim_start_matches("_least");
            ["8", "16", "32", "64", "ptr", "max"].contains(&bits)
        })
    };
    let mut names = BTreeSet::new();
    if log.contains("redefinition with different types") {
        let words = log.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        names.extend(words.filter(is_integer).map(str::to_owned));
    }
    if log.contains("previous ") && log.contains("/c++/") {
        names.insert("std".to_owned());
    }
    names
}

/// What precedes the program. In its own `std`, what it does not define is still found.
pub fn renaming(names: &BTreeSet<String>) -> String {
    let mut text = String::new();
    if !names.is_empty() {
        text += "#include <stdint.h>\nnamespace __gk_std { using namespace std; }\n";
    }
    names.iter().fold(text, |text, name| text + &format!("#define {name} __gk_{name}\n"))
}
