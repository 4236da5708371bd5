//! Where clang reads a source otherwise than nvcc does, it is run again on repaired copies.
//!
//! A repair keeps every line's number, and a source that needs none is compiled once.

mod asm_escapes;
mod asm_inputs;

use std::path::PathBuf;

use gpukernel_abi::Diagnostic;
use inkwell::context::Context;
use inkwell::module::Module;

pub use self::asm_inputs::CLASS_INPUT;
use super::clang::{self, Job, Output};
use super::source;

/// Has clang tag each scalar access with its type, by which [`asm_inputs`] knows the others. LLVM
/// never sees the tags, so types promise nothing about aliasing.
pub const FLAGS: &str = "-fstrict-aliasing";

/// Runs `job`. There is no module if clang reported an error.
pub fn compile<'ctx>(
    context: &'ctx Context,
    job: &Job<'_>,
) -> Result<(Output, Option<Module<'ctx>>), Diagnostic> {
    let mut copies = Copies { job, text: job.text.to_vec(), headers: Vec::new() };
    let mut output = copies.run()?;
    let mut changed = copies.repair(&output.headers, raw_line_ends);
    if output.diagnostics.iter().any(asm_escapes::is_needed) {
        let files = asm_escapes::named_files(job.root, &output.diagnostics);
        changed |= copies.repair(&files, asm_escapes::repair);
    }
    if changed {
        output = copies.run()?;
    }
    let parse = |output: &Output| output.bitcode.as_ref().map(|it| clang::parse(context, it));
    let mut module = parse(&output).transpose()?;
    if module.as_ref().is_some_and(asm_inputs::refuse_classes)
        && copies.repair(&output.headers, asm_inputs::repair)
    {
        output = copies.run()?;
        module = parse(&output).transpose()?;
        module.as_ref().map(asm_inputs::refuse_classes);
    }
    Ok((output, module))
}

/// The source, and the headers that have been changed.
struct Copies<'a> {
    job: &'a Job<'a>,
    text: Vec<u8>,
    headers: Vec<(PathBuf, Vec<u8>)>,
}

impl Copies<'_> {
    fn run(&self) -> Result<Output, Diagnostic> {
        Job { text: &self.text, ..*self.job }.run_replacing(&self.headers)
    }

    /// Repairs the source and these headers. Returns whether any has changed.
    fn repair(&mut self, headers: &[PathBuf], repair: fn(&[u8]) -> Vec<u8>) -> bool {
        let text = repair(&self.text);
        let mut changed = text != self.text;
        self.text = text;
        let mut paths: Vec<_> = headers.iter().collect();
        paths.sort_unstable();
        paths.dedup();
        for path in paths {
            let copy = self.headers.iter().find(|(known, _)| known == path);
            let read = || source::read_limited(path, &path.to_string_lossy()).ok();
            let Some(bytes) = copy.map(|(_, bytes)| bytes.clone()).or_else(read) else {
                continue;
            };
            let repaired = repair(&bytes);
            if repaired != bytes {
                self.headers.retain(|(known, _)| known != path);
                self.headers.push((path.clone(), repaired));
                changed = true;
            }
        }
        changed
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

/// Text of the same length, whatever the encoding of its comments and literals.
fn ascii(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect()
}

/// `bytes` with each text put in at its offset.
fn insert(bytes: &[u8], mut insertions: Vec<(usize, &str)>) -> Vec<u8> {
    insertions.sort_unstable();
    insertions.dedup();
    let (mut result, mut copied) = (Vec::new(), 0);
    for (at, text) in insertions {
        result.extend(&bytes[copied..at]);
        result.extend(text.bytes());
        copied = at;
    }
    result.extend(&bytes[copied..]);
    result
}
