//! The Rust name of each C++ type.

use gpukernel_abi::{Artifact, Type, TypeId, TypeKind, Types, texture};
use proc_macro2::{Literal, TokenStream};
use quote::{format_ident, quote};

use super::forms::{self, Form};
use super::layout::{self, Layout};
use super::naming::{self, ShortName};
use super::scopes::{ItemPath, Namespace, Scopes};
use super::{memory, value};
use crate::generate::describe;
use crate::paths::Runtime;

pub struct RustTypes<'a> {
    pub cxx: &'a Types,
    layouts: Vec<Layout>,
    forms: Vec<Form>,
    paths: Vec<Paths>,
}

#[derive(Clone, Default)]
struct Paths {
    memory: Option<ItemPath>,
    value: Option<ItemPath>,
    alias: Option<ItemPath>,
}

/// Whether a type becomes an item.
fn is_item(ty: &Type) -> bool {
    match &ty.kind {
        TypeKind::Struct { .. } | TypeKind::Union { .. } => true,
        TypeKind::Enum { values, .. } => !values.is_empty() && describe::scalar(ty).is_some(),
        _ => false,
    }
}

impl<'a> RustTypes<'a> {
    pub fn new(artifact: &'a Artifact, scopes: &mut Scopes) -> Self {
        let cxx = &artifact.types;
        let layouts = layout::layouts(cxx);
        let mut types = Self {
            cxx,
            forms: forms::forms(artifact, &layouts),
            layouts,
            paths: vec![Paths::default(); cxx.0.len()],
        };
        let items = types.ids().filter(|&id| is_item(&cxx[id]));
        let (textured, items): (Vec<_>, Vec<_>) = items.partition(|&id| types.form(id).has_handles);
        let (unnamed, named): (Vec<_>, Vec<_>) =
            items.into_iter().partition(|&id| cxx[id].name.is_empty());
        let names: Vec<_> = named.iter().map(|&id| cxx[id].name.as_str()).collect();
        let mut short: Vec<_> = named.into_iter().zip(naming::short_names(&names)).collect();
        for id in unnamed.into_iter().rev() {
            short.push((id, types.name_after_member(id, &short)));
        }
        for (id, name) in &short {
            types.claim(*id, name, scopes);
        }
        // The names that we make up give way to those of the source.
        for (id, short) in &short {
            let (form, paths) = (types.form(*id), &mut types.paths[id.0 as usize]);
            let mut claim = |name: &str| scopes.claim(&short.namespaces, name, Namespace::Types);
            if paths.memory.is_none() && form.needs_memory_type() {
                paths.memory = Some(claim(&format!("{}InMemory", short.name)));
            }
            paths.alias = short.alias.as_deref().map(claim);
        }
        for id in textured {
            let twin = short.iter().find(|(other, _)| Some(*other) == forms::twin(cxx, id));
            let (namespaces, stem) =
                twin.map_or((&[][..], "Unnamed"), |(_, it)| (&it.namespaces, &it.name));
            let path = scopes.claim(namespaces, &format!("{stem}WithTextures"), Namespace::Types);
            types.paths[id.0 as usize].value = Some(path);
        }
        types
    }

