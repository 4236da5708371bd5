//! Name expressions, and the symbols that they stand for.
//!
//! Each expression gets an empty kernel, the type of whose parameter has the expression as a template
//! argument. That instantiates what it names, and spells its symbol within the kernel's own.

use gpukernel_abi::Artifact;

const MARKER: &str = "__gk_lowered_";

/// What follows the source.
pub fn markers(expressions: &[String]) -> String {
    let mut text = include_str!("names.h").to_owned();
    for (index, expression) in expressions.iter().enumerate() {
        text += &format!("__GK_MARKER({MARKER}{index}, {expression})\n");
    }
    text
}

/// Without the spaces and parentheses that depend on where a name stands.
fn demangled(symbol: &str) -> String {
    let parsed = symbol.starts_with("_Z").then(|| cpp_demangle::Symbol::new(symbol).ok());
    let name = parsed.flatten().and_then(|it| it.demangle().ok());
    name.as_deref().unwrap_or(symbol).replace([' ', '(', ')'], "")
}

/// How a variable is spelt within another symbol.
fn literal(symbol: &str) -> String {
    match symbol.starts_with("_Z") {
        true => format!("L{symbol}E"),
        false => format!("L_Z{}{symbol}E", symbol.len()),
    }
}

/// The symbol of each of the first `count` expressions that names a kernel or a variable.
pub fn lowered(artifact: &Artifact, count: usize) -> Vec<Option<String>> {
    let kernels = artifact.kernels.iter().map(|it| &it.signature);
    let kernels = kernels.chain(artifact.refused.iter().map(|it| &it.signature));
    let variables = artifact.variables.iter().map(|it| &it.symbol);
    let symbols = kernels.clone().map(|it| &it.symbol).chain(variables);
    let endings: Vec<_> = symbols.map(|it| (format!("&{}>", demangled(it)), it)).collect();
    let symbol = |index| {
        let marker = kernels.clone().find(|it| it.name == format!("{MARKER}{index}"))?;
        let name = demangled(&marker.symbol);
        let fitting = endings.iter().filter(|(ending, _)| name.ends_with(ending));
        // An array stands for its first element, whose mangling the demangler does not know.
        let array = || endings.iter().find(|(_, symbol)| marker.symbol.contains(&literal(symbol)));
        let found = fitting.max_by_key(|(ending, _)| ending.len()).or_else(array);
        found.map(|(_, symbol)| symbol.to_string())
    };
    (0..count).map(symbol).collect()
}
