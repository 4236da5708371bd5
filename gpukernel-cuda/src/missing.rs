//! The functions that the headers declare, or that cudarc links, and that the library lacks. Each
//! returns its API's code for that, and names itself once.

use crate::model::{Code, not_supported};
use crate::runtime;

/// C's callers clean up after a call, so a function that ignores its arguments need not declare them.
macro_rules! missing {
    ($answer:ident: $($name:ident)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> Code {
            $answer(stringify!($name))
        }
    )*};
}

fn of_runtime(name: &str) -> Code {
    runtime::call(|| Err(not_supported(name)))
}

missing! { of_runtime:
    cudaConfigureCall cudaDestroyExternalMemory cudaExternalMemoryGetMappedBuffer
    cudaFreeMipmappedArray cudaFuncGetName cudaFuncGetParamInfo cudaGetDriverEntryPoint
    cudaGetDriverEntryPointByVersion cudaGetMipmappedArrayLevel
    cudaGraphicsMapResources cudaGraphicsResourceGetMappedPointer cudaGraphicsResourceSetMapFlags
    cudaGraphicsSubResourceGetMappedArray cudaGraphicsUnmapResources cudaGraphicsUnregisterResource
    cudaImportExternalMemory cudaIpcCloseMemHandle cudaIpcGetEventHandle cudaIpcGetMemHandle
    cudaIpcOpenEventHandle cudaIpcOpenMemHandle cudaMallocMipmappedArray cudaMemPoolExportPointer
    cudaMemPoolExportToShareableHandle cudaMemPoolImportFromShareableHandle cudaMemPoolImportPointer
    cudaMemRangeGetAttribute cudaOccupancyMaxActiveClusters cudaOccupancyMaxPotentialClusterSize
    cudaSetValidDevices cudaStreamCopyAttributes cudaStreamCopyAttributes_ptsz
    cudaStreamGetAttribute cudaStreamGetAttribute_ptsz
}
