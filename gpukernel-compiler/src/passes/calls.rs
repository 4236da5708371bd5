//! Inlines the calls that LLVM left: recursive ones, and those that were made through a pointer.
//!
//! Guarantees that no `Call` and no `Return` can be reached from the entry.

use super::recursion;
use crate::analysis::components;
use crate::frontend::INLINE_LIMIT;
use crate::ir::{
    BlockId, Edge, Error, Flow, Function, Inst, Loc, Op, Result, SourceMap, Terminator,
};

pub fn run(f: &mut Function, map: &mut SourceMap) -> Result<()> {
    // Each group of mutually recursive functions comes after the groups that it calls.
    let groups = components(&[Function::ENTRY], |entry| callees(f, entry));
    let mut inlined = 0;
    for (position, group) in groups.iter().enumerate() {
        for block in bodies(f, group) {
            for index in (0..f.blocks[block].insts.len()).rev() {
                let Op::Call(callee) = f.blocks[block].insts[index].op else {
                    continue;
                };
                let Some(inner) = groups[..position].iter().find(|group| group.contains(&callee))
                else {
                    continue;
                };
                let (call, after) = cut_at_call(f, block, index);
                let blocks = bodies(f, inner);
                inlined +=
                    blocks.iter().map(|&block| f.blocks[block].insts.len() as u64).sum::<u64>();
                if inlined > INLINE_LIMIT {
                    return Err(too_large(call.loc));
                }
                let is_recursive = callees(f, callee).iter().any(|other| inner.contains(other));
                let copies = f.clone_blocks(&blocks);
                if is_recursive {
                    let entries: Vec<_> =
                        inner.iter().map(|entry| (*entry, copies[entry])).collect();
                    recursion::run(f, map, &entries, (block, &call, after));
                    continue;
                }
                f.blocks[block].term = Terminator::jump(Edge::new(copies[&callee], &call.args));
                for &copy in copies.values() {
                    let term = &mut f.blocks[copy].term;
                    if term.flow == Flow::Return {
                        *term = Terminator::jump(Edge::new(after, &term.args));
                    }
                }
            }
        }
    }
    Ok(())
}

pub fn too_large(loc: Loc) -> Error {
    let message = format!(
        "the kernel has more than {INLINE_LIMIT} instructions once its calls are inlined and its loops unrolled"
    );
    Error::refused(message, loc)
        .with_help("call large functions from fewer places, such as from a loop, or unroll less")
}

fn bodies(f: &Function, entries: &[BlockId]) -> Vec<BlockId> {
    entries.iter().flat_map(|&entry| f.reachable(entry, |_| false)).collect()
}

fn callees(f: &Function, entry: BlockId) -> Vec<BlockId> {
    let callee = |inst: &Inst| {
        if let Op::Call(callee) = inst.op { Some(callee) } else { None }
    };
    bodies(f, &[entry])
        .iter()
        .flat_map(|&block| &f.blocks[block].insts)
        .filter_map(callee)
        .collect()
}

/// Takes a call out of its block. What followed it moves to a new block, whose parameters are the
/// call's results.
pub fn cut_at_call(f: &mut Function, block: BlockId, index: usize) -> (Inst, BlockId) {
    let after = f.split_block(block, index + 1);
    let call = f.blocks[block].insts.remove(index);
    f.blocks[after].params = call.results.clone();
    (call, after)
}
