//! Makes each group of recursive functions into one function, whose calls are jumps and whose
//! frames are on the thread's stack.
//!
//! A group has room for [`DEPTH_LIMIT`] frames, above the groups that it calls. Groups that cannot
//! be active together use the same bytes.
//!
//! Needs simplified IR. Guarantees that no function that the kernel reaches is recursive.

use std::mem::take;

use gpukernel_abi::SiteKind;
use smallvec::SmallVec;

use super::frame::{Frame, Stack};
use crate::analysis::Calls;
use crate::ir::*;

/// The most calls of one group that may be in progress.
const DEPTH_LIMIT: u32 = 64;

type Types = SmallVec<[Ty; 4]>;

pub fn run(m: &mut Module, map: &mut SourceMap) {
    let calls = Calls::new(m);
    // The results of each function that is called from outside its group.
    let mut entered = m.functions.with(None);
    for group in &calls.groups {
        for inst in group.iter().flat_map(|&member| m.body_insts(member)) {
            if let Some(callee) = inst.op.callee().filter(|callee| !group.contains(callee)) {
                entered[callee] = Some(m.types(&inst.results));
            }
        }
    }
    // How much of the stack a call of each function may use.
    let mut ends = m.functions.with(0);
    for group in &calls.groups {
        let callees = group.iter().flat_map(|&member| &calls.callees[member]);
        let mut end = callees.map(|&callee| ends[callee]).max().unwrap_or(0);
        if calls.is_recursive(group) {
            let entries = group.iter().filter_map(|&it| Some((it, entered[it].clone()?))).collect();
            end = flatten(m, map, group, entries, end);
        }
        group.iter().for_each(|&member| ends[member] = end);
    }
}

/// Takes the members that outsiders call, with their results. Returns where the frames end.
fn flatten(
    m: &mut Module,
    map: &mut SourceMap,
    group: &[FunctionId],
    entries: Vec<(FunctionId, Types)>,
    below: u64,
) -> u64 {
    // A call through a dispatcher takes two frames.
    let depth = DEPTH_LIMIT * if group.iter().any(|&it| is_dispatcher(m, it)) { 2 } else { 1 };
    let (mut inner, mut frames) = (Vec::new(), Vec::new());
    for &member in group {
        let calls = m.cut_calls(&m.body(member), |callee| group.contains(&callee));
        // Until a call is wired, its arguments count as used by its block.
        calls.iter().for_each(|call| m.blocks[call.block].term.args = call.args.clone());
        let (blocks, resumes) = (m.body(member), calls.iter().map(|call| call.after));
        frames.push((member, Frame::new(m, &blocks, &resumes.collect::<Vec<_>>()), blocks));
        inner.extend(calls);
    }
    let align = frames.iter().map(|(_, frame, _)| frame.align).max().unwrap_or(4);
    let size = frames.iter().map(|(_, frame, _)| frame.size).max().unwrap_or(4);
    let stack = Stack {
        object: m.singleton(ObjectKind::Stack),
        start: below.next_multiple_of(align.into()),
        stride: size.next_multiple_of(align.into()),
        top: m.new_object(ObjectKind::Private, 4, 4),
    };
    let end = stack.start + stack.stride * u64::from(depth);
    let whole = &mut m.objects[stack.object];
    (whole.size, whole.align) = (whole.size.max(end), whole.align.max(align));

    let bodies = m.functions.clone();
    let mut calls = merge_entries(m, &entries);
    let outer = calls.len();
    calls.extend(inner);
    for (member, frame, blocks) in &frames {
        for &block in blocks {
            frame.rewrite(m, block, &stack);
            if m.blocks[block].term.flow == Flow::Return {
                emit_return(&mut Builder::new(m, block), &stack, &calls, *member);
            }
        }
    }
    for (number, call) in calls.iter().enumerate() {
        let args = take(&mut m.blocks[call.block].term.args);
        let mut b = Builder { m, block: call.block, loc: call.loc };
        if number < outer {
            let (top, zero) = (b.address(stack.top), b.i32(0));
            b.store(top, zero);
        } else {
            let top = stack.shift(&mut b, 1);
            let full = b.compare_to(Cond::Eq, top, depth.into());
            let site = map.site(SiteKind::StackOverflow(DEPTH_LIMIT), call.loc);
            b.when(full, |b| b.fault("gk_fault", site, &[]));
        }
        let (slot, number) = (stack.slot(&mut b, 0), b.i32(number as u32));
        b.store(slot, number);
        b.jump(bodies[call.callee].entry, &args);
    }
    end
}

