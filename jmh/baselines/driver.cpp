// The driver's own costs, from C. Usage: driver queued SAXPY_PTX, or driver copies BYTES.
// It finds the driver at run time, since not every toolkit has a libcuda to link with.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <dlfcn.h>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

// cuda.h renames functions to their versions, so the name is expanded before it is quoted.
#define QUOTE(name) #name
#define DRIVER(name) reinterpret_cast<decltype(&name)>(driverFunction(QUOTE(name)))
#define CALL(name, ...) check(DRIVER(name)(__VA_ARGS__))

static void *driverFunction(const char *name) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *function = driver ? dlsym(driver, name) : nullptr;
    if (!function) fprintf(stderr, "%s\n", dlerror()), exit(1);
    return function;
}

static void check(CUresult status) {
    if (status == CUDA_SUCCESS) return;
    const char *message = "unknown error";
    DRIVER(cuGetErrorString)(status, &message);
    fprintf(stderr, "%s\n", message), exit(1);
}

static double now() {
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

// As QueuedReport has JMH do it: the mean over iterations of 250 ms, with the stream drained between them.
template <class Work> static double meanMicros(CUstream stream, int callsPerClock, Work work) {
    const int warmUps = 2, iterations = 6;
    double sum = 0;
    for (int iteration = -warmUps; iteration < iterations; iteration++) {
        double start = now(), end;
        long calls = 0;
        do {
            for (int k = 0; k < callsPerClock; k++) work();
            calls += callsPerClock;
        } while ((end = now()) - start < 250000);
        CALL(cuStreamSynchronize, stream);
        if (iteration >= 0) sum += (end - start) / calls;
    }
    return sum / iterations;
}

// The sizes are those of QueuedBenchmark.
static void queued(CUstream stream, const char *ptxFile) {
    std::ifstream file(ptxFile);
    std::string ptx(std::istreambuf_iterator<char>(file), {});
    CUmodule module;
    CUfunction saxpy;
    CALL(cuModuleLoadDataEx, &module, ptx.c_str(), 0, nullptr, nullptr);
    CALL(cuModuleGetFunction, &saxpy, module, "saxpy");
    int n = 1024;
    float a = 2;
    CUdeviceptr x, y;
    for (CUdeviceptr *array : {&x, &y}) {
        CALL(cuMemAlloc, array, n * sizeof(float));
        CALL(cuMemsetD8Async, *array, 0, n * sizeof(float), stream);
    }
    void *parameters[] = {&n, &a, &x, &y};
    auto launchKernel = DRIVER(cuLaunchKernel);
    auto launch = [&] { check(launchKernel(saxpy, n / 256, 1, 1, 256, 1, 1, 0, stream, parameters, nullptr)); };
    printf("launch nvcc %.4f us\n", meanMicros(stream, 100, launch));

    CUgraph graph;
    CUgraphExec ready;
    CALL(cuStreamBeginCapture, stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    for (int k = 0; k < 100; k++) launch();
    CALL(cuStreamEndCapture, stream, &graph);
    CALL(cuGraphInstantiateWithFlags, &ready, graph, 0);
    auto launchGraph = DRIVER(cuGraphLaunch);
    auto wait = DRIVER(cuStreamSynchronize);
    printf("replay nvcc %.4f us\n", meanMicros(stream, 1, [&] { check(launchGraph(ready, stream)), check(wait(stream)); }));
}

// As CopyReport does it: the best time in half a second, of at least three.
static void timeCopy(const char *name, CUstream stream, CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    double best = 1e30, stop = now() + 500000;
    auto copy = DRIVER(cuMemcpyAsync);
    auto wait = DRIVER(cuStreamSynchronize);
    for (int run = 0; run < 3 || now() < stop; run++) {
        double start = now();
        check(copy(to, from, bytes, stream));
        check(wait(stream));
        best = std::min(best, now() - start);
    }
    printf("%s nvcc %.4f ms\n", name, best / 1000);
}

static void copies(CUstream stream, size_t bytes) {
    CUdeviceptr device;
    void *pinned;
    CALL(cuMemAlloc, &device, bytes);
    CALL(cuMemAllocHost, &pinned, bytes);
    memset(pinned, 1, bytes);
    std::vector<char> pageable(bytes, 1);
    timeCopy("pinnedIn", stream, device, (CUdeviceptr) pinned, bytes);
    timeCopy("pinnedOut", stream, (CUdeviceptr) pinned, device, bytes);
    timeCopy("pageableIn", stream, device, (CUdeviceptr) pageable.data(), bytes);
    timeCopy("pageableOut", stream, (CUdeviceptr) pageable.data(), device, bytes);
}

int main(int argc, char **argv) {
    if (argc != 3) return fprintf(stderr, "usage: %s queued SAXPY_PTX | copies BYTES\n", argv[0]), 2;
    CUdevice device;
    CUcontext context;
    CUstream stream;
    CALL(cuInit, 0);
    CALL(cuDeviceGet, &device, 0);
    CALL(cuDevicePrimaryCtxRetain, &context, device);
    CALL(cuCtxSetCurrent, context);
    CALL(cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING);
    if (!strcmp(argv[1], "queued")) queued(stream, argv[2]);
    else copies(stream, atoll(argv[2]));
}
