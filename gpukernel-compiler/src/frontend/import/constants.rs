//! Constants as operands.

use super::globals::{function_number, scalar_limbs};
use super::memory::array_alignment;
use super::{Importer, Parts, demangle, one};
use crate::frontend::llvm::{Val, ValueKind};
use crate::ir::{Cast, Error, Mem, ObjectKind, Result, Ty, Value};

const SHARED_ADDRESS_SPACE: u32 = 3;

fn names_shared_memory(constant: Val<'_>) -> bool {
    match constant.kind() {
        ValueKind::LLVMGlobalVariableValueKind => {
            constant.ty().address_space() == Some(SHARED_ADDRESS_SPACE)
        }
        ValueKind::LLVMFunctionValueKind => false,
        _ => constant.operands().any(names_shared_memory),
    }
}

impl<'m> Importer<'_, 'm> {
    pub(super) fn constant(&mut self, value: Val<'m>) -> Result<Parts> {
        use ValueKind::*;
        if let (LLVMConstantExprValueKind, Some(opcode)) = (value.kind(), value.opcode()) {
            return self.operation(value, opcode);
        }
        let types = self.types(value.ty())?;
        let limbs = match value.kind() {
            LLVMGlobalVariableValueKind => return self.global(value).map(one),
            LLVMGlobalAliasValueKind => return self.operand(value, 0),
            LLVMBlockAddressValueKind => return self.unsupported("a computed `goto`"),
            LLVMFunctionValueKind => {
                let number = self.b.i64(function_number(value));
                return Ok(one(self.b.cast(Cast::IntToPtr, number, Ty::PTR)));
            }
            LLVMUndefValueValueKind
            | LLVMPoisonValueKind
            | LLVMConstantPointerNullValueKind
            | LLVMConstantAggregateZeroValueKind => vec![0; types.len()],
            _ if value.is_constant() && value.ty().count().is_some() => {
                let elements = (0..).map_while(|index| value.element(index));
                let parts =
                    elements.map(|element| self.constant(element)).collect::<Result<Vec<_>>>()?;
                return Ok(parts.concat().into());
            }
            _ => match scalar_limbs(value) {
                Some(limbs) => limbs,
                None => return self.unsupported(format_args!("the operand `{}`", value.print())),
            },
        };
        Ok(types.iter().zip(limbs).map(|(&ty, bits)| self.b.constant(ty, bits)).collect())
    }

    fn global(&mut self, global: Val<'m>) -> Result<Value> {
        let data = self.module.data;
        let size = data.size(global.value_type());
        let initial = global.initializer().filter(|_| global.is_anonymous_constant());
        if let Some(initial) = initial.filter(|&initial| names_shared_memory(initial)) {
            // clang fills a local struct from such a constant, but only a kernel knows the address.
            let align = global.alignment().max(data.align(initial.ty()));
            let object = self.b.m.new_object(ObjectKind::Private, size, align);
            let (address, parts) = (self.b.address(object), self.constant(initial)?);
            self.store(address, initial.ty(), &parts, Mem::aligned(align))?;
            return Ok(address);
        }
        let (kind, offset) = if global.ty().address_space() != Some(SHARED_ADDRESS_SPACE) {
            let placed = self.module.globals.place(global, &mut self.pool);
            let (variable, offset) =
                placed.map_err(|message| Error::refused(message, self.b.loc))?;
            (ObjectKind::Variable(variable), offset)
        } else if global.is_declaration() || size == 0 {
            (ObjectKind::DynamicShared, 0)
        } else {
            (ObjectKind::Shared, 0)
        };
        let m = &mut *self.b.m;
        let object = *self.objects.entry(global).or_insert_with(|| {
            let align = global.alignment().max(data.align(global.value_type()));
            let object = match kind {
                ObjectKind::Shared => m.new_object(kind, size, array_alignment(size, align)),
                _ => m.singleton(kind),
            };
            if kind == ObjectKind::DynamicShared {
                m.objects[object].align = m.objects[object].align.max(align);
            }
            if !global.is_anonymous_constant() {
                let name = demangle(&global.name());
                m.objects[object].name = name.rsplit("::").next().unwrap_or_default().into();
            }
            object
        });
        let address = self.b.address(object);
        Ok(self.b.offset(address, offset))
    }
}
