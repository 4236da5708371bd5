//! A request's source: its bytes, its language and the names of its files.

use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use gpukernel_abi::Diagnostic;
use gpukernel_build::{Request, Source};

/// The most bytes in a source file, and in an OpenCL C file with its includes.
pub const SIZE_LIMIT: usize = 32 << 20;

/// What [`Source::Code`] is called in line tables and diagnostics.
pub const CODE_NAME: &str = "<code>";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    Cuda,
    OpenCl,
    LlvmText,
    LlvmBitcode,
}

pub struct SourceFile {
    /// As [`relative_name`] gives it.
    pub name: String,
    /// Absent for inline code.
    pub path: Option<PathBuf>,
    pub bytes: Vec<u8>,
    pub language: Language,
}

impl Language {
    pub fn of(source: &Source) -> Self {
        let Source::File(path) = source else {
            return Self::Cuda;
        };
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("cl") => Self::OpenCl,
            Some("ll") => Self::LlvmText,
            Some("bc") => Self::LlvmBitcode,
            _ => Self::Cuda,
        }
    }
}

impl SourceFile {
    pub fn read(request: &Request) -> Result<Self, Diagnostic> {
        let language = Language::of(&request.source);
        let (name, path, bytes) = match &request.source {
            Source::Code(code) => (CODE_NAME.to_owned(), None, code.clone().into_bytes()),
            Source::File(path) => {
                let name = relative_name(&request.root, path)?;
                let path = absolute(&request.root, path);
                let bytes = read_limited(&path, &name)?;
                (name, Some(path), bytes)
            }
        };
        let bytes = match language {
            Language::LlvmBitcode => bytes,
            _ => without_bom(bytes, &name)?,
        };
        if bytes.trim_ascii().is_empty() {
            let message = format!("`{name}` is empty, so it has no kernel");
            return Err(Diagnostic::error(message));
        }
        Ok(Self { name, path, bytes, language })
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }
}

pub fn read_limited(path: &Path, name: &str) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(SIZE_LIMIT as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Diagnostic::error(format!("cannot read `{}`: {error}", path.display())))?;
    if bytes.len() > SIZE_LIMIT {
        return Err(too_large(name));
    }
    Ok(bytes)
}

pub fn too_large(name: &str) -> Diagnostic {
    let limit = SIZE_LIMIT >> 20;
    Diagnostic::error(format!("`{name}` is larger than the limit of {limit} MiB"))
        .with_help("split the source, or pass its tables to the kernel in a buffer")
}

/// Only the bytes of comments and literals may be other than UTF-8, as for nvcc.
pub fn without_bom(bytes: Vec<u8>, name: &str) -> Result<Vec<u8>, Diagnostic> {
    if bytes.contains(&0) {
        let message = format!("`{name}` has zero bytes, so it is UTF-16, UTF-32 or not text");
        return Err(Diagnostic::error(message).with_help("save the file as UTF-8"));
    }
    Ok(match bytes.strip_prefix("\u{feff}".as_bytes()) {
        Some(rest) => rest.to_vec(),
        None => bytes,
    })
}

/// `path` from `base`, without `.` components. `..` stays, since it may follow a link.
pub fn absolute(base: &Path, path: &Path) -> PathBuf {
    let joined = base.join(path);
    let kept = |part: &Component<'_>| *part != Component::CurDir;
    joined.components().filter(kept).collect()
}

/// The name of a file or folder in artifacts and diagnostics: relative to `root` if it can be.
pub fn relative_name(root: &Path, path: &Path) -> Result<String, Diagnostic> {
    let full = absolute(root, path);
    let name = full.strip_prefix(root).unwrap_or(&full).to_str();
    let name = name
        .filter(|_| root.to_str().is_some())
        .ok_or_else(|| Diagnostic::error(format!("the path `{}` is not UTF-8", full.display())))?;
    Ok(name.replace(std::path::MAIN_SEPARATOR, "/"))
}

/// Splits `NAME`, `NAME=VALUE` or `NAME(a, b)=VALUE` into the macro and its body.
pub fn split_define(define: &str) -> Result<(&str, &str), Diagnostic> {
    let (head, body) = define.split_once('=').unwrap_or((define, "1"));
    let name = match head.split_once('(') {
        Some((name, _)) if head.ends_with(')') => name,
        _ => head,
    };
    let problem = if !super::lexer::is_identifier(name) {
        "does not start with a macro's name"
    } else if define.contains(['\n', '\r', '\0']) || body.trim_end().ends_with('\\') {
        "runs over more than one line"
    } else {
        return Ok((head, body));
    };
    let message = format!("the define {define:?} {problem}");
    Err(Diagnostic::error(message).with_help("write `NAME` or `NAME=VALUE`"))
}
