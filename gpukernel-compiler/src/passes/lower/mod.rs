//! The lowerings: each turns the sync points into something that OpenCL C defines.
//!
//! Needs pointers with known spaces. Guarantees that no `Sync` is left.

pub mod converge;
pub mod cpu;
mod forms;
pub mod in_place;
mod pocl;
pub mod scheduler;

use gpukernel_abi::SiteKind;

pub use self::forms::{Form, Forms};
use crate::analysis::Cfg;
use crate::ir::*;
use crate::prelude::state;

/// Puts the function in the shape that [`Uniformity`](crate::analysis::Uniformity) reads best: each
/// sync point starts a block, each loop has one back edge, and one with a sync point is entered by
/// one jump.
pub fn isolate_syncs(m: &mut Module) {
    let cfg = Cfg::new(m);
    for each in &cfg.loops {
        if each.latches.len() > 1 {
            gather(m, &each.latches, each.header);
        }
        let before = cfg.predecessors[each.header].iter().copied();
        let entering: Vec<_> = before.filter(|&block| !cfg.contains(each, block)).collect();
        let mut insts = cfg.body(each).iter().flat_map(|&block| &m.blocks[block].insts);
        if insts.any(|inst| inst.op.sync().is_some())
            && !matches!(entering[..], [only] if m.blocks[only].term.flow == Flow::Jump)
        {
            gather(m, &entering, each.header);
        }
    }
    m.split_before(|op| op.sync().is_some());
}

/// Leads the edges from `sources` through one block. What they all pass then comes from that
/// block, and stays uniform however the threads got there.
fn gather(m: &mut Module, sources: &[BlockId], header: BlockId) {
    let middle = m.gather_edges(sources, header);
    for index in 0..m.blocks[middle].params.len() {
        let edges = sources.iter().flat_map(|&block| &m.blocks[block].term.edges);
        let mut passed = edges.filter(|edge| edge.target == middle).map(|edge| edge.args[index]);
        if let Some(only) = passed.next().filter(|&first| passed.all(|arg| arg == first)) {
            m.blocks[middle].term.edges[0].args[index] = only;
        }
    }
}

/// Leads every thread's end through one empty block, and returns it.
pub fn join_exits(m: &mut Module) -> BlockId {
    let exit = m.new_block(&[]);
    for block in m.blocks.ids() {
        if block != exit && m.blocks[block].term.flow == Flow::Exit {
            m.blocks[block].term = Terminator::jump(exit);
        }
    }
    exit
}

fn sync_at(m: &Module, block: BlockId) -> Option<(Sync, &Inst)> {
    let first = m.blocks[block].insts.first()?;
    Some((first.op.sync()?, first))
}

/// A thread's state under a scheduler, laid out as [`state`] says.
#[derive(Clone, Copy)]
struct State(u32);

impl State {
    const EXITED: Self = Self(state::EXITED);

    /// Ready to run on from the `place`th resume point, which may be a sync point's.
    fn ready(place: usize, sync: Option<(Sync, &Inst)>, map: &mut SourceMap) -> Result<Self> {
        let limit = 1 << (state::KIND_SHIFT - state::PLACE_SHIFT);
        if place >= limit {
            return Err(Error::unsupported(
                format_args!("a kernel with more than {limit} sync points"),
                Loc::default(),
            ));
        }
        let site =
            sync.map(|(sync, inst)| 1 + map.site(SiteKind::Wait(sync.describe().into()), inst.loc));
        let site = site.filter(|site| site >> state::PLACE_SHIFT == 0).unwrap_or(0);
        Ok(Self((place as u32) << state::PLACE_SHIFT | site))
    }

    fn waiting(self, sync: Sync) -> Self {
        Self(self.0 | (1 + sync.code() as u32) << state::KIND_SHIFT)
    }

    /// Waiting, outside the scheduler, for the threads that are still in it.
    fn parked(self) -> Self {
        Self(self.0 | (1 + state::KIND_PARKED) << state::KIND_SHIFT)
    }
}

/// A sync point's operands in the order that the prelude takes them, with zero for those it lacks.
struct Operands {
    mask: Value,
    value: Value,
    /// PTX's `b` and `c` of a shuffle.
    lane: [Value; 2],
}

impl Operands {
    fn new(b: &mut Builder<'_>, sync: Sync, args: &[Value]) -> Self {
        let mut args = args.iter().copied();
        let mask = if sync.takes_mask() { args.next() } else { None };
        let (all, zero) = (b.i32(u32::MAX), b.i32(0));
        let mut next = || args.next().unwrap_or(zero);
        Self { mask: mask.unwrap_or(all), value: next(), lane: [next(), next()] }
    }

    /// The lane that a shuffle reads from.
    fn source(&self, b: &mut Builder<'_>, sync: Sync, own_lane: Value) -> Value {
        if !sync.is_shuffle() {
            return b.i32(0);
        }
        let args = [b.i32(sync.code() as u32), own_lane, self.lane[0], self.lane[1]];
        b.builtin("gk_shuffle_source", &args, Ty::I32)
    }
}

/// The shared memory of `prelude/portable.cl`, with at least `per_thread` bytes for each thread.
fn exchange_area(b: &mut Builder<'_>, per_thread: u64) -> Value {
    let area = b.m.singleton(ObjectKind::Exchange);
    b.m.objects[area].size = b.m.objects[area].size.max(per_thread);
    b.address(area)
}
