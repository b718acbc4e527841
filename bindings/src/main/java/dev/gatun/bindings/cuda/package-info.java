/**
 * The CUDA Driver API, generated from {@code cuda.h} by {@code scripts/generate-bindings}. Start at {@link
 * dev.gatun.bindings.cuda.Cuda}.
 *
 * <p>Functions have the names that the driver exports, such as {@code cuMemAlloc_v2}. Where the header's version of a
 * function came after CUDA 12.0, the older one is here too. Constants and layouts need no driver. Before calling a
 * function, ask {@link dev.gatun.bindings.CudaLibrary} whether there is one.
 */
package dev.gatun.bindings.cuda;
