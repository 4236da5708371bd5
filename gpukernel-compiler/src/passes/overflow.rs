//! Lets signed arithmetic wrap, except in indices.
//!
//! Hashes and random generators are often written with `int`, and wrap on a GPU. A driver that is
//! told they cannot overflow gives other results. It is still told so where that makes loops and
//! addresses faster.

use crate::analysis::{Cfg, Defs};
use crate::ir::{Cast, IntOp, Module, Op, Table, Value};

/// A larger factor is taken for a hash's.
const LARGEST_STRIDE: u64 = 1 << 16;

pub fn run(m: &mut Module) {
    let cfg = Cfg::whole(m);
    let defs = Defs::new(m, &cfg);
    let (in_address, from_data) = (in_addresses(m, &defs), from_data(m, &cfg));
    for inst in m.blocks.iter_mut().flat_map(|block| &mut block.insts) {
        let wrapping = match inst.op {
            Op::Int(IntOp::AddNsw) => IntOp::Add,
            Op::Int(IntOp::SubNsw) => IntOp::Sub,
            Op::Int(IntOp::MulNsw) => IntOp::Mul,
            _ => continue,
        };
        if from_data[inst.results[0]] && !in_address[inst.results[0]] {
            inst.op = Op::Int(wrapping);
        }
    }
}

/// The values that go into an address whole, so that their overflow would be out of bounds.
fn in_addresses(m: &Module, defs: &Defs<'_>) -> Table<Value, bool> {
    use IntOp::*;
    let offsets = m.insts().filter(|inst| matches!(inst.op, Op::Offset { .. }));
    let mut work: Vec<_> = offsets.map(|inst| inst.args[1]).collect();
    let mut found = m.values.with(false);
    while let Some(value) = work.pop() {
        if std::mem::replace(&mut found[value], true) {
            continue;
        }
        let Some(inst) = defs.inst(value) else {
            work.extend(defs.incoming(value));
            continue;
        };
        match inst.op {
            Op::Int(Add | AddNsw | Sub | SubNsw | Mul | MulNsw) | Op::Cast(Cast::SignExtend) => {
                work.extend(&inst.args);
            }
            Op::Select => work.extend(&inst.args[1..]),
            _ => {}
        }
    }
    found
}

/// The values that rest on more than thread indices, arguments and small factors.
fn from_data(m: &Module, cfg: &Cfg) -> Table<Value, bool> {
    let is_large = |&factor: &Value| {
        m.signed_constant_of(factor).is_some_and(|it| it.unsigned_abs() > LARGEST_STRIDE)
    };
    let mut users = m.values.with(Vec::new());
    let mut work: Vec<Value> = m.functions.ids().flat_map(|it| m.params(it)).copied().collect();
    for block in cfg.order.iter().map(|&block| &m.blocks[block]) {
        for inst in &block.insts {
            match inst.op {
                Op::Argument(_) | Op::Special(_) | Op::Compare(_) => {}
                Op::Int(IntOp::Mul | IntOp::MulNsw) if inst.args.iter().any(is_large) => {
                    work.extend(&inst.results);
                }
                Op::Int(_) | Op::Select | Op::Cast(Cast::Resize | Cast::SignExtend) => {
                    inst.args.iter().for_each(|&arg| users[arg].push(inst.results[0]));
                }
                _ => work.extend(&inst.results),
            }
        }
        for edge in &block.term.edges {
            let passed = edge.args.iter().zip(&m.blocks[edge.target].params);
            passed.for_each(|(&arg, &param)| users[arg].push(param));
        }
    }
    let mut found = m.values.with(false);
    while let Some(value) = work.pop() {
        if !std::mem::replace(&mut found[value], true) {
            work.extend(&users[value]);
        }
    }
    found
}
