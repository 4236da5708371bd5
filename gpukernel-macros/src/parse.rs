//! What the macro can tell from a declared type's spelling. The attribute and the item are parsed
//! by [`gpukernel_build::declaration`], and the types are checked by `gpukernel-rt`.

use syn::visit_mut::VisitMut;
use syn::{GenericArgument, PathArguments, Type};

pub enum Declared<'a> {
    /// `&[T]` or `&mut [T]`, perhaps in an `Option`.
    Slice(Slice<&'a Type>),
    Value(&'a Type),
}

#[derive(Clone, Copy)]
pub struct Slice<T> {
    pub element: T,
    pub mutable: bool,
    pub nullable: bool,
}

impl<'a> Declared<'a> {
    pub fn of(ty: &'a Type) -> Self {
        let optional = option_of(ty);
        if let Type::Reference(reference) = bare(optional.unwrap_or(ty))
            && let Type::Slice(slice) = bare(&reference.elem)
        {
            return Self::Slice(Slice {
                element: &slice.elem,
                mutable: reference.mutability.is_some(),
                nullable: optional.is_some(),
            });
        }
        Self::Value(ty)
    }
}

/// Looks through parentheses, and through the invisible ones of `macro_rules!`.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(inner) => bare(&inner.elem),
        Type::Paren(inner) => bare(&inner.elem),
        ty => ty,
    }
}

fn option_of(ty: &Type) -> Option<&Type> {
    if let Type::Path(path) = bare(ty)
        && let Some(last) = path.path.segments.last()
        && last.ident == "Option"
        && let PathArguments::AngleBracketed(arguments) = &last.arguments
        && let Some(GenericArgument::Type(inner)) = arguments.args.first()
    {
        return Some(inner);
    }
    None
}

/// The type as a constant can name it, where the declaration's lifetimes are not in scope.
pub fn with_static_lifetimes(ty: &Type) -> Type {
    struct Replace;
    impl VisitMut for Replace {
        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            *lifetime = syn::Lifetime::new("'static", lifetime.span());
        }
    }
    let mut ty = ty.clone();
    Replace.visit_type_mut(&mut ty);
    ty
}
