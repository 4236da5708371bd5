//! Lays out the module's variables and constant data in the artifact's buffers.
//!
//! A named variable has a buffer to itself, so that separately compiled kernels of one source can
//! share it. Data whose address means nothing is pooled: one buffer for what a kernel's code
//! names, and one for what a variable's initial value names.

use gpukernel_abi::{Compressed, Relocation, TypeId, Variable};
use rustc_hash::FxHashMap;

use super::demangle;
use crate::frontend::indices;
use crate::frontend::llvm::{DataLayout, Opcode, TypeKind, Val, ValueKind};

/// NVVM's address space for `__constant__`.
const CONSTANT: u32 = 4;

/// A variable's index and a byte offset into it.
type Place = (u32, u64);

pub struct Globals<'m> {
    data: DataLayout<'m>,
    buffers: Vec<Buffer>,
    named: FxHashMap<Val<'m>, Result<u32, String>>,
}

#[derive(Default)]
struct Buffer {
    symbol: String,
    declared: Option<(String, TypeId)>,
    size: u64,
    initial: Vec<u8>,
    relocations: Vec<Relocation>,
    constant: bool,
    managed: bool,
}

pub struct Pool<'m> {
    symbol: String,
    variable: Option<u32>,
    offsets: FxHashMap<Val<'m>, u64>,
}

impl Pool<'_> {
    pub fn new(owner: &str) -> Self {
        Self { symbol: format!("{owner}.data"), variable: None, offsets: FxHashMap::default() }
    }
}

impl<'m> Globals<'m> {
    pub fn new(data: DataLayout<'m>) -> Self {
        Self { data, buffers: Vec::new(), named: FxHashMap::default() }
    }

    /// Lets the host reach a variable. One whose initial value cannot be translated stays hidden,
    /// and refuses the kernels that use it.
    pub fn declare(&mut self, global: Val<'m>, name: String, ty: TypeId) {
        if let Ok(index) = self.own_buffer(global) {
            self.buffers[index as usize].declared = Some((name, ty));
            self.buffers[index as usize].constant = global.ty().address_space() == Some(CONSTANT);
            self.buffers[index as usize].managed = global.is_managed();
        }
    }

    pub fn size(&self, variable: u32) -> u64 {
        self.buffers[variable as usize].size
    }

    pub fn is_constant(&self, variable: u32) -> bool {
        self.buffers[variable as usize].constant
    }

    pub fn finish(self) -> Vec<Variable> {
        let variable =
            |Buffer { symbol, declared, size, initial, relocations, constant, managed }| Variable {
                symbol,
                declared,
                size,
                initial: Compressed::new(&initial),
                relocations,
                constant,
                managed,
            };
        self.buffers.into_iter().map(variable).collect()
    }

    fn new_buffer(&mut self, symbol: String, size: u64) -> u32 {
        self.buffers.push(Buffer { symbol, size, ..Buffer::default() });
        self.buffers.len() as u32 - 1
    }

    pub(super) fn place(&mut self, global: Val<'m>, pool: &mut Pool<'m>) -> Result<Place, String> {
        let Some(initial) = global.initializer().filter(|_| global.is_anonymous_constant()) else {
            return Ok((self.own_buffer(global)?, 0));
        };
        let variable =
            *pool.variable.get_or_insert_with(|| self.new_buffer(pool.symbol.clone(), 0));
        if let Some(&offset) = pool.offsets.get(&global) {
            return Ok((variable, offset));
        }
        let align = global.alignment().max(self.data.align(initial.ty()));
        let size = &mut self.buffers[variable as usize].size;
        let offset = size.next_multiple_of(align.into());
        *size = offset + self.data.size(initial.ty());
        pool.offsets.insert(global, offset);
        self.write(initial, (variable, offset), pool)?;
        Ok((variable, offset))
    }

    fn own_buffer(&mut self, global: Val<'m>) -> Result<u32, String> {
        if let Some(known) = self.named.get(&global) {
            return known.clone();
        }
        let name = global.name();
        let Some(initial) = global.initializer() else {
            indices::refusal(&name).map_or(Ok(()), Err)?;
            return Err(format!(
                "the variable `{}` is declared but not defined in this file",
                demangle(&name)
            ));
        };
        let index = self.new_buffer(name.to_string(), self.data.size(initial.ty()));
        self.named.insert(global, Ok(index));
        let outcome = self.write(initial, (index, 0), &mut Pool::new(&name)).map(|()| index);
        self.named.insert(global, outcome.clone());
        outcome
    }

