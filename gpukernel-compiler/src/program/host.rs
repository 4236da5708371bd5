//! The host half of a file. clang writes its stubs and its calls that register kernels and variables,
//! around an empty image. The module is then joined with the device half.

use gpukernel_abi::{Diagnostic, Severity, Variable};
use inkwell::GlobalVisibility;
use inkwell::context::Context;
use inkwell::module::{Linkage, Module};
use inkwell::values::GlobalValue;

use super::arguments::Input;
use super::device::{Half, Payload};
use super::relocatable::{self, Code};
use crate::frontend::llvm::{DataLayout, Opcode, TypeKind, Val};
use crate::frontend::report::{Failed, Report};
use crate::frontend::{Reading, cuda, demangle, whole};

const FLAGS: &[&str] = &[
    "-x cuda --cuda-host-only -fPIC -O0",
    cuda::DIALECT_FLAGS,
    // With any version from 10.1 on, clang launches through `cudaLaunchKernel`.
    "-Xclang -target-sdk-version=11.8",
    "-Xclang -fcuda-include-gpubinary -Xclang /dev/null",
    // The device half has given the warnings.
    "-w",
];

/// What clang calls the struct that points to the image, and the function that registers it.
const WRAPPER: &str = "__cuda_fatbin_wrapper";
const CONSTRUCTOR: &str = "__cuda_module_ctor";
/// The function that registers each kernel and variable.
const REGISTRATION: &str = "__cuda_register_globals";

pub fn compile<'ctx>(
    context: &'ctx Context,
    input: &Input<'_>,
    report: &mut Report,
) -> Result<Module<'ctx>, Failed> {
    let mut args = [&input.args[..], &input.host_flags.all].concat();
    if args.iter().any(|it| it.starts_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM")) {
        args.extend(["-Xclang", "-fgpu-default-stream=per-thread"].map(String::from));
    }
    whole::compile(context, &input.clang_job(FLAGS, &args), Reading::HostHalf, report)
}

pub fn join(module: &Module<'_>, device: &Half, report: &mut Report) -> Result<(), Failed> {
    for (stub, symbol) in registered(module, "__cudaRegisterFunction") {
        let warning = report.check(check_kernel(module, stub, &symbol, device))?;
        report.diagnostics.extend(warning);
    }
    for (shadow, symbol) in registered(module, "__cudaRegisterVar") {
        if let Some(variable) = device.managed.iter().find(|it| it.symbol == symbol) {
            report.check(give_value(module, &shadow.name(), variable))?;
        }
    }
    match &device.payload {
        Payload::Image(image) => embed(module, WRAPPER, &image.to_bytes()),
        Payload::Relocatable(code) => leave_to_link(module, code),
    }
    for function in Val::functions(module) {
        if let Some(name) = kernel_of_stub(&function.name()) {
            function.set_name(&name);
        }
    }
    // Each file has its own instance of a template, which may use that file's `static` variables.
    if matches!(device.payload, Payload::Image(_)) {
        let stubs = registered(module, "__cudaRegisterFunction");
        stubs.into_iter().for_each(|(stub, _)| stub.keep_own_copy(module));
    }
    // The constructors of the file's own objects may launch kernels.
    if let Some(constructor) = Val::function(module, CONSTRUCTOR) {
        constructor.construct_first(module);
    }
    Ok(())
}

/// The symbol that nvcc gives a stub is the kernel's own, and other compilers' files name it so.
fn kernel_of_stub(symbol: &str) -> Option<String> {
    const MARK: &str = "__device_stub__";
    let (before, after) = symbol.split_once(MARK)?;
    if before.is_empty() {
        return Some(after.to_owned());
    }
    // The name's length precedes it, and may itself follow a name that ends in a digit.
    let wanted = demangle(symbol).replacen(MARK, "", 1);
    (2..=3).find_map(|digits| {
        let (start, length) = before.split_at_checked(before.len().checked_sub(digits)?)?;
        let length = length.parse::<usize>().ok()?.checked_sub(MARK.len())?;
        Some(format!("{start}{length}{after}")).filter(|it| demangle(it) == wanted)
    })
}

/// Makes a wrapper point to an image. A file without kernels and variables has no wrapper.
pub fn embed(module: &Module<'_>, wrapper: &str, image: &[u8]) {
    let wrapper = module.get_global(wrapper).and_then(GlobalValue::get_initializer);
    if let Some(empty) = wrapper.and_then(|it| it.into_struct_value().get_field_at_index(2)) {
        let bytes = with_bytes(module, image, "image");
        bytes.set_linkage(Linkage::Private);
        bytes.set_constant(true);
        bytes.set_alignment(8);
        empty.into_pointer_value().replace_all_uses_with(bytes.as_pointer_value());
    }
}

/// Keeps code for the device link, in a section that no executable gets.
pub fn keep_for_link(module: &Module<'_>, code: &Code) {
    let role = if code.is_linked() { "linked" } else { "code" };
    let name = format!("__gpukernel_{role}_{}", code.settings.id);
    let bytes = with_bytes(module, &code.to_bytes(), &name);
    bytes.set_linkage(Linkage::WeakAny);
    bytes.set_visibility(GlobalVisibility::Hidden);
    bytes.set_constant(true);
    bytes.set_alignment(1);
    bytes.set_section(Some(relocatable::SECTION));
    let context = module.get_context();
    bytes.set_metadata(context.metadata_node(&[]), context.get_kind_id("exclude"));
}

