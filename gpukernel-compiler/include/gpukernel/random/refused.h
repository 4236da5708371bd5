// The generators that parse, and refuse the kernel that calls them.
#pragma once

#include <curand.h>
#include <gpukernel/refused.h>

namespace __gk {
typedef unsigned long long wide;
}

// A state has cuRAND's size, so that a struct that holds one keeps its layout.
#define __GK_STATE(name, bytes, alignment) \
    typedef struct __align__(alignment) name { unsigned opaque[bytes / 4]; } name##_t;
#define __GK_F(Result, name, State, what)                                                   \
    template <class... Rest> __GK_DEVICE Result name(State*, Rest...)                       \
        __GK_REFUSE(Result, "cuRAND's " what " (`" #name "`)", "use XORWOW, Philox4_32_10 or MRG32k3a")
#define __GK_GENERATOR(State, Bits, what)                                                   \
    __GK_F(Bits, curand, State, what) __GK_F(unsigned, curand_poisson, State, what)         \
    __GK_F(float, curand_uniform, State, what) __GK_F(double, curand_uniform_double, State, what) \
    __GK_F(float, curand_normal, State, what) __GK_F(double, curand_normal_double, State, what)   \
    __GK_F(float, curand_log_normal, State, what) __GK_F(double, curand_log_normal_double, State, what)
#define __GK_SOBOL(State, bytes, Bits, ...)                                                 \
    __GK_STATE(State, bytes, sizeof(Bits))                                                  \
    __GK_GENERATOR(State, Bits, "Sobol generator")                                          \
    __GK_DEVICE void curand_init(const Bits*, __VA_ARGS__, State*)                          \
        __GK_REFUSE(void, "cuRAND's Sobol generator (`curand_init`)", "use XORWOW, Philox4_32_10 or MRG32k3a") \
    __GK_DEVICE void skipahead(Bits, State*)                                                \
        __GK_REFUSE(void, "cuRAND's Sobol generator (`skipahead`)", "use XORWOW, Philox4_32_10 or MRG32k3a")

__GK_SOBOL(curandStateSobol32, 140, unsigned, unsigned)
__GK_SOBOL(curandStateScrambledSobol32, 140, unsigned, unsigned, unsigned)
__GK_SOBOL(curandStateSobol64, 536, __gk::wide, __gk::wide)
__GK_SOBOL(curandStateScrambledSobol64, 536, __gk::wide, __gk::wide, __gk::wide)

__GK_STATE(curandStateMtgp32, 4112, 8)
__GK_GENERATOR(curandStateMtgp32, unsigned, "MTGP32 generator")
__GK_F(float, curand_mtgp32_single, curandStateMtgp32, "MTGP32 generator")

#undef __GK_SOBOL
#undef __GK_GENERATOR
#undef __GK_F
#undef __GK_STATE

// Only the host's library can make the table that these read.
typedef struct curandDiscreteDistribution_st* curandDiscreteDistribution_t;
template <class State> __GK_DEVICE unsigned curand_discrete(State*, curandDiscreteDistribution_t)
    __GK_REFUSE(unsigned, "cuRAND's `curand_discrete`", "use `curand_poisson`")
template <class State> __GK_DEVICE uint4 curand_discrete4(State*, curandDiscreteDistribution_t)
    __GK_REFUSE(uint4, "cuRAND's `curand_discrete4`", "use `curand_poisson4`")
