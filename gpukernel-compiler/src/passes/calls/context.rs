//! Passes each function what only the kernel can name: the indices of its thread and block, its
//! arguments, and all memory but the function's own variables.
//!
//! So a lowering needs to know nothing of called functions, even to give them `threadIdx`.
//!
//! Needs simplified IR without recursion, whose pointers have known spaces. Guarantees that no
//! `Stack` object is left, and that one function alone names each object.

use rustc_hash::FxHashSet;

use crate::analysis::Calls;
use crate::ir::*;

pub fn run(m: &mut Module) {
    with_variables(m, &FxHashSet::default());
}

/// Also makes `moved`, which are variables of called functions, into the kernel's.
pub fn with_variables(m: &mut Module, moved: &FxHashSet<ObjectId>) {
    let calls = Calls::new(m);
    // The operation that gives each parameter that a function has gained.
    let mut needs = m.functions.with(Vec::<(Op, Value)>::new());
    for function in calls.bottom_up() {
        let mut own = Vec::<(Op, Value)>::new();
        let mut obtain = |b: &mut Builder<'_>, op: &Op, ty: Ty| {
            if function == Module::KERNEL {
                return b.value(op.clone(), &[], ty);
            }
            let known = own.iter().find(|(other, param)| other == op && b.ty(*param) == ty);
            known.map(|&(_, param)| param).unwrap_or_else(|| {
                let param = b.m.new_value(ty);
                own.push((op.clone(), param));
                param
            })
        };
        for block in m.body(function) {
            m.rewrite_block(block, |b, mut inst| {
                let is_context = match inst.op {
                    Op::Special(_) | Op::Argument(_) | Op::PointerArgument(_) => true,
                    Op::Address(object) => !calls.is_local(b.m, object) || moved.contains(&object),
                    _ => false,
                };
                if is_context && function != Module::KERNEL {
                    let value = obtain(b, &inst.op, b.ty(inst.results[0]));
                    return b.define(inst.results[0], value);
                }
                for (op, param) in inst.op.callee().into_iter().flat_map(|callee| &needs[callee]) {
                    inst.args.push(obtain(b, op, b.ty(*param)));
                }
                b.push(inst);
            });
        }
        let entry = m.functions[function].entry;
        m.blocks[entry].params.extend(own.iter().map(|&(_, param)| param));
        needs[function] = own;
    }
    for object in m.objects.iter_mut().filter(|object| object.kind == ObjectKind::Stack) {
        object.kind = ObjectKind::Private;
    }
}
