//! `cudaDeviceProp`, as CUDA 12 lays it out.

use std::ffi::c_int;

use super::last_error::call;
use crate::ffi::{In, Out};
use crate::model::{Code, Device};

type Properties = [u8; 1032];

enum Fields {
    /// Each holds the `cudaDeviceAttr` of this number.
    Ints(&'static [i32]),
    Sizes(&'static [i32]),
}
use Fields::{Ints, Sizes};

const UUID: usize = 256;
const TOTAL_MEMORY: usize = 288;
/// What follows `totalGlobalMem`, in runs that start with the field that is named.
const FIELDS: &[Fields] = &[
    Sizes(&[8]),                                             // sharedMemPerBlock
    Ints(&[12, 10]),                                         // regsPerBlock
    Sizes(&[11]),                                            // memPitch
    Ints(&[1, 2, 3, 4, 5, 6, 7, 13]),                        // maxThreadsPerBlock
    Sizes(&[9]),                                             // totalConstMem
    Ints(&[75, 76]),                                         // major
    Sizes(&[14, 51]),                                        // textureAlignment
    Ints(&[15, 16, 17, 18, 19, 20]),                         // deviceOverlap
    Ints(&[21, 77, 69, 22, 23, 73, 74, 70, 71, 72, 45, 46]), // maxTexture1D
    Ints(&[24, 25, 26, 47, 48, 49, 52]),                     // maxTexture3D
    Ints(&[42, 43, 27, 28, 29, 53, 54]),                     // maxTexture1DLayered
    Ints(&[55, 56, 57, 58, 59, 60]),                         // maxSurface1D
    Ints(&[61, 62, 63, 64, 65, 66, 67, 68]),                 // maxSurface1DLayered
    Sizes(&[30]),                                            // surfaceAlignment
    Ints(&[31, 32, 33, 34, 50, 35, 40, 41]),                 // concurrentKernels
    Ints(&[36, 37, 38, 108, 39, 78, 79, 80]),                // memoryClockRate
    Sizes(&[81]),                                            // sharedMemPerMultiprocessor
    Ints(&[82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 95, 96]), // regsPerMultiprocessor
    Sizes(&[97]),                                            // sharedMemPerBlockOptin
    Ints(&[100, 101, 106, 109]), // pageableMemoryAccessUsesHostPageTables
    Sizes(&[111]),               // reservedSharedMemPerBlock
    Ints(&[99, 112, 113, 114, 115, 116, 117, 118, 119]), // hostRegisterSupported
    Ints(&[121, 125, 120, 129]), // deferredMappingCudaArraySupported
];

fn properties(device: &Device) -> Properties {
    let value = |&which: &i32| device.attribute(which).unwrap_or(0);
    let mut bytes: Vec<u8> = device.name().bytes().take(UUID - 1).collect();
    bytes.resize(UUID, 0);
    bytes.extend(device.uuid());
    bytes.resize(TOTAL_MEMORY, 0);
    bytes.extend(device.total_memory().to_ne_bytes());
    for fields in FIELDS {
        match fields {
            Ints(all) => bytes.extend(all.iter().flat_map(|it| value(it).to_ne_bytes())),
            Sizes(all) => {
                bytes.resize(bytes.len().next_multiple_of(size_of::<usize>()), 0);
                bytes.extend(all.iter().flat_map(|it| (value(it) as usize).to_ne_bytes()));
            }
        }
    }
    std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceProperties(to: Out<Properties>, device: c_int) -> Code {
    call(|| to.set_with(|| Device::get(device).map(properties)))
}

#[unsafe(no_mangle)]
extern "C" fn cudaGetDeviceProperties_v2(to: Out<Properties>, device: c_int) -> Code {
    cudaGetDeviceProperties(to, device)
}

/// The visible devices are of one kind and report one capability, so the first is as good as any.
#[unsafe(no_mangle)]
extern "C" fn cudaChooseDevice(to: Out<c_int>, wanted: In<Properties>) -> Code {
    call(|| wanted.get().and(Device::all()).and_then(|_| to.set(0)))
}
