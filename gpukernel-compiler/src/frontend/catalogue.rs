//! The kernels of an NVPTX module, from which any number of selections take their parts.

use gpukernel_abi::{Diagnostic, Refusal};
use gpukernel_build::Selection;
use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use super::debug_info::{self, Metadata, TypeTable, names::Aliases};
use super::kernels::{self, Candidate, Wanted};
use super::part::Part;
use super::repairs::reach;
use super::report::Answer;
use super::selection;
use super::source::{Language, SourceFile};

pub struct Catalogue<'ctx, 'a> {
    module: &'a Module<'ctx>,
    metadata: &'a Metadata<'a>,
    source: &'a SourceFile,
    aliases: Aliases,
    /// By symbol, the errors in the code that each function needs.
    errors: FxHashMap<String, Vec<Diagnostic>>,
    pub kernels: Vec<Candidate<'ctx, 'a>>,
}

impl<'ctx, 'a> Catalogue<'ctx, 'a> {
    /// A catalogue borrows from the module's printed form, so it is only lent.
    pub fn with<R>(
        module: &Module<'ctx>,
        source: &SourceFile,
        read: impl for<'b> FnOnce(&Catalogue<'ctx, 'b>) -> R,
    ) -> R {
        let printed = module.print_to_string();
        let printed = printed.to_string_lossy();
        let metadata = &Metadata::new(&printed);
        let aliases = match source.language {
            Language::Cuda => Aliases::new(metadata.nodes(), &source.name),
            _ => Aliases::default(),
        };
        let kernels = kernels::find(module, metadata, &aliases, Wanted::Users);
        let errors = reach::errors(module);
        read(&Catalogue { module, metadata, source, aliases, errors, kernels })
    }

    pub fn answer(&self, selection: Selection) -> Answer<Part> {
        match selection::select(&self.kernels, &selection, self.source) {
            Ok(selected) => self.answer_with(selection, selected),
            Err(error) => Answer::new(selection, Err(error)),
        }
    }

    /// A kernel that needs code with errors is refused. If all do, their errors are the answer.
    pub fn answer_with(
        &self,
        selection: Selection,
        selected: Vec<Candidate<'ctx, 'a>>,
    ) -> Answer<Part> {
        let errors = |kernel: &Candidate<'_, '_>| self.errors.get(&kernel.names.symbol);
        let (broken, sound): (Vec<_>, Vec<_>) =
            selected.into_iter().partition(|kernel| errors(kernel).is_some());
        if sound.is_empty() {
            let mut seen = FxHashSet::default();
            let all = broken.iter().filter_map(errors).flatten();
            let distinct = all.filter(|it| seen.insert((&it.location, &it.message)));
            return Answer { selection, found: None, diagnostics: distinct.cloned().collect() };
        }
        let mut part = self.part(sound, !matches!(selection, Selection::Named(_)));
        for kernel in broken {
            let mut reason = self.errors[&kernel.names.symbol][0].clone();
            reason.message += &format!(", in the kernel `{}`", kernel.names.short);
            part.refused.push(Refusal { signature: kernel.signature(), reason });
        }
        Answer::new(selection, Ok(part))
    }

    /// These kernels and every variable, and if `with_structs` the source's plain structs too.
    pub fn part(&self, selected: Vec<Candidate<'ctx, 'a>>, with_structs: bool) -> Part {
        let is_cuda = self.source.language == Language::Cuda;
        let mut table = TypeTable::new(self.aliases.clone());
        let (kernels, refused) = kernels::declare(&mut table, self.module, selected, is_cuda);
        let mut variables = Vec::new();
        if is_cuda {
            variables =
                debug_info::variables(&mut table, self.module, self.metadata, Wanted::Users);
            if with_structs {
                debug_info::add_plain_structs(&mut table, self.metadata, &self.source.name);
            }
        }
        Part { types: table.types, kernels, variables, refused }
    }
}
