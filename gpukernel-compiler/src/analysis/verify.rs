//! Checks the IR's invariants.
//!
//! At every stage:
//! - No edge leads to an entry, and an edge passes one value for each parameter of its target.
//! - A value is defined once, and each instruction's operands have the types that it expects. A
//!   built-in or a prelude function exists, and is given the types that it declares.
//! - Only elementwise operations, plain accesses and [`Simd`] have vectors, and none of pointers.
//! - No block or value belongs to two functions.
//! - A call fits its function's parameters and `Return`s. The kernel has neither, and is not called.
//!
//! In [`Stage::Ssa`], a definition also dominates each use. A lowering gives that up: it suspends
//! and resumes threads through a common dispatcher, and a value simply keeps what it was last
//! given. [`Stage::Legal`] holds only what the emitter can print without deciding anything: no
//! generic pointer, no sync point, and only OpenCL's own atomics. A called function is not
//! recursive, does not end its thread, and names nothing but its own variables.

use gpukernel_abi::texture::DESCRIPTOR_WORDS;

use super::{Calls, Cfg, Defs};
use crate::ir::*;
use crate::prelude::{self, Signature};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Ssa,
    Legal,
}

/// A module that has passed [`Stage::Legal`].
pub struct Legal(Module);

impl Legal {
    pub fn new(m: Module) -> Result<Self> {
        verify(&m, Stage::Legal)?;
        Ok(Self(m))
    }

    pub fn module(&self) -> &Module {
        &self.0
    }
}

pub fn verify(m: &Module, stage: Stage) -> Result<()> {
    check_functions(m, stage)?;
    let cfg = Cfg::whole(m);
    let defs = Defs::new(m, &cfg);
    let mut seen = m.values.with(false);
    for &id in &cfg.order {
        let block = &m.blocks[id];
        let fail = |what: &str| Err(Error::Internal(format!("b{}: {what}", id.0)));
        let usable = |value: Value, seen: &Table<Value, bool>| match defs.block(value) {
            None => m.constant_of(value).is_some(),
            Some(home) if stage == Stage::Legal => cfg.owner[home] == cfg.owner[id],
            Some(home) => seen[value] && cfg.dominates(home, id),
        };
        let define = |values: &[Value], seen: &mut Table<Value, bool>| {
            values.iter().all(|&value| !std::mem::replace(&mut seen[value], true))
        };
        if !define(&block.params, &mut seen) {
            return fail("a parameter is defined twice");
        }
        for inst in &block.insts {
            let problem = if !inst.args.iter().all(|&arg| usable(arg, &seen)) {
                "an operand is not defined"
            } else if !define(&inst.results, &mut seen) {
                "a result is defined twice"
            } else if !well_typed(m, inst, stage) {
                "wrong types"
            } else if !has_vectors_in_place(m, inst) {
                "misplaced vector"
            } else if stage == Stage::Legal && !legal(m, inst) {
                "not lowered"
            } else {
                continue;
            };
            return fail(&format!("{problem}: {}", m.inst_text(inst)));
        }
        if !block.term.operands().all(|arg| usable(arg, &seen)) {
            return fail("an operand of the terminator is not defined");
        }
        if !well_formed(m, &block.term, stage) {
            return fail("malformed terminator");
        }
    }
    Ok(())
}

fn check_functions(m: &Module, stage: Stage) -> Result<()> {
    let fail =
        |function: FunctionId, what: &str| Err(Error::Internal(format!("f{}: {what}", function.0)));
    let mut owned = m.blocks.with(false);
    // The first list of results that was met for each function, in a call or a `Return`.
    let mut results: Table<FunctionId, Option<&[Value]>> = m.functions.with(None);
    for function in m.functions.ids() {
        for id in m.body(function) {
            let block = &m.blocks[id];
            if std::mem::replace(&mut owned[id], true) {
                return fail(function, "a block belongs to another function too");
            }
            if block.term.successors().any(|next| next == m.functions[function].entry) {
                return fail(function, "an edge leads to the entry");
            }
            let calls = block.insts.iter().filter_map(|it| Some((it.op.callee()?, &it.results)));
            let returns = (block.term.flow == Flow::Return).then_some((function, &block.term.args));
            for (callee, values) in calls.chain(returns) {
                if callee == Module::KERNEL {
                    return fail(function, "the kernel is called, or returns");
                }
                if !all_same(m, results[callee].get_or_insert(values), values, stage) {
                    return fail(callee, "its calls and returns have different results");
                }
            }
        }
    }
    if stage == Stage::Legal {
        check_legal_calls(m)?;
    }
    match m.params(Module::KERNEL)[..] {
        [] => Ok(()),
        _ => fail(Module::KERNEL, "the kernel's entry has parameters"),
    }
}

