//! How a thread takes part in a sync point without counting.

use crate::ir::*;

/// Whether `condition` holds in any thread of the block, or else of the warp.
pub fn any(b: &mut Builder<'_>, condition: Value, in_block: bool) -> Value {
    let vote = b.resize(condition, Ty::I32);
    let votes = if in_block { b.sync(Sync::Count, &[vote]) } else { ballot(b, condition) };
    b.compare_to(Cond::Ne, votes, 0)
}

fn ballot(b: &mut Builder<'_>, condition: Value) -> Value {
    let args = [b.i32(u32::MAX), b.resize(condition, Ty::I32)];
    b.sync(Sync::Ballot, &args)
}

/// Emits a sync point for all threads. To the others, one that is not on is as if it had exited.
pub fn switched(b: &mut Builder<'_>, mut inst: Inst, is_on: Value) {
    use crate::ir::Sync::*;
    b.loc = inst.loc;
    let (operand, neutral) = match inst.op.sync().expect("it is a sync point") {
        Sync::Fold => unreachable!("only the `cpu` lowering has it"),
        Barrier | Converge | Yield | Warp => return b.push(inst),
        ActiveMask => {
            let lanes = ballot(b, is_on);
            return b.define(inst.results[0], lanes);
        }
        Match => {
            let lanes = ballot(b, is_on);
            inst.args[0] = b.int(IntOp::And, inst.args[0], lanes);
            return b.push(inst);
        }
        Count => (0, 0),
        ShuffleIndex | ShuffleUp | ShuffleDown | ShuffleXor | Ballot => (1, 0),
        ReduceAdd | ReduceOr | ReduceXor | ReduceUMax => (1, 0),
        ReduceAnd | ReduceUMin => (1, u32::MAX),
        ReduceSMin => (1, i32::MAX as u32),
        ReduceSMax => (1, i32::MIN as u32),
    };
    let neutral = b.i32(neutral);
    inst.args[operand] = b.select(is_on, inst.args[operand], neutral);
    b.push(inst);
}
