/**
 * The primitives that are hard to write well, as Java kernels on the public API.
 *
 * {@snippet :
 * try (Device device = Device.best()) {
 *     int[] keys = {3, 1, 2};
 *     Sorts.sort(device, keys);                       // 1, 2, 3
 *     Scans.inclusiveSum(device, keys);               // 1, 3, 6
 *     int largest = Extremes.max(device, keys);
 * }
 * }
 *
 * <h2>Targets and arrays</h2>
 *
 * A method that takes a {@link dev.gatun.LaunchTarget} works on device arrays. On a device it returns when it is done, and on a stream
 * or in a recording it queues its work, and leaves any result in an array. One that takes a {@link dev.gatun.Device} waits. Java
 * arrays are used in place on {@code cpu} and {@code jvm}, and copied to a GPU and back. To work on part of a device array, pass a
 * slice.
 *
 * <p>Misuse is thrown before any of the caller's arrays is written: {@link IllegalArgumentException} for lengths that do not agree,
 * arrays that overlap where they must not, and an array of another device; {@link IllegalStateException} for a closed array, device
 * or stream. Temporary arrays come from the device's pool, so any call may throw {@link dev.gatun.DeviceOutOfMemoryException}.
 *
 * <h2>Operators</h2>
 *
 * An operator, a transform or a condition is compiled into the kernel, with its checks, and must keep the rules of the kernel
 * language. It may be called more than once for an element. What it throws is thrown as any kernel's fault is.
 *
 * <h2>Tuning</h2>
 *
 * Each primitive has several candidates, and a default for each kind of device. Calls made in a {@link dev.gatun.compile.WarmUp}, and
 * the command {@code gatun tune}, measure the candidates and store the fastest for later calls. The pick never changes a result.
 */
@NullMarked
package dev.gatun.kernels;

import org.jspecify.annotations.NullMarked;
