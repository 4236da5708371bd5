//! `threadIdx`, `blockIdx`, `blockDim` and `gridDim`.
//!
//! The headers declare them as variables without a definition, so that they have CUDA's types. A
//! load from one becomes a read of its register, and any other use gets a copy in a local variable.

use inkwell::intrinsics::Intrinsic;
use inkwell::module::Module;
use rustc_hash::FxHashMap;

use super::llvm::{DataLayout, Opcode, TypeKind, Val};

/// Each variable, with its register in PTX.
const VARIABLES: [(&str, &str); 4] =
    [("threadIdx", "tid"), ("blockIdx", "ctaid"), ("blockDim", "ntid"), ("gridDim", "nctaid")];
const AXES: [(u64, &str); 3] = [(0, "x"), (4, "y"), (8, "z")];

/// A constant address within a variable.
struct Place<'m> {
    address: Val<'m>,
    register: &'static str,
    offset: u64,
}

/// Why a kernel is refused if it still names `variable`.
pub fn refusal(variable: &str) -> Option<String> {
    VARIABLES.iter().any(|it| it.0 == variable).then(|| {
        format!(
            "the address of `{variable}` outlives a function that is not inlined; copy its value"
        )
    })
}

/// Makes each load of one coordinate a read of its register.
pub fn read_registers(module: &Module<'_>) {
    for Place { address, register, offset } in places(module) {
        let Some((_, axis)) = AXES.iter().find(|axis| axis.0 == offset) else {
            continue;
        };
        let is_word = |user: &Val<'_>| {
            user.opcode() == Some(Opcode::LLVMLoad) && user.ty().int_bits() == Some(32)
        };
        for load in address.users().filter(is_word).collect::<Vec<_>>() {
            load.replace_uses(load.insert_call(reader(module, register, axis), &[]));
        }
    }
}

/// Gives each function that still names a variable a copy of its own. Returns whether there was any.
///
/// This comes after inlining, so that a reference which a helper returns outlives the helper. A
/// function that stays a call and may hand the address back gets no copy, and import refuses it.
pub fn copy_the_rest(module: &Module<'_>, kernels: &[&str]) -> bool {
    read_registers(module);
    let places: FxHashMap<_, _> = (places(module).into_iter())
        .filter(|place| place.address.ty().address_space() == Some(0))
        .map(|place| (place.address, place))
        .collect();
    let mut copied = false;
    for function in Val::functions(module).filter(|_| !places.is_empty()) {
        let uses = function.body().flat_map(|inst| {
            let operands = (0..).zip(inst.operands());
            operands
                .filter_map(|(index, it)| Some((index, places.get(&it)?)))
                .map(move |it| (inst, it))
        });
        let uses: Vec<_> = uses.collect();
        let Some(first) = function.body().next() else {
            continue;
        };
        let is_kernel = kernels.contains(&&*function.name());
        let mut copies = FxHashMap::default();
        for (inst, (index, place)) in uses {
            if !is_kernel && escapes(inst) {
                continue;
            }
            let copy = *copies.entry(place.register).or_insert_with(|| {
                let read = |(_, axis)| first.insert_call(reader(module, place.register, axis), &[]);
                first.insert_local(&AXES.map(read))
            });
            inst.set_operand(index, first.insert_offset(copy, place.offset));
            copied = true;
        }
    }
    copied
}

/// Whether an address that `inst` is given may be stored or returned.
fn escapes(inst: Val<'_>) -> bool {
    let (mut seen, mut pending) = (vec![inst], vec![inst]);
    while let Some(user) = pending.pop() {
        match user.opcode() {
            Some(Opcode::LLVMLoad | Opcode::LLVMICmp) => {}
            Some(Opcode::LLVMCall) if user.ty().address_space().is_none() => {}
            Some(
                Opcode::LLVMCall | Opcode::LLVMGetElementPtr | Opcode::LLVMSelect | Opcode::LLVMPHI,
            ) => {
                let fresh: Vec<_> = user.users().filter(|next| !seen.contains(next)).collect();
                seen.extend(&fresh);
                pending.extend(fresh);
            }
            _ => return true,
        }
    }
    false
}

fn places<'m>(module: &'m Module<'_>) -> Vec<Place<'m>> {
    let variable = |address: Val<'m>| {
        let (_, register) = VARIABLES.iter().find(|it| it.0 == address.name())?;
        address.is_declaration().then_some(Place { address, register, offset: 0 })
    };
    let data = DataLayout::of(module);
    let mut pending: Vec<_> = Val::globals(module).filter_map(variable).collect();
    let mut found = Vec::new();
    while let Some(place) = pending.pop() {
        for address in place.address.users().filter(|user| user.is_constant()) {
            let step = match address.opcode() {
                Some(Opcode::LLVMAddrSpaceCast) => Some(0),
                Some(Opcode::LLVMGetElementPtr) => distance(data, address),
                _ => None,
            };
            let moved = |step| Place { address, offset: place.offset.wrapping_add(step), ..place };
            pending.extend(step.map(moved));
        }
        found.push(place);
    }
    found
}

/// The bytes that a constant `getelementptr` adds.
fn distance<'m>(data: DataLayout<'m>, gep: Val<'m>) -> Option<u64> {
    let mut ty = gep.gep_source_type();
    let mut bytes = gep.operand(1).int_value()?.wrapping_mul(data.size(ty));
    for index in gep.operands().skip(2) {
        let index = index.int_value()?;
        bytes = bytes.wrapping_add(match ty.kind() {
            TypeKind::LLVMStructTypeKind => data.offset(ty, index),
            _ => index.wrapping_mul(data.size(ty.element(index))),
        });
        ty = ty.element(index);
    }
    Some(bytes)
}

fn reader<'m>(module: &'m Module<'_>, register: &str, axis: &str) -> Val<'m> {
    let name = format!("llvm.nvvm.read.ptx.sreg.{register}.{axis}");
    let declared = Intrinsic::find(&name).and_then(|it| it.get_declaration(module, &[]));
    declared.and(Val::function(module, &name)).expect("LLVM knows PTX's special registers")
}
