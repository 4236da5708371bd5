//! What a Rust type looks like, in a form that constant evaluation can compare with a C++ type.

use gpukernel_abi::texture;

#[derive(Debug, PartialEq)]
pub struct Shape {
    /// As Rust spells it, with `{}` for the element of a view.
    pub name: &'static str,
    pub size: usize,
    pub kind: Kind,
    /// Whether it has bytes that belong to no field.
    pub has_padding: bool,
    /// Whether it holds a union that some field does not fill.
    pub has_unset_bytes: bool,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Scalar(Scalar),
    /// The names and values of an enum without fields.
    Enum(&'static [(&'static str, i128)]),
    /// Memory that a launch binds to a pointer. `NULL` has no element.
    View(Option<&'static Shape>, Grant),
    /// A `DevicePtr` to values of this size. Their shape may contain this one.
    Address(usize),
    /// `Arg::local` has no element.
    Local(Option<&'static Shape>),
    /// A texture or a surface, with its texel unless that is erased.
    Handle(Option<&'static Shape>, texture::Kind),
    Array(&'static Shape, usize),
    /// A `DeviceCopy` struct.
    Struct(&'static [Field]),
    /// A `KernelArg` struct or `Arg::fields`, whose own offsets do not matter.
    Flattened(&'static [Field]),
    Union(&'static [Field]),
    /// A type that implements `DeviceCopy` by hand.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool,
    Signed,
    Unsigned,
    /// Only in C++: plain `char` or an enum.
    AnySign,
    /// Only in LLVM IR, where a `bool` is one too.
    Signless,
    Float,
    Half,
    BFloat16,
}

/// What a view lets a kernel do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grant {
    Read,
    ReadOrWrite,
    /// A declared `&mut [T]`, which also claims that the C++ pointer is not to `const`.
    Write,
}

#[derive(Debug, PartialEq)]
pub struct Field {
    /// Empty in `Arg::fields`.
    pub name: &'static str,
    pub offset: usize,
    pub shape: &'static Shape,
}

/// The size of the largest field.
pub(super) const fn largest(mut fields: &[Field]) -> usize {
    let mut most = 0;
    while let [field, rest @ ..] = fields {
        if field.shape.size > most {
            most = field.shape.size;
        }
        fields = rest;
    }
    most
}

impl Shape {
    pub const fn of<T>(name: &'static str, kind: Kind) -> Self {
        Self::new(name, size_of::<T>(), kind)
    }

    pub(crate) const fn new(name: &'static str, size: usize, kind: Kind) -> Self {
        let (mut has_padding, mut has_unset_bytes) = (false, false);
        match kind {
            Kind::Array(element, 1..) => {
                (has_padding, has_unset_bytes) = (element.has_padding, element.has_unset_bytes);
            }
            Kind::Struct(mut fields) => {
                let mut filled = 0;
                while let [Field { shape, .. }, rest @ ..] = fields {
                    filled += shape.size;
                    has_padding |= shape.has_padding;
                    has_unset_bytes |= shape.has_unset_bytes;
                    fields = rest;
                }
                has_padding |= filled < size;
            }
            Kind::Union(mut fields) => {
                let filled = largest(fields);
                has_padding = filled < size;
                while let [Field { shape, .. }, rest @ ..] = fields {
                    has_unset_bytes |= shape.size < filled || shape.has_padding;
                    has_unset_bytes |= shape.has_unset_bytes;
                    fields = rest;
                }
            }
            _ => {}
        }
        Self { name, size, kind, has_padding, has_unset_bytes }
    }

    pub const fn array(element: &'static Self, len: usize) -> Self {
        Self::new("", element.size * len, Kind::Array(element, len))
    }

    pub const fn view(name: &'static str, element: &'static Self, grant: Grant) -> Self {
        Self::of::<u64>(name, Kind::View(Some(element), grant))
    }

    /// Whether a value travels as its own bytes.
    pub const fn is_bytes(&self) -> bool {
        match self.kind {
            Kind::Scalar(Scalar::Bool) => false,
            Kind::Enum(_) | Kind::View(..) | Kind::Local(_) | Kind::Flattened(_) => false,
            Kind::Handle(..) => false,
            Kind::Array(element, _) => element.is_bytes(),
            Kind::Scalar(_) | Kind::Address(_) | Kind::Struct(_) => true,
            Kind::Union(_) | Kind::Opaque => true,
        }
    }

    /// How many `Step`s it takes to write a value.
    pub const fn steps(&self) -> usize {
        match self.kind {
            _ if self.is_bytes() => (self.size != 0) as usize,
            Kind::Array(element, len) => element.steps() * len,
            Kind::Flattened(mut fields) => {
                let mut steps = 0;
                while let [field, rest @ ..] = fields {
                    steps += field.shape.steps();
                    fields = rest;
                }
                steps
            }
            _ => 1,
        }
    }

    /// The field of a struct that wraps a single one.
    pub(super) const fn wrapped(&self) -> Option<&'static Field> {
        let (Kind::Struct(mut fields) | Kind::Flattened(mut fields)) = self.kind else {
            return None;
        };
        let mut found = None;
        while let [field, rest @ ..] = fields {
            if field.shape.steps() != 0 && found.replace(field).is_some() {
                return None;
            }
            fields = rest;
        }
        found
    }
}
