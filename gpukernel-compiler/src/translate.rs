//! From a loaded module to an artifact. A kernel that cannot be translated fails alone.

use std::fmt::Write;

use gpukernel_abi::{
    Artifact, Diagnostic, Kernel, Layout, Program, Refusal, SiteKind, Text, Types,
};
use gpukernel_build::Options;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::{Accesses, Root, double_lines};
use crate::capabilities::{Capabilities, Lowering, Machine, NVIDIA_IN_BUFFER, PORTABLE, TARGETS};
use crate::emit::emit;
use crate::frontend::import::{Globals, Imported, ModuleInfo, import};
use crate::frontend::llvm::{DataLayout, Val};
use crate::frontend::{KernelDecl, Unit, clean_up, has_address};
use crate::ir::{self, Error, Inst, Loc, Matrix, Module, Object, ObjectKind, Op, SourceMap};
use crate::layout::{handles, layout};
use crate::parallel::in_parallel;
use crate::passes::lower::Forms;
use crate::passes::{matrices, phases, pipeline};

pub fn translate(mut unit: Unit<'_>, options: &Options) -> Result<Artifact, Diagnostic> {
    let mut artifact = Artifact::default();
    let mut module = Translator::new(&unit, options)?;
    // LLVM's module stays on this thread, and each kernel leaves it once it is imported.
    let imported = unit.kernels.iter().map(|decl| (decl, module.import(decl)));
    let outcomes = in_parallel(imported, |(decl, started)| {
        started?
            .finish(decl, options, |imported, layout, map| programs(decl, imported, layout, map))
    });
    for (decl, outcome) in unit.kernels.iter().zip(outcomes) {
        match outcome {
            Ok(kernel) => artifact.kernels.push(kernel),
            Err(mut reason) => {
                reason.message =
                    format!("{}, in the kernel `{}`", reason.message, decl.signature.name);
                artifact.refused.push(Refusal { signature: decl.signature.clone(), reason });
            }
        }
    }
    artifact.variables = module.info.globals.finish();
    artifact.types = std::mem::take(&mut unit.types);
    Ok(artifact)
}

/// Each kernel's IR as the lowerings other than NVIDIA's receive it.
pub fn describe(unit: Unit<'_>, options: &Options) -> Result<String, Diagnostic> {
    let mut module = Translator::new(&unit, options)?;
    let mut text = String::new();
    for decl in &unit.kernels {
        let function = module.import(decl)?.finish(decl, options, |imported, _, _| {
            pipeline::adapt(&imported.module, PORTABLE.machine)
        })?;
        _ = writeln!(text, "; {}\n{function}", decl.signature);
    }
    Ok(text)
}

struct Translator<'m> {
    types: &'m Types,
    info: ModuleInfo<'m>,
    functions: FxHashMap<String, Val<'m>>,
    too_large: FxHashSet<String>,
}

impl<'m> Translator<'m> {
    fn new(unit: &'m Unit<'_>, options: &'m Options) -> Result<Self, Diagnostic> {
        let cleaned = clean_up(unit, options.checked)?;
        let by_name = |value: Val<'m>| (value.name().into_owned(), value);
        let functions: FxHashMap<_, _> = Val::functions(&unit.module).map(by_name).collect();
        let variables: FxHashMap<_, _> = Val::globals(&unit.module).map(by_name).collect();
        let data = DataLayout::of(&unit.module);
        let mut globals = Globals::new(data);
        for decl in &unit.variables {
            // A texture reference is only a handle, whatever its type says.
            let is_whole = |it: &&Val<'_>| data.size(it.value_type()) >= unit.types[decl.ty].size;
            if let Some(&global) = variables.get(&decl.symbol).filter(is_whole) {
                globals.declare(global, decl.name.clone(), decl.ty);
            }
        }
        let address_taken =
            cleaned.address_taken.iter().filter_map(|name| functions.get(name).copied()).collect();
        let info = ModuleInfo { data, options, address_taken, wishes: cleaned.wishes, globals };
        Ok(Self { types: &unit.types, info, functions, too_large: cleaned.too_large })
    }

    fn import(&mut self, decl: &KernelDecl) -> Result<Started, Diagnostic> {
        let symbol = &decl.signature.symbol;
        let layout = layout(&decl.signature, self.types, self.info.options.checked)?;
        let mut map = SourceMap::default();
        map.shows_callers = self.info.options.checked;
        let function = self.functions.get(symbol).filter(|_| !self.too_large.contains(symbol));
        let imported = (function.ok_or_else(|| Error::too_large(Loc::default())))
            .and_then(|&function| import(&mut self.info, function, &layout, &mut map))
            .map_err(|error| located(decl, &map, error))?;
        Ok(Started { imported, layout, map })
    }
}

/// A kernel in our IR, before any pass.
struct Started {
    imported: Imported,
    layout: Layout,
    map: SourceMap,
}

impl Started {
    /// Prepares the kernel, and hands it to `then`.
    fn finish<T>(
        self,
        decl: &KernelDecl,
        options: &Options,
        then: impl FnOnce(Imported, Layout, &mut SourceMap) -> ir::Result<T>,
    ) -> Result<T, Diagnostic> {
        let Self { mut imported, mut layout, mut map } = self;
        let handles = handles(&layout, &decl.handles);
        pipeline::prepare(&mut imported.module, &mut layout, &handles, options, &mut map)
            .and_then(|()| then(imported, layout, &mut map))
            .map_err(|error| located(decl, &map, error))
    }
}

