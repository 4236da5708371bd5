//! The light clean-up in LLVM: inline everything, and take variables out of memory.
//!
//! It stops there on purpose. The driver has its own optimiser, which does worse on code that LLVM
//! has already reshaped.

use std::sync::Once;

use gpukernel_abi::Diagnostic;
use inkwell::OptimizationLevel;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::{Linkage, Module};
use inkwell::passes::PassBuilderOptions;
use inkwell::targets::{
    CodeModel, InitializationConfig, RelocMode, Target, TargetMachine, TargetTriple,
};
use inkwell::values::FunctionValue;
use rustc_hash::{FxHashMap, FxHashSet};

use super::llvm::{Opcode, Val};
use super::preserve::preserve_faults;
use super::{Unit, tolerance};
use crate::ir::graph::components;

/// The most LLVM instructions that a kernel may have once it is inlined and unrolled.
pub const INLINE_LIMIT: u64 = 500_000;

/// The undefined function that stands for a body too large to inline.
pub const TOO_LARGE: &str = "__gk_too_large";

/// With more `#pragma unroll` loops than this in a kernel, a copy is unrolled first and measured.
const UNMEASURED_LOOPS: u64 = 32;

const TIDY: &str = "sroa<modify-cfg>,early-cse,instsimplify,simplifycfg";
/// Unrolls only the loops that `#pragma unroll` asks for.
const UNROLL: &str = "loop-unroll<O1;no-partial;no-runtime;no-peeling;full-unroll-max=0>";

pub struct Cleaned {
    /// The kernels that pass [`INLINE_LIMIT`], and were removed.
    pub too_large: FxHashSet<String>,
    /// The functions that a call through a pointer may reach.
    pub address_taken: Vec<String>,
}

pub fn clean_up(unit: &Unit<'_>, checked: bool) -> Result<Cleaned, Diagnostic> {
    let module = &unit.module;
    let machine = target_machine()?;
    let run_on = |module: &Module<'_>, passes: &str| {
        let outcome = module.run_passes(passes, &machine, PassBuilderOptions::create());
        outcome
            .map_err(|error| Diagnostic::error(format!("LLVM could not run its passes: {error}")))
    };
    let run = |passes: &str| run_on(module, passes);
    let address_taken = address_taken(module);
    let mut roots: FxHashSet<&str> =
        unit.kernels.iter().map(|decl| &*decl.signature.symbol).collect();
    roots.extend(address_taken.iter().map(String::as_str));
    keep_only(module, &roots);
    run("globaldce,strip-nonlinetable-debuginfo")?;
    if unit.is_cuda {
        tolerance::apply(module);
    }
    if checked {
        preserve_faults(module);
    }
    run(&format!("function({TIDY})"))?;
    tolerance::reveal_constants(module);

    let mut graph = call_graph(module);
    if !graph.recursive.is_empty() {
        run("function(tailcallelim)")?;
        graph = call_graph(module);
    }
    if graph.most_unrolled_loops > UNMEASURED_LOOPS {
        let trial = module.clone();
        run_on(&trial, &format!("function({UNROLL})"))?;
        graph.too_large.extend(call_graph(&trial).too_large);
    }
    roots.retain(|root| !graph.too_large.contains(*root));
    for symbol in address_taken.iter().filter(|it| graph.too_large.contains(*it)) {
        replace_with_refusal(module, symbol);
        roots.insert(symbol);
    }
    keep_only(module, &roots);
    for function in definitions(module) {
        let recursive = graph.recursive.contains(&name(function));
        set_attribute(module, function, if recursive { "noinline" } else { "alwaysinline" });
    }
    // A merged access would be reported with the wrong size and line.
    let merge = if checked { "" } else { ",load-store-vectorizer" };
    run(&format!("globaldce,cgscc(inline<only-mandatory>,function({TIDY})),globaldce"))?;
    // Each round of unrolling can make the trip counts of the loops inside constant.
    for _ in 0..2 {
        let fold = if tolerance::reveal_constants(module) { "instsimplify," } else { "" };
        run(&format!("function({fold}{UNROLL},{TIDY})"))?;
    }
    if tolerance::reveal_constants(module) {
        run(&format!("function({TIDY})"))?;
    }
    run(&format!("function(early-cse<memssa>{merge})"))?;
    if unit.is_cuda {
        tolerance::finish(module);
    }
    run("function(adce)")?;
    Ok(Cleaned { too_large: graph.too_large, address_taken })
}

fn target_machine() -> Result<TargetMachine, Diagnostic> {
    static INITIALISE: Once = Once::new();
    INITIALISE.call_once(|| Target::initialize_nvptx(&InitializationConfig::default()));
    let triple = TargetTriple::create("nvptx64-nvidia-cuda");
    let level = OptimizationLevel::Default;
    Target::from_triple(&triple)
        .ok()
        .and_then(|target| {
            target.create_target_machine(
                &triple,
                "sm_80",
                "",
                level,
                RelocMode::Default,
                CodeModel::Default,
            )
        })
        .ok_or_else(|| Diagnostic::error("this LLVM was built without the NVPTX target"))
}