    fn ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.cxx.0.len() as u32).map(TypeId)
    }

    /// An unnamed type is called after the member that has it, as in `Outer_member`.
    fn name_after_member<'n>(
        &self,
        id: TypeId,
        named: &[(TypeId, ShortName<'n>)],
    ) -> ShortName<'n> {
        let owner = named.iter().find_map(|(owner, short)| {
            let mut members = self.layout(*owner).members.iter();
            let member = members.find(|member| self.innermost(member.ty) == id)?;
            let name = format!("{}_{}", short.name, member.name);
            Some((short.namespaces.clone(), name))
        });
        let (namespaces, name) = owner.unwrap_or_else(|| (Vec::new(), "Unnamed".into()));
        ShortName { namespaces, name, alias: None }
    }

    pub fn innermost(&self, id: TypeId) -> TypeId {
        match self.cxx[id].kind {
            TypeKind::Array { element, .. } => self.innermost(element),
            _ => id,
        }
    }

    fn claim(&mut self, id: TypeId, short: &ShortName, scopes: &mut Scopes) {
        let namespace = match self.layout(id).members.is_empty() {
            true => Namespace::Both,
            false => Namespace::Types,
        };
        let path = Some(scopes.claim(&short.namespaces, &short.name, namespace));
        match self.form(id).needs_value_type() {
            true => self.paths[id.0 as usize].value = path,
            false => self.paths[id.0 as usize].memory = path,
        }
    }

    pub fn generate(&self, scopes: &mut Scopes) {
        for (id, paths) in self.ids().zip(&self.paths) {
            if let Some(path) = &paths.memory {
                scopes.add(&path.scope, memory::item(self, id, path));
            }
            if let Some(path) = &paths.value {
                scopes.add(&path.scope, value::item(self, id, path));
            }
            if let Some(ItemPath { scope, ident }) = &paths.alias
                && let Some(path) = paths.value.as_ref().or(paths.memory.as_ref())
            {
                let target = &path.ident;
                scopes
                    .add(scope, quote!(#[allow(unused_imports)] pub use self::#target as #ident;));
            }
        }
    }

    pub fn layout(&self, id: TypeId) -> &Layout {
        &self.layouts[id.0 as usize]
    }

    pub fn form(&self, id: TypeId) -> Form {
        self.forms[id.0 as usize]
    }

    /// The `DeviceCopy` type, as a module `depth` levels down spells it.
    pub fn in_memory(&self, id: TypeId, depth: usize) -> TokenStream {
        if let Some(path) = &self.paths[id.0 as usize].memory {
            return path.seen_from(depth);
        }
        match self.cxx[id].kind {
            TypeKind::Opaque => primitive("u8"),
            TypeKind::Array { element, len } => array(&self.in_memory(element, depth), len),
            TypeKind::Pointer { pointee, .. } => {
                let pointee = self.in_memory(pointee, depth);
                quote!(#Runtime::DevicePtr<#pointee>)
            }
            _ => scalar(&self.cxx[id]),
        }
    }

    /// The `KernelArg` type, whose views have this lifetime.
    pub fn by_value(&self, id: TypeId, depth: usize, lifetime: &TokenStream) -> TokenStream {
        if let Some(path) = &self.paths[id.0 as usize].value {
            let path = path.seen_from(depth);
            let lifetime = self.form(id).borrows().then(|| quote!(<#lifetime>));
            return quote!(#path #lifetime);
        }
        match self.cxx[id].kind {
            TypeKind::Bool => primitive("bool"),
            TypeKind::Array { element, len } => {
                array(&self.by_value(element, depth, lifetime), len)
            }
            TypeKind::Pointer { pointee, mutable } => {
                let pointer = if mutable { quote!(PtrMut) } else { quote!(Ptr) };
                let pointee = self.pointee(pointee, depth);
                quote!(#Runtime::#pointer<#lifetime, #pointee>)
            }
            TypeKind::Handle(texture::Kind::Texture) => quote!(#Runtime::TextureRef<#lifetime>),
            TypeKind::Handle(texture::Kind::Surface) => quote!(#Runtime::SurfaceRef<#lifetime>),
            TypeKind::LocalPointer { pointee } => {
                let pointee = self.in_memory(pointee, depth);
                quote!(#Runtime::Local<#pointee>)
            }
            _ => self.in_memory(id, depth),
        }
    }

    /// The element of the buffers that a pointer accepts.
    pub fn pointee(&self, id: TypeId, depth: usize) -> TokenStream {
        let (ty, element) = (&self.cxx[id], self.in_memory(id, depth));
        let has_twin = describe::vector(self.cxx, ty).is_some();
        match ty.kind {
            TypeKind::Opaque => quote!(#Runtime::Like<::core::ffi::c_void>),
            TypeKind::Char | TypeKind::Signless | TypeKind::Half | TypeKind::BFloat16 => {
                quote!(#Runtime::Like<#element>)
            }
            _ if has_twin => quote!(#Runtime::Like<#element>),
            _ => element,
        }
    }
}

pub fn array(element: &TokenStream, len: u64) -> TokenStream {
    let len = Literal::u64_unsuffixed(len);
    quote!([#element; #len])
}

/// A scalar, or its bytes if Rust has no such type.
pub fn scalar(ty: &Type) -> TokenStream {
    describe::scalar(ty).map_or_else(|| array(&primitive("u8"), ty.size), |name| primitive(&name))
}

/// By its full path, because the source may have a type of the same name.
pub fn primitive(name: &str) -> TokenStream {
    let ident = format_ident!("{name}");
    match name {
        "f16" | "bf16" => quote!(#Runtime::half::#ident),
        _ => quote!(::core::primitive::#ident),
    }
}
