//! The C++ side of a check. The macro spells it out for constant evaluation, and none of that
//! reaches the binary, apart from the chosen overload's artifact.

pub use gpukernel_abi::texture::Kind as Object;

use super::shape::Scalar;

pub struct Type<'a> {
    pub name: &'a str,
    /// The Rust type to suggest for it.
    pub rust: &'a str,
    pub size: usize,
    pub align: u32,
    /// How many pointer slots a value takes.
    pub slots: usize,
    pub kind: Kind<'a>,
}

/// Other types are named by their index.
pub enum Kind<'a> {
    Opaque,
    Scalar(Scalar),
    Enum(&'a [(&'a str, i128)]),
    Pointer(usize, Constness),
    Local(usize),
    Handle(Object),
    Array(usize, usize),
    Struct(&'a [Member<'a>]),
    /// A struct without data.
    Empty,
    Union,
}

#[derive(Clone, Copy)]
pub enum Constness {
    Const,
    Mutable,
    /// LLVM IR does not say.
    Unknown,
}

pub struct Member<'a> {
    /// Empty for a base class and for an anonymous struct or union.
    pub name: &'a str,
    pub ty: usize,
    pub offset: usize,
    /// How many of the struct's pointer slots come before it.
    pub slot: usize,
    /// The shift and the width of a bit-field.
    pub bits: Option<(u8, u8)>,
}

pub struct Overload {
    pub signature: &'static str,
    pub params: &'static [Param<'static>],
    /// The encoded artifact, or why the kernel could not be translated.
    pub artifact: Result<&'static [u8], &'static str>,
}

pub struct Param<'a> {
    /// As the source spells it.
    pub text: &'a str,
    pub ty: usize,
    pub offset: usize,
    /// Its first pointer slot.
    pub slot: usize,
    /// For its slots in order, whether the kernel may write through them.
    pub written: &'a [bool],
}
