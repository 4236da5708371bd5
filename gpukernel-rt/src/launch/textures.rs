//! Gives a launch the objects behind the handles of its textures and surfaces.

use std::sync::{Arc, Mutex};

use gpukernel_abi::Layout;
use gpukernel_abi::texture::{Descriptor, Kind, entry, fits};
use opencl3::kernel::Kernel as ClKernel;

use super::Packer;
use super::globals::{RELOCATE, relocate};
use crate::device::PerDevice;
use crate::driver::fork::ParentOwned;
use crate::error::Result;
use crate::memory::{Allocation, Storage};
use crate::profile;
use crate::queue::Queue;
use crate::texture::Object;
use crate::util::lock;

const ENTRY_SIZE: usize = entry::SIZE as usize;

/// A handle that is not live is no error here, since the kernel may never use it.
pub(super) fn bind(packer: &mut Packer, layout: &Layout, queue: Queue) -> Result<()> {
    for slot in &layout.textures {
        let Some(object) = Object::find(packer.bits(slot.handle, size_of::<u64>())) else {
            continue;
        };
        packer.value(slot.descriptor, &object.descriptor);
        packer.pointer(slot.pointer as usize, object.span().pointer(object.kind == Kind::Surface));
        packer.held.given.push(object);
    }
    if let Some(wanted) = &layout.texture_table {
        static TABLES: PerDevice<Mutex<Table>> = PerDevice::new();
        let mut table = lock(TABLES.get(queue.context));
        let is_here =
            |object: &Object| object.span().allocation.context.index == queue.context.index;
        Object::all(&mut packer.held.reached, is_here);
        let memory = table.update(&packer.held.reached, queue)?;
        packer.value(wanted.len, &(table.handles.len() as u64));
        packer.pointer(wanted.pointer as usize, memory.span().pointer(false));
        packer.held.table = Some(memory);
    }
    Ok(())
}

/// The entries of one device's objects. Only kernels that look there bring it up to date.
#[derive(Default)]
struct Table {
    memory: Option<Arc<Allocation>>,
    /// What each entry has been given.
    handles: Vec<u64>,
    relocator: Option<ParentOwned<ClKernel>>,
}

impl Table {
    /// `objects` are all the live ones, by ascending index.
    fn update(&mut self, objects: &[Arc<Object>], queue: Queue) -> Result<Arc<Allocation>> {
        let _ours = profile::pause();
        let needed = objects.last().map_or(0, |last| last.index()) + 1;
        let memory = match &self.memory {
            Some(memory) if needed <= self.handles.len() => Arc::clone(memory),
            _ => {
                let len = needed.next_power_of_two().max(64);
                let memory = Arc::new(Allocation::new(queue.context, len * ENTRY_SIZE)?);
                memory.span().zero(queue)?;
                (self.memory, self.handles) = (Some(Arc::clone(&memory)), vec![0; len]);
                memory
            }
        };
        let mut objects = objects.iter().peekable();
        for index in 0..self.handles.len() {
            let object = objects.next_if(|object| object.index() == index);
            let handle = object.map_or(0, |object| object.handle);
            if self.handles[index] != handle {
                // It stands for no object, so that a failure leaves the entry to be written again.
                self.handles[index] = u64::MAX;
                match object {
                    Some(object) => self.write(&memory, object, queue)?,
                    None => memory.span().slice::<[u8; ENTRY_SIZE]>(index..=index).zero(queue)?,
                }
                self.handles[index] = handle;
            }
        }
        Ok(memory)
    }

    fn write(&mut self, table: &Allocation, object: &Object, queue: Queue) -> Result<()> {
        let (texels, mut descriptor) = (object.span(), object.descriptor);
        let (start, needs_address) = match texels.allocation.storage {
            Storage::Svm(address) => (address.0, false),
            // There, a kernel reaches a buffer only as an argument.
            Storage::Buffer(_) if queue.context.info.declares_variables => {
                descriptor[0] = fits::UNREACHABLE;
                (0, false)
            }
            Storage::Buffer(_) => (0, true),
        };
        let bytes = encode(object.handle, (start + texels.offset) as u64, &descriptor);
        let place = table.span().slice::<[u8; ENTRY_SIZE]>(object.index()..=object.index());
        object.followed.get_or_init(|| queue);
        // SAFETY: `bytes` has the size of an entry.
        unsafe { place.write(queue, bytes.as_ptr()) }?;
        if needs_address {
            let at = place.offset as u64 + u64::from(entry::TEXELS);
            relocate(self.relocator(queue)?, queue, table, at, texels.allocation)?;
        }
        Ok(())
    }

    fn relocator(&mut self, queue: Queue) -> Result<&ClKernel> {
        Ok(match &mut self.relocator {
            Some(kernel) => kernel,
            none => none.insert(ParentOwned::new(RELOCATE.build(queue.context)?.kernel)),
        })
    }
}

fn encode(handle: u64, texels: u64, descriptor: &Descriptor) -> [u8; ENTRY_SIZE] {
    let mut bytes = [0; ENTRY_SIZE];
    let mut put =
        |at: u32, value: &[u8]| bytes[at as usize..][..value.len()].copy_from_slice(value);
    put(entry::HANDLE, &handle.to_le_bytes());
    put(entry::TEXELS, &texels.to_le_bytes());
    put(entry::DESCRIPTOR, descriptor.map(u32::to_le_bytes).as_flattened());
    bytes
}
