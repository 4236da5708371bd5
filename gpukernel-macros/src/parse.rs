//! What the macro can tell from a declared type's spelling. The attribute and the item are parsed
//! by [`gpukernel_build::declaration`], and the types are checked by `gpukernel-rt`.

use syn::visit_mut::VisitMut;
use syn::{GenericArgument, GenericParam, Generics, PathArguments, Type, WherePredicate};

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

/// The part of a declaration's generics that goes to its type: the types, the constants, and the
/// bounds that name none of its lifetimes.
pub fn without_own_lifetimes(generics: &Generics) -> Generics {
    split(generics).0
}

/// The rest, which goes to `launch`.
pub fn only_own_lifetimes(generics: &Generics) -> Generics {
    split(generics).1
}

fn split(generics: &Generics) -> (Generics, Generics) {
    struct Find<'a>(&'a Generics, bool);
    impl VisitMut for Find<'_> {
        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            self.1 |= self.0.lifetimes().any(|own| own.lifetime == *lifetime);
        }
    }
    let (mut of_type, mut of_launch) = (Generics::default(), Generics::default());
    let mut predicates: Vec<WherePredicate> = Vec::new();
    for mut parameter in generics.params.iter().cloned() {
        if let GenericParam::Type(syn::TypeParam { ident, bounds, .. }) = &mut parameter {
            let bounds = std::mem::take(bounds).into_iter();
            predicates.extend(bounds.map(|bound| syn::parse_quote!(#ident: #bound)));
        }
        match parameter {
            GenericParam::Lifetime(_) => of_launch.params.push(parameter),
            _ => of_type.params.push(parameter),
        }
    }
    predicates.extend(generics.where_clause.iter().flat_map(|it| it.predicates.iter().cloned()));
    for mut predicate in predicates {
        let mut find = Find(generics, of_type.params.is_empty());
        find.visit_where_predicate_mut(&mut predicate);
        let owner = if find.1 { &mut of_launch } else { &mut of_type };
        owner.make_where_clause().predicates.push(predicate);
    }
    (of_type, of_launch)
}
