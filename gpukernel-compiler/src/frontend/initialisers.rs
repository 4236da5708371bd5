//! Has LLVM unroll the loops by which clang initialises short arrays, as in `int x[4] = {0};` for a
//! member. No `#pragma unroll` can reach those, and each would keep its array in memory.

use inkwell::module::Module;

use super::llvm::{Opcode, Val};

const MOST_ELEMENTS: u64 = 64;

/// Runs before variables leave memory, while only clang's own loops have a phi.
pub fn unroll_short(module: &Module<'_>) {
    for branch in Val::functions(module).flat_map(Val::body) {
        if elements(branch).is_some_and(|count| count <= MOST_ELEMENTS) {
            branch.set_loop_property("llvm.loop.unroll.full");
        }
    }
}

/// The length of the array, if `branch` ends such a loop: `while (++element != start + length)`.
fn elements(branch: Val<'_>) -> Option<u64> {
    let of_kind = |value, opcode| Some(value).filter(|it: &Val<'_>| it.opcode() == Some(opcode));
    let branch = of_kind(branch, Opcode::LLVMBr).filter(|it| it.operand_count() == 3)?;
    let test = of_kind(branch.operand(0), Opcode::LLVMICmp)?;
    let [next, end] = [0, 1].map(|side| of_kind(test.operand(side), Opcode::LLVMGetElementPtr));
    let (next, end) = (next?, end.filter(|it| it.operand_count() == 2)?);
    let element = of_kind(next.operand(0), Opcode::LLVMPHI)?;
    end.operand(1).int_value().filter(|_| element.operands().any(|it| it == next))
}
