#include "particle.cuh"

__device__ int launches;

namespace physics {
__constant__ float gravity[2];

__global__ void push(char tag, Particle p, const float* __restrict__ weights, double* out) {
    out[0] = tag + p.charge + p.mass + p.speed.x + p.speed.w + p.cell.y + p.trail[1] + (weights ? weights[0] : 0);
    out[1] = gravity[1];
    atomicAdd(&launches, 1);
}
}

template <typename T, int N> __global__ void fill(T* out, T value) { out[threadIdx.x] = value * N; }
template __global__ void fill<float, 2>(float*, float);
template __global__ void fill<int, 2>(int*, int);
template __global__ void fill<int, 3>(int*, int);

extern "C" __global__ void reverse(int* data, int n) {
    extern __shared__ int copy[];
    for (int i = threadIdx.x; i < n; i += blockDim.x) copy[i] = data[i];
    __syncthreads();
    for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = copy[n - 1 - i] * SCALE;
}

extern "C" __global__ void where(int* out) {
    if (threadIdx.x + threadIdx.y + threadIdx.z + blockIdx.x + blockIdx.y + blockIdx.z == 0) {
        out[0] = gridDim.x, out[1] = gridDim.y, out[2] = gridDim.z, out[3] = blockDim.x, out[4] = blockDim.y, out[5] = blockDim.z;
    }
}
