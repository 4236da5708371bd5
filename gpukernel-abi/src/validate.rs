//! Checks a decoded artifact, so that whoever reads it may index without checking. It holds that:
//!
//! - every type, slot and variable index is in range;
//! - only pointers refer to a type at the same or a later index, and walking a type's fields and
//!   elements takes bounded time and stack;
//! - every member, element, parameter, slot and relocation lies within what holds it.

use crate::convention::header;
use crate::{
    Artifact, DriverArg, Field, FieldKind, Kernel, Program, Signature, Target, Type, TypeId,
    TypeKind, Variable, texture,
};

const POINTER_BYTES: u64 = 8;
/// Far above the 32 KiB of parameters that CUDA allows.
const MOST_BLOCK_BYTES: u32 = 1 << 24;
const MOST_DEPTH: u32 = 512;
const MOST_PARTS: u64 = 1 << 24;

type Checked<T = ()> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn fits(offset: impl Into<u64>, size: u64, whole: impl Into<u64>) -> bool {
    (offset.into().checked_add(size)).is_some_and(|end| end <= whole.into())
}

/// What a walk over one type meets.
#[derive(Clone, Copy, Default)]
struct Extent {
    size: u64,
    depth: u32,
    /// Its fields at any depth, with an array's element counted once.
    parts: u64,
    pointers: u64,
}

impl Extent {
    fn include(&mut self, part: Self, count: u64) {
        self.depth = self.depth.max(part.depth + 1);
        self.parts = self.parts.saturating_add(part.parts + 1);
        self.pointers = (self.pointers).saturating_add(part.pointers.saturating_mul(count));
    }
}

struct Validator<'a> {
    artifact: &'a Artifact,
    /// Of the types checked so far.
    extents: Vec<Extent>,
}

impl Artifact {
    /// The error names the item that is wrong, and how.
    pub fn validate(&self) -> Result<(), String> {
        let mut validator = Validator { artifact: self, extents: Vec::new() };
        let of = |what: &str, name: &str, why| format!("{what} `{name}` {why}");
        for ty in &self.types.0 {
            let extent = validator.ty(ty).map_err(|why| of("type", &ty.name, why))?;
            validator.extents.push(extent);
        }
        for kernel in &self.kernels {
            (validator.kernel(kernel)).map_err(|why| of("kernel", &kernel.signature.name, why))?;
        }
        for signature in self.refused.iter().map(|refusal| &refusal.signature) {
            (validator.signature(signature)).map_err(|why| of("kernel", &signature.name, why))?;
        }
        for variable in &self.variables {
            (validator.variable(variable)).map_err(|why| of("variable", &variable.symbol, why))?;
        }
        Ok(())
    }
}

