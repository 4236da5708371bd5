//! For checked mode: stops LLVM from deleting a faulty access as undefined behaviour, and from
//! making a read that the source does not, which could seem to race.

use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::module::Module;
use inkwell::types::BasicTypeEnum;
use inkwell::values::PointerValue;

/// A function that does nothing, though LLVM cannot know. What it is given stays in memory.
pub const KEEP: &str = "__gk_keep";

pub fn preserve_faults(module: &Module<'_>) {
    let context = module.get_context();
    let pointer = context.ptr_type(AddressSpace::default());
    let signature = context.void_type().fn_type(&[pointer.into()], false);
    let keep = module.add_function(KEEP, signature, None);
    // The second adds no code by itself, but no load in such a function is speculated.
    let attributes = ["null_pointer_is_valid", "sanitize_thread"]
        .map(|name| context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0));
    let builder = context.create_builder();
    for function in module.get_functions() {
        let Some(entry) = function.get_first_basic_block() else {
            continue;
        };
        attributes.iter().for_each(|&it| function.add_attribute(AttributeLoc::Function, it));
        let arrays: Vec<_> = (entry.get_instructions())
            .filter(|inst| inst.get_allocated_type().is_ok_and(is_array_of_numbers))
            .filter_map(|inst| PointerValue::try_from(inst).ok())
            .filter(|array| array.get_type() == pointer)
            .collect();
        let Some(end) = entry.get_terminator() else {
            continue;
        };
        builder.position_before(&end);
        for array in arrays {
            let call = builder.build_call(keep, &[array.into()], "");
            call.expect("the builder has a position");
        }
    }
}

/// Other arrays may hold pointers, which would lose their bounds in memory.
fn is_array_of_numbers(ty: BasicTypeEnum<'_>) -> bool {
    let BasicTypeEnum::ArrayType(array) = ty else {
        return false;
    };
    let element = array.get_element_type();
    element.is_int_type() || element.is_float_type() || is_array_of_numbers(element)
}
