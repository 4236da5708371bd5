// What a handle of a texture or a surface stands for. The numbers are those of gpukernel_abi::texture.
#pragma once

#include <gpukernel/primitives.h>

namespace __gk {
namespace tex {

// What an object can be used for.
enum : unsigned {
    kTexture = 1 << 0, kSurface = 1 << 1,
    kLinear = 1 << 2, kD1 = 1 << 3, kD2 = 1 << 4, kD3 = 1 << 5, kLayeredD1 = 1 << 6, kLayeredD2 = 1 << 7,
    kFloat = 1 << 8, kInt8 = 1 << 9, kInt16 = 1 << 10, kInt32 = 1 << 11,
};

enum Problem : unsigned { kOutOfBounds = 0, kMisaligned = 2, kMisfit = 4 };

// A texel as it lies in memory, followed by zeros.
struct Words { unsigned x, y, z, w; };

struct Descriptor {
    unsigned fits, mode;
    // Each is at least 1. Layers count as depth.
    int width, height, depth;
    unsigned pitch;
    Words border;

    __GK_DEVICE unsigned field(int shift, int bits) const { return mode >> shift & ((1u << bits) - 1); }
    __GK_DEVICE unsigned channel_bits() const { return 8u << field(0, 2); }
    __GK_DEVICE unsigned texel_shift() const { return field(2, 3); }
    __GK_DEVICE bool is_signed() const { return field(5, 1); }
    __GK_DEVICE bool is_float() const { return field(6, 1); }
    __GK_DEVICE bool filters() const { return field(7, 1); }
    __GK_DEVICE bool has_normalised_coordinates() const { return field(8, 1); }
    __GK_DEVICE unsigned address_mode(int axis) const { return field(9 + 2 * axis, 2); }
    // How many fraction bits a normalised coordinate keeps.
    __GK_DEVICE unsigned precision(int axis) const { return 21 + field(15 + 3 * axis, 3); }
};

struct Memory { char* texels; };

struct Object : Memory, Descriptor {
    __GK_DEVICE char* row(unsigned y, unsigned z) const {
        return texels + (unsigned long)(z * height + y) * pitch;
    }
};

__GK_DEVICE Object join(char* texels, const Descriptor& descriptor) {
    Object o;
    o.texels = texels;
    (Descriptor&)o = descriptor;
    return o;
}

extern "C" {
// It fits nothing if the handle is not a live one.
__attribute__((device, const, nothrow)) Object __gk_texture(unsigned long long handle);
__attribute__((device, const, nothrow)) Object __gk_surface(unsigned long long handle);

// Reports that a call of the literal `function` failed, and ends the thread.
__attribute__((device, noreturn, nothrow, nomerge))
void __gk_texture_fault(const char* function, unsigned problem, unsigned fits, long detail);
}

// A macro, so that the name is a literal in each function whether or not that is inlined.
#define __GK_REQUIRE_FIT(function, object, wanted) \
    if (((object).fits & (wanted)) != (wanted))    \
        __gk::tex::__gk_texture_fault(#function, __gk::tex::kMisfit, (object).fits, wanted)

}  // namespace tex
}  // namespace __gk
