// Each marked kernel is refused at its line with those words, and the file's other kernel is not.
#include <cuda_fp16.h>

struct Plain { int value; };
struct Empty {};
struct Large { int values[3]; };
struct Next { int value; __device__ operator int() const { return value + 1; } };
struct Explicit { int value; __device__ explicit operator int() const { return value + 1; } };

#define REGISTER "r"
__global__ void accepted(int* o) { asm("mov.b32 %0, %1;" : "=r"(*o) : REGISTER(Next{*o})); }

#define KERNEL(...) extern "C" __global__ void NAMED(__LINE__)(int* o) { __VA_ARGS__; }
#define NAMED(line) JOINED(line)
#define JOINED(line) line_##line
#define READ(...) asm volatile("mov.b32 %0, %1;" : "=r"(*o) : __VA_ARGS__)
#define WRITE(...) asm volatile("mov.b32 %0, 1;" : __VA_ARGS__)

// nvcc accepts this one.
KERNEL(READ("r"(Explicit{*o})))  // refused: operand of class type

KERNEL(READ("r"(*(Plain*)o)))  // refused: operand of class type
KERNEL(READ("n"(Empty())))  // refused: operand of class type
KERNEL(READ("r"(*(Large*)o)))  // refused: operand of class type
KERNEL(READ("h"(*(__half*)o)))  // refused: operand of class type
KERNEL(WRITE("+r"(*(Next*)o)))  // refused: operand of class type
KERNEL(WRITE("=r"(*(Empty*)o)))  // refused: %0 has 8 bits, where "r" needs 32
KERNEL(READ("l"(Next{*o})))  // refused: %1 has 32 bits, where "l" needs 64

KERNEL(READ("r"((short)*o)))  // refused: %1 has 16 bits, where "r" needs 32
KERNEL(READ("r"(o)))  // refused: %1 has 64 bits, where "r" needs 32
KERNEL(READ("f"(1.5)))  // refused: %1 has 64 bits, where "f" needs 32
KERNEL(WRITE("=r"(*(long long*)o)))  // refused: %0 has 64 bits, where "r" needs 32
KERNEL(WRITE("+h"(*o)))  // refused: %0 has 32 bits, where "h" needs 16
KERNEL(READ("n"(*o)))  // refused: %1 is not an integer constant
KERNEL(READ("n"(1.5f)))  // refused: %1 is not an integer constant
KERNEL(READ("X"(*o)))  // refused: constraint "X"
