use std::collections::BTreeSet;
use std::error::Error;
use std::path::Path;
use std::{env, fs};

/// Macros of the C library that our headers use or cause to be defined.
const STANDARD_MACROS: &[&str] = &["EOF", "INFINITY", "NAN", "NDEBUG", "NULL"];

/// Spares a host compiler's user the warnings, wherever it finds the header.
const QUIET: &str = "#ifndef __CUDA__\n#pragma GCC system_header\n#endif\n";

fn main() -> Result<(), Box<dyn Error>> {
    // `include_dir!` does not tell cargo about files that are added to a folder.
    println!("cargo::rerun-if-changed=include");
    println!("cargo::rerun-if-changed=prelude");
    // `cc` asks for a target, which cargo gives only to build scripts.
    println!("cargo::rustc-env=TARGET={}", env::var("TARGET")?);
    let found = (19..=22).find_map(|major| env::var(format!("DEP_LLVM_{major}_LIBDIR")).ok());
    if let Some(folder) = found {
        println!("cargo::rustc-env=LLVM_LIBDIR={folder}");
        println!("cargo::metadata=llvm_libdir={folder}");
    }

    let out = Path::new(&env::var("OUT_DIR")?).join("include");
    if out.exists() {
        fs::remove_dir_all(&out)?;
    }
    let mut headers = Vec::new();
    for entry in walkdir::WalkDir::new("include") {
        let entry = entry?;
        let copy = out.join(entry.path().strip_prefix("include")?);
        if entry.file_type().is_dir() {
            fs::create_dir(copy)?;
        } else {
            headers.push((copy, fs::read_to_string(entry.path())?));
        }
    }
    // One header's macro may be expanded in any other.
    let joined: String = headers.iter().map(|(_, text)| text.replace("\\\n", " ")).collect();
    let macros = || joined.lines().filter_map(|line| line.strip_prefix("#define "));
    let in_macros: BTreeSet<_> = macros().flat_map(short_names).collect();
    let own: Vec<_> = macros().filter_map(|definition| words(definition).next()).collect();
    for (copy, text) in &headers {
        let mut names = in_macros.clone();
        names.extend(text.lines().flat_map(short_names));
        names.retain(|name| !STANDARD_MACROS.contains(name) && !own.contains(name));
        fs::write(copy, shield(text, &names))?;
    }
    Ok(())
}

/// Hides the user's macros of these names from a header, so that `-DN=256` or `#define T float`
/// cannot clash with its template parameters and variables.
fn shield(header: &str, names: &BTreeSet<&str>) -> String {
    let (mut hide, mut restore) = (String::new(), String::new());
    for name in names {
        hide += &format!("#pragma push_macro(\"{name}\")\n#undef {name}\n");
        restore += &format!("#pragma pop_macro(\"{name}\")\n");
    }
    format!("{QUIET}{hide}#line 1\n{header}\n{restore}")
}

/// The single letters of a line of code, and its capitalised names without an underscore.
fn short_names(line: &str) -> impl Iterator<Item = &str> {
    let code = line.split("//").next().unwrap_or(line);
    words(code).filter(|word| match word.as_bytes() {
        [letter] => letter.is_ascii_alphabetic(),
        letters => letters[0].is_ascii_uppercase() && !letters.contains(&b'_'),
    })
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    let words = code.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| !word.is_empty())
}
