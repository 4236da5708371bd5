//! The functions that programs link to, but that only answer "not supported".

use crate::model::{Code, guard, not_supported};

/// C's callers clean up their own arguments, so these need declare none.
macro_rules! refuse {
    ($($name:ident)*) => {
        $(
            #[unsafe(no_mangle)]
            extern "C" fn $name() -> Code {
                Code::of(guard(|| Err(not_supported(stringify!($name)))))
            }
        )*

        pub(super) fn look_up(name: &str, _per_thread: bool) -> Option<usize> {
            match name {
                $(stringify!($name) => Some($name as *const () as usize),)*
                _ => None,
            }
        }
    };
}

refuse! {
    // Virtual memory management, which a device's attribute says that it lacks.
    cuMemAddressFree cuMemAddressReserve cuMemCreate cuMemExportToShareableHandle cuMemGetAccess
    cuMemGetAllocationGranularity cuMemImportFromShareableHandle cuMemMap cuMemRelease
    cuMemRetainAllocationHandle cuMemSetAccess cuMemUnmap
    // The linker.
    cuLinkAddData_v2 cuLinkAddFile_v2 cuLinkComplete cuLinkCreate_v2 cuLinkDestroy
    // Other processes and other APIs.
    cuDestroyExternalMemory cuExternalMemoryGetMappedBuffer cuImportExternalMemory
    cuIpcCloseMemHandle cuIpcGetEventHandle cuIpcGetMemHandle cuIpcOpenEventHandle
    cuIpcOpenMemHandle_v2
    // Arrays and textures, which the runtime API has.
    cuArray3DCreate_v2 cuArrayCreate_v2 cuArrayDestroy cuSurfObjectCreate cuSurfObjectDestroy
    cuTexObjectCreate cuTexObjectDestroy
    // Clusters and tensor maps.
    cuOccupancyMaxActiveClusters cuOccupancyMaxPotentialClusterSize cuTensorMapEncodeTiled
    // Values that streams write and wait for.
    cuStreamWaitValue32_v2 cuStreamWaitValue64_v2 cuStreamWriteValue32_v2 cuStreamWriteValue64_v2
}
