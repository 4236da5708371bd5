//! Compiles a source as nvcc reads it, and as far as its kernels need.
//!
//! A source that clang takes as it stands is compiled once. Any other is preprocessed, and its
//! tokens are edited in rounds until clang has no more to say: first by the [`table`] of
//! differences from nvcc, and then by [taking out](isolate) what still has errors.

mod asm;
mod draft;
mod isolate;
mod outline;
mod table;
mod text;

use std::ops::Range;
use std::path::PathBuf;

use gpukernel_abi::{Diagnostic, Severity};
use inkwell::context::Context;
use inkwell::module::Module;

pub use self::asm::CLASS_INPUT;
use self::draft::{Draft, Fault};
pub use self::isolate::reach;
use self::isolate::{Isolation, Preprocessing};
use self::outline::Outline;
use self::text::{Edits, File, Text};
use super::clang::{self, Job, Output};
use super::{probes, source};

/// Has clang tag each scalar access with its type, by which [`asm`] knows the others. LLVM never
/// sees the tags, so types promise nothing about aliasing.
pub const FLAGS: &str = "-fstrict-aliasing";

/// Messages come with their places in the repaired text, which lead back to its tokens.
const ROUND_FLAGS: [&str; 3] =
    ["-ferror-limit=0", "-Xclang", "-fno-diagnostics-use-presumed-location"];
/// They have done their work once the source is preprocessed.
const SPENT_FLAGS: [&str; 4] = ["-D", "-Wp,", "-include", "--include="];
const SUPPORT: &str = "#include <gpukernel/repairs.h>\n";
const MOST_ROUNDS: usize = 40;

/// What a source is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Its kernels alone, so code with errors is taken out.
    Kernels,
    /// It loses only host code that calls device functions, as a macro may under `__CUDA_ARCH__`.
    DeviceHalf,
    /// It loses no code.
    HostHalf,
}

impl Reading {
    fn may_take_out(self, draft: &Draft<'_, '_>, fault: &Fault) -> bool {
        let is_in_host_body = |at| {
            let function = draft.outline.at(at).filter(|it| it.is_in_body(at));
            function.is_some_and(|it| it.is_host(draft.text) && !it.is_deduced(draft.text))
        };
        let mut said = fault.notes.iter().map(|note| &note.0).chain([&fault.message]);
        let calls_device =
            said.any(|it| it.contains("__device__ function") && it.ends_with(" __host__ function"));
        match self {
            Self::Kernels => true,
            Self::DeviceHalf => calls_device && fault.at.is_some_and(is_in_host_body),
            Self::HostHalf => false,
        }
    }

    fn needs(self, module: &Module<'_>) -> table::Needs {
        if self == Self::HostHalf { table::Needs::default() } else { table::Needs::of(module) }
    }
}

/// Runs `job`, whose text has the user's at `own`. There is no module if an error stands.
pub fn compile<'ctx>(
    context: &'ctx Context,
    job: &Job<'_>,
    own: Range<usize>,
    reading: Reading,
) -> Result<(Output, Option<Module<'ctx>>), Diagnostic> {
    let mut output = job.run()?;
    let mut files = read_files(job, own.clone(), &output.headers);
    if files.iter().any(|it| it.bytes != raw_line_ends(&it.bytes)) {
        output = Copies::of(job, own.clone(), &files, |_| None).run(job)?;
    }
    let module = output.bitcode.as_ref().map(|it| clang::parse(context, it)).transpose()?;
    let needs = module.as_ref().map(|it| reading.needs(it)).unwrap_or_default();
    if output.is_stopped || !needs.any() && !can_be_mended(&output.diagnostics) {
        return Ok((output, module));
    }

    let mut expanded = Copies::of(job, own.clone(), &files, |_| None).preprocess(job)?;
    let is_error = |it: &Diagnostic| it.severity == Severity::Error;
    let is_complete = expanded.missing.is_empty() && !expanded.diagnostics.iter().any(is_error);
    if reading != Reading::Kernels && !is_complete {
        return Ok((output, module));
    }
    files = read_files(job, own.clone(), &expanded.headers);
    // Macros that configure the half types must precede their headers.
    let with_halves = !files.iter().any(|it| it.text.contains("__CUDA_NO_"));
    let implied = isolate::implied_headers(&expanded.missing, with_halves);
    let included = implied.iter().map(|header| format!("-include{header}"));
    let args: Vec<_> = job.args.iter().cloned().chain(included).collect();
    let job = &Job { args: &args, ..*job };
    if !implied.is_empty() {
        expanded = Copies::of(job, own.clone(), &files, |_| None).preprocess(job)?;
    }
    output.headers = std::mem::take(&mut expanded.headers);
    output.absent = std::mem::take(&mut expanded.absent);
    let ascii = text::tokens::ascii(&expanded.text);
    let Some(text) = Text::read(&expanded.text, &ascii, job.root, &files) else {
        return Ok((output, module));
    };
    let mut said = expanded.diagnostics;
    if !expanded.missing.is_empty() {
        let copies =
            Copies::of(job, own, &files, |index| isolate::instrument(&text.written[index]));
        if !copies.is_original(job) {
            said.retain(|it| it.severity == Severity::Error);
            let warnings = copies.preprocess(job)?.diagnostics.into_iter();
            said.extend(warnings.filter(|it| it.severity == Severity::Warning));
        }
    }
    let outline = Outline::new(&text);
    let mut draft = Draft { text: &text, outline: &outline, edits: Edits::new(&text) };
    let mut isolation = Isolation::new(&draft);
    isolation
        .doubt(&mut draft.edits, &Preprocessing { missing: &expanded.missing, diagnostics: &said });
    if !table::apply_needs(&mut draft, &needs) && module.is_some() {
        return Ok((output, module));
    }
    let (diagnostics, module) =
        rounds(context, job, draft, isolation, reading, &output.diagnostics)?;
    Ok((Output { diagnostics, ..output }, module))
}