fn located(decl: &KernelDecl, map: &SourceMap, error: Error) -> Diagnostic {
    let diagnostic = map.diagnostic(error);
    let location = diagnostic.location.or_else(|| decl.signature.location.clone());
    Diagnostic { location, ..diagnostic }
}

fn programs(
    decl: &KernelDecl,
    imported: Imported,
    mut layout: Layout,
    map: &mut SourceMap,
) -> ir::Result<Kernel> {
    let (mut programs, mut nvidia_only) = (Vec::<Program>::new(), None);
    let has_textures = map.sites.iter().any(|site| matches!(site.kind, SiteKind::Texture(_)));
    for slot in &mut layout.pointers {
        (slot.access, slot.only_followed) = (gpukernel_abi::Access::Unused, true);
    }
    // Targets share their work unless they differ in something that this kernel has.
    let multiplies = matrices::has_whole_product(&imported.module);
    let machine_of = |Capabilities { machine, .. }: &Capabilities| Machine {
        whole_products: machine.whole_products && multiplies,
        ..*machine
    };
    for targets in TARGETS.chunk_by(|a, b| machine_of(a) == machine_of(b)) {
        let machine = machine_of(&targets[0]);
        if machine.inline_ptx && needs_emulated_barriers(&imported) {
            continue;
        }
        let adapted = pipeline::adapt(&imported.module, machine)?;
        let mut accesses = Accesses::new(&adapted);
        accesses.constants.clone_from(&imported.constants);
        for (index, slot) in (0..).zip(&mut layout.pointers) {
            slot.access = slot.access.max(accesses.of(Root::Slot(index)));
            slot.only_followed &= accesses.only_follows(Root::Slot(index));
        }
        if !machine.inline_ptx
            && let Some(error) = remaining_asm(&adapted, &imported)
        {
            nvidia_only = Some(map.diagnostic(error));
            continue;
        }
        let forms = Forms::of(&adapted, machine);
        for target in targets {
            let mut wanted = forms.under(target.lowering);
            let lacks_turns = |it: &Program| it.target == PORTABLE.label && !it.looks_at.turns;
            if target.lowering == Lowering::OneBarrierSite && programs.iter().any(lacks_turns) {
                // Under the scheduler, threads can always take turns.
                wanted = vec![forms.plain()];
            }
            for form in wanted {
                let legal = pipeline::finish(form, target, map)?;
                let mut program = emit(&legal, &decl.signature.symbol, &layout, &accesses, target);
                program.needs.whole_rows = form.whole_rows;
                programs.push(program);
            }
        }
    }
    if let Some(adapted) = for_tensor_cores_in_buffer(&imported.module)? {
        let (target, accesses) = (&NVIDIA_IN_BUFFER, Accesses::new(&adapted));
        let legal = pipeline::finish(Forms::of(&adapted, target.machine).plain(), target, map)?;
        programs.push(emit(&legal, &decl.signature.symbol, &layout, &accesses, target));
    }
    programs.iter_mut().for_each(|program| program.needs.textures = has_textures);
    Text::bundle(programs.iter_mut().map(|program| &mut program.source));
    let sites = std::mem::take(&mut map.sites);
    Ok(Kernel {
        signature: decl.signature.clone(),
        layout,
        max_threads: decl.max_threads,
        programs,
        nvidia_only,
        sites,
        never_prints: !map.prints,
        double_lines: double_lines(&imported.module, map),
    })
}

/// The hardware's arrive/wait barriers fail once their bytes have been copied into another phase.
fn needs_emulated_barriers(imported: &Imported) -> bool {
    let is_barrier =
        |inst: &Inst| matches!(&inst.op, Op::Asm(asm) if asm.text.contains("mbarrier"));
    let m = &imported.module;
    imported.opaque_asm.is_empty() && phases::has_grid_sync(m) && m.insts().any(is_barrier)
}

/// The kernel for [`NVIDIA_IN_BUFFER`], if it has `mma` and a launch may ask for any amount of shared
/// memory. `None` also if PTX with an address is left.
fn for_tensor_cores_in_buffer(m: &Module) -> ir::Result<Option<Module>> {
    let multiplies = |inst: &Inst| matches!(inst.op, Op::Matrix(Matrix::Product(..)));
    let is_dynamic = |object: &Object| object.kind == ObjectKind::DynamicShared;
    if !m.insts().any(multiplies) || !m.objects.iter().any(is_dynamic) {
        return Ok(None);
    }
    let adapted = pipeline::adapt(m, NVIDIA_IN_BUFFER.machine)?;
    let takes_address = |inst: &Inst| matches!(&inst.op, Op::Asm(asm) if has_address(&asm.text));
    let is_fit = !adapted.insts().any(takes_address);
    Ok(is_fit.then_some(adapted))
}

fn remaining_asm(m: &Module, imported: &Imported) -> Option<Error> {
    m.insts().find_map(|inst| match &inst.op {
        Op::Asm(asm) => {
            let message = &imported.opaque_asm[&asm.text];
            Some(
                Error::refused(message, inst.loc)
                    .with_help("write it in C++ or with CUDA's intrinsics"),
            )
        }
        _ => None,
    })
}
