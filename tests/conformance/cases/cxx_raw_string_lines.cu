// Every kind of line end in a raw string is a line feed, and spaces before one are kept.
// This file holds carriage returns on purpose.
// launch: grid=1,1,1 block=32,1,1 shared=0
// compare: exact
__device__ const char text[32] = R"(spaces  
bareboth
tab	
end)";

extern "C" __global__ void test(const unsigned* in, unsigned* out) { out[threadIdx.x] = text[threadIdx.x]; }
