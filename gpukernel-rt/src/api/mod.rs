//! Devices, streams and typed memory, as programs see them.

mod buffer;
mod carriers;
mod device;
mod elements;
mod fill;
mod part;
mod pinned;
mod pool;
mod rect;
mod stream;
mod svm;
mod texture;
mod view;

pub use buffer::Buffer;
pub use device::Device;
pub use pinned::PinnedBuffer;
pub use pool::BufferPool;
pub use rect::CopyRect;
pub use stream::{Event, Stream};
pub use svm::SvmBuffer;
pub use texture::{Surface, SurfaceRef, Texel, Texture, TextureRef};
pub use view::{Aliased, View, ViewMut};
