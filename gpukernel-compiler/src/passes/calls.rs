//! Inlines the calls that LLVM left: recursive ones, and those that were made through a pointer.
//!
//! Guarantees that no `Call` and no `Return` can be reached from the entry.

use super::recursion;
use crate::frontend::INLINE_LIMIT;
use crate::ir::graph::components;
use crate::ir::{BlockId, Edge, Error, Flow, Inst, Loc, Module, Op, Result, SourceMap, Terminator};

pub fn run(m: &mut Module, map: &mut SourceMap) -> Result<()> {
    // Each group of mutually recursive functions comes after the groups that it calls.
    let groups = components(&[Module::ENTRY], |entry| callees(m, entry));
    let mut inlined = 0;
    for (position, group) in groups.iter().enumerate() {
        for block in bodies(m, group) {
            for index in (0..m.blocks[block].insts.len()).rev() {
                let Op::Call(callee) = m.blocks[block].insts[index].op else {
                    continue;
                };
                let callee = m.functions[callee].entry;
                let Some(inner) = groups[..position].iter().find(|group| group.contains(&callee))
                else {
                    continue;
                };
                let (call, after) = cut_at_call(m, block, index);
                let blocks = bodies(m, inner);
                inlined +=
                    blocks.iter().map(|&block| m.blocks[block].insts.len() as u64).sum::<u64>();
                if inlined > INLINE_LIMIT {
                    return Err(too_large(call.loc));
                }
                let is_recursive = callees(m, callee).iter().any(|other| inner.contains(other));
                let copies = m.clone_blocks(&blocks);
                if is_recursive {
                    let entries: Vec<_> = inner
                        .iter()
                        .map(|entry| {
                            (
                                m.functions
                                    .ids()
                                    .find(|&id| m.functions[id].entry == *entry)
                                    .expect("an entry"),
                                copies[entry],
                            )
                        })
                        .collect();
                    recursion::run(m, map, &entries, (block, &call, after));
                    continue;
                }
                m.blocks[block].term = Terminator::jump(Edge::new(copies[&callee], &call.args));
                for &copy in copies.values() {
                    let term = &mut m.blocks[copy].term;
                    if term.flow == Flow::Return {
                        *term = Terminator::jump(Edge::new(after, &term.args));
                    }
                }
            }
        }
    }
    m.functions = Module::default().functions;
    Ok(())
}

pub fn too_large(loc: Loc) -> Error {
    let message = format!(
        "the kernel has more than {INLINE_LIMIT} instructions once its calls are inlined and its loops unrolled"
    );
    Error::refused(message, loc)
        .with_help("call large functions from fewer places, such as from a loop, or unroll less")
}

fn bodies(m: &Module, entries: &[BlockId]) -> Vec<BlockId> {
    entries.iter().flat_map(|&entry| m.reachable(entry, |_| false)).collect()
}

fn callees(m: &Module, entry: BlockId) -> Vec<BlockId> {
    let callee = |inst: &Inst| {
        if let Op::Call(callee) = inst.op { Some(m.functions[callee].entry) } else { None }
    };
    bodies(m, &[entry])
        .iter()
        .flat_map(|&block| &m.blocks[block].insts)
        .filter_map(callee)
        .collect()
}

/// Takes a call out of its block. What followed it moves to a new block, whose parameters are the
/// call's results.
pub fn cut_at_call(m: &mut Module, block: BlockId, index: usize) -> (Inst, BlockId) {
    let after = m.split_block(block, index + 1);
    let call = m.blocks[block].insts.remove(index);
    m.blocks[after].params = call.results.clone();
    (call, after)
}
