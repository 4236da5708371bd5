//! `inspect`.

use std::io::{self, Write};

use anyhow::{Context, anyhow, bail, ensure};
use clap::{Args, ValueEnum};
use gpukernel_abi::{
    Artifact, Diagnostic, FieldKind, Kernel, MAGIC, Severity, Signature, Target, TypeId, TypeKind,
    Types,
};
use gpukernel_build::store::protocol::Task;
use gpukernel_build::warnings;

use super::compile::{Input, refusals};
use crate::shell::Shell;

#[derive(Args)]
pub struct Inspect {
    #[command(flatten)]
    input: Input,
    /// What to show
    #[arg(long, value_enum, default_value_t = Emit::Signatures)]
    emit: Emit,
    /// With `--emit opencl`, only the programs of this lowering
    #[arg(long, value_parser = ["native", "portable", "cpu"])]
    lowering: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Emit {
    /// Each kernel's parameters, flattened, and its lines that use `double`
    Signatures,
    /// gpukernel's intermediate form
    Ir,
    /// The generated OpenCL C
    Opencl,
}

impl Inspect {
    pub fn run(&self, shell: &Shell) -> anyhow::Result<()> {
        let input = &self.input;
        let stored = self.read_artifact()?;
        let out = &mut io::stdout().lock();
        match (self.emit, stored) {
            (Emit::Ir, Some(_)) => bail!("an artifact holds no IR; inspect its source instead"),
            (Emit::Ir, None) => {
                let answer: Result<String, Vec<Diagnostic>> =
                    crate::process::own_tool()?.run(Task::Ir, &input.request()?)?;
                match answer {
                    Ok(text) => Ok(out.write_all(text.as_bytes())?),
                    Err(errors) => input.show(&errors, shell).and(Err(anyhow!(input.failure()))),
                }
            }
            (emit, stored) => {
                let artifact = stored.map_or_else(|| input.artifact(shell), Ok)?;
                let is_opencl = matches!(emit, Emit::Opencl);
                match is_opencl {
                    true => self.programs(&artifact, out)?,
                    false => signatures(&artifact, out)?,
                }
                input.show(&refusals(&artifact, Severity::Warning), shell)?;
                input.show(&warnings::nvidia_only(&artifact), shell)?;
                ensure!(!is_opencl || !artifact.kernels.is_empty(), input.failure());
                Ok(())
            }
        }
    }

    /// The file's contents if it is an artifact; none if it is a source.
    fn read_artifact(&self) -> anyhow::Result<Option<Artifact>> {
        let Input { file, name, only, .. } = &self.input;
        let unreadable = || format!("cannot read `{}`", file.display());
        let bytes = std::fs::read(file).with_context(unreadable)?;
        if !bytes.starts_with(MAGIC) && file.extension().is_none_or(|kind| kind != "gpk") {
            return Ok(None);
        }
        ensure!(only.is_empty(), "`--only` is for sources; use `--name`");
        let mut artifact = Artifact::from_bytes(&bytes).with_context(unreadable)?;
        if let Some(name) = name {
            artifact.kernels.retain(|one| one.signature.name == *name);
            artifact.refused.retain(|one| one.signature.name == *name);
            let found = artifact.kernels.len() + artifact.refused.len();
            ensure!(found > 0, "the artifact has no kernel named `{name}`");
        }
        Ok(Some(artifact))
    }

