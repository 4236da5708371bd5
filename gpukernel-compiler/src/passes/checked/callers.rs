//! Gives a site in a called function a number for each chain of calls that leads to it.
//!
//! Each function has a table of sites: its own, and then the table of what each of its calls calls,
//! with that call added. The kernel's is the artifact's. A function takes one more parameter, the
//! number of its table's first site, so a report and the runtime know nothing of calls.
//!
//! Needs simplified IR without recursion.

use gpukernel_abi::{Location, Site, SiteKind};
use rustc_hash::FxHashMap;

use crate::analysis::Calls;
use crate::ir::*;

/// The chains can be very many. A call that would take a table past this is left out of them, and so
/// are the calls around it.
const MOST_SITES: usize = 8192;

/// Which operand of a prelude function is a site.
fn site_operand(op: &Op) -> Option<usize> {
    let Op::Effect(name) = op else { return None };
    match &**name {
        "gk_fault" | "gk_refuse_access" => Some(8),
        "gk_watch_read" | "gk_watch_write" | "gk_watch_atomic" | "gk_watch_use" => Some(3),
        _ => None,
    }
}

/// A site, with the places that lead to it.
type Entry = (SiteKind, Vec<Location>);

/// Adds sites to the artifact's, and returns the first one's number.
fn append(map: &mut SourceMap, table: impl Iterator<Item = Entry>) -> u32 {
    let first = map.sites.len() as u32;
    map.sites.extend(table.map(|(kind, chain)| {
        let mut chain = chain.into_iter();
        Site { kind, location: chain.next(), callers: chain.collect() }
    }));
    first
}

pub fn run(m: &mut Module, map: &mut SourceMap) {
    let mut tables = m.functions.with(Vec::<Entry>::new());
    // Where each function's table stands in the artifact without any caller, if it is needed so.
    let mut alone = m.functions.with(None);
    for function in Calls::new(m).bottom_up() {
        let is_kernel = function == Module::KERNEL;
        let first = if is_kernel { m.constant(Ty::I32, 0) } else { m.new_value(Ty::I32) };
        let (mut table, mut own, mut called) =
            (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for block in m.body(function) {
            m.rewrite_block(block, |b, mut inst| {
                let operand = site_operand(&inst.op);
                let site = operand.and_then(|at| Some((at, b.m.constant_of(inst.args[at])?)));
                if let Some((at, site)) = site {
                    // The importer's sites lack the calls that have been inlined since.
                    let kind = map.sites[site as usize].kind.clone();
                    let number = *own.entry((site, inst.loc)).or_insert_with(|| {
                        if is_kernel {
                            return map.site(kind, inst.loc);
                        }
                        table.push((kind, map.chain(inst.loc).collect()));
                        table.len() as u32 - 1
                    });
                    inst.args[at] = b.int_by(IntOp::Add, first, number.into());
                }
                if let Some(callee) = inst.op.callee().filter(|&it| !tables[it].is_empty()) {
                    let inner = &tables[callee];
                    let start = *called.entry((callee, inst.loc)).or_insert_with(|| {
                        let len = if is_kernel { map.sites.len() } else { table.len() };
                        if len + inner.len() > MOST_SITES {
                            return None;
                        }
                        let call: Vec<_> = map.chain(inst.loc).collect();
                        let entries = inner
                            .iter()
                            .map(|(kind, to)| (kind.clone(), [&to[..], &call].concat()));
                        match is_kernel {
                            true => _ = append(map, entries),
                            false => table.extend(entries),
                        }
                        Some(len as u64)
                    });
                    inst.args.push(match start {
                        Some(start) => b.int_by(IntOp::Add, first, start),
                        None => b.i32(
                            *alone[callee]
                                .get_or_insert_with(|| append(map, inner.iter().cloned())),
                        ),
                    });
                }
                b.push(inst);
            });
        }
        if !table.is_empty() {
            let entry = m.functions[function].entry;
            m.blocks[entry].params.push(first);
        }
        tables[function] = table;
    }
}