fn check_legal_calls(m: &Module) -> Result<()> {
    let calls = Calls::new(m);
    let needs_kernel = |inst: &Inst| match inst.op {
        Op::Special(_) | Op::Argument(_) | Op::PointerArgument(_) => true,
        Op::Address(object) => !calls.is_local(m, object),
        _ => false,
    };
    for group in calls.groups.iter().filter(|group| group[0] != Module::KERNEL) {
        let problem = if calls.is_recursive(group) {
            "is recursive"
        } else if m.body(group[0]).iter().any(|&block| m.blocks[block].term.flow == Flow::Exit) {
            "ends its thread"
        } else if m.body_insts(group[0]).any(needs_kernel) {
            "names what only the kernel can"
        } else {
            continue;
        };
        return Err(Error::Internal(format!("f{} {problem}", group[0].0)));
    }
    Ok(())
}

fn all_same(m: &Module, a: &[Value], b: &[Value], stage: Stage) -> bool {
    let fits = |(&a, &b)| same(m.ty(a), m.ty(b), stage) && m.is_vector(a) == m.is_vector(b);
    a.len() == b.len() && a.iter().zip(b).all(fits)
}

/// Before the `spaces` pass, pointers of any spaces may meet.
fn same(a: Ty, b: Ty, stage: Stage) -> bool {
    a == b || (stage == Stage::Ssa && a.space().is_some() && b.space().is_some())
}

fn well_formed(m: &Module, term: &Terminator, stage: Stage) -> bool {
    let shape = match (&term.flow, &m.types(&term.args)[..], term.edges.len()) {
        (Flow::Exit, [], 0) | (Flow::Jump, [], 1) | (Flow::Branch, [Ty::Bool], 2) => true,
        (Flow::Switch(keys), [ty], edges) => ty.is_int() && edges == keys.len() + 1,
        (Flow::Return, _, 0) => true,
        _ => false,
    };
    let matches = |edge: &Edge| all_same(m, &m.blocks[edge.target].params, &edge.args, stage);
    shape && term.args.iter().all(|&arg| !m.is_vector(arg)) && term.edges.iter().all(matches)
}

fn well_typed(m: &Module, inst: &Inst, stage: Stage) -> bool {
    use Ty::{Bool, I32, I64, Ptr};
    let same = |a: &Ty, b: &Ty| same(*a, *b, stage);
    let vector = |lanes: &[Ty]| {
        lanes.len().is_power_of_two() && lanes.iter().all(|ty| *ty != Bool && same(ty, &lanes[0]))
    };
    match (&inst.op, &m.types(&inst.args)[..], &m.types(&inst.results)[..]) {
        (Op::Copy, [a], [r]) => same(a, r),
        (Op::Int(op), [a, b], [r]) => {
            let logic = matches!(op, IntOp::And | IntOp::Or | IntOp::Xor);
            a == b && a == r && a.is_int() && (logic || *a != Bool)
        }
        (Op::Float { .. }, [a, b], [r]) => a == b && a == r && a.is_float(),
        (Op::Negate, [a], [r]) => a == r && a.is_float(),
        (Op::Compare(_), [a, b], [Bool]) => same(a, b) && !a.is_float(),
        (Op::FloatCompare(_), [a, b], [Bool]) => a == b && a.is_float(),
        (Op::Select, [Bool, a, b], [r]) => same(a, b) && same(a, r),
        (Op::Cast(cast), [a], [r]) => match cast {
            Cast::Resize => (a.is_int() && r.is_int()) || (a.is_float() && r.is_float()),
            Cast::SignExtend => a.is_int() && r.is_int() && a.bits() < r.bits(),
            Cast::FloatToSigned | Cast::FloatToUnsigned => a.is_float() && matches!(r, I32 | I64),
            Cast::SignedToFloat | Cast::UnsignedToFloat => a.is_int() && r.is_float(),
            Cast::Bits => a.bits() == r.bits() && a.space().is_none() && r.space().is_none(),
            Cast::PtrToInt => matches!((a, r), (Ptr(_), I64)),
            Cast::IntToPtr => matches!((a, r), (I64, Ptr(_))),
            Cast::ToShared => matches!((a, r), (Ptr(_), I32)),
            Cast::FromShared => matches!((a, r), (I32 | I64, Ptr(_))),
        },
        (Op::Builtin(name), args, results @ [_])
        | (Op::Effect(name), args, results @ ([] | [_])) => {
            let fits =
                |it: &Signature| it.accepts(args, results.first().copied(), |a, b| same(&a, &b));
            prelude::signature(name).is_some_and(fits)
        }
        (Op::Special(_), [], [I32])
        | (Op::IsPtx | Op::HasPtxAddresses | Op::HasWholeProducts, [], [Bool])
        | (Op::Argument(_), [] | [I64], [_])
        | (Op::PointerArgument(_) | Op::Address(_), [], [Ptr(_)])
        | (Op::InSpace(_), [Ptr(_)], [Bool])
        | (Op::Fence(_) | Op::Gate(Gate::Grid), [], []) => true,
        (Op::Gate(gate), [I32, I32, I32], [I32]) => *gate != Gate::Grid,
        (Op::Texture(_), [I64], [Ptr(_), words @ ..]) => words == [I32; DESCRIPTOR_WORDS as usize],
        (Op::Offset { .. }, [a @ Ptr(_), I64], [r]) => same(a, r),
        (Op::Load(_), [Ptr(_)], lanes) | (Op::Store(_), [Ptr(_), lanes @ ..], []) => vector(lanes),
        (Op::Atomic(op), [Ptr(_), operands @ ..], [r]) => {
            let count = if *op == AtomicOp::CompareSwap { 2 } else { 1 };
            operands.len() == count && operands.iter().all(|ty| ty == r)
        }
        (Op::Sync(sync), args, [I32]) => {
            args.len() == sync.operands() && args.iter().all(|ty| *ty == I32)
        }
        (Op::Matrix(Matrix::AwaitWrites), [], []) => true,
        (Op::Matrix(Matrix::Rearrange(..)), args @ [_, ..], results) => {
            args.iter().chain(results).all(|ty| *ty == I32)
        }
        (Op::Matrix(_), args, sums @ [_, ..]) => args.len() > sums.len() && args.ends_with(sums),
        (Op::Simd(simd), args, results) => simd.accepts(args, results),
        (Op::Call(callee), ..) => all_same(m, m.params(*callee), &inst.args, stage),
        (Op::Asm(asm), args, results) => asm.constraints.len() == args.len() + results.len(),
        _ => false,
    }
}

