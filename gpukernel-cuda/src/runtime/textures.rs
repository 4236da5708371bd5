//! Texture and surface objects.

use std::ffi::{c_int, c_void};

use super::arrays::Channels;
use super::last_error::call;
use crate::ffi::{In, Out};
use crate::model::{Code, Resource, Result, Sampling, Texture, not_supported};

/// `cudaResourceDesc`, with the fields of its union's longest member. The others' are among them.
#[repr(C)]
struct Description {
    kind: c_int,
    /// An array, or an address.
    start: u64,
    channels: Channels,
    /// In bytes for linear memory.
    width: usize,
    height: usize,
    pitch: usize,
}

const ARRAY: c_int = 0;
const MIPMAPPED_ARRAY: c_int = 1;
const LINEAR: c_int = 2;
const PITCHED: c_int = 3;

impl Description {
    fn resource(&self) -> Result<Resource> {
        let start = self.start;
        Ok(match self.kind {
            ARRAY => Resource::Array(start as usize),
            MIPMAPPED_ARRAY => return Err(not_supported("a mipmapped array")),
            LINEAR => Resource::Linear { start, format: self.channels.format()?, size: self.width },
            PITCHED => {
                let Self { width, height, pitch, .. } = *self;
                Resource::Pitched { start, format: self.channels.format()?, width, height, pitch }
            }
            _ => return Err(Code::INVALID_VALUE.into()),
        })
    }

    fn of(resource: Resource) -> Self {
        let (kind, start, channels, [width, height, pitch]) = match resource {
            Resource::Array(handle) => (ARRAY, handle as u64, Channels::default(), [0; 3]),
            Resource::Linear { start, format, size } => {
                (LINEAR, start, format.into(), [size, 0, 0])
            }
            Resource::Pitched { start, format, width, height, pitch } => {
                (PITCHED, start, format.into(), [width, height, pitch])
            }
        };
        Self { kind, start, channels, width, height, pitch }
    }
}

#[unsafe(no_mangle)]
extern "C" fn cudaCreateTextureObject(
    to: Out<u64>,
    resource: In<Description>,
    sampling: In<Sampling>,
    view: *const c_void,
) -> Code {
    call(|| {
        let resource = resource.get()?.resource()?;
        let sampling = *sampling.get().map_err(|_| Code::INVALID_HANDLE)?;
        if !view.is_null() {
            return Err(not_supported("a texture with a resource view"));
        }
        to.set_with(|| Texture::create(resource, Some(sampling)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn cudaCreateSurfaceObject(to: Out<u64>, resource: In<Description>) -> Code {
    call(|| to.set_with(|| Texture::create(resource.get()?.resource()?, None)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDestroyTextureObject(texture: u64) -> Code {
    call(|| Texture::destroy(texture, false))
}

#[unsafe(no_mangle)]
extern "C" fn cudaDestroySurfaceObject(surface: u64) -> Code {
    call(|| Texture::destroy(surface, true))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetTextureObjectResourceDesc(to: Out<Description>, texture: u64) -> Code {
    call(|| to.set(Description::of(Texture::find(texture, false)?.resource)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetSurfaceObjectResourceDesc(to: Out<Description>, surface: u64) -> Code {
    call(|| to.set(Description::of(Texture::find(surface, true)?.resource)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetTextureObjectTextureDesc(to: Out<Sampling>, texture: u64) -> Code {
    call(|| to.set(Texture::find(texture, false)?.sampling.unwrap_or_default()))
}
