/**
 * Embeds a simulator in the JVM: native functions over one block of state, spread over threads.
 *
 * <p>A <em>task</em> is a function that reads and writes the state. A <em>kernel</em> is a list of tasks, and means what running
 * them in turn means. Each task has a <em>lane</em>, and lanes may run at the same time: the waits between them are derived from the
 * bytes that the tasks touch. A <em>routine</em> runs kernels in loops and under conditions, without returning to Java.
 *
 * {@snippet :
 * LaneProgram program = new LaneProgram(16);
 * Task count = program.task("count", 0, code -> code.store(Storage.LONG, 0, code.load(Storage.LONG, 0).add(1)));
 * Task square = program.task("square", 1, code -> {
 *     Value n = code.load(Storage.LONG, 0);
 *     code.store(Storage.LONG, 8, n.mul(n));
 * });
 * program.kernel("step", List.of(count, square));
 * LaneImage image = program.compile();
 *
 * try (LaneMachine machine = image.map()) {
 *     machine.entry("step").run();
 *     long result = machine.state().get(ValueLayout.JAVA_LONG, 8);
 * }
 * }
 *
 * <p>A task cannot touch memory outside the state. Running needs what the device {@code cpu} needs; compiling works anywhere.
 */
@NullMarked
package dev.gatun.lanes;

import org.jspecify.annotations.NullMarked;
