//! The live textures and surfaces of all devices, by their handles.

use std::sync::{Arc, Mutex, OnceLock};

use gpukernel_abi::texture::{Descriptor, INDEX_BITS, Kind};

use super::descriptor::{self, Format};
use super::extent::Extent;
use super::sampler::Sampler;
use crate::driver::fork;
use crate::error::{Error, Result};
use crate::memory::{Allocation, Span, fresh_id};
use crate::queue::Queue;
use crate::util::lock;

pub(crate) struct Object {
    /// Its index in the low bits. No other object ever has it.
    pub handle: u64,
    pub kind: Kind,
    pub descriptor: Descriptor,
    memory: Option<Allocation>,
    offset: usize,
    size: usize,
    /// A queue of its device, once a table has led there. The driver keeps a queued kernel's
    /// arguments alive, but not what a table leads to.
    pub followed: OnceLock<Queue>,
}

struct Live {
    by_index: Vec<Option<Arc<Object>>>,
    free: Vec<usize>,
}

static LIVE: Mutex<Live> = Mutex::new(Live { by_index: Vec::new(), free: Vec::new() });

fn index_of(handle: u64) -> usize {
    (handle % (1 << INDEX_BITS)) as usize
}

impl Object {
    pub fn find(handle: u64) -> Option<Arc<Self>> {
        let live = lock(&LIVE);
        live.by_index.get(index_of(handle))?.as_ref().filter(|it| it.handle == handle).cloned()
    }

    /// Adds those that `wanted` accepts to `found`, by ascending index.
    pub fn all(found: &mut Vec<Arc<Self>>, wanted: impl Fn(&Self) -> bool) {
        found.extend(lock(&LIVE).by_index.iter().flatten().filter(|it| wanted(it)).cloned());
    }

    pub fn index(&self) -> usize {
        index_of(self.handle)
    }

    pub fn span(&self) -> Span<'_> {
        let allocation = self.memory.as_ref().expect("only the drop takes it");
        Span { allocation, offset: self.offset, size: self.size }
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        if self.followed.get().is_some_and(|queue| queue.finish_all().is_err()) {
            // The memory may still be in use.
            std::mem::forget(self.memory.take());
        }
    }
}

/// Owns an object, which kernels can use until this is dropped. It keeps the memory alive.
pub(crate) struct Handle(u64);

impl Handle {
    pub fn texture(
        texels: Span<'_>,
        format: Format,
        extent: Extent,
        sampler: &Sampler,
    ) -> Result<Self> {
        let describe = || descriptor::texture(format, extent, texels.size, sampler);
        Self::new(Kind::Texture, texels, format, extent, describe)
    }

    pub fn surface(texels: Span<'_>, format: Format, extent: Extent) -> Result<Self> {
        let describe = || descriptor::surface(format, extent, texels.size);
        Self::new(Kind::Surface, texels, format, extent, describe)
    }

    fn new(
        kind: Kind,
        texels: Span<'_>,
        format: Format,
        extent: Extent,
        describe: impl FnOnce() -> Result<Descriptor, String>,
    ) -> Result<Self> {
        fork::check()?;
        let Span { allocation, offset, size } = texels;
        let descriptor = if !format.exists() {
            Err("a texel has 1, 2 or 4 channels of 8, 16 or 32 bits".to_owned())
        } else if !offset.is_multiple_of(format.bytes()) {
            Err(format!("the memory must start at a multiple of {} bytes", format.bytes()))
        } else {
            describe()
        };
        let descriptor = descriptor.map_err(|reason| {
            let noun = if kind == Kind::Texture { "texture" } else { "surface" };
            Error::InvalidArgument(format!("cannot make a {noun} of `{extent:?}`: {reason}"))
        })?;
        let memory = Some(allocation.share()?);
        let mut live = lock(&LIVE);
        let index = live.free.pop().unwrap_or(live.by_index.len());
        if index >> INDEX_BITS != 0 {
            return Err(Error::OutOfMemory(format!(
                "there are {index} textures and surfaces already"
            )));
        }
        let (handle, followed) = (fresh_id() << INDEX_BITS | index as u64, OnceLock::new());
        let object =
            Some(Arc::new(Object { handle, kind, descriptor, memory, offset, size, followed }));
        match live.by_index.get_mut(index) {
            Some(place) => *place = object,
            None => live.by_index.push(object),
        }
        Ok(Self(handle))
    }

    /// A kernel's `cudaTextureObject_t` or `cudaSurfaceObject_t`.
    pub fn get(&self) -> u64 {
        self.0
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // A thread that the fork left behind may hold the lock.
        if fork::is_child() {
            return;
        }
        let (mut live, index) = (lock(&LIVE), index_of(self.0));
        live.free.push(index);
        let object = live.by_index[index].take();
        // Dropping the object may wait for the device.
        drop(live);
        drop(object);
    }
}