impl Validator<'_> {
    fn extent(&self, ty: TypeId) -> Checked<Extent> {
        (self.extents.get(ty.0 as usize).copied())
            .ok_or("holds a type that does not come before it")
    }

    fn ty(&self, ty: &Type) -> Checked<Extent> {
        let mut extent = Extent { size: ty.size, ..Extent::default() };
        match &ty.kind {
            TypeKind::Pointer { pointee, .. } | TypeKind::LocalPointer { pointee } => {
                let exists = (pointee.0 as usize) < self.artifact.types.0.len();
                require(exists, "points to no type")?;
                require(ty.size == POINTER_BYTES, "is a pointer of the wrong size")?;
                extent.pointers = 1;
            }
            TypeKind::Handle(_) => require(ty.size == 8, "is a handle of the wrong size")?,
            &TypeKind::Array { element, len } => {
                let element = self.extent(element)?;
                let size = element.size.checked_mul(len);
                require(size.is_some_and(|size| size <= ty.size), "is smaller than its elements")?;
                extent.include(element, len.max(1));
            }
            TypeKind::Struct { fields } | TypeKind::Union { fields } => {
                for field in fields {
                    extent.include(self.field(field, ty.size)?, 1);
                }
            }
            _ => {}
        }
        let is_walkable = extent.depth <= MOST_DEPTH && extent.parts <= MOST_PARTS;
        require(is_walkable, "is nested too deeply")?;
        Ok(extent)
    }

    fn field(&self, field: &Field, whole: u64) -> Checked<Extent> {
        let extent = self.extent(field.ty)?;
        let size = match field.kind {
            FieldKind::Member => extent.size,
            // A base's tail padding and virtual bases need not be where its own size puts them.
            FieldKind::Base => 0,
            FieldKind::Bits { shift, width } => {
                require(shift < 8, "has a bit-field that starts past its byte")?;
                (u64::from(shift) + u64::from(width)).div_ceil(8)
            }
        };
        require(fits(field.offset, size, whole), "has a field past its end")?;
        Ok(extent)
    }

    fn signature(&self, signature: &Signature) -> Checked {
        signature.params.iter().try_for_each(|param| {
            let extent = self.extent(param.ty).or(Err("has a parameter of no type"))?;
            require(extent.pointers <= MOST_PARTS, "has too many pointers")
        })
    }

    fn kernel(&self, kernel: &Kernel) -> Checked {
        let (params, layout) = (&kernel.signature.params, &kernel.layout);
        self.signature(&kernel.signature)?;
        let is_sized = (header::SIZE..=MOST_BLOCK_BYTES).contains(&layout.size)
            && layout.size.is_multiple_of(8);
        require(is_sized, "has an argument block of an impossible size")?;
        require(layout.params.len() == params.len(), "does not place each parameter once")?;
        for (param, &offset) in params.iter().zip(&layout.params) {
            let inside = fits(offset, self.extent(param.ty)?.size, layout.size);
            require(inside, "has a parameter outside its argument block")?;
        }
        let mut words = (layout.pointers.iter())
            .flat_map(|slot| [Some(slot.offset), slot.length_offset, slot.before_offset])
            .flatten();
        let inside = words.all(|offset| fits(offset, POINTER_BYTES, layout.size));
        require(inside, "has a pointer outside its argument block")?;
        let ascending = layout.pointers.is_sorted_by(|a, b| a.offset < b.offset);
        require(ascending, "lists its pointers out of order")?;
        let has = |slot: u32| (slot as usize) < layout.pointers.len();
        let is_placed = |slot: &texture::Slot| {
            fits(slot.handle, 8, layout.size)
                && fits(slot.descriptor, size_of::<texture::Descriptor>() as u64, layout.size)
                && has(slot.pointer)
        };
        let inside = layout.textures.iter().all(is_placed)
            && (layout.texture_table.iter())
                .all(|table| fits(table.len, 8, layout.size) && has(table.pointer));
        require(inside, "has a texture outside its argument block")?;
        (kernel.programs.iter()).try_for_each(|program| self.program(kernel, program))
    }

    fn program(&self, kernel: &Kernel, program: &Program) -> Checked {
        require(!program.entry.contains('\0'), "has an impossible entry name")?;
        let layout = &kernel.layout;
        let exists = |arg: &DriverArg| match *arg {
            DriverArg::Pointer(slot) => (slot as usize) < layout.pointers.len(),
            DriverArg::Variable(index, _) => (index as usize) < self.artifact.variables.len(),
            DriverArg::LocalParam(offset) => fits(offset, POINTER_BYTES, layout.size),
            _ => true,
        };
        require(program.args.iter().all(exists), "takes an argument that does not exist")?;
        let scratches =
            (program.args.iter()).filter(|arg| matches!(arg, DriverArg::Scratch { .. })).count();
        let allowed = usize::from(program.target == Target::Cpu);
        require(scratches <= allowed, "takes scratch memory that it cannot have")
    }

    fn variable(&self, variable: &Variable) -> Checked {
        if let Some((_, ty)) = variable.declared {
            let extent = self.extent(ty).or(Err("has no type"))?;
            require(extent.size <= variable.size, "is smaller than its type")?;
        }
        variable.relocations.iter().try_for_each(|relocation| {
            let exists = (relocation.target as usize) < self.artifact.variables.len();
            require(exists, "points to no variable")?;
            let inside = fits(relocation.offset, POINTER_BYTES, variable.size);
            require(inside, "has a pointer past its end")
        })
    }
}
