// For cases/ptx_lone_percent.cu.
#define READ_LANES_BELOW(mask) asm volatile("mov.u32 %0, %lanemask_lt;" : "=r"(mask))

__device__ inline unsigned row() {
    unsigned y;
    __asm__("mov.u32 %0, %tid.y;" : "=r"(y));
    return y;
}