fn has_vectors_in_place(m: &Module, inst: &Inst) -> bool {
    let any = |values: &[Value]| values.iter().any(|&value| m.is_vector(value));
    let (takes, gives) = (any(&inst.args), any(&inst.results));
    let is_pointer = |&value: &Value| m.is_vector(value) && m.ty(value).space().is_some();
    let fits = match &inst.op {
        Op::Simd(simd) => {
            let args = inst.args.iter().map(|&arg| m.is_vector(arg));
            args.eq(simd.vector_operands().iter().copied()) && gives == simd.gives_vector()
        }
        _ if !takes && !gives => true,
        Op::Builtin(name) if prelude::in_vectors(name).is_none() => false,
        Op::Load(_) | Op::Store(_) => inst.args.len() + inst.results.len() == 2,
        op => op.is_elementwise() && takes && gives,
    };
    fits && !inst.args.iter().chain(&inst.results).any(is_pointer)
}

fn legal(m: &Module, inst: &Inst) -> bool {
    let mut types = inst.args.iter().chain(&inst.results).map(|&value| m.ty(value));
    match &inst.op {
        Op::IsPtx
        | Op::HasPtxAddresses
        | Op::HasWholeProducts
        | Op::InSpace(_)
        | Op::Sync(_)
        | Op::Matrix(_)
        | Op::Texture(_)
        | Op::Gate(_) => false,
        Op::Cast(Cast::ToShared | Cast::FromShared) => false,
        Op::Address(object) => !matches!(m.objects[*object].kind, ObjectKind::Parameter(_)),
        Op::Atomic(op) => {
            let space = m.ty(inst.args[0]).space();
            matches!(space, Some(Space::Global | Space::Shared))
                && op.in_opencl(m.ty(inst.results[0])).is_some()
        }
        _ => types.all(|ty| ty != Ty::PTR),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(stage: Stage, build: impl FnOnce(&mut Builder<'_>)) -> Option<String> {
        let mut m = Module::default();
        build(&mut Builder::new(&mut m, Module::ENTRY));
        verify(&m, stage).err().map(|error| format!("{error:?}"))
    }

    fn use_outside_its_branch(b: &mut Builder<'_>) {
        let thread = b.special(Special::ThreadX);
        let (first, mut inside) = (b.compare_to(Cond::Eq, thread, 0), thread);
        b.when(first, |b| inside = b.int_by(IntOp::Add, thread, 1));
        b.int_by(IntOp::Add, inside, 1);
    }

    #[test]
    fn only_ssa_form_needs_definitions_to_dominate() {
        assert!(complaint(Stage::Ssa, use_outside_its_branch).unwrap().contains("not defined"));
        assert_eq!(complaint(Stage::Legal, use_outside_its_branch), None);
    }

    #[test]
    fn wrong_types_are_shown_in_the_text_form() {
        let found = complaint(Stage::Ssa, |b| {
            let (thread, wide) = (b.special(Special::ThreadX), b.i64(7));
            b.int(IntOp::Add, thread, wide);
        });
        assert!(found.unwrap().contains("wrong types: v2:i32 = add v0, 7:i64"));
    }

    #[test]
    fn a_sync_point_cannot_reach_the_emitter() {
        let barrier = |b: &mut Builder<'_>| _ = b.sync(Sync::Barrier, &[]);
        assert_eq!(complaint(Stage::Ssa, barrier), None);
        assert!(complaint(Stage::Legal, barrier).unwrap().contains("not lowered"));
    }
}
