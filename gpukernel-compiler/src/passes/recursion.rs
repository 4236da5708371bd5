//! Turns a group of recursive functions into jumps and an explicit stack.
//!
//! A frame holds the number of the call to return to, the function's local arrays, and the values
//! that live across a call. Keeping those in memory is also what preserves SSA form.

use std::mem::take;

use gpukernel_abi::SiteKind;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::cut_at_call;
use crate::ir::*;

/// The most calls of one group that may be in progress.
pub const DEPTH_LIMIT: u32 = 64;

/// A call that has been cut out: the block that it ended, and the block that it returns to.
struct Call {
    block: BlockId,
    inst: Inst,
    after: BlockId,
}

#[derive(Default)]
struct Frame {
    size: u64,
    align: u32,
    values: FxHashMap<Value, u64>,
    objects: FxHashMap<ObjectId, u64>,
}

impl Frame {
    fn reserve(&mut self, size: u64, align: u32) -> u64 {
        let offset = self.size.next_multiple_of(align.into());
        (self.size, self.align) = (offset + size, self.align.max(align));
        offset
    }
}

struct Stack {
    frames: ObjectId,
    /// Holds the index of the current frame.
    top: ObjectId,
    stride: u64,
}

impl Stack {
    fn slot(&self, b: &mut Builder<'_>, offset: u64) -> Value {
        let (frames, top) = (b.address(self.frames), b.address(self.top));
        let top = b.load(top, Ty::I32);
        let frame = b.index(frames, top, self.stride);
        b.offset(frame, offset)
    }

    fn shift(&self, b: &mut Builder<'_>, by: i32) -> Value {
        let address = b.address(self.top);
        let top = b.load(address, Ty::I32);
        let top = b.int_by(IntOp::Add, top, by as u64);
        b.store(address, top);
        top
    }
}

/// `entries` pairs each function's entry, as calls name it, with the entry of a copy to transform.
/// `outer` is the call from outside the group.
pub fn run(
    m: &mut Module,
    map: &mut SourceMap,
    entries: &[(FunctionId, BlockId)],
    outer: (BlockId, &Inst, BlockId),
) {
    let mut calls = vec![Call { block: outer.0, inst: outer.1.clone(), after: outer.2 }];
    let mut functions = Vec::new();
    for &(name, entry) in entries {
        let first = calls.len();
        for block in m.reachable(entry, |_| false) {
            let is_call = |inst: &Inst| matches!(inst.op, Op::Call(_));
            let mut rest = block;
            while let Some(index) = m.blocks[rest].insts.iter().position(is_call) {
                let (inst, after) = cut_at_call(m, rest, index);
                // Until the call is wired, its arguments count as used by its block.
                m.blocks[rest].term.args = inst.args.clone();
                calls.push(Call { block: std::mem::replace(&mut rest, after), inst, after });
            }
        }
        let blocks = m.reachable(entry, |_| false);
        functions.push((name, lay_out(m, &blocks, &calls[first..]), blocks));
    }
    m.blocks[outer.0].term.args = outer.1.args.clone();

    let align = functions.iter().map(|(_, frame, _)| frame.align).max().unwrap_or(4);
    let size = functions.iter().map(|(_, frame, _)| frame.size).max().unwrap_or(4);
    let stride = size.next_multiple_of(align.into());
    let frames = m.new_object(ObjectKind::Private, stride * u64::from(DEPTH_LIMIT), align);
    let stack = Stack { frames, top: m.new_object(ObjectKind::Private, 4, 4), stride };
    for (name, frame, blocks) in &functions {
        for &block in blocks {
            use_frame(m, block, frame, &stack);
            if m.blocks[block].term.flow == Flow::Return {
                emit_return(&mut Builder::new(m, block), &stack, &calls, *name);
            }
        }
    }
    for (number, call) in (0..).zip(&calls) {
        let args = take(&mut m.blocks[call.block].term.args);
        let mut b = Builder { m, block: call.block, loc: call.inst.loc };
        if number == 0 {
            let (top, zero) = (b.address(stack.top), b.i32(0));
            b.store(top, zero);
        } else {
            let top = stack.shift(&mut b, 1);
            let full = b.compare_to(Cond::Eq, top, DEPTH_LIMIT.into());
            let site = map.site(SiteKind::StackOverflow(DEPTH_LIMIT), call.inst.loc);
            b.when(full, |b| b.fault("gk_fault", site, &[]));
        }
        let (slot, number) = (stack.slot(&mut b, 0), b.i32(number));
        b.store(slot, number);
        let callee = entries.iter().find(|(name, _)| call.inst.op == Op::Call(*name));
        b.jump(callee.expect("calls out of the group are already inlined").1, &args);
    }
}