/// An error in a kernel that a probe names can only be repaired, since that kernel is wanted.
fn can_be_mended(diagnostics: &[Diagnostic]) -> bool {
    let mut errors = diagnostics.iter().filter(|it| it.severity == Severity::Error);
    errors.any(|it| {
        it.location.as_ref().is_some_and(|place| place.file != probes::FILE)
            && (probes::cause(it).is_none() || table::knows(it))
    })
}

/// Edits the draft until it compiles, or nothing more can be done.
fn rounds<'ctx>(
    context: &'ctx Context,
    job: &Job<'_>,
    mut draft: Draft<'_, '_>,
    mut isolation: Isolation<'_, '_>,
    reading: Reading,
    original: &[Diagnostic],
) -> Result<(Vec<Diagnostic>, Option<Module<'ctx>>), Diagnostic> {
    let is_spent = |arg: &&String| SPENT_FLAGS.iter().any(|flag| arg.starts_with(flag));
    let mut args: Vec<_> = job.args.iter().filter(|arg| !is_spent(arg)).cloned().collect();
    args.extend(ROUND_FLAGS.map(String::from));
    let mut errors = Vec::new();
    for _ in 0..MOST_ROUNDS {
        if !isolation.fatal.is_empty() {
            isolation.fatal.dedup();
            return Ok((isolation.fatal, None));
        }
        let rendered = draft.edits.render(draft.text, SUPPORT);
        let output = Job { text: &rendered.bytes, args: &args, ..*job }.run()?;
        if output.is_stopped {
            return Ok((
                output.diagnostics.into_iter().filter(|it| it.location.is_none()).collect(),
                None,
            ));
        }
        let mut faults = draft::faults(&output.stderr, draft.text, &rendered, original);
        let before = (draft.edits.count, draft.edits.appendix.len());
        if let Some(bitcode) = &output.bitcode {
            let module = clang::parse(context, bitcode)?;
            if table::apply_needs(&mut draft, &reading.needs(&module)) {
                continue;
            }
            asm::paste_strings(&module);
            reach::record(&module, &isolation.markers);
            // clang is quiet about much that a macro does, but no longer sees the macros.
            let is_written = |at: usize| draft.text[at].is_written && !draft.edits.is_changed(at);
            let is_shown =
                |it: &Fault| it.at.is_some_and(is_written) || original.contains(&it.shown);
            let warnings = faults.into_iter().filter(is_shown).map(|it| it.shown);
            let losses = isolation.warnings().into_iter().filter(|_| reading == Reading::Kernels);
            return Ok((losses.chain(warnings).collect(), Some(module)));
        }
        let is_repaired = table::apply(&mut draft, &mut faults);
        let mut standing = faults.iter().filter(|it| it.is_error());
        if !is_repaired && standing.all(|it| reading.may_take_out(&draft, it)) {
            isolation.take_out(&mut draft.edits, &faults);
        }
        errors = faults.into_iter().filter(Fault::is_error).map(|it| it.shown).collect();
        if isolation.fatal.is_empty() && before == (draft.edits.count, draft.edits.appendix.len()) {
            break;
        }
    }
    Ok((errors, None))
}

/// The source, and then each of the user's headers once.
fn read_files(job: &Job<'_>, own: Range<usize>, headers: &[PathBuf]) -> Vec<File> {
    let path = source::absolute(job.root, job.name.as_ref());
    let mut files = vec![File::new(path, job.text[own].to_vec())];
    for header in headers {
        if !files.iter().any(|known| known.path == *header) {
            files.extend(File::read(header));
        }
    }
    files
}

/// What clang reads in place of the source and of some headers.
struct Copies {
    text: Vec<u8>,
    headers: Vec<(PathBuf, Vec<u8>)>,
}

impl Copies {
    /// `changed` gives the new bytes of the file with that index, if it has any.
    fn of(
        job: &Job<'_>,
        own: Range<usize>,
        files: &[File],
        changed: impl Fn(usize) -> Option<Vec<u8>>,
    ) -> Self {
        let copy =
            |index: usize| raw_line_ends(changed(index).as_ref().unwrap_or(&files[index].bytes));
        let text = [&job.text[..own.start], &copy(0), &job.text[own.end..]].concat();
        let headers = (1..files.len()).map(|index| (&files[index], copy(index)));
        let headers = headers.filter(|(file, copy)| file.bytes != *copy);
        Self { text, headers: headers.map(|(file, copy)| (file.path.clone(), copy)).collect() }
    }

    fn is_original(&self, job: &Job<'_>) -> bool {
        self.headers.is_empty() && self.text == job.text
    }

    fn run(&self, job: &Job<'_>) -> Result<Output, Diagnostic> {
        Job { text: &self.text, ..*job }.run_replacing(&self.headers)
    }

    fn preprocess(&self, job: &Job<'_>) -> Result<clang::Expanded, Diagnostic> {
        Job { text: &self.text, ..*job }.preprocess(&self.headers)
    }
}

/// A carriage return alone ends a line. In a raw string nvcc reads it as a line feed.
fn raw_line_ends(bytes: &[u8]) -> Vec<u8> {
    let mut repaired = bytes.to_vec();
    if bytes.contains(&b'\r') && bytes.windows(2).any(|pair| pair == b"R\"") {
        for at in (1..bytes.len()).filter(|&at| bytes[at - 1] == b'\r' && bytes[at] != b'\n') {
            repaired[at - 1] = b'\n';
        }
    }
    repaired
}
