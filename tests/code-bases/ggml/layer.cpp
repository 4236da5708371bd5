// Runs a Llama-style layer on ggml's CUDA and CPU back ends, and compares what they compute.
// usage: layer [WEIGHTS...], where each names a row of MODELS. The default is all of them.
#include <ggml-alloc.h>
#include <ggml-backend.h>
#include <ggml-cpp.h>
#include <ggml-cpu.h>
#include <ggml-cuda.h>
#include <ggml.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

constexpr int WIDTH = 512, HEADS = 8, KV_HEADS = 4, HEAD = WIDTH / HEADS, KV_WIDTH = KV_HEADS * HEAD;
constexpr int HIDDEN = 768, CONTEXT = 64;

// ggml has other kernels for a prompt, for a few tokens and for one. It captures a CUDA graph once
// it has seen the same work twice, so the last steps replay one.
constexpr int STEPS[] = {40, 4, 1, 1, 1, 1};

struct Model {
    const char *name;
    ggml_type query, key, value, output, gate, up, down;
    // Of the squared error, over the squared result. The back ends round activations differently
    // before a product: to 8 bits if the weights are quantised. ggml's own tests allow 5e-4 for one.
    double tolerance;
};

constexpr Model MODELS[] = {
    {"blocks", GGML_TYPE_Q4_0, GGML_TYPE_Q4_1, GGML_TYPE_Q5_0, GGML_TYPE_Q5_1, GGML_TYPE_Q8_0, GGML_TYPE_Q8_0, GGML_TYPE_IQ4_NL, 1e-3},
    {"k-quants", GGML_TYPE_Q2_K, GGML_TYPE_Q3_K, GGML_TYPE_Q6_K, GGML_TYPE_Q5_K, GGML_TYPE_Q4_K, GGML_TYPE_Q4_K, GGML_TYPE_IQ4_XS, 1e-3},
    {"floats", GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_F16, GGML_TYPE_F32, GGML_TYPE_F16, GGML_TYPE_F16, GGML_TYPE_BF16, 5e-5},
};

using Floats = std::vector<float>;

static Floats normal(std::mt19937 &random, size_t count, float mean, float deviation) {
    std::normal_distribution<float> distribution(mean, deviation);
    Floats values(count);
    for (float &value : values) value = distribution(random);
    return values;
}

static ggml_context_ptr new_context() {
    size_t size = 256 * ggml_tensor_overhead() + ggml_graph_overhead();
    return ggml_context_ptr(ggml_init({size, nullptr, true}));
}

template <class T> static void upload(ggml_tensor *tensor, const std::vector<T> &values) {
    ggml_backend_tensor_set(tensor, values.data(), 0, values.size() * sizeof(T));
}

// One layer's weights and cache on one back end. Every instance draws the same weights.
class Layer {
public:
    Layer(ggml_backend_t backend, const Model &model) : backend(backend) {
        ggml_context *c = weights.get();
        attention_norm = ggml_new_tensor_1d(c, GGML_TYPE_F32, WIDTH);
        feed_norm = ggml_new_tensor_1d(c, GGML_TYPE_F32, WIDTH);
        query = ggml_new_tensor_2d(c, model.query, WIDTH, WIDTH);
        key = ggml_new_tensor_2d(c, model.key, WIDTH, KV_WIDTH);
        value = ggml_new_tensor_2d(c, model.value, WIDTH, KV_WIDTH);
        output = ggml_new_tensor_2d(c, model.output, WIDTH, WIDTH);
        gate = ggml_new_tensor_2d(c, model.gate, WIDTH, HIDDEN);
        up = ggml_new_tensor_2d(c, model.up, WIDTH, HIDDEN);
        down = ggml_new_tensor_2d(c, model.down, HIDDEN, WIDTH);
        keys = ggml_new_tensor_2d(c, GGML_TYPE_F16, KV_WIDTH, CONTEXT);
        values = ggml_new_tensor_2d(c, GGML_TYPE_F16, KV_WIDTH, CONTEXT);
        buffer.reset(ggml_backend_alloc_ctx_tensors(c, backend));
        GGML_ASSERT(buffer);
        ggml_backend_buffer_clear(buffer.get(), 0);

        std::mt19937 random(1);
        for (ggml_tensor *norm : {attention_norm, feed_norm}) upload(norm, normal(random, WIDTH, 1, 0.2f));
        for (ggml_tensor *matrix : {query, key, value, output, gate, up, down}) {
            Floats plain = normal(random, ggml_nelements(matrix), 0, 1 / std::sqrt(float(matrix->ne[0])));
            std::vector<char> packed(ggml_nbytes(matrix));
            ggml_quantize_chunk(matrix->type, plain.data(), packed.data(), 0, matrix->ne[1], matrix->ne[0], nullptr);
            upload(matrix, packed);
        }
    }

    // Appends tokens to the cache. Returns what attention adds, what the feed-forward adds, and the result.
    std::vector<Floats> step(const Floats &tokens) {
        int count = tokens.size() / WIDTH;
        if (!graph || input->ne[1] != count) build(count);

        std::vector<int32_t> places(count);
        std::iota(places.begin(), places.end(), cached);
        Floats causal(count * CONTEXT, -INFINITY);
        for (int token = 0; token < count; token++) std::fill_n(&causal[token * CONTEXT], places[token] + 1, 0.0f);
        cached += count;
        upload(input, tokens);
        upload(positions, places);
        upload(mask, causal);
        GGML_ASSERT(ggml_backend_graph_compute(backend, graph) == GGML_STATUS_SUCCESS);

        std::vector<Floats> found;
        for (ggml_tensor *result : results) {
            found.emplace_back(ggml_nelements(result));
            ggml_backend_tensor_get(result, found.back().data(), 0, ggml_nbytes(result));
        }
        return found;
    }

private:
    ggml_tensor *normalise(ggml_tensor *x, ggml_tensor *scale) {
        return ggml_mul(nodes.get(), ggml_rms_norm(nodes.get(), x, 1e-5f), scale);
    }

