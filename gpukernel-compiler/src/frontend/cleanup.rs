//! The light clean-up in LLVM: inline by the plan of `inlining`, take variables out of memory,
//! unroll what `#pragma unroll` asks for, and merge neighbouring accesses.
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

use super::inlining::{Plan, Survey, mark_dependent_calls};
use super::llvm::{Opcode, Val};
use super::preserve::preserve_faults;
use super::ptx_text::Links;
use super::{Unit, indices, initialisers, tolerance};
use crate::ir::Wish;

/// The undefined function that stands for a body too large to inline.
pub const TOO_LARGE: &str = "__gk_too_large";

const TIDY: &str = "sroa<modify-cfg>,early-cse,instsimplify,simplifycfg";
/// Unrolls only the loops that `#pragma unroll` asks for.
const UNROLL: &str = "loop-unroll<O1;no-partial;no-runtime;no-peeling;full-unroll-max=0>";

/// Also unrolls short loops. It is run on a copy, to see how large a driver will find each function.
const AS_DRIVERS_UNROLL: &str =
    "loop(loop-rotate),loop-unroll<O2;no-partial;no-runtime;no-peeling>";

pub struct Cleaned {
    /// The kernels that pass the limit on size, and were removed.
    pub too_large: FxHashSet<String>,
    /// The functions that a call through a pointer may reach.
    pub address_taken: Vec<String>,
    pub wishes: FxHashMap<String, Wish>,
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
    let mut wishes = wishes(module);
    let kernels: Vec<&str> = unit.kernels.iter().map(|decl| &*decl.signature.symbol).collect();
    let mut roots: FxHashSet<&str> = kernels.iter().copied().collect();
    roots.extend(address_taken.iter().map(String::as_str));
    keep_only(module, &roots);
    run("globaldce,strip-nonlinetable-debuginfo")?;
    if unit.is_cuda {
        indices::read_registers(module);
        tolerance::apply(module);
    }
    initialisers::unroll_short(module);
    let links = Links::new(module);
    links.keep_in_order(module);
    if checked {
        preserve_faults(module);
    }
    run(&format!("function({TIDY})"))?;
    tolerance::reveal_constants(module);

    let mut survey = Survey::new(module);
    if survey.has_recursion() {
        run("function(tailcallelim)")?;
        survey = Survey::new(module);
    }
    if survey.has_loops() {
        let trial = module.clone();
        // LLVM does not unroll a loop that holds the only call of an internal function.
        definitions(&trial).for_each(|function| function.set_linkage(Linkage::External));
        run_on(&trial, &format!("function({UNROLL})"))?;
        survey.count_again(&trial);
        run_on(&trial, &format!("function({AS_DRIVERS_UNROLL})"))?;
        survey.weigh_again(&trial);
    }
    let plan = Plan::new(&survey, &wishes, &kernels, &address_taken);
    roots.retain(|root| !plan.too_large.contains(*root));
    for symbol in plan.too_large.iter().filter(|it| !kernels.contains(&it.as_str())) {
        replace_with_refusal(module, symbol);
    }
    roots.extend(address_taken.iter().map(String::as_str));
    keep_only(module, &roots);
    for function in definitions(module) {
        let stays = plan.called.contains(&name(function));
        set_attribute(module, function, if stays { "noinline" } else { "alwaysinline" });
    }
    loop {
        let inline = format!("globaldce,cgscc(inline<only-mandatory>,function({TIDY})),globaldce");
        run(&inline)?;
        while plan.mark_calls_in_kernels(module) {
            run(&inline)?;
        }
        // Each round of unrolling can make the trip counts of the loops inside constant.
        for _ in 0..2 {
            let fold = if tolerance::reveal_constants(module) { "instsimplify," } else { "" };
            run(&format!("function({fold}{UNROLL},{TIDY})"))?;
        }
        if tolerance::reveal_constants(module) {
            run(&format!("function({TIDY})"))?;
        }
        if !mark_dependent_calls(module, &plan.recursive, &links) {
            break;
        }
    }
    if unit.is_cuda && indices::copy_the_rest(module, &kernels) {
        run(&format!("function({TIDY})"))?;
    }
    // A merged access would be reported with the wrong size and line.
    let merge = if checked { "" } else { ",load-store-vectorizer" };
    run(&format!("function(early-cse<memssa>{merge})"))?;
    if unit.is_cuda {
        tolerance::finish(module);
    }
    run("function(adce)")?;
    wishes.retain(|symbol, wish| *wish == Wish::Call || !plan.explosive.contains(symbol));
    Ok(Cleaned { too_large: plan.too_large, address_taken, wishes })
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

/// An unoptimised module has `noinline` and `optnone` on every function, which says nothing.
fn wishes(module: &Module<'_>) -> FxHashMap<String, Wish> {
    let wish = |function: FunctionValue<'_>| {
        let has = |attribute| {
            let kind = Attribute::get_named_enum_kind_id(attribute);
            function.get_enum_attribute(AttributeLoc::Function, kind).is_some()
        };
        let call = (has("noinline") && !has("optnone")).then_some(Wish::Call);
        Some((name(function), call.or(has("alwaysinline").then_some(Wish::Inline))?))
    };
    definitions(module).filter_map(wish).collect()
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

/// Only the kernels that reach the function are then refused.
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
