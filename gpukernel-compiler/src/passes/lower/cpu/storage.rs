//! Where each thread keeps what it needs in a later region.
//!
//! A uniform value is an ordinary variable, and cheap arithmetic on the thread's index is computed
//! again. Any other value gets an array with an element for each thread, which it shares with
//! values whose lives do not overlap.

use gpukernel_abi::convention::MAX_THREADS;
use rustc_hash::FxHashMap;

use super::regions::Regions;
use super::{sync_at, variables};
use crate::analysis::{Cfg, Defs, Uniformity};
use crate::ir::*;

/// With more bytes a thread than this, 1024 threads would endanger the driver's stack.
const STACK_BYTES_PER_THREAD: u64 = 768;
/// The most instructions that are repeated to save one array.
const RECOMPUTE_LIMIT: u32 = 24;

/// A shuffle reads whole vectors, up to a warp past either end of its array.
pub const LANE_MARGIN: u64 = 4 * 32;
const LANE_BYTES: u64 = 4 * MAX_THREADS as u64 + 2 * LANE_MARGIN;

/// An array with an element of `size` bytes for each thread.
#[derive(Clone, Copy)]
pub struct Array {
    object: ObjectId,
    /// In the scratch buffer, the bytes that each thread has in earlier arrays.
    before: u64,
    size: u64,
}

impl Array {
    fn on_stack(m: &mut Module, size: u64, align: u32) -> Self {
        Self { object: m.new_object(ObjectKind::PerThread, size, align.max(64)), before: 0, size }
    }

    pub fn element(self, b: &mut Builder<'_>, thread: Value, scratch: Option<Scratch>) -> Value {
        let start = match scratch {
            Some(Scratch { start, padded_threads }) => b.index(start, padded_threads, self.before),
            None => b.address(self.object),
        };
        b.index(start, thread, self.size)
    }
}

/// The block's part of the scratch buffer, found once as the kernel starts.
#[derive(Clone, Copy)]
pub struct Scratch {
    start: Value,
    padded_threads: Value,
}

pub struct Storage {
    pub values: FxHashMap<Value, Array>,
    /// The local variables of which each thread has its own copy. One thread after another uses
    /// the rest.
    pub objects: FxHashMap<ObjectId, Array>,
    /// The arrays of the prelude's `GK_LANE_ARRAYS`, in its order.
    pub lanes: [ObjectId; 5],
    /// Sums the votes of a converged [`Sync::Count`].
    pub tally: ObjectId,
}

/// The first and the last region in which an array is needed.
type Life = (usize, usize);

/// The arrays that a kernel needs.
struct Demand {
    /// The size and the alignment of each one's elements.
    sizes: Vec<(u64, u32)>,
    /// Each value with the index of its array.
    values: Vec<(Value, usize)>,
    /// These have the last arrays.
    objects: Vec<ObjectId>,
    in_scratch: bool,
}

impl Demand {
    fn new(m: &Module, cfg: &Cfg, uniformity: &Uniformity, regions: &Regions) -> Self {
        let defs = &Defs::new(m, cfg);
        let mut sizes = Vec::new();
        let mut last_use = Vec::new();
        let mut values = Vec::new();
        for (value, (first, last)) in lives(m, cfg, defs, uniformity, regions) {
            let bytes = m.ty(value).bytes();
            let fits =
                |index: &usize| sizes[*index] == (bytes.into(), bytes) && last_use[*index] < first;
            let index = (0..sizes.len()).find(fits).unwrap_or_else(|| {
                sizes.push((u64::from(bytes), bytes));
                last_use.push(last);
                sizes.len() - 1
            });
            last_use[index] = last;
            values.push((value, index));
        }

        let (locals, lasting) = variables::of_kernel(m, cfg, regions);
        let size_of = |m: &Module, id: ObjectId| {
            m.objects[id].size.next_multiple_of(m.objects[id].align.into())
        };
        let total: u64 = sizes.iter().map(|(size, _)| size).sum::<u64>()
            + lasting.iter().map(|&id| size_of(m, id)).sum::<u64>();
        let in_scratch = total > STACK_BYTES_PER_THREAD;
        // Pointers to different variables may meet, so all must move to global memory or none.
        let objects = if in_scratch { locals } else { lasting };
        sizes.extend(objects.iter().map(|&id| (size_of(m, id), m.objects[id].align)));
        Self { sizes, values, objects, in_scratch }
    }
}

impl Storage {
    pub fn needs_scratch(
        m: &Module,
        cfg: &Cfg,
        uniformity: &Uniformity,
        regions: &Regions,
    ) -> bool {
        Demand::new(m, cfg, uniformity, regions).in_scratch
    }

    pub fn scratch(&self, b: &mut Builder<'_>) -> Option<Scratch> {
        let object = self.values.values().chain(self.objects.values()).next()?.object;
        (b.m.objects[object].kind == ObjectKind::Scratch).then(|| {
            let threads = b.thread_count();
            let threads = b.int_by(IntOp::AddNsw, threads, 31);
            let padded = b.int_by(IntOp::And, threads, !31);
            Scratch {
                start: b.address(object),
                padded_threads: b.cast(Cast::SignExtend, padded, Ty::I64),
            }
        })
    }

