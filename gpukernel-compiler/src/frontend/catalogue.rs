//! The kernels of an NVPTX module, from which any number of selections take their parts.

use gpukernel_abi::Diagnostic;
use gpukernel_build::Selection;
use inkwell::module::Module;

use super::debug_info::{self, Metadata, TypeTable, names::Aliases};
use super::kernels::{self, Candidate};
use super::part::Part;
use super::selection;
use super::source::{Language, SourceFile};

pub struct Catalogue<'ctx, 'a> {
    module: &'a Module<'ctx>,
    metadata: &'a Metadata<'a>,
    source: &'a SourceFile,
    aliases: Aliases,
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
        let kernels = kernels::find(module, metadata, &aliases);
        read(&Catalogue { module, metadata, source, aliases, kernels })
    }

    pub fn select(&self, selection: &Selection) -> Result<Part, Diagnostic> {
        let selected = selection::select(&self.kernels, selection, self.source)?;
        Ok(self.part(selected, !matches!(selection, Selection::Named(_))))
    }

    /// These kernels and every variable, and if `with_structs` the source's plain structs too.
    pub fn part(&self, selected: Vec<Candidate<'ctx, 'a>>, with_structs: bool) -> Part {
        let is_cuda = self.source.language == Language::Cuda;
        let mut table = TypeTable::new(self.aliases.clone());
        let (kernels, refused) = kernels::declare(&mut table, self.module, selected, is_cuda);
        let mut variables = Vec::new();
        if is_cuda {
            variables = debug_info::variables(&mut table, self.module, self.metadata);
            if with_structs {
                debug_info::add_plain_structs(&mut table, self.metadata, &self.source.name);
            }
        }
        Part { types: table.types, kernels, variables, refused }
    }
}
