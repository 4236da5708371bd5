//! The kernel's parameters, and the declarations at the top of a function.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use gpukernel_abi::DriverArg;

use super::types::{type_name, vector_name};
use super::{Emitter, line};
use crate::analysis::{Accesses, Root};
use crate::ir::{
    Inst, Object, ObjectId, ObjectKind, Op, REAL_SHARED_ALIGN, Shadow, Space, Ty, Value,
};
use crate::prelude::{EXCHANGE_HEADER, shadow};

/// Places times values. At twice this, AMD's compiler takes tens of seconds to join them in registers.
const CROWD: usize = 2000;

#[derive(Default)]
pub struct Interface {
    pub params: Vec<String>,
    pub args: Vec<DriverArg>,
    pub has_shared: bool,
    pub shared_bytes: u32,
    pub private_bytes: u32,
}

impl Interface {
    fn add(&mut self, param: String, arg: DriverArg) {
        self.params.push(param);
        self.args.push(arg);
    }
}

/// As [`DriverArg::Shadow`] has them.
fn shadow_sizes(sizes: Shadow) -> [u32; 3] {
    let per_byte = sizes.cell_bytes / sizes.granule;
    let fixed = shadow::HEADER_BYTES + sizes.static_bytes * per_byte;
    [fixed, sizes.per_thread, if sizes.has_dynamic { per_byte } else { 0 }]
}

