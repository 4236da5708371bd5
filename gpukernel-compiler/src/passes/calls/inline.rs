//! Replaces calls by copies of what they call. Needs a module without recursion.
//!
//! Most calls are gone before import, by the plan of `frontend/inlining`. These are the rest.

use rustc_hash::FxHashMap;

use super::weight;
use crate::analysis::Calls;
use crate::ir::*;

/// A function of at most this weight is no larger than its call.
const TRIVIAL: usize = 12;
/// The most weight that all copies of any other small function may have.
const SMALL: usize = 256;

/// Inlines the small functions that were called through a pointer, or have stopped being recursive.
pub fn small(m: &mut Module, map: &mut SourceMap) -> Result<()> {
    run(m, Some(map).filter(|map| map.shows_callers), |function, weight, calls| {
        function.wish != Some(Wish::Call) && (weight <= TRIVIAL || weight * calls <= SMALL)
    })
}

/// Inlines each function whose summary has any of `effects`.
pub fn with(m: &mut Module, effects: Effects) -> Result<()> {
    run(m, None, |function, _, _| function.effects.intersects(effects))
}

/// `wanted` is given a function, its weight and the number of its calls. With a `map`, the copies'
/// places include their calls.
fn run(
    m: &mut Module,
    mut map: Option<&mut SourceMap>,
    wanted: impl Fn(&Function, usize, usize) -> bool,
) -> Result<()> {
    let calls = Calls::new(m);
    let mut counts = m.functions.with(0);
    calls.bottom_up().flat_map(|it| &calls.callees[it]).for_each(|&callee| counts[callee] += 1);
    // The size of each function that is inlined.
    let mut sizes = m.functions.with(None);
    let mut growth = 0;
    for caller in calls.bottom_up() {
        for call in m.cut_calls(&m.body(caller), |callee| sizes[callee].is_some()) {
            growth += sizes[call.callee].unwrap_or(0);
            if growth > SIZE_LIMIT {
                return Err(Error::too_large(call.loc));
            }
            let body = m.clone_body(call.callee, |m, object| calls.is_variable(m, object));
            m.blocks[call.block].term = Terminator::jump(Edge::new(body[0], &call.args));
            let mut places = FxHashMap::default();
            for block in body {
                if let Some(map) = &mut map {
                    for Inst { loc, .. } in &mut m.blocks[block].insts {
                        *loc =
                            *places.entry(*loc).or_insert_with(|| map.inlined_at(*loc, call.loc));
                    }
                }
                let term = &mut m.blocks[block].term;
                if term.flow == Flow::Return {
                    *term = Terminator::jump(Edge::new(call.after, &term.args));
                }
            }
        }
        let size = m.body(caller).iter().map(|&block| m.blocks[block].insts.len() + 1).sum();
        let weight = m.body_insts(caller).map(|inst| weight(&inst.op)).sum();
        sizes[caller] = wanted(&m.functions[caller], weight, counts[caller]).then_some(size);
    }
    Ok(())
}
