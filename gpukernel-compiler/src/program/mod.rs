//! Compiles the files of a whole CUDA program, as nvcc does.
//!
//! clang reads each file twice. The *device half* becomes an image with every kernel, and the *host
//! half* an object that embeds the image and registers it. Unlike for a `#[kernel]`, any error in the
//! file fails it.

mod arguments;
mod device;
mod host;
mod host_flags;
mod job;
mod link;
mod native;
mod openmp;
mod relocatable;

use std::io;
use std::path::{Path, PathBuf};

use gpukernel_abi::image::Image;
use gpukernel_abi::{Artifact, Diagnostic};
use inkwell::context::Context;

use self::arguments::Input;
use self::device::Half;
pub use self::job::{Job, Macro};
use crate::frontend::clang::HEADERS;
use crate::frontend::report::{Failed, Report};
use crate::isolation::isolated;

/// What a step gives, and what it has to say.
#[derive(Clone, Debug)]
pub struct Outcome<T> {
    /// Absent when there is an error among the diagnostics.
    pub value: Option<T>,
    /// Errors and warnings. Each kernel that is refused has a warning.
    pub diagnostics: Vec<Diagnostic>,
    /// The absolute path of the source, and then of each header that is neither ours nor the system's.
    pub inputs: Vec<PathBuf>,
}

/// The device half alone. Functions and variables of other files are not within its reach.
pub fn image(job: &Job) -> Outcome<Image> {
    let job = &Job { relocatable: false, ..job.clone() };
    outcome(|report| {
        let input = Input::read(job, report)?;
        let context = Context::create();
        let module = device::compile(&context, &input, report)?;
        let artifact = device::translate(module, &input.options(), report)?;
        Ok(device::image(&artifact, job.arch()))
    })
}

/// Both halves, as a position-independent object.
pub fn object(job: &Job) -> Outcome<Vec<u8>> {
    both_halves(job, device::half)
}

/// As [`object`], for code that is not relocatable, when the caller keeps [`image`]s. `image` runs
/// beside the host half, and reports its own failure.
pub fn object_with(job: &Job, image: impl FnOnce() -> Option<Image> + Send) -> Outcome<Vec<u8>> {
    both_halves(job, |_, report| {
        let image = image().ok_or(Failed)?;
        let artifact = report.check(
            Artifact::from_bytes(&image.artifact)
                .map_err(|error| Diagnostic::error(error.to_string())),
        )?;
        Ok(Half::whole(artifact, image))
    })
}

fn both_halves(
    job: &Job,
    device_half: impl FnOnce(&Input<'_>, &mut Report) -> Result<Half, Failed> + Send,
) -> Outcome<Vec<u8>> {
    outcome(|report| {
        let input = Input::read(job, report)?;
        let (context, mut host_report) = (Context::create(), Report::default());
        let (device, module) = std::thread::scope(|scope| {
            let device = scope.spawn(|| isolated(|| device_half(&input, report)));
            let module = host::compile(&context, &input, &mut host_report);
            (device.join().expect("`isolated` catches panics"), module)
        });
        report.inputs.append(&mut host_report.inputs);
        // Both halves see most errors, and the device half's account is enough.
        let device = report.check(device)??;
        report.diagnostics.append(&mut host_report.diagnostics);
        let module = module?;
        report.check(openmp::link(&context, &module))?;
        host::join(&module, &device, report)?;
        report.check(native::object(&module, &job.root, &input.host_flags.all))
    })
}

/// The source as the device half sees it after the preprocessor.
pub fn preprocess(job: &Job) -> Outcome<Vec<u8>> {
    outcome(|report| {
        let input = Input::read(job, report)?;
        device::preprocess(&input, report)
    })
}

/// Links the relocatable device code in these objects and archives, and gives the object that their
/// host halves need. There is none if they hold no such code that is not linked yet.
pub fn device_link(files: &[PathBuf]) -> Outcome<Option<Vec<u8>>> {
    outcome(|report| link::link(files, report))
}

/// An object that defines nothing.
pub fn empty_object() -> Outcome<Vec<u8>> {
    outcome(|report| report.check(native::compile_c("", &["-c"])))
}

/// Writes our CUDA headers into a folder.
///
/// # Errors
///
/// When a file cannot be written.
pub fn write_headers(folder: &Path) -> io::Result<()> {
    std::fs::create_dir_all(folder)?;
    HEADERS.extract(folder)
}

fn outcome<T: Send>(work: impl FnOnce(&mut Report) -> Result<T, Failed> + Send) -> Outcome<T> {
    let mut report = Report::default();
    let value = isolated(|| work(&mut report));
    let value = report.check(value).ok().and_then(Result::ok);
    let mut seen = rustc_hash::FxHashSet::default();
    report.inputs.retain(|path| seen.insert(path.clone()));
    Outcome { value, diagnostics: report.diagnostics, inputs: report.inputs }
}
