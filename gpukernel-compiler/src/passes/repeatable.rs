//! Makes the bits of every float independent of what a driver knows when it builds.
//!
//! A variant has constants where the general build has arguments, so its loops unroll and its branches
//! go. NVIDIA's assembler then fuses products and sums that have come together, and compilers work out
//! inexact functions of constants more exactly than the device does.

use crate::analysis::Cfg;
use crate::ir::{Builder, FloatOp, Inst, IntOp, Module, Op, Space, Table, Ty, Value};

/// The functions that neither OpenCL nor CUDA rounds correctly, and how the names of more start.
const INEXACT: &str = "acos acosh asin asinh atan atan2 atanh cbrt cos cosh cospi erf erfc exp exp10 \
    exp2 expm1 hypot lgamma log log10 log1p log2 pow rsqrt sin sinh sinpi tan tanh tgamma GK_POWN \
    gk_float_lgamma gk_float_tgamma";
const INEXACT_FAMILIES: [&str; 2] = ["gk_approximate_", "gk_fit_"];

pub fn run(m: &mut Module) {
    let (unknown, from_driver) = (unknown(m), from_driver(m));
    m.rewrite(|b, mut inst| {
        if is_inexact(&inst.op) {
            for arg in &mut inst.args {
                if b.ty(*arg).is_float() && b.m.constant_of(*arg).is_none() && !unknown[*arg] {
                    *arg = hide(b, *arg);
                }
            }
        } else if let Op::Float { op, fusable } = &mut inst.op {
            *fusable &= match op {
                FloatOp::Mul => false,
                FloatOp::Add | FloatOp::Sub => inst.args.iter().all(|&arg| !from_driver[arg]),
                _ => true,
            };
        }
        b.push(inst);
    });
}

fn is_inexact(op: &Op) -> bool {
    match op {
        Op::Builtin(name) => {
            INEXACT.split_whitespace().any(|known| known == name)
                || INEXACT_FAMILIES.iter().any(|start| name.starts_with(start))
        }
        Op::Asm(asm) => asm.text.contains(".approx") || asm.text.contains("div.full"),
        _ => false,
    }
}

/// The same value, which no compiler can tell.
fn hide(b: &mut Builder<'_>, value: Value) -> Value {
    let (ty, zero) = (b.ty(value), b.builtin("gk_unknown_zero", &[], Ty::I32));
    let bits = b.reinterpret(value, Ty::int(ty.bits()));
    let zero = b.resize(zero, b.ty(bits));
    let hidden = b.int(IntOp::Or, bits, zero);
    b.reinterpret(hidden, ty)
}

/// The values that rest on the device's memory by every path, so that no build can know them.
fn unknown(m: &Module) -> Table<Value, bool> {
    let mut unknown = m.values.with(false);
    let cfg = Cfg::whole(m);
    let blocks = || cfg.order.iter().map(|&block| &m.blocks[block]);
    blocks().flat_map(|block| block.defined()).for_each(|value| unknown[value] = true);
    m.functions.ids().flat_map(|it| m.params(it)).for_each(|&param| unknown[param] = false);
    let is_unknown = |inst: &Inst, unknown: &Table<Value, bool>| match inst.op {
        Op::Load(_) => matches!(m.ty(inst.args[0]).space(), Some(Space::Global | Space::Shared)),
        Op::Select => inst.args[1..].iter().all(|&arg| unknown[arg]),
        Op::Atomic(_) | Op::Sync(_) => true,
        Op::Call(_) => false,
        _ => inst.args.iter().any(|&arg| unknown[arg]),
    };
    loop {
        let mut has_changed = false;
        let mut clear = |unknown: &mut Table<Value, bool>, value: Value| {
            has_changed |= std::mem::take(&mut unknown[value]);
        };
        for block in blocks() {
            for inst in &block.insts {
                if !is_unknown(inst, &unknown) {
                    inst.results.iter().for_each(|&result| clear(&mut unknown, result));
                }
            }
            for edge in &block.term.edges {
                for (&arg, &param) in edge.args.iter().zip(&m.blocks[edge.target].params) {
                    if !unknown[arg] {
                        clear(&mut unknown, param);
                    }
                }
            }
        }
        if !has_changed {
            return unknown;
        }
    }
}

/// The values that may be a product which the driver makes: the end of one of its functions, or a
/// quotient by a power of two.
fn from_driver(m: &Module) -> Table<Value, bool> {
    let (mut users, mut work) = (m.values.with(Vec::new()), Vec::new());
    for block in m.blocks.iter() {
        for inst in &block.insts {
            match inst.op {
                Op::Copy | Op::Negate | Op::Select => {
                    inst.args.iter().for_each(|&arg| users[arg].push(inst.results[0]));
                }
                Op::Float { op: FloatOp::Div, .. } | Op::Call(_) => work.extend(&inst.results),
                _ if is_inexact(&inst.op) => work.extend(&inst.results),
                _ => {}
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
