/**
 * What only NVIDIA GPUs have: the checked form of the CUDA driver's API, beside the portable {@link dev.gatun.Device}.
 *
 * <p>{@link dev.gatun.cuda.CudaDevice} is the way in. It loads or compiles a {@link dev.gatun.cuda.CudaModule} of existing
 * kernels, which then implements an interface of yours:
 *
 * {@snippet :
 * interface Blas {
 *     // __global__ void saxpy(int n, float a, const float* x, float* y)
 *     void saxpy(Grid grid, int n, float a, FloatArray x, FloatArray y);
 * }
 *
 * try (Device device = Device.open("cuda:0")) {
 *     Blas blas = CudaDevice.of(device).compile(Path.of("blas.cu")).bind(Blas.class);
 *     blas.saxpy(Grid.covering(n, 256), n, 2f, device.floats(x), y);
 * }
 * }
 *
 * Arrays, streams and recordings are those of {@link dev.gatun}, so such kernels mix freely with lambdas, and through {@link
 * dev.gatun.cuda.CudaDevice#enqueue enqueue} with libraries such as cuBLAS.
 */
@NullMarked
package dev.gatun.cuda;

import org.jspecify.annotations.NullMarked;
