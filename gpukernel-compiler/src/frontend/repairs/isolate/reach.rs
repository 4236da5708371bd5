//! Finds, in the module, the kernels that reach code which was taken out.

use gpukernel_abi::{Diagnostic, Note};
use inkwell::attributes::AttributeLoc;
use inkwell::module::Module;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::frontend::HEADER_PREFIX;
use crate::frontend::llvm::Val;

/// The attribute in which a marker keeps its errors.
const ERRORS: &str = "gk.errors";
/// How the name of a kernel starts that stands in for one that was taken out.
const STAND_IN: &str = "__gk_lost_";

/// The statement that refuses a kernel with the errors of this marker.
pub fn call(marker: usize) -> String {
    format!("::__gk::broken<{marker}>();")
}

/// An identifier from which [`kernel_name`] gives `name` back.
pub fn stand_in(name: &str, marker: usize) -> String {
    let digits: String = name.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("{STAND_IN}{marker}_{digits}")
}

/// A kernel's qualified name, or for a stand-in that of the kernel that it stands for.
pub fn kernel_name(name: String) -> String {
    let decoded = name.split_once(STAND_IN).and_then(|(scope, rest)| {
        let digits = rest.split_once('_')?.1;
        let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
        let bytes = (0..digits.len()).step_by(2).map(byte).collect::<Option<Vec<_>>>()?;
        Some(scope.to_owned() + &String::from_utf8_lossy(&bytes))
    });
    decoded.unwrap_or(name)
}

/// Writes each marker's errors into the module.
pub fn record(module: &Module<'_>, markers: &[Vec<Diagnostic>]) {
    for (marker, errors) in markers.iter().enumerate() {
        if let Some(function) = module.get_function(&format!("_ZN4__gk6brokenILi{marker}EEEvv")) {
            let errors = serde_json::to_string(errors).expect("diagnostics are plain data");
            let attribute = module.get_context().create_string_attribute(ERRORS, &errors);
            function.add_attribute(AttributeLoc::Function, attribute);
        }
    }
}

/// The errors of each function that calls a marker or holds the address of one that does.
pub fn errors(module: &Module<'_>) -> FxHashMap<String, Vec<Diagnostic>> {
    let mut found = FxHashMap::<_, Vec<Diagnostic>>::default();
    for (function, marker) in module.get_functions().zip(Val::functions(module)) {
        let Some(recorded) = function.get_string_attribute(AttributeLoc::Function, ERRORS) else {
            continue;
        };
        let errors: Vec<Diagnostic> =
            serde_json::from_slice(recorded.get_string_value().to_bytes())
                .unwrap_or_else(|_| vec![Diagnostic::error("it needs code that has an error")]);
        let (mut pending, mut seen) = (vec![marker], FxHashSet::default());
        while let Some(used) = pending.pop() {
            for user in used.users() {
                let holder = user.parent_function().unwrap_or(user);
                if !seen.insert(holder) {
                    continue;
                }
                pending.push(holder);
                if holder.is_function() {
                    let call = Some(user).filter(|_| used != marker).and_then(note);
                    let with_call = errors.iter().cloned().map(|mut error| {
                        error.notes.extend(call.clone());
                        error
                    });
                    found.entry(holder.name().into_owned()).or_default().extend(with_call);
                }
            }
        }
    }
    found
}

fn note(user: Val<'_>) -> Option<Note> {
    let place = user.parent_function().and_then(|_| user.debug_loc())?;
    let file = place.file().trim_start_matches("./").to_owned();
    let location = gpukernel_abi::Location { file, line: place.line(), column: place.column() };
    let message = "the kernel reaches it here".to_owned();
    (!location.file.starts_with(HEADER_PREFIX))
        .then_some(Note { message, location: Some(location) })
}
