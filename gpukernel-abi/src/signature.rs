//! The C++ types of kernel parameters and module variables, as the device lays them out.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Location;
use crate::texture;

/// An index into [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TypeId(pub u32);

/// The types of one artifact. Only a pointer may refer to a type at the same or a later index,
/// so walking fields and elements always ends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Types(pub Vec<Type>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Type {
    /// The qualified C++ spelling with typedefs resolved, such as `geo::Box<float, 3>`. An unnamed
    /// struct takes the name of its typedef, and is empty without one.
    pub name: String,
    pub size: u64,
    pub align: u32,
    pub kind: TypeKind,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum TypeKind {
    /// `void`, a function or an incomplete type: only ever a pointee.
    Opaque,
    Bool,
    Int {
        signed: bool,
    },
    /// Plain `char`, which is signed on the device but holds bytes as often as numbers.
    Char,
    /// An integer of LLVM IR, which has no sign.
    Signless,
    /// `float` or `double`, by size.
    Float,
    /// `__half`, or OpenCL's `half`.
    Half,
    /// `__nv_bfloat16`.
    BFloat16,
    Enum {
        signed: bool,
        values: Vec<(String, i128)>,
    },
    /// A device pointer or a C++ reference.
    Pointer {
        pointee: TypeId,
        mutable: bool,
    },
    /// A `local` pointer parameter of OpenCL C. Its 8 bytes carry the size to allocate.
    LocalPointer {
        pointee: TypeId,
    },
    /// A handle among the parameters of a kernel that uses textures or surfaces. Anywhere else, it
    /// is the integer that C++ makes it.
    Handle(texture::Kind),
    Array {
        element: TypeId,
        len: u64,
    },
    Struct {
        fields: Vec<Field>,
    },
    Union {
        fields: Vec<Field>,
    },
}

/// A data member, or a base class that has data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// Empty for a base class and for an anonymous struct or union.
    pub name: String,
    pub ty: TypeId,
    /// In bytes; for a bit-field, of the byte that holds its first bit.
    pub offset: u64,
    pub kind: FieldKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FieldKind {
    Member,
    Base,
    /// `width` bits, starting `shift` (below 8) bits into the byte at the field's offset.
    Bits {
        shift: u8,
        width: u8,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Signature {
    /// The qualified C++ name with any template arguments, such as `ops::scale<float, 4>`.
    pub name: String,
    /// The linker's name, unique in an artifact.
    pub symbol: String,
    pub params: Vec<Param>,
    pub location: Option<Location>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    /// Empty when the source gives none.
    pub name: String,
    pub ty: TypeId,
    /// The type as the source spells it, such as `const size_t *`.
    pub spelling: String,
}

impl std::ops::Index<TypeId> for Types {
    type Output = Type;

    fn index(&self, id: TypeId) -> &Type {
        &self.0[id.0 as usize]
    }
}

impl Types {
    /// Where a value of type `ty` holds device pointers, and each pointer's type, by ascending
    /// offset. A union travels as plain bytes, so pointers inside one are not listed.
    pub fn pointers(&self, ty: TypeId) -> Vec<(u64, TypeId)> {
        let shifted = |inner: &[(u64, TypeId)], by: u64| -> Vec<_> {
            inner.iter().map(|&(at, ty)| (at + by, ty)).collect()
        };
        let mut found = match &self[ty].kind {
            TypeKind::Pointer { .. } => vec![(0, ty)],
            TypeKind::Array { element, len } => match self.pointers(*element) {
                inner if inner.is_empty() => inner,
                inner => (0..*len)
                    .flat_map(|index| shifted(&inner, index * self[*element].size))
                    .collect(),
            },
            TypeKind::Struct { fields } => fields
                .iter()
                .flat_map(|field| shifted(&self.pointers(field.ty), field.offset))
                .collect(),
            _ => Vec::new(),
        };
        found.sort_unstable();
        found
    }
}

/// The C++ declaration, without `__global__ void`.
impl std::fmt::Display for Signature {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let params: Vec<_> = self.params.iter().map(Param::to_string).collect();
        write!(f, "{}({})", self.name, params.join(", "))
    }
}

impl std::fmt::Display for Param {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some((before, after)) = self.spelling.split_once(" (*)")
            && !after.contains('>')
        {
            return write!(f, "{before} (*{}){after}", self.name);
        }
        let joined = self.name.is_empty() || self.spelling.ends_with(['*', '&']);
        let gap = if joined { "" } else { " " };
        write!(f, "{}{gap}{}", self.spelling, self.name)
    }
}
