// An ordinary CUDA kernel that knows nothing of Java. ExistingKernel.java launches it.

struct Window {
    int radius;
    float weight;
};

// A moving average. Each block first copies its samples, and their neighbours, to shared memory.
__global__ void smooth(int n, Window window, const float* in, float* out) {
    extern __shared__ float tile[];
    int first = blockIdx.x * blockDim.x;
    for (int k = threadIdx.x; k < blockDim.x + 2 * window.radius; k += blockDim.x) {
        int at = first + k - window.radius;
        tile[k] = at >= 0 && at < n ? in[at] : 0.0f;
    }
    __syncthreads();
    if (first + threadIdx.x >= n) return;
    float sum = 0.0f;
    for (int k = 0; k <= 2 * window.radius; k++) sum += tile[threadIdx.x + k];
    out[first + threadIdx.x] = sum * window.weight;
}
