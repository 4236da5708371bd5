//! The device link: joins the relocatable device code of many files, and translates it.

use std::fmt::Write;
use std::path::PathBuf;

use gpukernel_abi::Diagnostic;
use gpukernel_build::Options;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;
use rustc_hash::FxHashSet;

use super::relocatable::{self, Code, Settings};
use super::{device, host, native};
use crate::frontend::report::{Failed, Report};
use crate::frontend::{clang, demangle};

/// The files that share one image.
struct Group<'ctx> {
    module: Module<'ctx>,
    members: Vec<Settings>,
    defined: FxHashSet<String>,
}

pub fn link(files: &[PathBuf], report: &mut Report) -> Result<Option<Vec<u8>>, Failed> {
    let context = Context::create();
    let groups = report.check(groups(&context, files))?;
    if groups.is_empty() {
        return Ok(None);
    }
    let mut text = include_str!("link.c").to_owned();
    for (index, group) in groups.iter().enumerate() {
        let files: Vec<_> =
            group.members.iter().map(|it| format!("X({index}, {})", it.id)).collect();
        _ = writeln!(text, "#define FILES_{index}(X) {}\nIMAGE({index})", files.join(" "));
    }
    let bitcode = report.check(native::compile_c(&text, &["-c", "-emit-llvm"]))?;
    let object = report.check(clang::parse(&context, &bitcode))?;
    for (index, Group { module, members, .. }) in groups.into_iter().enumerate() {
        let fast_math = members.iter().all(|it| it.fast_math);
        let checked = members.iter().any(|it| it.checked);
        let options = Options { fast_math, checked, ..Options::default() };
        let artifact = device::translate(module, &options, report)?;
        let image = device::image(&artifact, members.iter().map(|it| it.arch).max().unwrap_or(0));
        host::embed(&object, &format!("wrapper_{index}"), &image.to_bytes());
        for settings in members {
            host::keep_for_link(&object, &Code { settings, bitcode: Vec::new() });
        }
    }
    report.check(native::object(&object, ".".as_ref(), &[])).map(Some)
}

/// The host's linker takes only some members of an archive, and which is not known here. So all
/// are linked, and one that defines a name again goes into another group.
fn groups<'ctx>(context: &'ctx Context, files: &[PathBuf]) -> Result<Vec<Group<'ctx>>, Diagnostic> {
    let mut all = Vec::new();
    for path in files {
        let (found, is_archive) = relocatable::read(path).map_err(|error| {
            Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
        })?;
        all.extend(found.into_iter().map(|code| (code, is_archive, path.display())));
    }
    all.sort_by_key(|(code, is_archive, _)| (!code.is_linked(), *is_archive));

    let (mut groups, mut seen) = (Vec::<Group<'_>>::new(), FxHashSet::default());
    for (code, is_archive, path) in all {
        if !seen.insert(code.settings.id.clone()) || code.is_linked() {
            continue;
        }
        let module = clang::parse(context, &code.bitcode)
            .map_err(|error| error.with_help(format!("compile `{path}` again")))?;
        let defined = definitions(&module);
        let repeated = groups.first().and_then(|it| it.defined.intersection(&defined).min());
        if let Some(name) = repeated.filter(|_| !is_archive).map(|it| demangle(it)) {
            return Err(Diagnostic::error(format!("`{path}` defines `{name}` a second time")));
        }
        let Some(group) = groups.iter_mut().find(|it| it.defined.is_disjoint(&defined)) else {
            groups.push(Group { module, members: vec![code.settings], defined });
            continue;
        };
        group.module.link_in_module(module).map_err(|error| {
            Diagnostic::error(format!("cannot link the device code of `{path}`: {error}"))
        })?;
        group.members.push(code.settings);
        group.defined.extend(defined);
    }
    Ok(groups)
}

/// The symbols that no other file may define.
fn definitions(module: &Module<'_>) -> FxHashSet<String> {
    let values = module.get_functions().map(|it| it.as_global_value()).chain(module.get_globals());
    let is_strong =
        |it: &GlobalValue<'_>| !it.is_declaration() && it.get_linkage() == Linkage::External;
    values.filter(is_strong).map(|it| it.get_name().to_string_lossy().into_owned()).collect()
}
