//! The types of the functions that the IR may name, which the verifier checks each use against.
//!
//! A prelude function's are read from its declaration. Built-ins and macros have a table.

use rustc_hash::FxHashMap;

use crate::ir::{Space, Ty};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Exactly(Ty),
    /// Any float type, or any integer type, but the same throughout one signature.
    Float,
    Int,
}

pub struct Signature {
    params: Vec<Kind>,
    result: Option<Kind>,
}

const F32: Kind = Kind::Exactly(Ty::F32);
const I32: Kind = Kind::Exactly(Ty::I32);

/// The result, the parameters, and the names that have them.
#[rustfmt::skip]
const UNDECLARED: &[(Kind, &[Kind], &str)] = &[
    (Kind::Float, &[Kind::Float],
        "acos acosh asin asinh atan atanh cbrt ceil cos cosh cospi erf erfc exp exp10 exp2 expm1 \
         fabs floor lgamma log log10 log1p log2 rint round rsqrt sin sinh sinpi sqrt tan tanh \
         tgamma trunc GK_PTX_UNIT_RANGE"),
    (Kind::Float, &[Kind::Float; 2],
        "atan2 copysign fmax fmin fmod hypot pow GK_MAXIMUM GK_MINIMUM"),
    (Kind::Float, &[Kind::Float; 3], "GK_FMA"),
    (F32, &[F32; 3], "GK_CONTRACTED GK_FAST_FMA"),
    (Kind::Float, &[Kind::Float, I32], "GK_LDEXP GK_POWN"),
    (Kind::Int, &[Kind::Int], "clz popcount"),
    (Kind::Int, &[Kind::Int; 2], "mul_hi rotate"),
    (I32, &[I32; 3], "gk_first_column gk_end_column"),
];

pub fn is_built_in(name: &str) -> bool {
    UNDECLARED.iter().any(|(_, _, names)| names.split_whitespace().any(|known| known == name))
}

impl Signature {
    /// A use may ignore the result. `same` tells whether two types count as one.
    pub fn accepts(&self, args: &[Ty], result: Option<Ty>, same: impl Fn(Ty, Ty) -> bool) -> bool {
        let mut generic = None;
        let mut fits = |kind: Kind, ty: Ty| match kind {
            Kind::Exactly(wanted) => same(wanted, ty),
            Kind::Float => ty.is_float() && *generic.get_or_insert(ty) == ty,
            Kind::Int => ty.is_int() && *generic.get_or_insert(ty) == ty,
        };
        self.params.len() == args.len()
            && self.params.iter().zip(args).all(|(&kind, &ty)| fits(kind, ty))
            && result.is_none_or(|ty| self.result.is_some_and(|kind| fits(kind, ty)))
    }

    #[cfg(test)]
    pub fn may_have_double(&self) -> bool {
        let mut kinds = self.params.iter().chain(&self.result);
        kinds.any(|kind| matches!(kind, Kind::Float | Kind::Exactly(Ty::F64)))
    }
}

/// A function that takes vectors is the prelude's own, and has none.
pub fn all(items: &[String]) -> FxHashMap<String, Signature> {
    let joined = items.concat().replace("\\\n", " ");
    let definitions = joined.lines().filter_map(|line| line.strip_prefix("#define "));
    let macros = definitions.filter_map(|rest| rest.split_once(' ')).collect();
    let mut all: FxHashMap<_, _> =
        items.iter().filter_map(|item| declared(item, &macros)).collect();
    for &(result, params, names) in UNDECLARED {
        let signature = || Signature { params: params.to_vec(), result: Some(result) };
        all.extend(names.split_whitespace().map(|name| (name.to_owned(), signature())));
    }
    all
}

/// Reads `static inline RESULT gk_NAME(PARAMETERS)`, where a macro may stand for parameters.
fn declared(item: &str, macros: &FxHashMap<&str, &str>) -> Option<(String, Signature)> {
    let first = item.lines().find(|line| !line.starts_with("#if"))?;
    if !first.starts_with("static ") && !first.starts_with("GK_INLINE ") {
        return None;
    }
    let item = item.replace("gk_double ", "double ");
    let (before, rest) = item.split_once(" gk_")?;
    let (name, rest) = rest.split_once('(')?;
    let list = rest.split_once(')')?.0;
    let written = list.split(',').map(str::trim).filter(|&param| param != "void");
    let expanded = written.flat_map(|param| macros.get(param).unwrap_or(&param).split(','));
    let params = expanded.map(parameter).collect::<Option<_>>()?;
    let result = match before.rsplit(' ').next()? {
        "void" => None,
        name => Some(Kind::Exactly(scalar(name)?)),
    };
    Some((format!("gk_{name}"), Signature { params, result }))
}

fn parameter(text: &str) -> Option<Kind> {
    let first = text.split_whitespace().next()?;
    Some(Kind::Exactly(match first {
        _ if !text.contains('*') => scalar(first)?,
        "global" => Ty::Ptr(Space::Global),
        "local" => Ty::Ptr(Space::Shared),
        "private" => Ty::Ptr(Space::Private),
        _ => return None,
    }))
}

fn scalar(name: &str) -> Option<Ty> {
    Some(match name {
        "bool" => Ty::Bool,
        "char" | "uchar" => Ty::I8,
        "short" | "ushort" => Ty::I16,
        "int" | "uint" => Ty::I32,
        "long" | "ulong" => Ty::I64,
        "float" => Ty::F32,
        "double" => Ty::F64,
        _ => return None,
    })
}
