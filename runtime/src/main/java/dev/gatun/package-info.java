/**
 * Runs ordinary Java lambdas as native code on SIMD CPUs and on GPUs.
 *
 * <h2>A first kernel</h2>
 *
 * A <em>kernel</em> is a lambda that a {@link dev.gatun.Device} calls once for each <em>item</em> of a range:
 *
 * {@snippet :
 * try (Device device = Device.best()) {
 *     device.forEach(n, i -> y[i] += a * x[i]);   // float[] x, y
 * }
 * }
 *
 * The first launch compiles the lambda's bytecode, with every method that it calls; later launches reuse that code with
 * whatever the lambda has captured by then. {@code forEach} returns when all items have run. Start the JVM with {@code
 * --enable-native-access=ALL-UNNAMED}, or on the module path with {@code
 * --enable-native-access=dev.gatun.runtime,dev.gatun.bindings}. A named module also opens its kernels' package to {@code
 * dev.gatun.runtime}.
 *
 * <p>Items run in any order and at the same time, so an element that one item writes and another touches needs {@link
 * dev.gatun.Atomics}, or a barrier in a group. Within an item, program order holds.
 *
 * <h2>Keeping data on the device</h2>
 *
 * A GPU launch copies the Java arrays that it captures to the device, and copies back those that the kernel writes. Data
 * that several launches use belongs in a {@link dev.gatun.DeviceArray}, which stays where it is:
 *
 * {@snippet :
 * try (FloatArray image = device.floats(pixels);
 *         FloatArray edges = device.floats(pixels.length)) {
 *     device.forEach(width - 1, height, (x, y) -> {
 *         int at = y * width + x;
 *         edges.set(at, Math.abs(image.get(at + 1) - image.get(at)));
 *     });
 *     float[] result = edges.toArray();
 * }
 * }
 *
 * <h2>Items that work together</h2>
 *
 * {@link dev.gatun.Device#launch(dev.gatun.Grid, dev.gatun.GroupKernel) launch} runs items in <em>groups</em>, as CUDA's
 * blocks do. The {@link dev.gatun.WorkItem} gives a group shared arrays and barriers, and a {@link dev.gatun.Subgroup}
 * exchanges values without either. Here each group counts in shared memory before it adds to the whole:
 *
 * {@snippet :
 * device.launch(Grid.covering(n, 256), item -> {      // ByteArray pixels, IntArray histogram
 *     int[] counts = item.sharedInts(256);            // zeros, one array for each group
 *     if (item.globalX() < n) {
 *         Atomics.add(counts, pixels.get(item.globalX()) & 0xff, 1);
 *     }
 *     item.barrier();
 *     histogram.atomicAdd(item.localX(), counts[item.localX()]);
 * });
 * }
 *
 * <h2>Abstraction and speed</h2>
 *
 * Every call is inlined, and records and other objects that stay inside an item become plain values. A kernel may also
 * capture a lambda, which is compiled into it, if its interface is serialisable, as {@link dev.gatun.FloatOp} and its kin
 * are:
 *
 * {@snippet :
 * static void map(FloatArray x, FloatOp op) {
 *     x.device().forEach(x.length(), i -> x.set(i, op.apply(x.get(i))));
 * }
 * }
 *
 * <ul>
 *   <li>{@link dev.gatun.FloatMath} has the functions of {@code Math} in single precision.
 *   <li>{@link dev.gatun.HalfArray} and {@link dev.gatun.BFloat16Array} take half the memory of floats.
 *   <li>{@link dev.gatun.Float4} and its kin load and store 16 bytes at once.
 *   <li>A {@link dev.gatun.KernelOption} gives up Java's exact arithmetic or its index checks for one launch.
 * </ul>
 *
 * <h2>When something goes wrong</h2>
 *
 * <ul>
 *   <li>A kernel that faults throws what the JVM would, such as {@link java.lang.ArrayIndexOutOfBoundsException}, with
 *       the kernel's frames on top of the stack trace. Other items may or may not have run. The device stays usable.
 *   <li>Code that cannot be compiled, such as recursion or strings, is refused with a {@link
 *       dev.gatun.KernelCompileException} that names the source line. Nothing falls back to another device.
 *   <li>Misuse throws before any item runs: {@link java.lang.IllegalStateException} for a closed array or device, {@link
 *       java.lang.IllegalArgumentException} for a bad size or an array of another device, and {@link
 *       java.lang.NullPointerException} for a null argument.
 *   <li>A failure of the device or its driver is a {@link dev.gatun.DeviceException}.
 * </ul>
 *
 * To debug a kernel, open the device {@code "jvm"}, or set the environment variable {@code GATUN_DEVICE=jvm}. It calls
 * the lambda as plain Java, so breakpoints and {@code println} work. The {@link java.lang.System.Logger} named {@code
 * dev.gatun} reports at {@code DEBUG} when {@code cpu} has to copy a Java array, and why.
 *
 * <h2>Threads</h2>
 *
 * Any number of platform or virtual threads may share a device, and one's fault never affects another. Launches that
 * write the same Java array take turns, in the order of their arrival and across devices; other code must not write that
 * array meanwhile. An interrupt does not end a launch, and stays set. An array may be closed at any time from any
 * thread: launches that are using it finish first.
 */
@NullMarked
package dev.gatun;

import org.jspecify.annotations.NullMarked;