/// Whether the function does nothing but switch on its first parameter, as the importer's for calls
/// through pointers do. Any other that looks so only gets more room.
fn is_dispatcher(m: &Module, function: FunctionId) -> bool {
    let Block { params, insts, term, .. } = &m.blocks[m.functions[function].entry];
    insts.is_empty() && matches!(term.flow, Flow::Switch(_)) && term.args.first() == params.first()
}

/// Makes the group's one function, and turns each of `entries` into a call of it. Its first
/// parameter tells which was meant. Returns the calls with which it starts, still to be wired.
fn merge_entries(m: &mut Module, entries: &[(FunctionId, Types)]) -> Vec<CutCall> {
    let (mut params, mut results) = (Union(vec![Ty::I32]), Union(Vec::new()));
    let mut places = Vec::new();
    for (member, types) in entries {
        places.push((params.place(1, &m.types(m.params(*member))), results.place(0, types)));
    }
    let entry = m.new_block(&params.0);
    let merged = m.functions.push(Function {
        wish: entries
            .iter()
            .find_map(|(it, _)| m.functions[*it].wish.filter(|&it| it == Wish::Call)),
        ..Function::new(entry, m.functions[entries[0].0].name.clone())
    });
    let received = m.blocks[entry].params.clone();
    let mut calls = Vec::new();
    for (number, ((member, types), (inputs, outputs))) in (0..).zip(entries.iter().zip(places)) {
        let (block, after) = (m.new_block(&[]), m.new_block(types));
        let args = Values::from(&received[inputs.clone()]);
        m.blocks[block].term.args = args.clone();
        let mut given = m.zeros(&results.0);
        given[outputs.clone()].copy_from_slice(&m.blocks[after].params);
        m.blocks[after].term = Terminator::returning(&given);
        calls.push(CutCall { block, callee: *member, args, after, loc: Loc::default() });

        let wrapper = m.new_block(&params.0[inputs.clone()]);
        let mut passed = m.zeros(&params.0);
        passed[0] = m.constant(Ty::I32, number);
        passed[inputs].copy_from_slice(&m.blocks[wrapper].params);
        let mut b = Builder::new(m, wrapper);
        let all = b.emit(Op::Call(merged), &passed, &results.0);
        b.terminate(Terminator::returning(&all[outputs]));
        m.functions[*member] = Function::new(wrapper, String::new());
    }
    m.blocks[entry].term = choose(received[0], (0..).zip(calls.iter().map(|it| it.block.into())));
    calls
}

/// A list of types that holds several others, and each of them once.
struct Union(Vec<Ty>);

impl Union {
    /// Where `types` lie in it, at `first` or later.
    fn place(&mut self, first: usize, types: &[Ty]) -> std::ops::Range<usize> {
        let known = (first..self.0.len()).find(|&start| self.0[start..].starts_with(types));
        let start = known.unwrap_or_else(|| {
            self.0.extend(types);
            self.0.len() - types.len()
        });
        start..start + types.len()
    }
}

fn choose(number: Value, cases: impl Iterator<Item = (u64, Edge)>) -> Terminator {
    let mut cases: Vec<_> = cases.collect();
    let (_, last) = cases.pop().expect("each function of a recursive group is called");
    Terminator::switch(number, cases, last)
}

fn emit_return(b: &mut Builder<'_>, stack: &Stack, calls: &[CutCall], function: FunctionId) {
    let results = take(&mut b.m.blocks[b.block].term.args);
    let slot = stack.slot(b, 0);
    let number = b.load(slot, Ty::I32);
    stack.shift(b, -1);
    let callers = (0..).zip(calls).filter(|(_, call)| call.callee == function);
    b.terminate(choose(number, callers.map(|(it, call)| (it, Edge::new(call.after, &results)))));
}
