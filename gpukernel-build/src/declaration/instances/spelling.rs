//! How C++ spells a generic argument, and the name of an instance.

use syn::ext::IdentExt;
use syn::{Expr, GenericArgument, Lit, PathArguments, Type};

/// Rust's names for a number, C++'s, and how the names of its vectors start.
const NUMBERS: [(&[&str], &str, &str); 14] = [
    (&["i8", "c_schar"], "signed char", "char"),
    (&["u8", "c_uchar"], "unsigned char", "uchar"),
    (&["i16", "c_short"], "short", "short"),
    (&["u16", "c_ushort"], "unsigned short", "ushort"),
    (&["i32", "c_int"], "int", "int"),
    (&["u32", "c_uint"], "unsigned int", "uint"),
    (&["i64", "c_longlong"], "long long", "longlong"),
    (&["u64", "c_ulonglong"], "unsigned long long", "ulonglong"),
    (&["isize", "c_long"], "long", "long"),
    (&["usize", "c_ulong"], "unsigned long", "ulong"),
    (&["f32", "c_float"], "float", "float"),
    (&["f64", "c_double"], "double", "double"),
    (&["f16"], "__half", "__half"),
    (&["bf16"], "__nv_bfloat16", "__nv_bfloat16"),
];

const OTHERS: [(&str, &str); 3] =
    [("i128", "__int128"), ("u128", "unsigned __int128"), ("c_char", "char")];

/// A type goes by the last word of its path, since Rust's modules are not C++'s namespaces.
pub fn of_type(ty: &Type) -> Option<String> {
    match ty {
        Type::Group(inner) => of_type(&inner.elem),
        Type::Paren(inner) => of_type(&inner.elem),
        Type::Tuple(unit) if unit.elems.is_empty() => Some("void".into()),
        Type::Array(array) => {
            let (element, len) = (of_type(&array.elem)?, of_expression(&array.len)?);
            let (.., family) = NUMBERS.iter().find(|(_, cxx, _)| *cxx == element)?;
            let lengths = if family.starts_with("__") { 2..=2 } else { 1..=4 };
            lengths.contains(&len.parse::<u8>().ok()?).then(|| format!("{family}{len}"))
        }
        Type::Path(path) if path.qself.is_none() => {
            let last = path.path.segments.last()?;
            let name = last.ident.unraw().to_string();
            match (name.as_str(), &arguments(&last.arguments)?[..]) {
                (_, []) => Some(of_name(&name).to_owned()),
                ("DevicePtr", [pointee]) => Some(format!("{pointee}*")),
                (_, arguments) => Some(format!("{name}<{}>", arguments.join(", "))),
            }
        }
        _ => None,
    }
}

fn of_name(name: &str) -> &str {
    let number = NUMBERS.iter().find(|(rust, ..)| rust.contains(&name)).map(|(_, cxx, _)| *cxx);
    let other = OTHERS.iter().find(|(rust, _)| *rust == name).map(|(_, cxx)| *cxx);
    number.or(other).unwrap_or(name)
}

fn arguments(arguments: &PathArguments) -> Option<Vec<String>> {
    let PathArguments::AngleBracketed(list) = arguments else {
        return arguments.is_none().then(Vec::new);
    };
    let spelt = list.args.iter().filter_map(|argument| match argument {
        GenericArgument::Lifetime(_) => None,
        GenericArgument::Type(ty) => Some(of_type(ty)),
        GenericArgument::Const(value) => Some(of_expression(value)),
        _ => Some(None),
    });
    spelt.collect()
}

fn of_expression(value: &Expr) -> Option<String> {
    match value {
        Expr::Group(inner) => of_expression(&inner.expr),
        Expr::Lit(value) => of_literal(&value.lit),
        _ => None,
    }
}

pub fn of_literal(literal: &Lit) -> Option<String> {
    match literal {
        Lit::Bool(flag) => Some(flag.value.to_string()),
        Lit::Byte(byte) => Some(byte.value().to_string()),
        Lit::Char(letter) => Some(u32::from(letter.value()).to_string()),
        Lit::Int(number) => match (number.base10_parse::<i64>(), number.base10_parse::<u64>()) {
            // C++ has no negative literals, and this one's magnitude is no `long long`.
            (Ok(i64::MIN), _) => Some(format!("({} - 1)", i64::MIN + 1)),
            (Ok(number), _) => Some(number.to_string()),
            (_, large) => Some(format!("{}ull", large.ok()?)),
        },
        _ => None,
    }
}

/// `name` with each word replaced that `argument` knows, unless it is a member of something.
pub fn substitute(name: &str, mut argument: impl FnMut(&str) -> Option<String>) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (mut done, mut rest) = (String::new(), name);
    while let Some(start) = rest.find(is_word) {
        let end = rest[start..].find(|it| !is_word(it)).map_or(rest.len(), |len| start + len);
        let (before, word) = (&rest[..start], &rest[start..end]);
        let is_member = ["::", "."].iter().any(|mark| before.trim_end().ends_with(mark));
        done += before;
        match (!is_member).then(|| argument(word)).flatten() {
            Some(text) if text.starts_with('-') && done.ends_with('-') => {
                done += &format!(" {text}")
            }
            Some(text) => done += &text,
            None => done += word,
        }
        rest = &rest[end..];
    }
    done + rest
}
