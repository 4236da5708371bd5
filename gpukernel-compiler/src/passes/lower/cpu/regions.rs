//! Cuts the kernel into regions: runs of blocks with one entry, each of which becomes one loop over
//! threads. Every block belongs to exactly one, so nothing is duplicated.
//!
//! A region starts at the entry, the exit, a sync point, each arm of a uniform branch, each join of
//! two regions, and a uniform load that an earlier write of the region could change. The last rule
//! lets all that is uniform run before the loop.

use super::{analyse, sync_at};
use crate::analysis::{Cfg, SpaceSet, Uniformity};
use crate::ir::{BlockId, Effects, Flow, Module, Op, Space, Table};

pub struct Region {
    pub head: BlockId,
    /// In the order of [`Cfg::order`].
    pub blocks: Vec<BlockId>,
    /// Whether all threads enter it together.
    pub converged: bool,
    pub is_exit: bool,
    pub successors: Vec<usize>,
}

pub struct Regions {
    /// In the order of their heads.
    pub list: Vec<Region>,
    pub of: Table<BlockId, usize>,
}

impl Regions {
    pub fn is_head(&self, block: BlockId) -> bool {
        self.list[self.of[block]].head == block
    }
}

pub fn cut(m: &mut Module) -> (Cfg, Uniformity, Regions) {
    let cfg = Cfg::new(m);
    let uniformity = analyse(m, &cfg);
    let regions = assign(m, &cfg, &uniformity, &[]);
    let loads = endangered_loads(m, &uniformity, &regions);
    if loads.is_empty() {
        return (cfg, uniformity, regions);
    }
    let heads: Vec<_> =
        loads.into_iter().rev().map(|(block, index)| m.split_block(block, index)).collect();
    let cfg = Cfg::new(m);
    let uniformity = analyse(m, &cfg);
    let regions = assign(m, &cfg, &uniformity, &heads);
    (cfg, uniformity, regions)
}

fn endangered_loads(
    m: &Module,
    uniformity: &Uniformity,
    regions: &Regions,
) -> Vec<(BlockId, usize)> {
    let mut found = Vec::new();
    for region in regions.list.iter().filter(|region| region.converged) {
        let mut written = SpaceSet::default();
        for &block in &region.blocks {
            for (index, inst) in m.blocks[block].insts.iter().enumerate() {
                if inst.op.callee().is_some() && m.effects(&inst.op).contains(Effects::WRITES) {
                    written.add(SpaceSet::of(Space::Global));
                    written.add(SpaceSet::of(Space::Shared));
                }
                let Some(space) = inst.args.first().and_then(|&address| m.ty(address).space())
                else {
                    continue;
                };
                if inst.op.is_write() {
                    written.add(SpaceSet::of(space));
                } else if matches!(inst.op, Op::Load(_))
                    && uniformity.is_uniform(inst.results[0])
                    && written.contains(space)
                {
                    found.push((block, index));
                    written = SpaceSet::default();
                }
            }
        }
    }
    found
}

fn assign(m: &Module, cfg: &Cfg, uniformity: &Uniformity, forced: &[BlockId]) -> Regions {
    let is_exit = |block: BlockId| m.blocks[block].term.flow == Flow::Exit;
    let mut is_head = m.blocks.with(false);
    for &block in &cfg.order {
        let before = &cfg.predecessors[block];
        let chosen_by_all =
            |&from: &BlockId| uniformity.is_coherent(from) && m.blocks[from].term.edges.len() > 1;
        let repeats = |&from: &BlockId| cfg.position[from] >= cfg.position[block];
        is_head[block] = before.is_empty()
            || is_exit(block)
            || sync_at(m, block).is_some()
            || before.iter().any(chosen_by_all)
            || (uniformity.is_converged(block) && before.iter().any(repeats))
            || m.blocks[block].params.iter().any(|&param| uniformity.is_uniform(param));
    }
    forced.iter().for_each(|&block| is_head[block] = true);

    let mut head_of = m.blocks.with(Module::ENTRY);
    let mut changed = true;
    while std::mem::take(&mut changed) {
        for &block in &cfg.order {
            let earlier = cfg.predecessors[block]
                .iter()
                .filter(|&&from| cfg.position[from] < cfg.position[block]);
            let mut heads = earlier.map(|&from| head_of[from]);
            let first = heads.next().unwrap_or(block);
            is_head[block] |= heads.any(|head| head != first)
                || (uniformity.is_converged(block) && !uniformity.is_converged(first));
            head_of[block] = if is_head[block] { block } else { first };
        }
        let joins = |&&block: &&BlockId| {
            !is_head[block]
                && cfg.predecessors[block].iter().any(|&from| head_of[from] != head_of[block])
        };
        for block in cfg.order.iter().filter(joins).copied().collect::<Vec<_>>() {
            (is_head[block], changed) = (true, true);
        }
    }

    let mut regions = Regions { list: Vec::new(), of: m.blocks.with(0) };
    for &block in &cfg.order {
        if is_head[block] {
            regions.of[block] = regions.list.len();
            let (is_exit, blocks, successors) = (is_exit(block), Vec::new(), Vec::new());
            let converged = is_exit || uniformity.is_converged(block);
            regions.list.push(Region { head: block, blocks, converged, is_exit, successors });
        }
        regions.of[block] = regions.of[head_of[block]];
        regions.list[regions.of[block]].blocks.push(block);
    }
    for &block in &cfg.order {
        for next in m.blocks[block].term.successors().filter(|&next| is_head[next]) {
            let (target, successors) =
                (regions.of[next], &mut regions.list[regions.of[block]].successors);
            if !successors.contains(&target) {
                successors.push(target);
            }
        }
    }
    regions
}
