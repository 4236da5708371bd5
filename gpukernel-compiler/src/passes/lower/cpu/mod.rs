//! The `cpu` lowering: one work-item runs a whole block.
//!
//! The kernel is cut into regions, and each becomes an innermost loop over the block's threads,
//! which [`simd`] or the driver can vectorise. What is uniform runs once, outside those loops, as ordinary
//! control flow. Only where threads may reach sync points apart does each keep a state.

mod cells;
mod columns;
pub mod folds;
pub mod induction;
pub mod lockstep;
mod pace;
mod parallel;
mod placement;
mod regions;
pub mod simd;
mod storage;
mod sync;
mod thread_loop;
pub mod unrolling;
mod variables;
mod zones;

use rustc_hash::FxHashMap;

use self::placement::{analyse, is_thread_local};
use self::regions::Regions;
use self::storage::Storage;
use self::zones::Zones;
use super::{State, isolate_syncs, join_exits, sync_at};
use crate::analysis::{Cfg, Defs, Uniformity};
use crate::ir::*;
use crate::passes::calls::{context, summarise};

/// Needs simplified IR. Gives the loops in which neighbouring threads could share a vector.
pub fn run(m: &mut Module, map: &mut SourceMap) -> Result<Vec<simd::Row>> {
    normalise(m);
    let (mut cfg, mut uniformity, mut regions) = regions::cut(m);
    if m.has_functions() && Storage::needs_scratch(m, &cfg, &uniformity, &regions) {
        // What may meet a pointer to the kernel's variables must move to the buffer with them.
        context::with_variables(m, &variables::passed_on(m));
        summarise::run(m);
        (cfg, uniformity, regions) = regions::cut(m);
    }

    let source = m.clone();
    let defs = Defs::new(&source, &cfg);
    let storage = Storage::plan(m, &cfg, &uniformity, &regions);
    m.blocks = Module::default().blocks;
    let mut states = Vec::new();
    let mut starts = Vec::new();
    for (place, region) in regions.list.iter().enumerate() {
        let sync = sync_at(&source, region.head);
        states.push(State::ready(place, sync, map)?);
        let params = source.blocks[region.head].params.iter().copied();
        let params = params.filter(|&param| uniformity.is_uniform(param)).collect();
        starts.push(m.blocks.push(Block { params, ..Block::default() }));
    }
    let zones = Zones::new(m, &regions);
    let mut b = Builder::new(m, Module::ENTRY);
    let mut lowering = Lowering {
        dims: Special::BLOCK_DIM.map(|special| b.special(special)),
        threads: b.thread_count(),
        names_rows: source
            .insts()
            .any(|inst| matches!(inst.op, Op::Special(Special::ThreadY | Special::ThreadZ))),
        lanes: storage.lanes.map(|object| {
            let start = b.address(object);
            b.offset(start, storage::LANE_MARGIN)
        }),
        tally: b.address(storage.tally),
        scratch: storage.scratch(&mut b),
        b,
        source: &source,
        cfg: &cfg,
        defs: &defs,
        uniformity: &uniformity,
        regions: &regions,
        storage: &storage,
        zones: &zones,
        states,
        starts,
        known: FxHashMap::default(),
        staged: None,
        rows: Vec::new(),
    };
    lowering.prologue();
    for index in 0..regions.list.len() {
        if regions.list[index].converged {
            lowering.converged_region(index);
        }
    }
    zones.list.iter().for_each(|zone| lowering.zone(zone));
    let rows = lowering.rows;
    restore_functions(m, &source);
    Ok(rows)
}

struct Lowering<'a> {
    b: Builder<'a>,
    /// The block's shape and size, and the start of each of [`Storage::lanes`].
    dims: [Value; 3],
    threads: Value,
    /// Whether the kernel reads `threadIdx.y` or `threadIdx.z`.
    names_rows: bool,
    lanes: [Value; 5],
    tally: Value,
    scratch: Option<storage::Scratch>,
    source: &'a Module,
    cfg: &'a Cfg,
    defs: &'a Defs<'a>,
    uniformity: &'a Uniformity,
    regions: &'a Regions,
    storage: &'a Storage,
    zones: &'a Zones,
    /// For each region, the state of a thread that is ready to run it, and the block where it starts.
    states: Vec<State>,
    starts: Vec<BlockId>,
    /// What the current thread loop has fetched of other regions' values.
    known: FxHashMap<Value, Value>,
    /// The cells that it writes at its end, if it stages its writes.
    staged: Option<Vec<cells::Staged>>,
    rows: Vec<simd::Row>,
}

impl Lowering<'_> {
    fn prologue(&mut self) {
        let mut args = self.lanes.to_vec();
        args.push(self.threads);
        if self.source.insts().any(|inst| inst.op.sync().is_some_and(|sync| !sync.is_barrier()))
            || !self.zones.list.is_empty()
        {
            self.b.effect("gk_pad_warp", &args, &[]);
        }
        self.b.jump(self.starts[0], &[]);
    }

    /// A region that all threads enter together: what is uniform, the loop, and where to go next.
    fn converged_region(&mut self, index: usize) {
        let (source, region) = (self.source, &self.regions.list[index]);
        self.b.block = self.starts[index];
        if region.is_exit {
            return;
        }
        if let Some((sync, inst)) = sync_at(source, region.head) {
            self.meet_all(sync, inst);
        }
        for inst in region.blocks.iter().flat_map(|&block| &source.blocks[block].insts) {
            if self.is_hoisted(inst) && inst.op.sync().is_none() {
                self.b.push(inst.clone());
            }
        }
        self.prepare_posts(region);
        self.thread_loop(index, None);
        if let Some(zone) = self.zones.entered_from(region) {
            return self.enter_zone(zone, region);
        }
        let last = region.blocks[region.blocks.len() - 1];
        let mut term = match region.successors.first() {
            _ if self.uniformity.is_coherent(last) => source.blocks[last].term.clone(),
            Some(&only) => Terminator::jump(self.regions.list[only].head),
            None => Terminator::default(),
        };
        for edge in &mut term.edges {
            let mut params = source.blocks[edge.target].params.iter();
            edge.args
                .retain(|_| params.next().is_some_and(|&param| self.uniformity.is_uniform(param)));
            edge.target = self.starts[self.regions.of[edge.target]];
        }
        self.b.terminate(term);
    }

    fn is_hoisted(&self, inst: &Inst) -> bool {
        inst.results.first().is_some_and(|&result| self.uniformity.is_uniform(result))
    }
}

/// Called functions run within one thread's turn, so they stay as they are.
fn restore_functions(m: &mut Module, source: &Module) {
    let mut numbers = source.blocks.with(Module::ENTRY);
    for function in source.functions.ids().skip(1) {
        let body = source.body(function);
        body.iter().for_each(|&block| numbers[block] = m.blocks.push(source.blocks[block].clone()));
        for &block in &body {
            let edges = m.blocks[numbers[block]].term.edges.iter_mut();
            edges.for_each(|edge| edge.target = numbers[edge.target]);
        }
        m.functions[function].entry = numbers[body[0]];
    }
}

/// Each sync point starts a block, the exit is empty, and only jumps pass arguments or join.
fn normalise(m: &mut Module) {
    join_exits(m);
    isolate_syncs(m);
    let cfg = Cfg::new(m);
    for &block in &cfg.order {
        let edges = m.blocks[block].term.edges.len();
        for index in (0..edges).filter(|_| edges > 1) {
            let edge = &m.blocks[block].term.edges[index];
            if cfg.predecessors[edge.target].len() > 1 || !edge.args.is_empty() {
                m.split_edge(block, index);
            }
        }
    }
}
