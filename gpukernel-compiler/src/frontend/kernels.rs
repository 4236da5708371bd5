//! Finds the kernels of an NVPTX module, and describes the selected ones.

use gpukernel_abi::{Diagnostic, Refusal, Signature, TypeKind};
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::targets::TargetData;
use inkwell::values::FunctionValue;
use rustc_hash::FxHashMap;

use super::debug_info::{self, Metadata, Node, TypeTable, names};
use super::llvm_types::{LlvmTypes, Passed};
use super::repairs::reach;
use super::{HEADER_PREFIX, KernelDecl, selection};

const PTX_KERNEL: u32 = 71;
const SPIR_KERNEL: u32 = 76;

#[derive(Clone)]
pub struct Candidate<'ctx, 'a> {
    pub function: FunctionValue<'ctx>,
    pub subprogram: Option<Node<'a>>,
    pub names: selection::Names,
    pub max_threads: Option<u32>,
}

impl Candidate<'_, '_> {
    /// Without its parameters yet.
    pub fn signature(&self) -> Signature {
        Signature {
            name: self.names.short.clone(),
            symbol: self.names.symbol.clone(),
            params: Vec::new(),
            location: self.subprogram.and_then(names::location),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// What Rust code can name. That leaves out constants, and the kernels of Thrust and CUB.
    Users,
    /// What the file's own host code may use.
    All,
}

/// The kernels that the module defines, in its order.
pub fn find<'ctx, 'a>(
    module: &Module<'ctx>,
    metadata: &'a Metadata<'a>,
    aliases: &names::Aliases,
    wanted: Wanted,
) -> Vec<Candidate<'ctx, 'a>> {
    let annotations = annotations(metadata);
    let defined = module.get_functions().filter(|it| it.count_basic_blocks() > 0);
    let candidates = defined.filter_map(|function| {
        let symbol = function.get_name().to_string_lossy().into_owned();
        let annotated = annotations.get(&symbol).map_or(&[][..], Vec::as_slice);
        let is_kernel = annotated.iter().any(|(key, value)| key == "kernel" && *value == 1)
            || matches!(function.get_call_conventions(), PTX_KERNEL | SPIR_KERNEL);
        if !is_kernel || symbol.is_empty() {
            return None;
        }
        let subprogram = metadata.attached(&symbol, "dbg");
        let location = subprogram.and_then(names::location);
        if wanted == Wanted::Users && location.is_some_and(|it| it.file.starts_with(HEADER_PREFIX))
        {
            return None;
        }
        let full = subprogram.map(names::qualified).filter(|name| !name.is_empty());
        let full = reach::kernel_name(full.unwrap_or_else(|| demangle(&symbol)));
        let short = aliases.shorten(full.clone());
        Some(Candidate {
            function,
            subprogram,
            names: selection::Names { short, full, symbol },
            max_threads: max_threads(function, annotated),
        })
    });
    candidates.collect()
}

/// The keys and values that `nvvm.annotations` gives each symbol.
fn annotations<'a>(metadata: &'a Metadata<'a>) -> FxHashMap<String, Vec<(String, u32)>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    for node in metadata.named("nvvm.annotations") {
        let mut items = node.items();
        let Some(symbol) = items.next().and_then(debug_info::symbol) else {
            continue;
        };
        let pairs = found.entry(symbol).or_default();
        while let (Some(key), Some(value)) = (items.next(), items.next()) {
            let value = value.rsplit(' ').next().and_then(|it| it.parse().ok());
            pairs.extend(value.map(|value| (debug_info::unquote(key), value)));
        }
    }
    found
}

/// Older LLVM states a bound in one annotation a dimension, and newer in one attribute.
fn max_threads(function: FunctionValue<'_>, annotations: &[(String, u32)]) -> Option<u32> {
    let bounds = ["maxntid", "reqntid"].into_iter().filter_map(|bound| {
        let attribute =
            function.get_string_attribute(AttributeLoc::Function, &format!("nvvm.{bound}"));
        let listed = attribute.map(|it| it.get_string_value().to_string_lossy().into_owned());
        let listed = listed.iter().flat_map(|list| list.split(',')).flat_map(str::parse);
        let annotated = annotations.iter().filter(|(key, _)| key.starts_with(bound));
        let dimensions = annotated.map(|&(_, value)| value).chain(listed);
        dimensions.reduce(u32::saturating_mul)
    });
    bounds.min()
}

