//! Fuses a product and a sum of one block into an fma, as nvcc does by default.
//!
//! Of two products, it fuses the one with fewer uses, and else the first. [`repeatable`](super::repeatable)
//! keeps drivers from fusing more.

use rustc_hash::FxHashMap;

use crate::ir::{Builder, FloatOp, Module, Op, Ty, Value};

/// The factors of a product, and whether it is negated.
#[derive(Clone, Copy)]
struct Product([Value; 2], bool);

/// A device that is known to emulate an fma on floats rounds twice. With `fast_math`, any may.
pub fn run(m: &mut Module, fast_math: bool) {
    let mut uses = m.values.with(0u32);
    m.blocks.iter().flat_map(|block| block.operands()).for_each(|value| uses[value] += 1);
    for block in m.blocks.ids() {
        let mut products = FxHashMap::<Value, Product>::default();
        m.rewrite_block(block, |b, inst| {
            match inst.op {
                Op::Float { op: FloatOp::Mul, fusable: true } => {
                    products.insert(inst.results[0], Product([inst.args[0], inst.args[1]], false));
                }
                Op::Negate => {
                    if let Some(&Product(factors, negated)) = products.get(&inst.args[0]) {
                        products.insert(inst.results[0], Product(factors, !negated));
                    }
                }
                Op::Float { op: op @ (FloatOp::Add | FloatOp::Sub), fusable: true } => {
                    let sides = (0..2).filter(|&side| products.contains_key(&inst.args[side]));
                    if let Some(side) = sides.min_by_key(|&side| uses[inst.args[side]]) {
                        let Product([x, y], negated) = products[&inst.args[side]];
                        let subtracts = op == FloatOp::Sub;
                        let x = negate_if(b, x, negated != (subtracts && side == 1));
                        let addend = negate_if(b, inst.args[1 - side], subtracts && side == 0);
                        let name = match b.ty(x) {
                            Ty::F32 if fast_math => "GK_FAST_FMA",
                            Ty::F32 => "GK_CONTRACTED",
                            _ => "GK_FMA",
                        };
                        let fused = b.builtin(name, &[x, y, addend], b.ty(x));
                        return b.define(inst.results[0], fused);
                    }
                }
                _ => {}
            }
            b.push(inst);
        });
    }
}

fn negate_if(b: &mut Builder<'_>, value: Value, negates: bool) -> Value {
    if negates { b.value(Op::Negate, &[value], b.ty(value)) } else { value }
}
