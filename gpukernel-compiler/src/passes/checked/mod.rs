//! Checked mode: each fault that it finds becomes a report, with the lines that lead to it.
//!
//! | File | Job |
//! |---|---|
//! | `guards` | Refuses bad accesses and divisions by zero |
//! | `places` | Which accesses may touch shared memory, and the layout of its shadow |
//! | `order` | What puts two threads' accesses in order |
//! | `taints` | Which values may come from shared memory that was never written |
//! | `watch` | Has accesses and sync points keep the shadow, and carries each value's taint |
//! | `callers` | Gives a site in a called function a number for each way of reaching it |
//!
//! Needs simplified IR without recursion, after the `arguments` pass.

pub mod callers;
mod guards;
mod order;
mod places;
mod taints;
mod watch;

use gpukernel_abi::convention::header;
use gpukernel_abi::{Layout, SiteKind};

use crate::analysis::Provenance;
use crate::ir::*;

pub fn run(m: &mut Module, layout: &Layout, map: &mut SourceMap) {
    // A scheduler has room only for a low number, and the accesses may take many.
    for inst in m.insts() {
        if let Some(sync) = inst.op.sync() {
            map.site(SiteKind::Wait(sync.describe().into()), inst.loc);
        }
    }
    let provenance = Provenance::new(m);
    let starts = watch::run(m, &provenance, map);
    guards::run(m, layout, provenance, &starts, map);
}

/// Starts a kernel that has a shadow by clearing it. Needs the `phases` pass behind it.
pub fn open_shadow(m: &mut Module) {
    let found = m.insts().filter_map(|inst| inst.op.object()).find_map(|id| {
        let ObjectKind::Shadow(sizes) = m.objects[id].kind else { return None };
        Some((id, sizes))
    });
    let Some((shadow, sizes)) = found else {
        return;
    };
    let has_phases = m.objects.iter().any(|object| matches!(object.kind, ObjectKind::Frames(_)));
    m.prepend(Module::ENTRY, |b| {
        let mut args = vec![b.address(shadow), b.special(Special::Thread)];
        args.push(b.value(Op::Argument(header::TOKEN), &[], Ty::I32));
        args.extend(Special::BLOCK.map(|special| b.special(special)));
        args.extend([Special::BlockDimX, Special::BlockDimY].map(|special| b.special(special)));
        args.push(b.thread_count());
        args.push(if has_phases { b.special(Special::Phase) } else { b.i32(0) });
        let mut bytes = b.i32(sizes.static_bytes);
        if sizes.has_dynamic {
            let dynamic = b.value(Op::Argument(header::DYNAMIC_SHARED_BYTES), &[], Ty::I32);
            bytes = b.int(IntOp::Add, bytes, dynamic);
        }
        args.push(bytes);
        let constants = [sizes.granule.ilog2(), sizes.cell_bytes / 8, sizes.per_thread];
        args.extend(constants.map(|number| b.i32(number)));
        b.effect("gk_watch_open", &args, &[]);
        b.sync(Sync::Barrier, &[]);
    });
}