/// Gives the file's id to the names that `link.c` uses. clang's own come from the file's name alone.
fn leave_to_link(module: &Module<'_>, code: &Code) {
    let id = &code.settings.id;
    let renamed = ["__cudaRegisterLinkedBinary", "__fatbinwrap"];
    for value in Val::functions(module).chain(Val::aliases(module)) {
        if let Some(prefix) = renamed.iter().find(|&&it| value.name().starts_with(it)) {
            value.set_name(&format!("{prefix}_{id}"));
        }
    }
    if let Some(function) = module.get_function(REGISTRATION).map(|it| it.as_global_value()) {
        function.set_name(&format!("__gpukernel_register_{id}"));
        function.set_linkage(Linkage::External);
        function.set_visibility(GlobalVisibility::Hidden);
    }
    keep_for_link(module, code);
}

fn with_bytes<'ctx>(module: &Module<'ctx>, bytes: &[u8], name: &str) -> GlobalValue<'ctx> {
    let value = module.get_context().const_string(bytes, false);
    let global = module.add_global(value.get_type(), None, name);
    global.set_initializer(&value);
    global
}

/// What each call of `function` registers: the host's stub or variable, and the device's symbol.
fn registered<'m>(module: &'m Module<'_>, function: &str) -> Vec<(Val<'m>, String)> {
    let calls = Val::function(module, REGISTRATION).into_iter().flat_map(Val::calls);
    let calls = calls.filter(|(_, callee)| callee.name() == function);
    calls.filter_map(|(call, _)| Some((call.operand(1), c_string(call.operand(2))?))).collect()
}

fn c_string(global: Val<'_>) -> Option<String> {
    let text = global.initializer()?;
    let byte = |index| Some(text.element(index)?.int_value()? as u8);
    String::from_utf8((0..text.ty().count()? - 1).map(byte).collect::<Option<_>>()?).ok()
}

/// The halves can differ wherever code looks at `__CUDA_ARCH__`, and in the size of a `long double`.
fn check_kernel(
    module: &Module<'_>,
    stub: Val<'_>,
    symbol: &str,
    device: &Half,
) -> Result<Option<Diagnostic>, Diagnostic> {
    let Some(sizes) = device.kernels.get(symbol) else {
        let name = demangle(symbol);
        let error = Diagnostic::error(format!("only the host code has the kernel `{name}`"))
            .with_help("`__CUDA_ARCH__` must not decide which kernels and lambdas a function has");
        // Lambdas are numbered, so the others of its function may be taken for each other.
        let has_lambda = name.contains("{lambda") || name == symbol && symbol.contains("Ul");
        let warning = Diagnostic { severity: Severity::Warning, ..error.clone() };
        return if has_lambda { Err(error) } else { Ok(Some(warning)) };
    };
    for (number, (host, device)) in (1..).zip(argument_sizes(module, stub).zip(sizes)) {
        if let Some(host) = host.filter(|host| host != device) {
            return Err(Diagnostic::error(format!(
                "parameter {number} of the kernel `{}` has {host} bytes on the host and {device} \
                 on the device",
                demangle(symbol)
            ))
            .with_help("it must hold no `long double`, and must not depend on `__CUDA_ARCH__`"));
        }
    }
    Ok(None)
}

/// A stub stores the address of each argument in an array. One that its caller made has no known size.
fn argument_sizes<'m>(module: &'m Module<'_>, stub: Val<'m>) -> impl Iterator<Item = Option<u64>> {
    let is_element = |it: Val<'_>| {
        it.opcode() == Some(Opcode::LLVMGetElementPtr)
            && it.gep_source_type().kind() == TypeKind::LLVMPointerTypeKind
    };
    let is_store =
        move |it: &Val<'_>| it.opcode() == Some(Opcode::LLVMStore) && is_element(it.operand(1));
    stub.body().filter(is_store).map(move |store| {
        let address = store.operand(0);
        let ty = match stub.params().position(|it| it == address) {
            Some(index) => stub.by_value(index as u32)?.0,
            None if address.opcode() == Some(Opcode::LLVMAlloca) => address.allocated_type(),
            None => return None,
        };
        Some(DataLayout::of(module).size(ty))
    })
}

/// Host code reads and writes a managed variable's shadow, which clang leaves without a value.
fn give_value(module: &Module<'_>, shadow: &str, variable: &Variable) -> Result<(), Diagnostic> {
    if !variable.relocations.is_empty() {
        let name = demangle(&variable.symbol);
        let message =
            format!("the initial value of the managed variable `{name}` holds an address");
        return Err(Diagnostic::error(message).with_help("assign it at run time"));
    }
    let Some(old) = module.get_global(shadow).filter(|it| !it.is_declaration()) else {
        return Ok(());
    };
    let mut bytes = variable.initial.unpack().map_err(|it| Diagnostic::error(it.to_string()))?;
    bytes.resize(variable.size as usize, 0);
    old.set_name("");
    let new = with_bytes(module, &bytes, shadow);
    new.set_linkage(old.get_linkage());
    new.set_visibility(old.get_visibility());
    new.set_alignment(old.get_alignment());
    old.as_pointer_value().replace_all_uses_with(new.as_pointer_value());
    old.set_linkage(Linkage::Private);
    Ok(())
}
