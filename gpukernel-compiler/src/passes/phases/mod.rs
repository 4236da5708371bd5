//! Cuts a kernel that synchronises its grid into phases, for each of which the runtime enqueues it.
//!
//! No OpenCL device promises that two blocks run at once, but each ends one enqueue before it starts
//! the next. So a thread that reaches the grid's barrier saves its values, its arrays and its place,
//! and exits. In the next phase it restores them and goes on from there.
//!
//! Needs simplified IR after `context`, with the grid's barrier as the only `Gate`. Guarantees that
//! none is left.

mod frames;
mod kept;

use gpukernel_abi::convention::{frames::UNFINISHED, status};
use rustc_hash::{FxHashMap, FxHashSet};

use self::frames::{Frames, Sizes};
use self::kept::Kept;
use super::lower::{isolate_syncs, join_exits};
use super::{reducible, simplify};
use crate::analysis::{Cfg, Defs, Group, Uniformity, invariants, live_in};
use crate::ir::*;

/// The place of a thread that has ended. Any other is 1 plus the index of its site.
const ENDED: u32 = 0;

pub fn has_grid_sync(m: &Module) -> bool {
    m.insts().any(|inst| inst.op == Op::Gate(Gate::Grid))
}

/// A grid barrier, which was the jump from `before` to `after`.
struct Site {
    before: BlockId,
    after: BlockId,
    values: Vec<Kept>,
}

pub fn run(m: &mut Module) {
    if !has_grid_sync(m) {
        return without_phases(m);
    }
    join_exits(m);
    isolate_syncs(m);
    let start = m.split_block(Module::ENTRY, 0);
    let cuts = cut(m);
    let cfg = Cfg::new(m);
    hoist(m, &cfg, &cuts);

    let uniformity = Uniformity::new(m, &cfg, Group::Block, &[]);
    // Only then does a block resume as one, so that what was uniform is known to be so again.
    let together = cuts.iter().all(|&(before, _)| uniformity.is_converged(before));
    let defs = Defs::new(m, &cfg);
    let live = live_in(m, &cfg, &defs);
    let is_carried = |value: &Value| defs.block(*value) != Some(Module::ENTRY);
    let carried: FxHashSet<_> =
        cuts.iter().flat_map(|it| &live[it.1]).copied().filter(is_carried).collect();
    let site = |&(before, after): &(BlockId, BlockId)| {
        let kept = |&value| Kept::new(m, &defs, value, together && uniformity.is_uniform(value));
        let values = live[after].iter().filter(|it| carried.contains(it)).map(kept).collect();
        Site { before, after, values }
    };
    let sites: Vec<_> = cuts.iter().map(site).collect();
    let later: Vec<_> = cuts.iter().map(|&(_, after)| m.reachable(after, |_| false)).collect();
    let repeats = cuts.iter().zip(&later).any(|(cut, later)| later.contains(&cut.0));
    let sizes = Sizes {
        together,
        block_words: most_words(&sites, true),
        thread_words: most_words(&sites, false),
        private: private_arrays(m, &defs, &later.concat()),
        most_phases: (!repeats).then_some(sites.len() as u32 + 1),
    };

    pass_explicitly(m, &cfg, &live, &carried);
    let mut b = Builder::new(m, Module::ENTRY);
    let frames = Frames::new(&mut b, sizes);
    resume(&mut b, &frames, start, &sites);
    suspend(&mut b, &frames, &sites);
    simplify::run(m);
    // A thread may be resumed into the middle of a loop.
    reducible::run(m);
    simplify::run(m);
}

fn without_phases(m: &mut Module) {
    if m.insts().any(|inst| inst.op == Op::Special(Special::Phase)) {
        m.rewrite(|b, inst| match inst.op {
            Op::Special(Special::Phase) => {
                let zero = b.i32(0);
                b.define(inst.results[0], zero);
            }
            _ => b.push(inst),
        });
        simplify::run(m);
    }
}

/// Replaces each grid barrier by a jump, and gives the blocks on its two sides.
fn cut(m: &mut Module) -> Vec<(BlockId, BlockId)> {
    let is_grid = |op: &Op| *op == Op::Gate(Gate::Grid);
    m.split_before(is_grid);
    let mut cuts = Vec::new();
    for block in m.body(Module::KERNEL) {
        if m.blocks[block].insts.first().is_some_and(|inst| is_grid(&inst.op)) {
            cuts.push((block, m.split_block(block, 1)));
            m.blocks[block].insts.clear();
        }
    }
    cuts
}

/// What follows from the launch and the thread's index alone is computed again in each phase.
fn hoist(m: &mut Module, cfg: &Cfg, cuts: &[(BlockId, BlockId)]) {
    let defs = Defs::new(m, cfg);
    let live = live_in(m, cfg, &defs);
    let wanted = cuts.iter().flat_map(|&(_, after)| live[after].clone());
    let early = invariants(m, cfg, &defs, Module::ENTRY, wanted);
    m.move_to_end(Module::ENTRY, early);
}