/// The qualified name with its template arguments, or the symbol itself if it is not C++'s.
pub fn demangle(symbol: &str) -> String {
    let options = cpp_demangle::DemangleOptions::new().no_params().no_return_type();
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok());
    let name = parsed.flatten().and_then(|it| it.demangle_with_options(&options).ok());
    name.or_else(|| leading_name(symbol)).unwrap_or_else(|| symbol.to_owned())
}

/// Other languages imitate C++'s mangling, but only the name at its start is sure to parse.
fn leading_name(symbol: &str) -> Option<String> {
    let counted = symbol.strip_prefix("_Z")?;
    let rest = counted.trim_start_matches(|it: char| it.is_ascii_digit());
    let len = counted[..counted.len() - rest.len()].parse().ok()?;
    rest.get(..len).map(str::to_owned)
}

pub fn param_attribute(function: FunctionValue<'_>, index: usize, name: &str) -> Option<Attribute> {
    let kind = Attribute::get_named_enum_kind_id(name);
    function.get_enum_attribute(AttributeLoc::Param(index as u32), kind)
}

/// Describes each kernel from its debug info if `use_debug_info`, and otherwise from LLVM's types.
pub fn declare<'a>(
    table: &mut TypeTable<'a>,
    module: &Module<'_>,
    selected: Vec<Candidate<'_, 'a>>,
    use_debug_info: bool,
) -> (Vec<KernelDecl>, Vec<Refusal>) {
    let target = TargetData::create(&module.get_data_layout().as_str().to_string_lossy());
    let mut llvm_types = LlvmTypes::new(&target);
    let (mut kernels, mut refused) = (Vec::new(), Vec::new());
    for kernel in selected {
        let mut signature = kernel.signature();
        let described = match kernel.subprogram.filter(|_| use_debug_info) {
            Some(subprogram) => {
                signature.params = debug_info::params(table, subprogram);
                reconcile(table, &signature, kernel.function, &target)
            }
            None => llvm_types.params(table, kernel.function).map(|it| signature.params = it),
        };
        let max_threads = kernel.max_threads;
        let params = kernel.subprogram.filter(|_| use_debug_info).map(debug_info::parameters);
        let handles = (params.into_iter().flatten())
            .map(|(name, ty)| debug_info::handles::find(Some(ty), &name))
            .collect();
        match described {
            Ok(()) => kernels.push(KernelDecl { signature, max_threads, handles }),
            Err(reason) => refused.push(refusal(signature, reason)),
        }
    }
    (kernels, refused)
}

pub fn refusal(signature: Signature, mut reason: Diagnostic) -> Refusal {
    reason.message = format!("in kernel `{}`: {}", signature.name, reason.message);
    reason.location = signature.location.clone();
    Refusal { signature, reason }
}

/// Checks what the debug info says against the function that will read the arguments.
fn reconcile(
    table: &mut TypeTable<'_>,
    signature: &Signature,
    function: FunctionValue<'_>,
    target: &TargetData,
) -> Result<(), Diagnostic> {
    let passed = Passed::all(function);
    if passed.len() != signature.params.len() {
        return Err(Diagnostic::error("its parameters are not passed one by one"));
    }
    for (index, (param, llvm)) in signature.params.iter().zip(passed).enumerate() {
        if table.is_polymorphic(param.ty) {
            return Err(Diagnostic::error(format!(
                "`{param}` has virtual functions or virtual bases, and cannot be passed by value"
            ))
            .with_help("pass its data, and construct the object in the kernel"));
        }
        let ty = &mut table.types.0[param.ty.0 as usize];
        if ty.kind == TypeKind::Opaque || ty.size != target.get_abi_size(&llvm.ty()) {
            return Err(Diagnostic::error(format!("the type of `{param}` is not supported")));
        }
        // Only here does a packed struct whose members happen to be aligned show itself.
        if llvm.byval.is_some()
            && let Some(align) = param_attribute(function, index, "align")
        {
            ty.align = ty.align.min(align.get_enum_value() as u32);
        }
    }
    Ok(())
}
