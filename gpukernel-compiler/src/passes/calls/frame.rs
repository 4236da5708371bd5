//! What one call of a recursive function keeps on the stack: the number of the call to return to,
//! the function's local arrays, and the values that live across a call. Keeping those in memory is
//! also what preserves SSA form.

use std::mem::take;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::*;

/// The part of the stack that one group of functions uses.
pub struct Stack {
    pub object: ObjectId,
    /// Where its first frame starts.
    pub start: u64,
    pub stride: u64,
    /// Holds the index of the current frame.
    pub top: ObjectId,
}

impl Stack {
    pub fn slot(&self, b: &mut Builder<'_>, offset: u64) -> Value {
        let (frames, top) = (b.address(self.object), b.address(self.top));
        let top = b.load(top, Ty::I32);
        let frame = b.index(frames, top, self.stride);
        b.offset(frame, self.start + offset)
    }

    pub fn shift(&self, b: &mut Builder<'_>, by: i32) -> Value {
        let address = b.address(self.top);
        let top = b.load(address, Ty::I32);
        let top = b.int_by(IntOp::Add, top, by as u64);
        b.store(address, top);
        top
    }
}

#[derive(Default)]
pub struct Frame {
    pub size: u64,
    pub align: u32,
    values: FxHashMap<Value, u64>,
    objects: FxHashMap<ObjectId, u64>,
    /// Addresses are named again where they are used. In memory they would lose their space.
    addresses: FxHashMap<Value, ObjectId>,
}

impl Frame {
    /// `resumes` are those of the function's `blocks` that its recursive calls return to.
    pub fn new(m: &Module, blocks: &[BlockId], resumes: &[BlockId]) -> Self {
        let mut frame = Self::default();
        frame.reserve(4, 4);
        let live = live_on_entry(m, blocks);
        let kept: FxHashSet<_> = resumes.iter().flat_map(|block| &live[block]).collect();
        // Such a variable, as the clock is, belongs to the thread and not to one call.
        let kernel_names = |id| m.body_insts(Module::KERNEL).any(|inst| inst.op == Op::Address(id));
        for block in blocks.iter().map(|&id| &m.blocks[id]) {
            for inst in &block.insts {
                let Op::Address(id) = inst.op else {
                    continue;
                };
                frame.addresses.insert(inst.results[0], id);
                if m.objects[id].kind == ObjectKind::Private
                    && !frame.objects.contains_key(&id)
                    && !kernel_names(id)
                {
                    let offset = frame.reserve(m.objects[id].size, m.objects[id].align);
                    frame.objects.insert(id, offset);
                }
            }
            for value in block.defined().filter(|value| kept.contains(value)) {
                if !frame.addresses.contains_key(&value) {
                    let bytes = m.ty(value).bytes();
                    let offset = frame.reserve(bytes.into(), bytes);
                    frame.values.insert(value, offset);
                }
            }
        }
        frame
    }

    fn reserve(&mut self, size: u64, align: u32) -> u64 {
        let offset = self.size.next_multiple_of(align.into());
        (self.size, self.align) = (offset + size, self.align.max(align));
        offset
    }

    /// Saves the block's values that live in the frame, and reads each again where it is used.
    pub fn rewrite(&self, m: &mut Module, block: BlockId, stack: &Stack) {
        let Block { params, insts, mut term, .. } = m.blocks[block].clone();
        m.blocks[block].insts.clear();
        let mut b = Builder::new(m, block);
        self.save(&mut b, stack, &params);
        for mut inst in insts.into_iter().filter(|inst| !matches!(inst.op, Op::Address(_))) {
            b.loc = inst.loc;
            inst.args.iter_mut().for_each(|arg| *arg = self.restore(&mut b, stack, *arg));
            let results = inst.results.clone();
            b.push(inst);
            self.save(&mut b, stack, &results);
        }
        term.operands_mut().for_each(|operand| *operand = self.restore(&mut b, stack, *operand));
        b.terminate(term);
    }

    fn save(&self, b: &mut Builder<'_>, stack: &Stack, values: &[Value]) {
        for &value in values {
            if let Some(&offset) = self.values.get(&value) {
                let slot = stack.slot(b, offset);
                b.store(slot, value);
            }
        }
    }

    fn restore(&self, b: &mut Builder<'_>, stack: &Stack, value: Value) -> Value {
        if let Some(object) = self.addresses.get(&value) {
            return match self.objects.get(object) {
                Some(&offset) => stack.slot(b, offset),
                None => b.address(*object),
            };
        }
        let Some(&offset) = self.values.get(&value) else {
            return value;
        };
        let (slot, ty) = (stack.slot(b, offset), b.ty(value));
        b.load(slot, if ty.space().is_some() { Ty::PTR } else { ty })
    }
}

fn live_on_entry(m: &Module, blocks: &[BlockId]) -> FxHashMap<BlockId, FxHashSet<Value>> {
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
    live
}
