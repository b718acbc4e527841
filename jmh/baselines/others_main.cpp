// Times others.ispc on every core. Each workload gets the best of three widths of gang, and memory in huge pages. Usage: others_main SCALE
#include "others.h"
#include "others0.h"
#include "others1.h"
#include "others2.h"
#include <cstring>
#include <sys/mman.h>

template <class T> static T *room(size_t n) {
    // Each array starts at another place in its page, so that they do not compete for the same lines of the caches.
    static size_t arrays;
    size_t page = 2 << 20, size = (n * sizeof(T) / page + 2) * page;
    char *memory = (char *) aligned_alloc(page, size);
    madvise(memory, size, MADV_HUGEPAGE);
    return (T *) (memory + ++arrays * 4416);
}

template <class T> static T *placed(const std::vector<T> &values) {
    return (T *) memcpy(room<T>(values.size()), values.data(), values.size() * sizeof(T));
}

template <class Kernel, class T, class... Arguments>
static void time(const char *name, std::initializer_list<Kernel> variants, int items, size_t results, T *out, Arguments... arguments) {
    int chunk = items / 256;
    double best = 1e30;
    for (Kernel kernel : variants) {
        best = std::min(best, bestMillis(400, [&] {
#pragma omp parallel for schedule(dynamic)
            for (int begin = 0; begin < items; begin += chunk) kernel(begin, std::min(items, begin + chunk), arguments..., out);
        }));
    }
    report(name, "ispc", best, out, results * sizeof(T));
}

#define TIME(name, type, items, results, ...) time(#name, {ispc::name##0, ispc::name##1, ispc::name##2}, items, results, room<type>(results), __VA_ARGS__)

int main(int, char **argv) {
    int scale = atoi(argv[1]), rows = scale << 17, depth = 64 * scale, cells = WIDTH * HEIGHT * depth, n = scale << 20;
    std::vector<int> starts = rowStarts(rows);
    TIME(spmv, float, rows, rows, placed(starts), placed(columnsOf(starts)), placed(floats(3, starts[rows])), placed(floats(4, rows)));
    TIME(stencil, float, HEIGHT * depth, cells, WIDTH, HEIGHT, depth, placed(floats(5, cells)));
    TIME(kmeans, int, n, n, n, CENTRES, placed(floats(6, DIMENSIONS * n)), placed(floats(7, DIMENSIONS * CENTRES)));
    TIME(search, int, n, n, SORTED, placed(sortedInts()), placed(searchKeys(n)));
    TIME(blend, uint8_t, 8 * n, 8 * n, placed(bytes(10, 8 * n)), placed(bytes(11, 8 * n)), placed(bytes(12, 8 * n)));
    TIME(hash64, uint64_t, 2 * n, 2 * n, placed(hashKeys(2 * n)));
}