    fn write(
        &mut self,
        value: Val<'m>,
        (variable, at): Place,
        pool: &mut Pool<'m>,
    ) -> Result<(), String> {
        use ValueKind::*;
        let ty = value.ty();
        let limbs = match (value.kind(), ty.count()) {
            (
                LLVMUndefValueValueKind
                | LLVMPoisonValueKind
                | LLVMConstantPointerNullValueKind
                | LLVMConstantAggregateZeroValueKind,
                _,
            ) => return Ok(()),
            (_, Some(count)) => {
                return (0..count).try_for_each(|index| {
                    let element = value.element(index).ok_or_else(|| unsupported(value))?;
                    self.write(element, (variable, at + self.data.offset(ty, index)), pool)
                });
            }
            (LLVMConstantIntValueKind | LLVMConstantFPValueKind, _) => {
                scalar_limbs(value).ok_or_else(|| unsupported(value))?
            }
            _ => {
                let (target, addend) = self.address(value, pool)?;
                let relocation = target.map(|target| Relocation { offset: at, target });
                self.buffers[variable as usize].relocations.extend(relocation);
                vec![addend]
            }
        };
        let (at, size) = (at as usize, self.data.size(ty) as usize);
        let initial = &mut self.buffers[variable as usize].initial;
        initial.resize(initial.len().max(at + size), 0);
        let bytes = limbs.into_iter().flat_map(u64::to_le_bytes);
        initial[at..at + size].iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
        Ok(())
    }

    /// The variable whose address a constant is relative to, if any, and what is added to that.
    fn address(
        &mut self,
        value: Val<'m>,
        pool: &mut Pool<'m>,
    ) -> Result<(Option<u32>, u64), String> {
        use Opcode::*;
        if self.data.size(value.ty()) != 8 {
            return Err(unsupported(value));
        }
        match (value.kind(), value.opcode()) {
            (ValueKind::LLVMFunctionValueKind, _) => Ok((None, function_number(value))),
            (ValueKind::LLVMGlobalVariableValueKind, _)
                if value.ty().address_space() != Some(3) =>
            {
                self.place(value, pool).map(|(variable, offset)| (Some(variable), offset))
            }
            (ValueKind::LLVMConstantPointerNullValueKind, _) => Ok((None, 0)),
            (ValueKind::LLVMGlobalAliasValueKind, _)
            | (_, Some(LLVMBitCast | LLVMAddrSpaceCast | LLVMPtrToInt | LLVMIntToPtr)) => {
                self.address(value.operand(0), pool)
            }
            (_, Some(LLVMGetElementPtr)) => {
                let (target, base) = self.address(value.operand(0), pool)?;
                let offset = element_offset(self.data, value).ok_or_else(|| unsupported(value))?;
                Ok((target, base.wrapping_add(offset)))
            }
            _ => value.int_value().map(|number| (None, number)).ok_or_else(|| unsupported(value)),
        }
    }
}

fn unsupported(value: Val<'_>) -> String {
    if value.kind() == ValueKind::LLVMBlockAddressValueKind {
        return "a computed `goto` is not supported".to_owned();
    }
    format!("the initial value `{}` is not supported", value.print())
}

fn element_offset<'m>(data: DataLayout<'m>, gep: Val<'m>) -> Option<u64> {
    let mut ty = gep.gep_source_type();
    let mut offset = 0u64;
    for (position, index) in gep.operands().enumerate().skip(1) {
        let index = crate::ir::signed(index.int_value()?, index.ty().int_bits()?) as u64;
        let outer = ty;
        if position > 1 {
            ty = outer.element(index);
        }
        offset = offset.wrapping_add(match outer.kind() {
            TypeKind::LLVMStructTypeKind if position > 1 => data.offset(outer, index),
            _ => index.wrapping_mul(data.size(ty)),
        });
    }
    Some(offset)
}

/// What a pointer to a function holds. It depends on the symbol alone, so that every kernel of a
/// source agrees on it. It is even, because C++ marks virtual member pointers by the low bit.
pub fn function_number(function: Val<'_>) -> u64 {
    let hash = blake3::hash(function.name().as_bytes());
    let bytes = hash.as_bytes().first_chunk().expect("a hash has 32 bytes");
    (u64::from_le_bytes(*bytes) >> 5 | 1) << 1
}

/// The bits of an integer or float constant, 64 at a time, low first.
pub fn scalar_limbs(value: Val<'_>) -> Option<Vec<u64>> {
    if value.kind() == ValueKind::LLVMConstantFPValueKind {
        let bits = match value.ty().kind() {
            TypeKind::LLVMHalfTypeKind | TypeKind::LLVMBFloatTypeKind => 16,
            TypeKind::LLVMFloatTypeKind => 32,
            TypeKind::LLVMDoubleTypeKind => 64,
            _ => return None,
        };
        return Some(vec![value.float_bits(bits)?]);
    }
    if let Some(narrow) = value.int_value() {
        return Some(vec![narrow]);
    }
    // The C API has no getter for a wider constant, but prints it as `i128 -123`.
    let bits = value.ty().int_bits()?;
    let number: num_bigint::BigInt = value.print().split_once(' ')?.1.parse().ok()?;
    let mask = (num_bigint::BigInt::from(1) << bits) - 1;
    let unsigned: num_bigint::BigInt = number & mask;
    let mut limbs = unsigned.to_u64_digits().1;
    limbs.resize(bits.div_ceil(64) as usize, 0);
    Some(limbs)
}
