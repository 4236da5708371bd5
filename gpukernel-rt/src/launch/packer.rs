//! Gathers a launch's arguments.

use std::cell::Cell;
use std::iter::Zip;
use std::ptr;
use std::slice::Iter;
use std::sync::Arc;

use gpukernel_abi::convention::header;
use gpukernel_abi::{Access, Layout, PointerSlot};

use crate::config::LaunchConfig;
use crate::device::Context;
use crate::error::{Error, Result};
use crate::memory::{Allocation, RawPointer, SharedMemory, Span, Storage, SvmAddress};
use crate::queue::Touch;
use crate::texture::Object;

/// Takes a launch's arguments, at the offsets and slot indices of the kernel's layout. Bytes that
/// are never written are zero, and slots that are never set are null.
#[derive(Default)]
pub struct Packer {
    /// It may hold the unset bytes of a union, so only known fields are ever read.
    block: Vec<u8>,
    slots: Vec<Slot>,
    has_variable: bool,
    /// Whether a slot is in shared virtual memory, once the arguments are finished.
    has_shared: bool,
    pub(super) held: Held,
}

/// What handles have led to, which stays alive until the kernel is enqueued.
#[derive(Default)]
pub(super) struct Held {
    pub given: Vec<Arc<Object>>,
    pub table: Option<Arc<Allocation>>,
    /// The objects in the table.
    pub reached: Vec<Arc<Object>>,
}

#[derive(Clone, Copy)]
struct Slot {
    base: Base,
    /// The range of the base that the kernel may reach.
    start: usize,
    size: usize,
    /// Where it points, from the start of that range.
    within: isize,
    writable: bool,
    /// Whether other queues' uses of the range are put before or after this one.
    is_ordered: bool,
    /// Unless this is zero, the kernel gets a null buffer, and offsets that count from here.
    address: usize,
    /// The device of the memory.
    owner: Option<&'static Context>,
}

impl Slot {
    /// Where it points, from the start of its base.
    fn offset(&self) -> usize {
        (self.address + self.start).wrapping_add_signed(self.within)
    }
}

#[derive(Clone, Copy)]
enum Base {
    Null,
    /// Borrowed for as long as the launch call lasts, and with its id.
    Buffer(*const Allocation, u64),
    Svm(SvmAddress),
}

/// Whether two are the same memory, which a texture shares with its buffer.
impl PartialEq for Base {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Buffer(_, a), Self::Buffer(_, b)) => a == b,
            (Self::Svm(a), Self::Svm(b)) => a == b,
            _ => false,
        }
    }
}

/// How a kernel is given some memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// Other queues' conflicting uses of it are put before or after the kernel.
    Ordered,
    /// They are not.
    Unordered,
    /// Nor is the driver told of it, where buffers stay in place. The launch is quicker, the kernel
    /// takes more registers, and the memory must outlive it. The slot must be `only_followed`.
    ByAddress,
}

/// What the driver is given for a pointer slot.
pub(super) enum Binding<'a> {
    Null,
    Buffer(&'a Allocation),
    Svm(SvmAddress),
}

const NULL_SLOT: Slot = Slot {
    base: Base::Null,
    start: 0,
    size: 0,
    within: 0,
    writable: false,
    is_ordered: true,
    address: 0,
    owner: None,
};

thread_local! {
    /// Kept between launches, so that they allocate nothing.
    static SPARE: Cell<Option<Box<Packer>>> = const { Cell::new(None) };
}

