//! The routines that programs may link, and that only say that they are missing.

use crate::model::Code;

/// In C's calling conventions the caller removes the arguments, so these need not name theirs.
macro_rules! missing {
    ($($name:ident)*) => {$(routine! {
        fn $name() { Err(Code::NOT_SUPPORTED.because("this routine is not supported")) }
    })*};
}

missing! {
    cublasSrotg_v2 cublasDrotg_v2 cublasCrotg_v2 cublasZrotg_v2 cublasSgbmv_v2 cublasDgbmv_v2
    cublasCgbmv_v2 cublasZgbmv_v2 cublasSsymv_v2 cublasDsymv_v2 cublasCsymv_v2 cublasZsymv_v2
    cublasSsyr_v2 cublasDsyr_v2 cublasCsyr_v2 cublasZsyr_v2 cublasSsyr2_v2 cublasDsyr2_v2
    cublasCsyr2_v2 cublasZsyr2_v2 cublasStrmv_v2 cublasDtrmv_v2 cublasCtrmv_v2 cublasZtrmv_v2
    cublasStrsv_v2 cublasDtrsv_v2 cublasCtrsv_v2 cublasZtrsv_v2 cublasSsymm_v2 cublasDsymm_v2
    cublasCsymm_v2 cublasZsymm_v2 cublasSsyr2k_v2 cublasDsyr2k_v2 cublasCsyr2k_v2 cublasZsyr2k_v2
    cublasStrmm_v2 cublasDtrmm_v2 cublasCtrmm_v2 cublasZtrmm_v2 cublasChemv_v2 cublasZhemv_v2
    cublasChemm_v2 cublasZhemm_v2 cublasCherk_v2 cublasZherk_v2 cublasSgetrfBatched
    cublasDgetrfBatched cublasCgetrfBatched cublasZgetrfBatched cublasSgetriBatched
    cublasDgetriBatched cublasCgetriBatched cublasZgetriBatched cublasSgetrsBatched
    cublasDgetrsBatched cublasCgetrsBatched cublasZgetrsBatched cublasSgeqrfBatched
    cublasDgeqrfBatched cublasCgeqrfBatched cublasZgeqrfBatched cublasSgelsBatched
    cublasDgelsBatched cublasCgelsBatched cublasZgelsBatched cublasSmatinvBatched
    cublasDmatinvBatched cublasCmatinvBatched cublasZmatinvBatched cublasGemmGroupedBatchedEx
    cublasLtMatmulAlgoCapGetAttribute cublasLtLoggerOpenFile cublasLtLoggerSetLevel
}
