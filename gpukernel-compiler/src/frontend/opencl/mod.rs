//! OpenCL C as a source. clang only reads its signatures; the driver gets the user's own text.

mod entry;
mod includes;

use gpukernel_abi::{
    Access, Artifact, Diagnostic, Kernel, Needs, Optional, Program, Severity, Signature, Target,
    Text, Type, TypeKind,
};
use gpukernel_build::{Batch, Request, Selection};
use inkwell::AddressSpace;
use inkwell::context::Context;
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::types::BasicTypeEnum;

use self::entry::{Entry, Space};
use super::clang::{self, Job};
use super::debug_info::{self, Metadata, Node, TypeTable, names::Aliases};
use super::kernels::{self, Candidate};
use super::lexer::{self, Token};
use super::llvm_types::Passed;
use super::report::{Answer, Failed, Report};
use super::selection;
use super::source::SourceFile;

/// SPIR is no vendor's target, so clang takes the file's generic branches.
const FLAGS: &[&str] = &["-x cl -cl-std=CL1.2 --target=spir64 -g -fstandalone-debug"];

/// SPIR's address spaces.
const SPACES: [(u16, Space); 3] = [(1, Space::Global), (2, Space::Constant), (LOCAL, Space::Local)];
const LOCAL: u16 = 3;

pub fn compile(
    context: &Context,
    batch: &Batch,
    source: &SourceFile,
    report: &mut Report,
) -> Result<Vec<Answer<Artifact>>, Failed> {
    let request = &batch.request;
    let text = includes::flatten(request, source, &mut report.inputs);
    let text = report.check(text)?;
    let module = read(context, request, source, &text, report)?;
    let printed = module.print_to_string();
    let printed = printed.to_string_lossy();
    let metadata = Metadata::new(&printed);
    let mut file = File {
        text: &text,
        tokens: lexer::tokens(&text),
        module: &module,
        metadata: &metadata,
        table: TypeTable::new(Aliases::default()),
    };
    let all = kernels::find(&module, &metadata, &file.table.aliases, kernels::Wanted::Users);

    let answer = |selection: Selection| {
        let selected = selection::select(&all, &selection, source);
        Answer::new(selection, selected.map(|selected| file.artifact(selected)))
    };
    let selections = batch.selections().cloned().chain(selection::guessed(&all, batch));
    let answers = selections.map(answer).collect();
    if request.options.checked {
        let message = format!("`{}` is OpenCL C, so checked mode does not guard it", source.name);
        report
            .diagnostics
            .push(Diagnostic { severity: Severity::Warning, ..Diagnostic::error(message) });
    }
    Ok(answers)
}

fn read<'ctx>(
    context: &'ctx Context,
    request: &Request,
    source: &SourceFile,
    text: &str,
    report: &mut Report,
) -> Result<Module<'ctx>, Failed> {
    let job = Job {
        root: &request.root,
        name: &source.name,
        path: None,
        text: text.as_bytes(),
        flags: FLAGS,
        args: &[],
    };
    let output = report.check(job.run())?;
    report.diagnostics.extend(output.diagnostics);
    let bitcode = output.bitcode.ok_or(Failed)?;
    // Whatever clang had to open, the driver would look for at run time.
    if let Some(header) = output.headers.first() {
        let message = format!("`{}` cannot be included at build time", header.display());
        let help = "name it in quotes, not by a macro, and add its folder to `include`";
        return report.check(Err(Diagnostic::error(message).with_help(help)));
    }
    report.check(clang::parse(context, &bitcode))
}

struct File<'ctx, 'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    module: &'a Module<'ctx>,
    metadata: &'a Metadata<'a>,
    table: TypeTable<'a>,
}

