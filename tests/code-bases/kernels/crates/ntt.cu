// sppark's NTT, over the field that a FEATURE_ macro names. Its host code instantiates the kernels.
#if defined(FEATURE_GOLDILOCKS)
#include <ff/goldilocks.hpp>
#elif defined(FEATURE_BABY_BEAR)
#include <ff/baby_bear.hpp>
#else
#include <ff/bls12-381.hpp>
#endif

#include <ntt/ntt.cuh>
