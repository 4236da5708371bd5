//! Finds the object behind each handle of a texture or a surface.
//!
//! A handle that is a parameter gets a slot, so its texels are a buffer like any other and its
//! descriptor is the same for all threads. Any other handle is compared with those of the
//! parameters, and then looked up in the device's table.
//!
//! Needs simplified IR, after the `arguments` pass. Guarantees that no lookup is left.

use gpukernel_abi::texture::{DESCRIPTOR_WORDS, INDEX_BITS, Kind, Slot, Table, entry};
use gpukernel_abi::{Access, Layout, PointerSlot};
use rustc_hash::FxHashMap;

use crate::analysis::{Cfg, Defs};
use crate::ir::*;

/// A driver may take as few as 128 arguments, so more handles than this are left to the table.
const MOST_COMPARED: usize = 32;

/// Where a lookup may find its handle.
#[derive(Default)]
struct Search {
    /// Offsets in the argument block.
    handles: Vec<u32>,
    in_table: bool,
}

/// `declared` are the handles that C++ has among the parameters. Adds slots to `layout`, and
/// returns whether there was any lookup.
pub fn run(m: &mut Module, layout: &mut Layout, declared: &[Handle], checked: bool) -> bool {
    let searches = searches(m, declared);
    if searches.is_empty() {
        return false;
    }
    let mut slots = Slots { layout, declared, checked };
    m.rewrite(|b, inst| {
        let Op::Texture(kind) = inst.op else {
            return b.push(inst);
        };
        let (handle, search) = (inst.args[0], &searches[&inst.results[0]]);
        let mut object = search.in_table.then(|| from_table(b, handle, &slots.table(kind)));
        for &at in &search.handles {
            let given = from_slot(b, &slots.slot(kind, at));
            let parameter = b.value(Op::Argument(at), &[], Ty::I64);
            let is_given = b.compare(Cond::Eq, handle, parameter);
            object = Some(match object {
                Some(other) => {
                    (0..given.len()).map(|at| b.select(is_given, given[at], other[at])).collect()
                }
                None => only_if(b, is_given, given),
            });
        }
        let object = object.unwrap_or_else(|| nothing(b));
        b.define_all(&inst.results, &object);
    });
    true
}

/// By each lookup's first result.
fn searches(m: &Module, declared: &[Handle]) -> FxHashMap<Value, Search> {
    let mut searches = FxHashMap::default();
    if !m.insts().any(|inst| matches!(inst.op, Op::Texture(_))) {
        return searches;
    }
    let cfg = Cfg::whole(m);
    let defs = Defs::new(m, &cfg);
    for inst in m.insts() {
        let Op::Texture(kind) = inst.op else { continue };
        let mut all: Vec<_> =
            declared.iter().filter(|it| it.kind == kind).map(|it| it.offset).collect();
        if all.len() > MOST_COMPARED {
            all.clear();
        }
        let mut search = Search::default();
        for origin in defs.origins([inst.args[0]]) {
            match origin.op {
                Op::Argument(at) if origin.args.is_empty() => search.handles.push(at),
                Op::Argument(start) if all.contains(&start) => search.handles.extend(&all),
                _ => {
                    search.handles.extend(&all);
                    search.in_table = true;
                }
            }
        }
        search.handles.sort_unstable();
        search.handles.dedup();
        searches.insert(inst.results[0], search);
    }
    searches
}

/// An object that fits nothing is never looked into, so the rest of it may stay.
fn only_if(b: &mut Builder<'_>, condition: Value, mut object: Values) -> Values {
    let none = b.i32(0);
    object[1] = b.select(condition, object[1], none);
    object
}

/// An object is its texels, and then the words of its descriptor.
fn nothing(b: &mut Builder<'_>) -> Values {
    let (null, zero) = (b.constant(Ty::PTR, 0), b.i32(0));
    [null].into_iter().chain((0..DESCRIPTOR_WORDS).map(|_| zero)).collect()
}

fn from_slot(b: &mut Builder<'_>, slot: &Slot) -> Values {
    let texels = b.value(Op::PointerArgument(slot.pointer), &[], Ty::Ptr(Space::Global));
    let word = |index| b.value(Op::Argument(slot.descriptor + 4 * index), &[], Ty::I32);
    [texels].into_iter().chain((0..DESCRIPTOR_WORDS).map(word)).collect()
}

/// The table is never empty, and an entry that nothing has is all zeros.
fn from_table(b: &mut Builder<'_>, handle: Value, table: &Table) -> Values {
    let entries = b.value(Op::PointerArgument(table.pointer), &[], Ty::Ptr(Space::Global));
    let (len, first) = (b.value(Op::Argument(table.len), &[], Ty::I64), b.i64(0));
    let index = b.int_by(IntOp::And, handle, (1 << INDEX_BITS) - 1);
    let exists = b.compare(Cond::ULt, index, len);
    let index = b.select(exists, index, first);
    let entry = b.index(entries, index, entry::SIZE.into());
    let mut read = |offset: u32, ty| {
        let field = b.offset(entry, offset.into());
        b.load(field, ty)
    };
    let (owner, texels) = (read(entry::HANDLE, Ty::I64), read(entry::TEXELS, Ty::PTR));
    let words = (0..DESCRIPTOR_WORDS).map(|index| read(entry::DESCRIPTOR + 4 * index, Ty::I32));
    let object = [texels].into_iter().chain(words).collect();
    let is_live = b.compare(Cond::Eq, owner, handle);
    only_if(b, is_live, object)
}

/// Adds to the end of a layout what the lookups turn out to need.
struct Slots<'a> {
    layout: &'a mut Layout,
    declared: &'a [Handle],
    checked: bool,
}

impl Slots<'_> {
    fn reserve(&mut self, bytes: u32) -> u32 {
        let offset = self.layout.size;
        self.layout.size += bytes.next_multiple_of(8);
        offset
    }

    fn pointer(&mut self, path: String) -> u32 {
        let (offset, length_offset) = (self.reserve(8), self.checked.then(|| self.reserve(8)));
        self.layout.pointers.push(PointerSlot {
            offset,
            path,
            access: Access::Write,
            length_offset,
            before_offset: None,
            only_followed: false,
        });
        self.layout.pointers.len() as u32 - 1
    }

    fn slot(&mut self, kind: Kind, handle: u32) -> Slot {
        let is_same = |slot: &&Slot| (slot.kind, slot.handle) == (kind, handle);
        if let Some(known) = self.layout.textures.iter().find(is_same) {
            return known.clone();
        }
        let declared = self.declared.iter().find(|it| it.offset == handle);
        let path = declared.map_or_else(|| "a texture".to_owned(), |it| it.path.clone());
        let (pointer, descriptor) = (self.pointer(path), self.reserve(4 * DESCRIPTOR_WORDS));
        let slot = Slot { kind, handle, descriptor, pointer };
        self.layout.textures.push(slot.clone());
        slot
    }

    fn table(&mut self, kind: Kind) -> Table {
        let mut table = self.layout.texture_table.take().unwrap_or_else(|| Table {
            kinds: Vec::new(),
            pointer: self.pointer("the table of textures".to_owned()),
            len: self.reserve(8),
        });
        if !table.kinds.contains(&kind) {
            table.kinds.push(kind);
        }
        self.layout.texture_table.insert(table).clone()
    }
}
