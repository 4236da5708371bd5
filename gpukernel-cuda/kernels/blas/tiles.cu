// The shapes are also in src/blas/plan.rs. Each fits 256 threads and 32 KiB of shared memory.
#include "tiles.cuh"

#define COMMON(T)                                   \
    TILES(tiles_large, T, 128, 64, 8, 8, 8, false)  \
    TILES(tiles_medium, T, 64, 64, 16, 8, 4, false) \
    TILES(tiles_small, T, 32, 32, 32, 4, 2, false)  \
    TILES(tiles_listed, T, 64, 64, 16, 8, 4, true)

#define RARE(T)                                   \
    TILES(tiles_plain, T, 32, 32, 8, 4, 4, false) \
    TILES(tiles_plain_listed, T, 32, 32, 8, 4, 4, true)

COMMON(f32)
COMMON(f16)
COMMON(bf16)
TILES(tiles_medium, f64, 64, 64, 8, 8, 4, false)
RARE(f64)
RARE(i8)
RARE(c32)
RARE(c64)