impl Packer {
    /// Writes a value's bytes into the argument block.
    #[inline]
    pub fn bytes(&mut self, offset: u32, bytes: &[u8]) {
        self.block[offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Writes a value into the argument block, padding and all.
    #[inline]
    pub fn value<T: ?Sized>(&mut self, offset: u32, value: &T) {
        let size = size_of_val(value);
        let to = self.place(offset, size);
        // SAFETY: both sides have `size` bytes, and the copy is untyped.
        unsafe { ptr::copy_nonoverlapping(ptr::from_ref(value).cast(), to, size) };
    }

    /// Part of the argument block, to be changed in place.
    #[inline]
    pub(crate) fn place(&mut self, offset: u32, size: usize) -> *mut u8 {
        self.block[offset as usize..][..size].as_mut_ptr()
    }

    /// Sets a pointer slot. The memory must stay borrowed until the launch call returns.
    #[inline]
    pub fn pointer(&mut self, slot: usize, pointer: RawPointer<'_>) {
        self.slots[slot] = pointer.span.map_or(NULL_SLOT, |span| Slot {
            base: match span.allocation.storage {
                Storage::Buffer(_) => Base::Buffer(span.allocation, span.allocation.id),
                Storage::Svm(address) => Base::Svm(address),
            },
            start: span.offset,
            size: span.size,
            within: 0,
            writable: pointer.writable,
            is_ordered: true,
            address: 0,
            owner: Some(span.allocation.context),
        });
    }

    /// Sets a slot to point into `object`, or near it. All of that may be read and written.
    #[inline]
    pub(crate) fn pointer_into(&mut self, slot: usize, object: Span<'_>, within: isize, way: Way) {
        self.pointer(slot, object.pointer(true));
        let allocation = object.allocation;
        let slot = &mut self.slots[slot];
        slot.within = within;
        // A variable is set up on whichever queue first needs it.
        if allocation.is_variable {
            self.has_variable = true;
            return;
        }
        slot.is_ordered = way == Way::Ordered;
        if way == Way::ByAddress && allocation.context.info.costly_svm {
            slot.address = allocation.address.get().map_or(0, |&address| address as usize);
        }
    }

    pub(super) fn points_into_variable(&self) -> bool {
        self.has_variable
    }

    /// Lends an empty packer for `layout`.
    pub(super) fn with<R>(layout: &Layout, body: impl FnOnce(&mut Self) -> R) -> R {
        let mut packer = SPARE.try_with(Cell::take).ok().flatten().unwrap_or_default();
        packer.block.clear();
        packer.block.resize(layout.size as usize, 0);
        packer.slots.clear();
        packer.has_variable = false;
        packer.slots.resize(layout.pointers.len(), NULL_SLOT);
        let result = body(&mut packer);
        packer.held.given.clear();
        packer.held.reached.clear();
        packer.held.table = None;
        let _ = SPARE.try_with(|spare| spare.set(Some(packer)));
        result
    }

    /// Writes the header and each pointer's offset, once the arguments are in.
    #[inline]
    pub(super) fn finish(
        &mut self,
        layout: &Layout,
        context: &'static Context,
        config: &LaunchConfig,
    ) -> Result<()> {
        self.value(header::GRID, &config.grid.to_array());
        self.value(header::BLOCK, &config.block.to_array());
        self.value(header::DYNAMIC_SHARED_BYTES, &config.shared_bytes);
        self.has_shared = false;
        for (index, declared) in layout.pointers.iter().enumerate() {
            match self.slots[index].owner {
                Some(owner) if ptr::eq(owner, context) => {}
                Some(owner) => {
                    context
                        .check_owns(owner, format_args!("the buffer for `{}`", declared.path))?;
                }
                None if declared.access == Access::Unused => {}
                None => self.slots[index] = self.stored_address(declared, context)?,
            }
            let slot @ &Slot { size, within, .. } = &self.slots[index];
            self.has_shared |= matches!(slot.base, Base::Svm(_));
            self.value(declared.offset, &(slot.offset() as u64));
            if let Some(at) = declared.length_offset {
                self.value(at, &(size.wrapping_sub(within as usize) as u64));
            }
            if let Some(at) = declared.before_offset {
                self.value(at, &(within as i64));
            }
        }
        Ok(())
    }

    /// A `DevicePtr` arrives as bytes, alone or inside a struct.
    #[inline(never)]
    fn stored_address(&self, declared: &PointerSlot, context: &'static Context) -> Result<Slot> {
        let address = self.bits(declared.offset, 8);
        if address == 0 {
            return Ok(NULL_SLOT);
        }
        let (base, offset, size) =
            (SharedMemory::of(context).map()?.find(address)).ok_or_else(|| {
                Error::InvalidArgument(format!(
                    "`{}` is the address {address:#x}, which is in no live SvmBuffer of {context}",
                    declared.path
                ))
            })?;
        let (base, within, owner) = (Base::Svm(base), offset as isize, Some(context));
        Ok(Slot { base, start: 0, size, within, writable: true, owner, ..NULL_SLOT })
    }

    pub(super) fn block(&self) -> &[u8] {
        &self.block
    }

    /// The scalar of at most 8 bytes at `offset`, extended with zeros.
    pub(super) fn bits(&self, offset: u32, size: usize) -> u64 {
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(&self.block[offset as usize..][..size]);
        u64::from_le_bytes(bytes)
    }

    /// # Safety
    ///
    /// The memory given to [`pointer`](Self::pointer) is still borrowed.
    #[inline]
    pub(super) unsafe fn binding(&self, slot: usize) -> Binding<'_> {
        match self.slots[slot].base {
            Base::Null => Binding::Null,
            _ if self.slots[slot].address != 0 => Binding::Null,
            // SAFETY: the caller vouches for the borrow.
            Base::Buffer(allocation, _) => Binding::Buffer(unsafe { &*allocation }),
            Base::Svm(address) => Binding::Svm(address),
        }
    }

    /// What the kernel does with the bytes behind the slots that are ordered and not null.
    ///
    /// # Safety
    ///
    /// As for [`binding`](Self::binding).
    #[inline]
    pub(super) unsafe fn touches<'a>(&'a self, layout: &'a Layout) -> Touches<'a> {
        Touches(self.slots.iter().zip(&layout.pointers))
    }

    /// Whether a slot is in shared virtual memory.
    pub(super) fn is_shared(&self, slot: usize) -> bool {
        matches!(self.slots[slot].base, Base::Svm(_))
    }

    pub(super) fn has_shared(&self) -> bool {
        self.has_shared
    }

    pub(super) fn has_offsets(&self) -> bool {
        self.slots.iter().any(|slot| slot.offset() != 0)
    }

    /// The grid's x, once the arguments are finished.
    pub(super) fn grid_x(&self) -> u32 {
        self.bits(header::GRID, size_of::<u32>()) as u32
    }

    /// Whether no buffer that the kernel writes is behind a second slot that it uses.
    pub(super) fn is_distinct(&self, layout: &Layout) -> bool {
        let used = || {
            (layout.pointers.iter().zip(&self.slots))
                .filter(|(declared, slot)| {
                    declared.access != Access::Unused && slot.base != Base::Null
                })
                .map(|(declared, slot)| (declared.access, slot.base))
        };
        used()
            .filter(|(access, _)| *access == Access::Write)
            .all(|(_, written)| used().filter(|(_, base)| *base == written).count() == 1)
    }
}

/// Written out, since a closure of this size is not inlined into a launch.
#[derive(Clone)]
pub(super) struct Touches<'a>(Zip<Iter<'a, Slot>, Iter<'a, PointerSlot>>);

impl<'a> Iterator for Touches<'a> {
    type Item = Touch<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Touch<'a>> {
        loop {
            let (&Slot { base, start, size, writable, is_ordered, owner, .. }, declared) =
                self.0.next()?;
            let region = match (base, owner) {
                _ if !is_ordered => continue,
                // SAFETY: whoever made the iterator vouches for the borrow.
                (Base::Buffer(allocation, _), _) => unsafe { &*allocation }.region(start, size),
                (Base::Svm(SvmAddress(base)), Some(owner)) => {
                    SharedMemory::of(owner).region(base + start..base + start + size)
                }
                _ => continue,
            };
            if let Some(touch) = Touch::of(region, declared.access, writable) {
                return Some(touch);
            }
        }
    }
}
