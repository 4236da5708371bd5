//! The front end, mostly through `signatures`. No kernel runs here.

mod dialect;
mod headers;
mod host_code;
mod inlining;
mod llvm_ir;
mod opencl;
mod selection;
mod signatures;
mod sources;

use std::path::Path;

use gpukernel_abi::Artifact;
use gpukernel_build::{Options, Request, Response, Selection, Source};
use tempfile::TempDir;

/// A folder of source files.
struct Package(TempDir);

impl Package {
    fn new(files: &[(&str, &dyn AsRef<[u8]>)]) -> Self {
        let root = TempDir::new().unwrap();
        for (name, contents) in files {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        Self(root)
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn request(&self, file: &str) -> Request {
        Request {
            root: self.root().to_owned(),
            source: Source::File(file.into()),
            selection: Selection::All,
            options: Options::default(),
        }
    }

    fn read(&self, file: &str) -> Response {
        gpukernel_compiler::signatures(&self.request(file))
    }
}

/// The response for a package of one file.
fn read(file: &str, text: impl AsRef<[u8]>, selection: Selection) -> Response {
    let package = Package::new(&[(file, &text)]);
    let mut request = package.request(file);
    request.selection = selection;
    gpukernel_compiler::signatures(&request)
}

#[track_caller]
fn accepted(response: Response) -> Artifact {
    let Some(artifact) = response.artifact else {
        panic!("{:#?}", response.diagnostics);
    };
    artifact
}

/// Asserts that the source failed with messages that have all of `parts`.
#[track_caller]
fn assert_fails(response: &Response, parts: &[&str]) {
    assert!(response.artifact.is_none(), "it was accepted");
    let text: String = response.diagnostics.iter().map(|it| format!("{it}\n")).collect();
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

fn declarations(artifact: &Artifact) -> Vec<String> {
    artifact.kernels.iter().map(|it| it.signature.to_string()).collect()
}
