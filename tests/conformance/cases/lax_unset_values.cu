// Variables that only some threads set, passed around by all and used by none of the others.
// launch: grid=1,1,1 block=64,1,1 shared=0
// compare: exact
struct Flagged {
    bool flag;
    unsigned value;
    __device__ unsigned get(bool wanted) const { return wanted ? value : 2; }
};

__device__ unsigned pick(bool first, unsigned a, unsigned b) { return first ? a : b; }
__device__ unsigned read(bool wanted, const unsigned& word) { return wanted ? word : 1; }

__device__ unsigned fetch(bool wanted, const unsigned* word, unsigned* mark) {
    unsigned value;
    if (wanted) { value = *word; *mark = 2; }
    return value;
}

extern "C" __global__ void test(const unsigned* in, unsigned* out) {
    const int t = threadIdx.x;
    unsigned* mine = out + 15 * t;
    const auto chosen = [&](int bit) { return (in[t] >> bit & 1) != 0; };

    // One lane reserves room for its warp.
    unsigned start;
    if (t % 32 == 0) start = atomicAdd(out + 1000 + t / 32, 32) + in[t];
    mine[0] = __shfl_sync(0xffffffff, start, 0);

    unsigned word;
    if (chosen(0)) { word = in[t + 64]; mine[1] = 1; }
    mine[2] = pick(chosen(0), word, 3);

    const unsigned fetched = fetch(chosen(1), in + t, mine + 3);
    mine[4] = chosen(1) ? fetched : 4;

    float real;
    if (chosen(2)) { real = in[t + 64] >> 20; mine[5] = 1; }
    const float least = fmaxf(real, 300.f);
    mine[6] = chosen(2) ? least : 4;

    const unsigned* pointer = nullptr;
    if (chosen(3)) { pointer = in + t; mine[7] = 1; }
    mine[8] = read(chosen(3), *pointer);

    const Flagged* object = nullptr;
    if (chosen(4)) { object = (const Flagged*)in + t; mine[9] = 1; }
    mine[10] = object->get(chosen(4));

    Flagged local;
    if (chosen(5)) { local.flag = chosen(6); mine[11] = 1; }
    const bool copy = local.flag;
    mine[12] = chosen(5) ? copy : 7;
}
