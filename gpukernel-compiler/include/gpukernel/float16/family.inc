// One 16-bit floating-point type with its pair and all their functions. The includer defines:
//
//   __GK_T, __GK_T2, __GK_RAW, __GK_RAW2   the type, its pair and their raw forms
//   __GK_OTHER                             the other 16-bit type
//   __GK_NAME(before, after)               pastes the type's name in functions between two tokens
//   __GK_BROADCAST                         the function that makes a pair of one value
//   __GK_ONE, __GK_INFINITY                the bits of those values
//   __GK_PTX_TYPE                          the type's name in PTX
//   __GK_ATOMIC_SM                         the first GPU that adds it atomically
//   __GK_CONVERSIONS, __GK_OPERATORS, __GK_PAIR_OPERATORS, __GK_ATOMICS, __GK_PAIR_ATOMICS
//                                          whether to declare those

#include "types.inc"

#include "conversions.inc"

#include "arithmetic.inc"

#ifdef __CUDA__
#include "threads.inc"
#endif

#undef __GK_T
#undef __GK_T2
#undef __GK_RAW
#undef __GK_RAW2
#undef __GK_OTHER
#undef __GK_NAME
#undef __GK_BROADCAST
#undef __GK_ONE
#undef __GK_INFINITY
#undef __GK_PTX_TYPE
#undef __GK_ATOMIC_SM
#undef __GK_CONVERSIONS
#undef __GK_OPERATORS
#undef __GK_PAIR_OPERATORS
#undef __GK_ATOMICS
#undef __GK_PAIR_ATOMICS
#undef __GK_PRIMITIVE
#undef __GK_SCALAR
#undef __GK_PAIR
#undef __GK_WIDEN
#undef __GK_NARROW
