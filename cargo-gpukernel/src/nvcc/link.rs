//! The phases that take all the objects together.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Context;
use gpukernel_build::store::Memo;
use gpukernel_compiler::program::{self, Outcome};

use super::options::Operand;
use super::session::Session;

/// `objects` has, for each input file, the file itself or what was compiled from it.
pub fn archive(session: &Session, objects: &[PathBuf], output: &Path) -> anyhow::Result<()> {
    let (options, new) = (session.options, session.scratch.join("archive.a"));
    let mut command = Command::new(options.archiver.as_deref().unwrap_or("ar".as_ref()));
    // `q` keeps two objects of one name.
    session.run(command.arg("qcs").args(&options.archiver_flags).arg(&new).args(objects))?;
    match options.dry_run {
        true => Ok(()),
        false => session.write(output, &std::fs::read(&new)?),
    }
}

pub fn device_link(session: &Session, objects: &[PathBuf], output: &Path) -> anyhow::Result<()> {
    let object = match linked_device_code(session, objects)? {
        Some(object) => object,
        None => session.report(program::empty_object()).context("cannot make an object")?.bytes,
    };
    session.write(output, &object)
}

/// The object that serves the relocatable device code of the inputs, if they have any.
fn linked_device_code(session: &Session, objects: &[PathBuf]) -> anyhow::Result<Option<Vec<u8>>> {
    if !session.announce("gpukernel --device-link") {
        return Ok(None);
    }
    let options = session.options;
    let archives = options.operands.iter().filter_map(|operand| match operand {
        Operand::Library(name) => static_library(&options.library_folders, name),
        Operand::File(_) | Operand::Linker(_) => None,
    });
    let files = Vec::from_iter(objects.iter().cloned().chain(archives));
    // Objects of this command have other names each time, so only contents count.
    let digests = files.iter().map(|file| {
        let mut hasher = blake3::Hasher::new();
        let read = std::fs::File::open(file).and_then(|it| hasher.update_reader(it).map(drop));
        read.with_context(|| format!("cannot read `{}`", file.display()))?;
        Ok(*hasher.finalize().as_bytes())
    });
    let digests = digests.collect::<anyhow::Result<Vec<_>>>()?;
    let memo = Memo::new(session.tool, &("device link", digests), Vec::new());
    let made = session.cached(&memo, || {
        let Outcome { value, diagnostics, .. } = program::device_link(&files);
        Outcome { value: value.map(Option::unwrap_or_default), diagnostics, inputs: Vec::new() }
    });
    let object = made.context("could not link the device code")?.bytes;
    Ok(Some(object).filter(|object| !object.is_empty()))
}

/// The archive that the linker will take for `-lNAME`, unless it finds a shared library first.
fn static_library(folders: &[PathBuf], name: &str) -> Option<PathBuf> {
    let names = match name.strip_prefix(':') {
        Some(file) => vec![file.to_owned()],
        None => vec![format!("lib{name}.so"), format!("lib{name}.a")],
    };
    let more = std::env::var_os("LIBRARY_PATH").unwrap_or_default();
    let folders = folders.iter().cloned().chain(std::env::split_paths(&more));
    let mut places = folders.flat_map(|folder| names.iter().map(move |name| folder.join(name)));
    places.find(|place| place.is_file()).filter(|file| file.extension() == Some("a".as_ref()))
}

pub fn link(session: &Session, objects: &[PathBuf], output: &Path) -> anyhow::Result<()> {
    let options = session.options;
    let mut command = session.host_compiler();
    command.args(&options.job.host_flags).args(options.shared.then_some("-shared"));
    // As under nvcc, libraries may come in any order.
    command.arg("-Wl,--start-group");
    if !options.no_device_link
        && let Some(object) = linked_device_code(session, objects)?
    {
        let path = session.scratch.join("device_link.o");
        session.write(&path, &object)?;
        command.arg(path);
    }
    let toolkit = session.toolkit()?;
    if !options.dry_run {
        toolkit.add_library(session.shell)?;
    }
    // Ours comes first, since a makefile may name the folder of NVIDIA's libraries.
    for folder in [toolkit.link_folder()].iter().chain(&options.library_folders) {
        command.arg(format!("-L{}", folder.display()));
    }
    let mut objects = objects.iter();
    for operand in &options.operands {
        match operand {
            Operand::File(_) => command.args(objects.next()),
            Operand::Library(name) => command.arg(format!("-l{name}")),
            Operand::Linker(word) => command.arg(word),
        };
    }
    command.args(match options.runtime.as_deref() {
        Some("none") => None,
        Some("shared") => Some("-lcudart"),
        _ => Some("-lcudart_static"),
    });
    command.args(["-lstdc++", "-lm", "-lrt", "-lpthread", "-ldl", "-Wl,--end-group"]);
    session.run(command.args(toolkit.run_path_arguments()).arg("-o").arg(output))
}