    ggml_tensor *attend(ggml_tensor *x) {
        ggml_context *c = nodes.get();
        int count = x->ne[1];
        auto rotated = [&](ggml_tensor *matrix, int heads) {
            ggml_tensor *split = ggml_reshape_3d(c, ggml_mul_mat(c, matrix, x), HEAD, heads, count);
            return ggml_rope(c, split, positions, HEAD, GGML_ROPE_TYPE_NEOX);
        };
        // Stores the new rows, and gives the whole cache as [head][token][element].
        auto store = [&](ggml_tensor *cache, ggml_tensor *rows) {
            ggml_tensor *all = ggml_set_rows(c, cache, ggml_reshape_2d(c, rows, KV_WIDTH, count), positions);
            return ggml_permute(c, ggml_reshape_3d(c, all, HEAD, KV_HEADS, CONTEXT), 0, 2, 1, 3);
        };
        ggml_tensor *q = ggml_permute(c, rotated(query, HEADS), 0, 2, 1, 3);
        ggml_tensor *k = store(keys, rotated(key, KV_HEADS));
        ggml_tensor *v = store(values, ggml_mul_mat(c, value, x));
        ggml_tensor *shares = ggml_soft_max_ext(c, ggml_mul_mat(c, k, q), mask, 1 / std::sqrt(float(HEAD)), 0);
        ggml_tensor *mixed = ggml_mul_mat(c, ggml_cont(c, ggml_transpose(c, v)), shares);
        return ggml_mul_mat(c, output, ggml_cont_2d(c, ggml_permute(c, mixed, 0, 2, 1, 3), WIDTH, count));
    }

    void build(int count) {
        nodes = new_context();
        ggml_context *c = nodes.get();
        input = ggml_new_tensor_2d(c, GGML_TYPE_F32, WIDTH, count);
        positions = ggml_new_tensor_1d(c, GGML_TYPE_I32, count);
        mask = ggml_new_tensor_2d(c, GGML_TYPE_F32, CONTEXT, count);
        for (ggml_tensor *tensor : {input, positions, mask}) ggml_set_input(tensor);

        ggml_tensor *attended = attend(normalise(input, attention_norm));
        ggml_tensor *middle = ggml_add(c, input, attended);
        ggml_tensor *x = normalise(middle, feed_norm);
        ggml_tensor *gated = ggml_swiglu_split(c, ggml_mul_mat(c, gate, x), ggml_mul_mat(c, up, x));
        ggml_tensor *fed = ggml_mul_mat(c, down, gated);
        results = {attended, fed, ggml_add(c, middle, fed)};
        for (ggml_tensor *result : results) ggml_set_output(result);

        graph = ggml_new_graph(c);
        ggml_build_forward_expand(graph, results.back());
        allocator.reset(ggml_gallocr_new(ggml_backend_get_default_buffer_type(backend)));
        GGML_ASSERT(ggml_gallocr_alloc_graph(allocator.get(), graph));
    }

    ggml_backend_t backend;
    ggml_context_ptr weights = new_context(), nodes;
    ggml_backend_buffer_ptr buffer;
    ggml_gallocr_ptr allocator;
    ggml_tensor *attention_norm, *feed_norm, *query, *key, *value, *output, *gate, *up, *down, *keys, *values;
    ggml_tensor *input, *positions, *mask;
    std::vector<ggml_tensor *> results;
    ggml_cgraph *graph = nullptr;
    int cached = 0;
};

static double relative_error(const Floats &found, const Floats &expected) {
    double error = 0, size = 0;
    for (size_t i = 0; i < expected.size(); i++) {
        error += std::pow(found[i] - expected[i], 2);
        size += std::pow(expected[i], 2);
    }
    return error / size;
}

static bool matches(const Model &model) {
    ggml_backend_ptr cuda(ggml_backend_cuda_init(0)), cpu(ggml_backend_cpu_init());
    GGML_ASSERT(cuda && cpu);
    Layer tested(cuda.get(), model), reference(cpu.get(), model);
    std::mt19937 random(2);
    bool all_match = true;
    for (int count : STEPS) {
        Floats tokens = normal(random, count * WIDTH, 0, 1);
        std::vector<Floats> found = tested.step(tokens), expected = reference.step(tokens);
        printf("%-8s %2d tokens:", model.name, count);
        const char *names[] = {"attention", "feed-forward", "layer"};
        bool match = true;
        for (size_t i = 0; i < expected.size(); i++) {
            double error = relative_error(found[i], expected[i]);
            printf("  %s %.1e", names[i], error);
            match &= error <= model.tolerance;
        }
        puts(match ? "  ok" : "  WRONG");
        fflush(stdout);
        all_match &= match;
    }
    return all_match;
}

int main(int argc, char **argv) {
    std::vector<Model> chosen;
    for (std::string name : std::vector<std::string>(argv + 1, argv + argc)) {
        auto model = std::find_if(std::begin(MODELS), std::end(MODELS), [&](auto &it) { return name == it.name; });
        if (model == std::end(MODELS)) {
            fprintf(stderr, "error: no weights are called `%s`\n", name.c_str());
            return 2;
        }
        chosen.push_back(*model);
    }
    if (chosen.empty()) chosen.assign(std::begin(MODELS), std::end(MODELS));
    bool all_match = true;
    for (const Model &model : chosen) all_match &= matches(model);
    return all_match ? 0 : 1;
}