fn definitions<'ctx>(module: &Module<'ctx>) -> impl Iterator<Item = FunctionValue<'ctx>> {
    module.get_functions().filter(|function| !function.as_global_value().is_declaration())
}

fn name(function: FunctionValue<'_>) -> String {
    function.get_name().to_string_lossy().into_owned()
}

/// Lets LLVM drop every function that `roots` do not need.
fn keep_only(module: &Module<'_>, roots: &FxHashSet<&str>) {
    for function in definitions(module) {
        let kept = roots.contains(name(function).as_str());
        function.set_linkage(if kept { Linkage::External } else { Linkage::Internal });
        for attribute in ["noinline", "alwaysinline", "optnone"] {
            let kind = Attribute::get_named_enum_kind_id(attribute);
            function.remove_enum_attribute(AttributeLoc::Function, kind);
        }
    }
}

/// A table of pointers would keep the function alive, and LLVM would then inline without end.
fn replace_with_refusal(module: &Module<'_>, symbol: &str) {
    let Some(function) = module.get_function(symbol) else {
        return;
    };
    function.as_global_value().set_name("gk.replaced");
    let replacement = module.add_function(symbol, function.get_type(), None);
    function.replace_all_uses_with(replacement);
    let context = module.get_context();
    let marker = module.get_function(TOO_LARGE).unwrap_or_else(|| {
        module.add_function(TOO_LARGE, context.void_type().fn_type(&[], false), None)
    });
    let builder = context.create_builder();
    builder.position_at_end(context.append_basic_block(replacement, ""));
    let body = builder.build_call(marker, &[], "").and_then(|_| builder.build_unreachable());
    body.expect("the builder is in a block");
}

fn set_attribute(module: &Module<'_>, function: FunctionValue<'_>, attribute: &str) {
    let kind = Attribute::get_named_enum_kind_id(attribute);
    let attribute = module.get_context().create_enum_attribute(kind, 0);
    function.add_attribute(AttributeLoc::Function, attribute);
}

fn callee(inst: Val<'_>) -> Option<Val<'_>> {
    (inst.opcode() == Some(Opcode::LLVMCall)).then(|| inst.callee())?
}

/// A pointer may come from another kernel of the module, so all of it is searched.
fn address_taken(module: &Module<'_>) -> Vec<String> {
    let is_indirect = |inst| {
        callee(inst).is_some_and(|target| {
            target.opcode().is_some()
                || target.kind() == super::llvm::ValueKind::LLVMArgumentValueKind
        })
    };
    if !Val::functions(module).flat_map(Val::body).any(is_indirect) {
        return Vec::new();
    }
    let is_taken = |function: &Val<'_>| {
        function.users().any(|user| {
            let as_operand = user.operands().filter(|operand| operand == function).count();
            as_operand > usize::from(callee(user) == Some(*function))
        })
    };
    let taken =
        Val::functions(module).filter(|function| !function.is_declaration()).filter(is_taken);
    taken.map(|function| function.name().into_owned()).collect()
}

#[derive(Default)]
struct CallGraph {
    recursive: FxHashSet<String>,
    too_large: FxHashSet<String>,
    /// The most `#pragma unroll` loops that inlining puts into one function.
    most_unrolled_loops: u64,
}

fn call_graph<'m>(module: &'m Module<'_>) -> CallGraph {
    let functions: Vec<_> = Val::functions(module).collect();
    let callees = |function: Val<'m>| -> Vec<_> {
        function.callees().filter(|it| it.is_function()).collect()
    };
    let calls: FxHashMap<_, _> =
        functions.iter().map(|&function| (function, callees(function))).collect();
    let mut graph = CallGraph::default();
    let (mut sizes, mut loops) = (FxHashMap::default(), FxHashMap::default());
    for members in components(&functions, |function| calls[&function].clone()) {
        let is_recursive = members.len() > 1 || calls[&members[0]].contains(&members[0]);
        let own = || members.iter().flat_map(|&member| member.body());
        let with_callees = |own: usize, known: &FxHashMap<_, u64>| {
            let targets = members.iter().flat_map(|member| &calls[member]);
            targets
                .filter_map(|target| known.get(target))
                .fold(own as u64, |sum, &more| sum.saturating_add(more))
        };
        let size = with_callees(own().count(), &sizes);
        let unrolled = with_callees(own().filter(|&inst| asks_to_unroll(inst)).count(), &loops);
        graph.most_unrolled_loops = graph.most_unrolled_loops.max(unrolled);
        for member in members {
            sizes.insert(member, size);
            loops.insert(member, unrolled);
            if is_recursive {
                graph.recursive.insert(member.name().into_owned());
            }
            if size > INLINE_LIMIT {
                graph.too_large.insert(member.name().into_owned());
            }
        }
    }
    graph
}

fn asks_to_unroll(inst: Val<'_>) -> bool {
    let asks = |property: &str| {
        property.strip_prefix("llvm.loop.unroll.").is_some_and(|wish| wish != "disable")
    };
    inst.opcode() == Some(Opcode::LLVMBr) && inst.loop_properties().into_iter().any(|it| asks(&it))
}