    fn programs(&self, artifact: &Artifact, out: &mut impl Write) -> anyhow::Result<()> {
        for kernel in &artifact.kernels {
            for program in &kernel.programs {
                let (lowering, devices) = match program.target {
                    Target::Nvidia => ("native", " for NVIDIA GPUs"),
                    Target::SubGroup => ("native", " for devices with sub-groups"),
                    Target::Wave => ("native", " for other GPUs"),
                    Target::Portable => ("portable", ""),
                    Target::PortableOnCpu => ("portable", " for CPUs"),
                    Target::Cpu => ("cpu", ""),
                };
                if self.lowering.as_ref().is_none_or(|only| only == lowering) {
                    writeln!(out, "// {}: {lowering}{devices}", kernel.signature.name)?;
                    out.write_all(&program.source.unpack()?)?;
                    writeln!(out)?;
                }
            }
        }
        Ok(())
    }
}

fn signatures(artifact: &Artifact, out: &mut impl Write) -> io::Result<()> {
    let translated = artifact.kernels.iter().map(|kernel| (&kernel.signature, Some(kernel)));
    let others = artifact.refused.iter().map(|refusal| (&refusal.signature, None));
    for (signature, kernel) in translated.chain(others) {
        let nvidia_only = kernel.is_some_and(|kernel| kernel.nvidia_only.is_some());
        writeln!(out, "{signature}{}", if nvidia_only { "  // NVIDIA-only" } else { "" })?;
        describe(signature, &artifact.types, out)?;
        kernel.map_or(Ok(()), |kernel| doubles(kernel, out))?;
        writeln!(out)?;
    }
    for variable in &artifact.variables {
        if let Some((name, ty)) = &variable.declared {
            writeln!(out, "variable {name}: {}", artifact.types[*ty].name)?;
        }
    }
    Ok(())
}

fn describe(signature: &Signature, types: &Types, out: &mut impl Write) -> io::Result<()> {
    let mut rows = Vec::new();
    for (index, param) in signature.params.iter().enumerate() {
        let name = match param.name.as_str() {
            "" => format!("#{index}"),
            name => name.to_owned(),
        };
        flatten(types, param.ty, name, 0, &mut rows);
    }
    let width = |column: usize| {
        let cells = rows.iter().map(|row: &[String; 3]| row[column].chars().count());
        cells.max().unwrap_or(0)
    };
    let (paths, names) = (width(0), width(1));
    for [path, name, passing] in &rows {
        writeln!(out, "    {path:paths$}  {name:names$}  {passing}")?;
    }
    Ok(())
}

/// Says where a kernel uses `double`, which is slow on most GPUs and on some is done in software.
fn doubles(kernel: &Kernel, out: &mut impl Write) -> io::Result<()> {
    for (file, lines) in &kernel.double_lines {
        let lines: Vec<_> = lines.iter().map(u32::to_string).collect();
        writeln!(out, "    uses double at {file}:{}", lines.join(", "))?;
    }
    if kernel.programs.iter().all(|it| it.needs.fp64 && !it.looks_at.soft_double) {
        writeln!(out, "    needs a device with fp64")?;
    }
    Ok(())
}

/// Adds a row for each part of a value that starts `offset` bytes into its parameter: the way to
/// it, its type and how it travels.
fn flatten(types: &Types, id: TypeId, path: String, offset: u64, rows: &mut Vec<[String; 3]>) {
    let ty = &types[id];
    let passing = match &ty.kind {
        TypeKind::Struct { fields } if !fields.is_empty() => {
            for field in fields {
                let dot = if field.name.is_empty() { "" } else { "." };
                let (path, at) = (format!("{path}{dot}{}", field.name), offset + field.offset);
                if let FieldKind::Bits { shift, width } = field.kind {
                    let passing = format!("value, {width} bits at byte {at}, bit {shift}");
                    rows.push([path, types[field.ty].name.clone(), passing]);
                } else {
                    flatten(types, field.ty, path, at, rows);
                }
            }
            return;
        }
        TypeKind::Array { element, len } if !types.pointers(*element).is_empty() => {
            for index in 0..*len {
                let at = offset + index * types[*element].size;
                flatten(types, *element, format!("{path}[{index}]"), at, rows);
            }
            return;
        }
        TypeKind::Pointer { .. } => "buffer + offset".to_owned(),
        TypeKind::Handle(_) => "buffer + descriptor".to_owned(),
        TypeKind::LocalPointer { .. } => "size of local memory".to_owned(),
        _ => format!("value, {}", crate::shell::counted(ty.size as usize, "byte")),
    };
    let passing = match path.contains(['.', '[']) {
        true => format!("{passing} at byte {offset}"),
        false => passing,
    };
    rows.push([path, ty.name.clone(), passing]);
}
