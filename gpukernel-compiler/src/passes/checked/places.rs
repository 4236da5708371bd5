//! Which objects each access may touch, and where those lie in the shadow.

use std::borrow::Cow;

use gpukernel_abi::SiteKind;
use rustc_hash::FxHashMap;

use crate::analysis::{Base, Defs, Provenance};
use crate::ir::*;
use crate::prelude::shadow::{CELL_BYTES, LOCAL, WATCHER_BYTES};

/// Gives the place of the pointer that it takes. It lasts only until `guards` has run.
pub const PLACE_OF: Op = Op::Builtin(Cow::Borrowed("place_of"));

/// No device runs a kernel with more static shared memory.
const MOST_SHARED_BYTES: u64 = 16 << 20;
const WIDEST_GRANULE: u32 = 4;

/// The place of the first byte of each object that has one.
pub type Starts = FxHashMap<Base, u32>;

pub struct Extent {
    pub bytes: u32,
    pub align: u32,
}

impl Extent {
    pub fn of(m: &Module, access: &Inst) -> Self {
        let (data, align) = match access.op {
            Op::Load(mem) => (&access.results[..], mem.align),
            Op::Store(mem) => (&access.args[1..], mem.align),
            _ => (&access.args[1..2], m.ty(access.args[1]).bytes()),
        };
        Self { bytes: data.iter().map(|&value| m.ty(value).bytes()).sum(), align }
    }
}

/// What an address may point into.
#[derive(Default)]
pub struct Targets {
    pub shared: Vec<ObjectId>,
    /// Only the local arrays that no pointer in memory leads to, so that all their writes are known.
    pub local: Vec<ObjectId>,
    pub global: bool,
}

/// The targets of the address of each access.
pub fn targets(m: &Module, defs: &Defs<'_>, provenance: &Provenance) -> FxHashMap<Value, Targets> {
    let of = |address: Value| {
        let mut found = Targets::default();
        for origin in defs.origins([address]).into_iter().map(Base::of) {
            found.global |= origin.is_none();
            for &base in origin.as_ref().map_or(&provenance.escaped[..], std::slice::from_ref) {
                let Base::Object(id) = base else {
                    found.global = true;
                    continue;
                };
                match m.objects[id].kind {
                    kind if kind.is_shared_array() => found.shared.push(id),
                    ObjectKind::Private if !provenance.escaped.contains(&base) => {
                        found.local.push(id);
                    }
                    kind => found.global |= kind.space() == Space::Global,
                }
            }
        }
        found
    };
    let mut all = FxHashMap::default();
    for inst in m.insts().filter(|inst| inst.op.is_access()) {
        all.entry(inst.args[0]).or_insert_with(|| of(inst.args[0]));
    }
    all
}

pub struct Places {
    pub starts: Starts,
    pub sizes: Shadow,
    /// The bytes of a local array that have one taint.
    pub local_granule: u32,
}

impl Places {
    /// `local` are the arrays whose taints are kept. `None` if there is nothing to watch.
    pub fn new(
        m: &Module,
        targets: &FxHashMap<Value, Targets>,
        local: &[ObjectId],
        has_atomics: bool,
        map: &mut SourceMap,
    ) -> Option<Self> {
        let mut shared: Vec<_> = targets.values().flat_map(|it| it.shared.clone()).collect();
        // Dynamic memory comes last, since it has no known end.
        shared.sort_by_key(|&id| (m.objects[id].kind == ObjectKind::DynamicShared, id));
        shared.dedup();
        let size = |&id: &ObjectId| match m.objects[id].kind {
            ObjectKind::DynamicShared => 0,
            _ => m.objects[id].size.next_multiple_of(16),
        };
        let has_dynamic = m.objects[*shared.last()?].kind == ObjectKind::DynamicShared;
        if shared.iter().map(size).fold(0, u64::saturating_add) > MOST_SHARED_BYTES {
            return None;
        }
        let mut starts = Starts::default();
        let mut lay_out = |objects: &[ObjectId], first: u32| {
            objects.iter().fold(0, |start, id| {
                starts.insert(Base::Object(*id), first + start);
                start + size(id) as u32
            })
        };
        let (static_bytes, local_bytes) = (lay_out(&shared, 0), lay_out(local, LOCAL));
        for &id in &shared {
            let (name, start) = (m.objects[id].name.clone(), starts[&Base::Object(id)]);
            map.site(SiteKind::Shared { name, start }, Loc::default());
        }

        // Each access covers whole granules, since its guard has seen to its alignment.
        let granule = |is_wanted: &dyn Fn(&Targets) -> bool| {
            let accesses =
                m.insts().filter(|it| it.op.is_access() && is_wanted(&targets[&it.args[0]]));
            let extents = accesses.map(|inst| Extent::of(m, inst));
            extents.map(|it| it.bytes.min(it.align)).fold(WIDEST_GRANULE, u32::min)
        };
        let local_granule = granule(&|it| it.local.iter().any(|id| local.contains(id)));
        let sizes = Shadow {
            static_bytes,
            has_dynamic,
            granule: granule(&|it| !it.shared.is_empty()),
            cell_bytes: CELL_BYTES[usize::from(has_atomics)],
            per_thread: WATCHER_BYTES + 4 * local_bytes / local_granule,
        };
        Some(Self { starts, sizes, local_granule })
    }
}
