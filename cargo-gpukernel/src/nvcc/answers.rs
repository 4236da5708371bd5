//! What build tools ask of nvcc before they compile. They parse these texts.

use gpukernel_build::store::protocol::VERSION;

use super::flags::{Effect, FLAGS, Flag};
use super::options::ARCHITECTURES;
use crate::toolkit::{CUDA_RELEASE, Toolkit};

/// The answer to `--help` or one of its kin.
pub fn answer(question: Effect) -> String {
    match question {
        Effect::List(prefix) => ARCHITECTURES.iter().map(|it| format!("{prefix}{it}\n")).collect(),
        Effect::Version => version(),
        _ => help(),
    }
}

/// CMake looks for the start of the first line, and cudarc reads the fourth.
fn version() -> String {
    format!(
        "nvcc: NVIDIA (R) Cuda compiler driver's command line, as gpukernel {VERSION} takes it\n\
         This is not NVIDIA's compiler.\n\
         Its programs run on any OpenCL device.\n\
         Cuda compilation tools, release {CUDA_RELEASE}, V{CUDA_RELEASE}.0\n"
    )
}

fn help() -> String {
    let section = |title: &str, wanted: fn(&Effect) -> bool| {
        let lines = FLAGS.iter().filter(|Flag(.., effect)| wanted(effect));
        let lines = lines.map(|Flag(long, short, takes, _)| {
            format!("{}\n", format!("  --{long}, -{short} {}", takes.describe()).trim_end())
        });
        format!("\n{title}:\n{}", String::from_iter(lines))
    };
    [
        "Usage: cargo gpukernel nvcc [OPTIONS] FILES...\n".to_owned(),
        section("Options, as nvcc's", |it| !matches!(it, Effect::Ignored | Effect::Refused(_))),
        section("Accepted without effect", |it| *it == Effect::Ignored),
    ]
    .concat()
}

/// The lines that `--verbose` starts with, from which CMake learns where everything is.
pub fn settings(toolkit: &Toolkit) -> String {
    let (top, include) = (toolkit.folder().display(), toolkit.include());
    format!(
        "#$ TOP={top}\n\
         #$ NVVMIR_LIBRARY_DIR={top}/nvvm/libdevice\n\
         #$ PATH={}\n\
         #$ INCLUDES={}\n\
         #$ LIBRARIES={}",
        std::env::var_os("PATH").unwrap_or_default().display(),
        quoted(&format!("-I{}", include.display())),
        quoted(&format!("-L{}", toolkit.link_folder().display())),
    )
}

/// A word of a command that is shown.
pub fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_=+/.,:@".contains(letter);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    let escaped = ['\\', '"', '$', '`'].into_iter();
    let escaped = escaped.fold(word.to_owned(), |word, it| word.replace(it, &format!("\\{it}")));
    format!("\"{escaped}\"")
}
