// The algorithms of GroupKernels.java in CUDA C, with no index checks. Usage: groups SIZE VALUES.
// Each fused multiply-add is written out, as it is there. Every result is checked on the device.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

constexpr int TILE = 32, BLOCK = 64, SIDE = 16, EACH = BLOCK / SIDE, SUM_GROUP = 256, WARP = 32;

__global__ void __launch_bounds__(TILE * TILE)
tiled(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
    __shared__ float tileOfA[TILE][TILE], tileOfB[TILE][TILE];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * TILE + y, column = blockIdx.x * TILE + x;
    float sum = 0;
    for (int from = 0; from < n; from += TILE) {
        tileOfA[y][x] = a[row * n + from + x];
        tileOfB[y][x] = b[(from + y) * n + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; k++) sum = fmaf(tileOfA[y][k], tileOfB[k][x], sum);
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void __launch_bounds__(SIDE * SIDE)
blocked(int n, const float *__restrict__ a, const float *__restrict__ b, float *__restrict__ c) {
    __shared__ float tileOfA[BLOCK][SIDE], tileOfB[SIDE][BLOCK];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * BLOCK + y, column = blockIdx.x * BLOCK + x;
    float sums[EACH][EACH] = {};
    for (int from = 0; from < n; from += SIDE) {
#pragma unroll
        for (int i = 0; i < EACH; i++) {
            tileOfA[y + i * SIDE][x] = a[(row + i * SIDE) * n + from + x];
            tileOfB[y][x + i * SIDE] = b[(from + y) * n + column + i * SIDE];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < EACH; i++)
                for (int j = 0; j < EACH; j++)
                    sums[i][j] = fmaf(tileOfA[y + i * SIDE][k], tileOfB[k][x + j * SIDE], sums[i][j]);
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < EACH; i++)
        for (int j = 0; j < EACH; j++) c[(row + i * SIDE) * n + column + j * SIDE] = sums[i][j];
}

__device__ float warpSum(float value) {
#pragma unroll
    for (int distance = WARP / 2; distance > 0; distance /= 2) value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__global__ void __launch_bounds__(SUM_GROUP) sum(int perItem, const float *__restrict__ values, float *__restrict__ sums) {
    __shared__ float partial[SUM_GROUP / WARP];
    int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP, first = blockIdx.x * SUM_GROUP * perItem + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < perItem; k++) sum += values[first + k * SUM_GROUP];
    sum = warpSum(sum);
    if (lane == 0) partial[warp] = sum;
    __syncthreads();
    if (warp == 0) {
        float total = warpSum(lane < SUM_GROUP / WARP ? partial[lane] : 0);
        if (lane == 0) sums[blockIdx.x] = total;
    }
}

__global__ void fill(int offset, float *array) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    array[i] = (int) ((offset + i) * 0x9e3779b1u) >> 29;
}

// These two fail the next wait if a result is wrong, and spoil it for the next kernel's check.
__global__ void requireProduct(int n, const float *a, const float *b, float *c) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[i / n * n + k] * b[k * n + i % n];
    if (c[i] != sum) __trap();
    c[i] = 0.5f;
}

__global__ void requireSums(int span, const float *values, float *sums) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int k = 0; k < span; k++) sum += values[i * span + k];
    if (sums[i] != sum) __trap();
    sums[i] = 0.5f;
}

static void check(cudaError_t status) {
    if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status)), exit(1);
}

static void finish() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

static double now() {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

template <class Launch, class Require> static void time(const char *name, Launch launch, Require require) {
    double best = 1e30, stop = now() + 300;
    for (int run = 0; run < 3 || now() < stop; run++) {
        double start = now();
        launch();
        finish();
        best = std::min(best, now() - start);
    }
    require();
    finish();
    printf("%-10s nvcc %9.4f ms\n", name, best);
}

static float *inputs(int offset, int length) {
    float *array;
    check(cudaMalloc(&array, sizeof(float) * length));
    fill<<<length / 256, 256>>>(offset, array);
    finish();
    return array;
}

int main(int argc, char **argv) {
    int n = argc > 1 ? atoi(argv[1]) : 4096, count = argc > 2 ? atoi(argv[2]) : 1 << 27;
    float *a = inputs(0, n * n), *b = inputs(n * n, n * n), *c = inputs(0, n * n);
    auto product = [&] { requireProduct<<<n * n / 256, 256>>>(n, a, b, c); };
    time("tiled", [&] { tiled<<<dim3(n / TILE, n / TILE), dim3(TILE, TILE)>>>(n, a, b, c); }, product);
    time("blocked", [&] { blocked<<<dim3(n / BLOCK, n / BLOCK), dim3(SIDE, SIDE)>>>(n, a, b, c); }, product);

    float *values = inputs(0, count), *sums = inputs(0, count / SUM_GROUP);
    for (int perItem : {1, 16}) {
        int span = perItem * SUM_GROUP, groups = count / span;
        time(perItem == 1 ? "sum1" : "sum16",
             [&] { sum<<<groups, SUM_GROUP>>>(perItem, values, sums); },
             [&] { requireSums<<<groups / 256, 256>>>(span, values, sums); });
    }
}
