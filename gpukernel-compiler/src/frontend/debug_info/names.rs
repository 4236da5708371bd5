//! C++ spellings of the things that debug info describes.

use gpukernel_abi::Location;

use super::Node;

/// A type's name must be longer than this for the user's typedef to replace it.
const LONG_NAME: usize = 64;

/// The name with its namespaces and classes, less those that C++ lets one leave out.
pub fn qualified(node: Node<'_>) -> String {
    let mut name = node.name();
    if name.is_empty() {
        return name;
    }
    for scope in std::iter::successors(node.child("scope"), |scope| scope.child("scope")) {
        let outer = scope.name();
        if !outer.is_empty() && scope.field("exportSymbols").is_none() {
            name = format!("{outer}::{name}");
        }
    }
    name
}

pub fn location(node: Node<'_>) -> Option<Location> {
    Some(Location {
        file: node.child("file")?.string("filename")?,
        line: node.number("line")?.try_into().ok()?,
        column: 0,
    })
}

pub fn at_namespace_scope(node: Node<'_>) -> bool {
    let outer =
        |scope: Node<'_>| matches!(scope.class(), "DINamespace" | "DIFile" | "DICompileUnit");
    node.child("scope").is_none_or(outer)
}

/// `ty` and what it wraps, through typedefs and qualifiers. It ends in a wrapper only for `void`.
pub fn layers(ty: Option<Node<'_>>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(ty, |ty| ty.child("baseType").filter(|_| is_wrapper(*ty)))
}

/// `ty` without typedefs and qualifiers; `None` is `void`.
pub fn bare(ty: Option<Node<'_>>) -> Option<Node<'_>> {
    layers(ty).find(|&ty| !is_wrapper(ty))
}

fn is_wrapper(ty: Node<'_>) -> bool {
    matches!(ty.tag(), "typedef" | "const_type" | "volatile_type" | "restrict_type" | "atomic_type")
}

/// An array is constant when its elements are.
pub fn is_const(ty: Option<Node<'_>>) -> bool {
    layers(ty).any(|ty| match ty.tag() {
        "array_type" => is_const(ty.child("baseType")),
        tag => tag == "const_type",
    })
}

/// The length of each dimension of an array, outermost first. A flexible one has none.
pub fn dimensions(array: Node<'_>) -> Vec<u64> {
    let ranges = array.children("elements");
    ranges.map(|range| range.number("count").unwrap_or(0)).collect()
}

/// The type as the source wrote it.
pub fn spelling(ty: Option<Node<'_>>) -> String {
    let Some(ty) = ty else {
        return "void".to_owned();
    };
    let base = ty.child("baseType");
    let postfix = |suffix: &str| match spelling(base) {
        inner if inner.ends_with(['*', '&']) => format!("{inner}{suffix}"),
        inner => format!("{inner} {suffix}"),
    };
    let qualify = |word: &str| match base.map(Node::tag) {
        Some("pointer_type") => postfix(word),
        _ => format!("{word} {}", spelling(base)),
    };
    match ty.tag() {
        "const_type" => qualify("const"),
        "volatile_type" => qualify("volatile"),
        "atomic_type" => qualify("_Atomic"),
        "restrict_type" => postfix("__restrict__"),
        "reference_type" => postfix("&"),
        "rvalue_reference_type" => postfix("&&"),
        "ptr_to_member_type" => postfix(&format!("{}::*", spelling(ty.child("extraData")))),
        "pointer_type" => match base {
            Some(base) if base.class() == "DISubroutineType" => function(base, "(*)"),
            Some(base) if base.tag() == "array_type" => array(base, " (*)"),
            _ => postfix("*"),
        },
        "array_type" => array(ty, ""),
        _ if ty.class() == "DISubroutineType" => function(ty, ""),
        _ if ty.field("name").is_none() => "(unnamed)".to_owned(),
        _ => qualified(ty),
    }
}

/// Such as `[2][3]`.
pub fn bounds(array: Node<'_>) -> String {
    dimensions(array).iter().map(|len| format!("[{len}]")).collect()
}

fn array(ty: Node<'_>, declarator: &str) -> String {
    format!("{}{declarator}{}", spelling(ty.child("baseType")), bounds(ty))
}

fn function(ty: Node<'_>, declarator: &str) -> String {
    let result = ty.children("types").next().filter(|_| !returns_void(ty));
    let params: Vec<_> = parameter_types(ty).map(|ty| spelling(Some(ty))).collect();
    format!("{} {declarator}({})", spelling(result), params.join(", "))
}

fn returns_void(function: Node<'_>) -> bool {
    function.child("types").and_then(|it| it.items().next()) == Some("null")
}

pub fn parameter_types(function: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let result = usize::from(!returns_void(function));
    function.children("types").skip(result)
}

/// The user's own names for long template instances, longest instance first.
#[derive(Clone, Default)]
pub struct Aliases(Vec<(String, String)>);

impl Aliases {
    /// From the namespace-scope typedefs of `file`. The first name for a type wins, and an
    /// instance of an alias template comes after every plain name.
    pub fn new<'a>(nodes: impl Iterator<Item = Node<'a>>, file: &str) -> Self {
        let typedefs = nodes.filter(|node| node.tag() == "typedef" && at_namespace_scope(*node));
        let mut found: Vec<_> = typedefs
            .filter_map(|typedef| {
                let line = location(typedef).filter(|place| place.file == file)?.line;
                let (long, short) = (qualified(bare(Some(typedef))?), qualified(typedef));
                let helps = long.len() > LONG_NAME.max(short.len()) && long.ends_with('>');
                (helps && !is_const(Some(typedef))).then_some((line, long, short))
            })
            .collect();
        found.sort_by_key(|(line, long, short)| {
            (std::cmp::Reverse(long.len()), short.contains('<'), *line)
        });
        Self(found.into_iter().map(|(_, long, short)| (long, short)).collect())
    }

    pub fn shorten(&self, name: String) -> String {
        self.0.iter().fold(name, |name, (long, short)| {
            let closed = name.replace(&format!("{long} >"), &format!("{short}>"));
            closed.replace(long, short)
        })
    }
}