fn lay_out(m: &Module, blocks: &[BlockId], calls: &[Call]) -> Frame {
    let mut frame = Frame::default();
    frame.reserve(4, 4);
    let mut live: FxHashMap<_, FxHashSet<Value>> = FxHashMap::default();
    let mut changed = true;
    while take(&mut changed) {
        for &id in blocks.iter().rev() {
            let block = &m.blocks[id];
            let later =
                block.term.successors().filter_map(|next| live.get(&next)).flatten().copied();
            let mut values: FxHashSet<_> = later.chain(block.operands()).collect();
            block.defined().for_each(|value| _ = values.remove(&value));
            changed |= live.get(&id).is_none_or(|known| known.len() != values.len());
            live.insert(id, values);
        }
    }
    for block in blocks.iter().map(|&id| &m.blocks[id]) {
        for value in block.defined() {
            if calls.iter().any(|call| live[&call.after].contains(&value)) {
                let bytes = m.ty(value).bytes();
                let offset = frame.reserve(bytes.into(), bytes);
                frame.values.insert(value, offset);
            }
        }
        for inst in &block.insts {
            if let Op::Address(id) = inst.op
                && m.objects[id].kind == ObjectKind::Private
                && !frame.objects.contains_key(&id)
            {
                let offset = frame.reserve(m.objects[id].size, m.objects[id].align);
                frame.objects.insert(id, offset);
            }
        }
    }
    frame
}

/// Saves the block's values that live in the frame, and reads each again where it is used.
fn use_frame(m: &mut Module, block: BlockId, frame: &Frame, stack: &Stack) {
    let save = |b: &mut Builder<'_>, values: &[Value]| {
        for &value in values {
            if let Some(&offset) = frame.values.get(&value) {
                let slot = stack.slot(b, offset);
                b.store(slot, value);
            }
        }
    };
    let restore = |b: &mut Builder<'_>, value: &mut Value| {
        if let Some(&offset) = frame.values.get(value) {
            let slot = stack.slot(b, offset);
            let ty = b.ty(*value);
            *value = b.load(slot, if ty.space().is_some() { Ty::PTR } else { ty });
        }
    };
    let Block { params, insts, mut term, .. } = m.blocks[block].clone();
    m.blocks[block].insts.clear();
    let mut b = Builder::new(m, block);
    save(&mut b, &params);
    for mut inst in insts {
        b.loc = inst.loc;
        inst.args.iter_mut().for_each(|arg| restore(&mut b, arg));
        let results = inst.results.clone();
        match inst.op {
            Op::Address(object) if frame.objects.contains_key(&object) => {
                let slot = stack.slot(&mut b, frame.objects[&object]);
                b.define(results[0], slot);
            }
            _ => b.push(inst),
        }
        save(&mut b, &results);
    }
    term.operands_mut().for_each(|operand| restore(&mut b, operand));
    b.terminate(term);
}

fn emit_return(b: &mut Builder<'_>, stack: &Stack, calls: &[Call], function: FunctionId) {
    let results = take(&mut b.m.blocks[b.block].term.args);
    let slot = stack.slot(b, 0);
    let number = b.load(slot, Ty::I32);
    stack.shift(b, -1);
    let callers = (0..).zip(calls).filter(|(_, call)| call.inst.op == Op::Call(function));
    let mut cases: Vec<_> =
        callers.map(|(number, call)| (number, Edge::new(call.after, &results))).collect();
    let (_, last) = cases.pop().expect("each function of a recursive group is called");
    b.terminate(Terminator::switch(number, cases, last));
}
