// The mean cost of cuLaunchKernel and a wait for an empty kernel, by whichever way of waiting is faster.
// It finds the driver at run time, since not every toolkit has a libcuda to link with.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <dlfcn.h>

#define DRIVER(name) reinterpret_cast<decltype(&name)>(driverFunction(#name))

__global__ void empty() {}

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

template <class Wait> static double meanMicros(CUfunction kernel, CUstream stream, Wait wait) {
    const int warmUps = 20000, launches = 100000;
    auto launch = DRIVER(cuLaunchKernel);
    double start = 0;
    for (int i = -warmUps; i < launches; i++) {
        if (i == 0) start = now();
        check(launch(kernel, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr));
        check(wait());
    }
    return (now() - start) / launches;
}

int main() {
    cudaFunction_t kernel;
    cudaError_t status = cudaSetDevice(0);
    if (status == cudaSuccess) status = cudaGetFuncBySymbol(&kernel, (const void *) empty);
    if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
    CUstream stream;
    check(DRIVER(cuStreamCreate)(&stream, CU_STREAM_NON_BLOCKING));
    auto waitForStream = DRIVER(cuStreamSynchronize);
    auto waitForContext = DRIVER(cuCtxSynchronize);
    double onStream = meanMicros(kernel, stream, [&] { return waitForStream(stream); });
    double onContext = meanMicros(kernel, nullptr, waitForContext);
    printf("empty nvcc %.3f us\n", std::min(onStream, onContext));
}