impl Emitter<'_> {
    /// The slots and the objects that the function names.
    fn slots_and_objects(&self) -> (BTreeSet<u32>, BTreeSet<ObjectId>) {
        let (mut slots, mut objects) = (BTreeSet::new(), BTreeSet::new());
        for inst in self.cfg.order.iter().flat_map(|&block| &self.m.blocks[block].insts) {
            match inst.op {
                Op::PointerArgument(slot) => _ = slots.insert(slot),
                Op::Address(object) => _ = objects.insert(object),
                _ => {}
            }
        }
        (slots, objects)
    }

    /// Declares the arrays of a called function, and returns their size.
    pub(super) fn declare_variables(&mut self) -> u32 {
        self.slots_and_objects().1.into_iter().map(|id| self.array(id)).fold(0, u32::saturating_add)
    }

    /// Lists the kernel's parameters, and declares its arrays.
    pub(super) fn interface(&mut self, accesses: &Accesses) -> Interface {
        let (slots, objects) = self.slots_and_objects();
        let mut interface = Interface::default();
        interface.add(self.named("GK_ARGUMENTS").into(), DriverArg::Block);
        for slot in slots {
            let restrict = if accesses.may_restrict(Root::Slot(slot)) {
                format!("{} ", self.named("GK_RESTRICT"))
            } else {
                String::new()
            };
            interface.add(format!("global uchar *{restrict}p{slot}"), DriverArg::Pointer(slot));
        }
        interface.has_shared =
            objects.iter().any(|&id| self.m.objects[id].kind.space() == Space::Shared);
        if interface.has_shared {
            line!(self, "{};", self.named("GK_FIND_SHARED"));
        }
        let (mut arrays, others): (Vec<_>, Vec<_>) =
            objects.into_iter().partition(|&id| self.m.objects[id].kind == ObjectKind::Shared);
        // In this order they need the least padding.
        arrays.sort_by_key(|&id| Reverse(self.m.objects[id].align));
        for object in arrays.into_iter().chain(others) {
            self.object(object, accesses, &mut interface);
        }
        interface
    }

    fn object(&mut self, id: ObjectId, accesses: &Accesses, interface: &mut Interface) {
        let Object { kind, size, align, .. } = self.m.objects[id];
        let (name, bytes) = (format!("o{}", id.0), u32::try_from(size).unwrap_or(u32::MAX));
        // The pointee of a `local` parameter sets its alignment.
        let (shared, global) = (format!("local ulong16 *{name}"), format!("global uchar *{name}"));
        match kind {
            ObjectKind::DynamicShared if align > REAL_SHARED_ALIGN => {
                let unit = format!(
                    "typedef struct __attribute__((aligned({align}))) {{ uchar first; }} aligned_unit;\n"
                );
                self.uses.typedefs.borrow_mut().insert(unit);
                line!(self, "{}({name});", self.named("GK_FIND_DYNAMIC"));
                interface.add(format!("local aligned_unit *{name}"), DriverArg::DynamicShared);
                // So that the runtime counts the padding.
                let padding = DriverArg::Exchange { fixed: align, per_thread: 0 };
                interface.add("local uchar *padding".into(), padding);
            }
            ObjectKind::DynamicShared => {
                line!(self, "{}({name});", self.named("GK_FIND_DYNAMIC"));
                interface.add(shared, DriverArg::DynamicShared);
            }
            ObjectKind::Exchange => {
                line!(self, "{}({name});", self.named("GK_FIND_EXCHANGE"));
                interface
                    .add(shared, DriverArg::Exchange { fixed: EXCHANGE_HEADER, per_thread: bytes });
            }
            ObjectKind::Staging => {
                line!(self, "{}({name}, {bytes});", self.named("GK_FIND_STAGING"));
                interface.add(shared, DriverArg::Exchange { fixed: 0, per_thread: bytes });
            }
            ObjectKind::Status => interface.add(global, DriverArg::Status),
            ObjectKind::Scratch => {
                interface.add(global, DriverArg::Scratch { per_thread: bytes });
            }
            ObjectKind::Frames(frames) => {
                interface.add(global, DriverArg::Frames(frames));
                interface.add("uint gk_phase".into(), DriverArg::Phase);
            }
            ObjectKind::Shadow(shadow) => {
                let [fixed, per_thread, per_dynamic_byte] = shadow_sizes(shadow);
                let find = self.named("GK_FIND_SHADOW");
                line!(self, "{find}({name}, {fixed}ul, {per_thread}ul, {per_dynamic_byte}ul);");
                interface.add(global, DriverArg::Shadow { fixed, per_thread, per_dynamic_byte });
            }
            ObjectKind::Heap { allocates } => interface.add(global, DriverArg::Heap { allocates }),
            ObjectKind::Variable(index) => {
                let restrict =
                    if accesses.may_restrict(Root::Object(id)) { "restrict " } else { "" };
                let arg = DriverArg::Variable(index, accesses.of(Root::Object(id)));
                interface.add(format!("global uchar *{restrict}{name}"), arg);
            }
            ObjectKind::Shared => {
                // An atomic on 8 or 16 bits works on the word around them.
                let (size, align) = (size.max(1).next_multiple_of(4), align.max(4));
                let at = u64::from(interface.shared_bytes).next_multiple_of(align.into());
                line!(self, "{}({name}, {size}, {align}, {at});", self.named("GK_SHARED"));
                interface.shared_bytes = u32::try_from(at + size).unwrap_or(u32::MAX);
            }
            ObjectKind::Private
            | ObjectKind::Parameter(_)
            | ObjectKind::Stack
            | ObjectKind::PerThread => {
                interface.private_bytes = interface.private_bytes.saturating_add(self.array(id));
            }
        }
    }

    /// Declares a private array, and returns its size.
    fn array(&mut self, id: ObjectId) -> u32 {
        let Object { kind, size, align, .. } = self.m.objects[id];
        let (name, bytes) = (format!("o{}", id.0), u32::try_from(size).unwrap_or(u32::MAX));
        let count = if kind == ObjectKind::PerThread {
            format!(" * {}", self.named("GK_MOST_THREADS"))
        } else {
            String::new()
        };
        // Each thread's copy is aligned as the first is.
        let is_copied = self.turns.is_some_and(|turns| turns.objects.contains(&id));
        let size = size.max(1).next_multiple_of(if is_copied { align.into() } else { 1 });
        line!(self, "private uchar {name}[{size}{count}] __attribute__((aligned({align})));");
        bytes
    }

    /// The values that outlast a step of the scheduler, if there are very many and it has many places
    /// to resume.
    fn crowded_values(&self) -> BTreeSet<Value> {
        let Some(turns) = self.turns else {
            return BTreeSet::new();
        };
        let is_wait = |inst: &&Inst| matches!(&inst.op, Op::Effect(name) if name == "gk_wait");
        let places = self.m.insts().filter(is_wait).count();
        let is_crowded = places * turns.values.len() >= CROWD;
        turns.values.iter().copied().filter(|_| is_crowded).collect()
    }

    /// Every variable has its function's scope. A `goto` out of a narrower one would make clang route
    /// it through a clean-up block, with false edges that mislead PoCL's handling of barriers.
    pub(super) fn declare_values(&mut self) {
        let m = self.m;
        let mut variables = Vec::new();
        for block in self.cfg.order.iter().map(|&block| &m.blocks[block]) {
            variables.extend(block.defined().map(|value| (m.ty(value), 'v', value)));
            let saved = block.term.edges.iter().flat_map(|edge| self.overwritten(edge));
            variables.extend(saved.map(|value| (m.ty(value), 't', value)));
        }
        let params = &m.blocks[self.cfg.order[0]].params;
        variables.retain(|(.., value)| !params.contains(value));
        variables.sort_unstable();
        variables.dedup();
        let vectors: Vec<_> = variables.extract_if(.., |(.., value)| m.is_vector(*value)).collect();
        if !vectors.is_empty() {
            self.body += "#if GK_LANES\n";
            line!(self, "{};", self.named("GK_SIMD_VARIABLES"));
            self.declare(&vectors, vector_name);
            self.body += "#endif\n";
        }
        let crowded = self.crowded_values();
        let is_crowded = |(ty, prefix, value): &mut (Ty, char, Value)| {
            ty.space().is_none() && *prefix == 'v' && crowded.contains(value)
        };
        for (ty, _, value) in variables.extract_if(.., is_crowded) {
            line!(self, "{} {} v{};", self.named("GK_CROWDED"), type_name(ty), value.0);
        }
        self.declare(&variables, type_name);
    }

    /// `variables` are sorted by type.
    fn declare(&mut self, variables: &[(Ty, char, Value)], name: fn(Ty) -> &'static str) {
        for row in variables.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(12)) {
            let star = if row[0].0.space().is_some() { "*" } else { "" };
            let names: Vec<_> =
                row.iter().map(|(_, prefix, value)| format!("{star}{prefix}{}", value.0)).collect();
            line!(self, "{} {};", name(row[0].0).trim_end_matches(" *"), names.join(", "));
        }
    }
}
