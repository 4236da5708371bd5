//! CUDA's runtime, driver and library APIs on any OpenCL device.
