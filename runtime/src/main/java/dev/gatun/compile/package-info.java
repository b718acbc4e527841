/**
 * Shows what the compiler makes of kernels, for any {@link dev.gatun.compile.Target} and on any machine.
 *
 * <p>A test can so hold a kernel to the code that its author expects, with no GPU:
 *
 * {@snippet :
 * try (Device device = Device.best()) {
 *     List<KernelReport> kernels = Inspector.inspect(device, Target.CUDA, () -> blur(device, pixels));
 *     assertEquals(1, kernels.size());
 *     assertEquals(List.of(), kernels.getFirst().checks());
 *     assertTrue(kernels.getFirst().accesses().stream().noneMatch(access -> access.pattern() == Pattern.SCATTERED));
 * }
 * }
 *
 * <p>Which checks remain depends on a launch's arguments, so inspect launches whose sizes and arrays relate to each other
 * as the real ones do. The command {@code gatun inspect} prints the same reports for a whole program.
 */
@NullMarked
package dev.gatun.compile;

import org.jspecify.annotations.NullMarked;