fn most_words(sites: &[Site], of_block: bool) -> u32 {
    let words = |site: &Site| {
        site.values.iter().filter(|it| it.is_uniform == of_block).map(Kept::words).sum()
    };
    sites.iter().map(words).max().unwrap_or(0)
}

/// Those that the `later` blocks may use.
fn private_arrays(m: &Module, defs: &Defs<'_>, later: &[BlockId]) -> Vec<ObjectId> {
    let is_private = |value: &Value| m.ty(*value) == Ty::Ptr(Space::Private);
    let mut pointers: Vec<_> = later.iter().flat_map(|&it| m.blocks[it].operands()).collect();
    // An array whose address has become an integer can be reached without a pointer.
    let casts = m.insts().filter(|inst| inst.op == Op::Cast(Cast::PtrToInt));
    pointers.extend(casts.map(|inst| inst.args[0]));
    let origins = defs.origins(pointers.into_iter().filter(is_private));
    let mut arrays: Vec<_> = origins.iter().filter_map(|inst| inst.op.object()).collect();
    arrays.sort_unstable();
    arrays.dedup();
    arrays
}

/// Makes each `carried` value a parameter of every block that it is live into, so that a second way
/// into a block can supply it.
fn pass_explicitly(
    m: &mut Module,
    cfg: &Cfg,
    live: &Table<BlockId, Vec<Value>>,
    carried: &FxHashSet<Value>,
) {
    let taken = |block: BlockId| live[block].iter().copied().filter(|it| carried.contains(it));
    for &id in &cfg.order {
        let names: FxHashMap<_, _> = taken(id).map(|it| (it, m.new_value(m.ty(it)))).collect();
        let block = &mut m.blocks[id];
        block.params.extend(taken(id).map(|value| names[&value]));
        block.term.edges.iter_mut().for_each(|edge| edge.args.extend(taken(edge.target)));
        block.operands_mut().for_each(|value| *value = *names.get(value).unwrap_or(value));
    }
}

/// Ends the entry block: a thread starts, goes on from its site, or has ended.
fn resume(b: &mut Builder<'_>, frames: &Frames, start: BlockId, sites: &[Site]) {
    let phase = b.special(Special::Phase);
    let (is_first, ended) = (b.compare_to(Cond::Eq, phase, 1), b.i32(ENDED));
    let place = frames.place(b);
    frames.set_place(b, ended);
    let is_later = b.not(is_first);
    frames.restore_shared(b, is_later);
    let [later, waiting, exit] = [(); 3].map(|()| b.m.new_block(&[]));
    b.end(Terminator::branch(is_first, start, later), later);
    let has_ended = b.compare(Cond::Eq, place, ended);
    b.end(Terminator::branch(has_ended, exit, waiting), waiting);
    frames.restore_private(b);
    let dispatch = b.block;
    let mut cases = Vec::new();
    for (place, site) in (1..).zip(sites) {
        b.block = b.m.new_block(&[]);
        cases.push((place, Edge::from(b.block)));
        let mut cells = frames.cells(false);
        let values: Values = site.values.iter().map(|it| it.restore(b, &mut cells)).collect();
        b.jump(site.after, &values);
    }
    let (_, last) = cases.pop().expect("the kernel has a grid barrier");
    b.m.blocks[dispatch].term = Terminator::switch(place, cases, last);
}

/// Replaces the jump at each site by the end of the phase.
fn suspend(b: &mut Builder<'_>, frames: &Frames, sites: &[Site]) {
    let end = b.m.new_block(&[Ty::I32]);
    for (place, site) in (1..).zip(sites) {
        b.block = site.before;
        let values = b.m.blocks[site.before].term.edges[0].args.clone();
        let mut cells = frames.cells(true);
        site.values.iter().zip(values).for_each(|(kept, value)| kept.save(b, &mut cells, value));
        cells.flush(b);
        let place = b.i32(place);
        b.jump(end, &[place]);
    }
    let place = b.m.blocks[end].params[0];
    frames.set_place(b, place);
    frames.save_private(b);
    frames.save_shared(b);
    frames.as_writer(b, |b| {
        // A fault ends the launch, since the others may be waiting for what its thread would do.
        let report = b.m.singleton(ObjectKind::Status);
        let report = b.address(report);
        let claimed = b.offset(report, 4 * status::CLAIMED as u64);
        let claimed = b.load(claimed, Ty::I32);
        let is_sound = b.compare_to(Cond::Eq, claimed, 0);
        b.when(is_sound, |b| {
            let (flag, phase) =
                (b.offset(frames.start, UNFINISHED as u64), b.special(Special::Phase));
            b.store(flag, phase);
        });
    });
    b.terminate(Terminator::default());
}