impl<'a> File<'_, 'a> {
    fn artifact(&mut self, selected: Vec<Candidate<'_, 'a>>) -> Artifact {
        let mut artifact = Artifact::default();
        for candidate in selected {
            let mut signature = candidate.signature();
            match self.kernel(&candidate, &mut signature) {
                Ok(kernel) => artifact.kernels.push(kernel),
                Err(reason) => artifact.refused.push(kernels::refusal(signature, reason)),
            }
        }
        let table = std::mem::replace(&mut self.table, TypeTable::new(Aliases::default()));
        Artifact { types: table.types, ..artifact }
    }

    fn kernel(
        &mut self,
        kernel: &Candidate<'_, 'a>,
        signature: &mut Signature,
    ) -> Result<Kernel, Diagnostic> {
        let declared = self.parameters(kernel, signature)?;
        let types = &self.table.types;
        let mut layout = crate::layout::layout(signature, types, false)?;
        let pointers = signature.params.iter().flat_map(|param| types.pointers(param.ty));
        for (slot, (_, ty)) in layout.pointers.iter_mut().zip(pointers) {
            if matches!(types[ty].kind, TypeKind::Pointer { mutable: false, .. }) {
                slot.access = Access::Read;
            }
        }

        let entry = Entry::new(signature, types, &layout, &declared)?;
        let shared_bytes = self.local_bytes(&signature.symbol);
        let text = match entry.rewrite(self.text, &self.tokens, signature) {
            Some(text) => text,
            None if shared_bytes == 0 => entry.wrap(self.text, signature),
            None => {
                return Err(Diagnostic::error(
                    "it declares `local` variables, but its parameter list cannot be rewritten: \
                     a macro writes it, it differs between branches, or another function calls it",
                )
                .with_help(
                    "write `kernel void name(...) {` out once, or make them `local` parameters",
                ));
            }
        };
        let program = Program {
            target: Target::Portable,
            source: Text::new(text),
            entry: entry::NAME.to_owned(),
            args: entry.args,
            needs: Needs {
                barriers: self.text.contains("barrier"),
                verbatim: true,
                ..Needs::default()
            },
            looks_at: Optional::default(),
            shared_bytes,
            private_bytes: 0,
            is_scheduled: false,
        };
        Ok(Kernel {
            signature: signature.clone(),
            layout,
            max_threads: self.required_threads(&signature.symbol),
            programs: vec![program],
            nvidia_only: None,
            sites: Vec::new(),
            never_prints: false,
            double_lines: Default::default(),
        })
    }

    /// Fills in the signature's parameters, and returns the space and the debug type of each.
    fn parameters(
        &mut self,
        kernel: &Candidate<'_, 'a>,
        signature: &mut Signature,
    ) -> Result<Vec<(Space, Node<'a>)>, Diagnostic> {
        let subprogram = kernel.subprogram.ok_or_else(|| Diagnostic::error("it is `nodebug`"))?;
        signature.params = debug_info::params(&mut self.table, subprogram);
        let written = debug_info::parameters(subprogram);
        let base_types = self.metadata.attached(&signature.symbol, "kernel_arg_base_type");
        let base_types = base_types.into_iter().flat_map(Node::items).map(debug_info::unquote);
        for (param, base) in signature.params.iter().zip(base_types) {
            if base == "sampler_t" || base.starts_with("image") && base.ends_with("_t") {
                let message =
                    format!("`{base} {}`: images and samplers are not supported", param.name);
                return Err(Diagnostic::error(message).with_help("pass a `global` pointer"));
            }
        }

        let spaces = Passed::all(kernel.function).into_iter().map(|it| space(it.ty()));
        let declared: Vec<_> = spaces.zip(written).map(|(space, (_, ty))| (space, ty)).collect();
        for (param, &(space, _)) in signature.params.iter_mut().zip(&declared) {
            let ty = self.table.types[param.ty].clone();
            let TypeKind::Pointer { pointee, mutable } = ty.kind else {
                continue;
            };
            let (word, kind) = match space {
                Space::Local => ("local", TypeKind::LocalPointer { pointee }),
                Space::Constant => ("constant", TypeKind::Pointer { pointee, mutable: false }),
                _ => ("global", TypeKind::Pointer { pointee, mutable }),
            };
            param.ty = self.table.push(Type { kind, ..ty });
            param.spelling =
                format!("{word} {}", param.spelling.replace("__restrict__", "restrict"));
        }
        Ok(declared)
    }

    /// clang makes each `local` variable of a kernel a global named `kernel.variable`.
    fn local_bytes(&self, kernel: &str) -> u32 {
        let target = TargetData::create(&self.module.get_data_layout().as_str().to_string_lossy());
        let prefix = format!("{kernel}.");
        let own = self.module.get_globals().filter(|global| {
            global.as_pointer_value().get_type().get_address_space() == AddressSpace::from(LOCAL)
                && global.get_name().to_bytes().starts_with(prefix.as_bytes())
        });
        let bytes: u64 = own.map(|global| target.get_abi_size(&global.get_value_type())).sum();
        bytes.try_into().unwrap_or(u32::MAX)
    }

    fn required_threads(&self, kernel: &str) -> Option<u32> {
        let sizes = self.metadata.attached(kernel, "reqd_work_group_size")?.items();
        let sizes = sizes.flat_map(|size| size.trim_start_matches("i32 ").parse());
        sizes.reduce(u32::saturating_mul)
    }
}

fn space(ty: BasicTypeEnum<'_>) -> Space {
    let BasicTypeEnum::PointerType(pointer) = ty else {
        return Space::Private;
    };
    let mut known = SPACES.into_iter();
    let found =
        known.find(|&(number, _)| AddressSpace::from(number) == pointer.get_address_space());
    found.map_or(Space::Private, |(_, space)| space)
}