    pub fn plan(m: &mut Module, cfg: &Cfg, uniformity: &Uniformity, regions: &Regions) -> Self {
        let Demand { sizes, values, objects, in_scratch } =
            Demand::new(m, cfg, uniformity, regions);
        let first_object = sizes.len() - objects.len();
        let arrays = if in_scratch {
            move_to_scratch(m, &sizes)
        } else {
            sizes.iter().map(|&(size, align)| Array::on_stack(m, size, align)).collect()
        };
        Self {
            values: values.into_iter().map(|(value, index)| (value, arrays[index])).collect(),
            objects: objects.into_iter().zip(arrays[first_object..].iter().copied()).collect(),
            lanes: std::array::from_fn(|_| m.new_object(ObjectKind::Private, LANE_BYTES, 64)),
            tally: m.new_object(ObjectKind::Private, 4, 4),
        }
    }
}

fn move_to_scratch(m: &mut Module, sizes: &[(u64, u32)]) -> Vec<Array> {
    let staying = variables::own_pointers(m);
    for value in m.values.ids() {
        if m.ty(value) == Ty::Ptr(Space::Private) && !staying.contains_key(&value) {
            m.values[value].ty = Ty::Ptr(Space::Global);
        }
    }
    let object = m.singleton(ObjectKind::Scratch);
    let mut end = 0u64;
    let place = |&(size, align): &(u64, u32)| {
        let before = end.next_multiple_of(align.into());
        end = before + size;
        Array { object, before, size }
    };
    let arrays = sizes.iter().map(place).collect();
    m.objects[object].size = end.next_multiple_of(16);
    arrays
}

/// Whether each value is uniform, a constant, or cheap to compute from such values and the
/// thread's index.
fn recomputable(m: &Module, cfg: &Cfg, uniformity: &Uniformity) -> Table<Value, bool> {
    let mut costs = m.values.with(None);
    m.values
        .ids()
        .filter(|&value| uniformity.is_uniform(value))
        .for_each(|value| costs[value] = Some(0));
    for inst in cfg.order.iter().flat_map(|&block| &m.blocks[block].insts) {
        let cheap = match &inst.op {
            Op::Int(IntOp::UDiv | IntOp::SDiv | IntOp::URem | IntOp::SRem) => {
                m.constant_of(inst.args[1]).is_some()
            }
            Op::Builtin(_) | Op::Float { .. } => false,
            op => op.is_pure(),
        };
        if cheap && costs[inst.results[0]].is_none() {
            let cost = inst.args.iter().try_fold(1, |sum, &arg| Some(sum + costs[arg]?));
            costs[inst.results[0]] = cost.filter(|&cost| cost <= RECOMPUTE_LIMIT);
        }
    }
    let mut result = m.values.with(false);
    m.values.ids().for_each(|value| result[value] = costs[value].is_some());
    result
}

/// The values that need an array, by the start of their lives.
fn lives(
    m: &Module,
    cfg: &Cfg,
    defs: &Defs<'_>,
    uniformity: &Uniformity,
    regions: &Regions,
) -> Vec<(Value, Life)> {
    let recomputable = recomputable(m, cfg, uniformity);
    let mut lives = FxHashMap::<Value, Life>::default();
    let mut touch = |value: Value, region: usize, passed: bool| {
        let Some(home) = defs.block(value).map(|block| regions.of[block]) else {
            return;
        };
        if !recomputable[value] && (passed || home != region) {
            let (first, last) = lives.entry(value).or_insert((home, home));
            (*first, *last) = (region.min(*first), region.max(*last));
        }
    };
    for &id in &cfg.order {
        let (block, region) = (&m.blocks[id], regions.of[id]);
        // A sync point's operands are posted by the region before it.
        let posted = sync_at(m, id).map_or(0, |(_, inst)| inst.args.len());
        let poster = cfg.predecessors[id].first().map_or(region, |&before| regions.of[before]);
        for (index, operand) in block.operands().enumerate() {
            touch(operand, if index < posted { poster } else { region }, false);
        }
        for next in block.term.successors().filter(|&next| regions.is_head(next)) {
            m.blocks[next].params.iter().for_each(|&param| touch(param, region, true));
        }
    }
    // What is alive where a cycle starts stays alive all the way round.
    let sources = regions.list.iter().enumerate();
    let mut cycles: Vec<Life> = sources
        .flat_map(|(from, region)| region.successors.iter().map(move |&to| (to, from)))
        .collect();
    cycles.retain(|(to, from)| to <= from);
    cycles.sort_unstable();
    let mut lives: Vec<_> = lives.into_iter().collect();
    for (_, (first, last)) in &mut lives {
        for &(to, from) in &cycles {
            if *first < to && to <= *last {
                *last = from.max(*last);
            }
        }
    }
    lives.sort_unstable_by_key(|&(value, life)| (life, value));
    lives
}
