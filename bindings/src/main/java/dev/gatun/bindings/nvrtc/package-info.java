/**
 * NVRTC, NVIDIA's run-time compiler for CUDA C++, generated from {@code nvrtc.h} by {@code scripts/generate-bindings}.
 * Start at {@link dev.gatun.bindings.nvrtc.Nvrtc}.
 *
 * <p>Constants need no library, and compiling needs no GPU. Before calling a function, ask {@link
 * dev.gatun.bindings.NvrtcLibrary} whether the library is installed.
 */
package dev.gatun.bindings.nvrtc;
