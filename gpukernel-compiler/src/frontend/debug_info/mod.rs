//! Signatures and variables from clang's debug info.

pub mod handles;
mod metadata;
pub mod names;
pub mod types;

use gpukernel_abi::Param;
use inkwell::AddressSpace;
use inkwell::module::{Linkage, Module};
use rustc_hash::FxHashMap;

pub use self::metadata::{Metadata, Node, symbol, unquote};
pub use self::types::TypeTable;
use super::kernels::Wanted;
use super::{HEADER_PREFIX, VariableDecl};

/// NVPTX's address spaces of `__device__` and `__constant__` variables.
const VARIABLE_SPACES: [u16; 2] = [1, 4];

/// The name and the type of each parameter.
pub fn parameters(subprogram: Node<'_>) -> Vec<(String, Node<'_>)> {
    let types = subprogram.child("type").into_iter().flat_map(names::parameter_types);
    let mut params: Vec<_> = types.map(|ty| (String::new(), ty)).collect();
    for variable in subprogram.children("retainedNodes") {
        let index = variable.number("arg").and_then(|arg| arg.checked_sub(1));
        if let Some(param) = index.and_then(|index| params.get_mut(index as usize)) {
            *param = (variable.name(), variable.child("type").unwrap_or(param.1));
        }
    }
    // The parameters of a pack share its name.
    for pack in params.chunk_by_mut(|a, b| a.0 == b.0 && !a.0.is_empty()) {
        if pack.len() > 1 {
            for (index, (name, _)) in pack.iter_mut().enumerate() {
                *name = format!("{name}_{index}");
            }
        }
    }
    params
}

pub fn params<'a>(table: &mut TypeTable<'a>, subprogram: Node<'a>) -> Vec<Param> {
    let param = |(name, ty)| Param {
        name,
        ty: table.add(Some(ty)),
        spelling: table.aliases.shorten(names::spelling(Some(ty))),
    };
    parameters(subprogram).into_iter().map(param).collect()
}

/// Finds the variables that the host may write, and marks them so that LLVM assumes nothing about
/// their values: clang leaves a `static` one internal unless C++ host code uses it.
pub fn variables<'a>(
    table: &mut TypeTable<'a>,
    module: &Module<'_>,
    metadata: &'a Metadata<'a>,
    wanted: Wanted,
) -> Vec<VariableDecl> {
    let mut variables = Vec::new();
    for global in module.get_globals() {
        let space = global.as_pointer_value().get_type().get_address_space();
        let on_device = VARIABLE_SPACES.map(AddressSpace::from).contains(&space);
        let symbol = global.get_name().to_string_lossy().into_owned();
        let Some(node) = metadata.attached(&symbol, "dbg").and_then(|it| it.child("var")) else {
            continue;
        };
        let ty = node.child("type");
        let users = names::location(node).is_some_and(|it| !it.file.starts_with(HEADER_PREFIX));
        let visible = node.field("name").is_some() && names::at_namespace_scope(node);
        let is_wanted = match names::is_const(ty) {
            true => users && wanted == Wanted::All,
            false => users || wanted == Wanted::All,
        };
        if !(on_device && visible && is_wanted) || symbol.starts_with(super::probes::PREFIX) {
            continue;
        }
        global.set_linkage(Linkage::External);
        if !names::is_const(ty) {
            global.set_externally_initialized(true);
            global.set_constant(false);
        }
        let name = match node.field("templateParams") {
            Some(_) => super::kernels::demangle(&symbol),
            None => names::qualified(node),
        };
        let ty = table.add(ty);
        variables.push(VariableDecl { symbol, name, ty });
    }
    variables
}

/// Adds the structs of `file` that are plain data, also those that no parameter names: a kernel may
/// reach one through a `void*`.
pub fn add_plain_structs<'a>(table: &mut TypeTable<'a>, metadata: &'a Metadata<'a>, file: &str) {
    let (mut found, mut known) = (Vec::new(), FxHashMap::default());
    for node in metadata.nodes().filter(|node| matches!(node.tag(), "structure_type" | "typedef")) {
        let is_struct = names::bare(Some(node)).is_some_and(|bare| bare.tag() == "structure_type");
        if is_struct
            && node.field("name").is_some()
            && node.field("templateParams").is_none()
            && names::at_namespace_scope(node)
        {
            let place = names::location(node).filter(|place| place.file == file);
            found.extend(
                place.filter(|_| is_plain(Some(node), &mut known)).map(|place| (place.line, node)),
            );
        }
    }
    found.sort_by_key(|&(line, _)| line);
    for (_, node) in found {
        table.add(Some(node));
    }
}

/// Whether a type is complete, has data, and holds no pointer. `known` has earlier answers, by node.
fn is_plain(ty: Option<Node<'_>>, known: &mut FxHashMap<usize, bool>) -> bool {
    let Some(node) = names::bare(ty) else {
        return false;
    };
    if let Some(&plain) = known.get(&node.id) {
        return plain;
    }
    let plain = match node.tag() {
        "array_type" => is_plain(node.child("baseType"), known),
        "structure_type" | "class_type" | "union_type" => {
            let parts = node
                .children("elements")
                .filter(|part| matches!(part.tag(), "member" | "inheritance"));
            let mut data = parts.filter(|part| !part.has_flag("StaticMember")).peekable();
            data.peek().is_some() && data.all(|part| is_plain(part.child("baseType"), known))
        }
        tag => tag == "enumeration_type" || node.class() == "DIBasicType",
    };
    known.insert(node.id, plain);
    plain
}
