package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Runs an operation unmeasured, until the JVM has compiled the Java code that a call of it passes through. */
final class Rehearsal {
    /** Long enough for every lane of a CPU to have been woken, which can take longer than all ten runs of a short call. */
    private static final long WAKING_NANOS = 5_000_000;

    private Rehearsal() {}

    /** Runs work for a moment just before it is timed, unless there is no rehearsal. */
    static void wake(Runnable work, long nanosEach) {
        long nanos = Math.min(nanosEach, WAKING_NANOS);
        for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
            work.run();
        }
    }

    static void run(Operation operation, List<Device> devices, long nanosEach) {
        long[] least = Collections.min(
                operation.sizes(),
                Comparator.comparingDouble(extents -> Arguments.of(extents).work()));
        Arguments inputs = operation.inputs(least);
        repeat(() -> operation.expected(inputs), nanosEach);
        for (Device device : devices) {
            for (Operation.Way way : operation.ways()) {
                if (way.accepts().test(device, inputs)) {
                    run(operation, way, device, inputs, nanosEach);
                }
            }
        }
    }

    private static void run(Operation operation, Operation.Way way, Device device, Arguments inputs, long nanos) {
        try (Loan loan = new Loan(operation.parameters(), inputs, device, true)) {
            repeat(
                    () -> {
                        way.code().run(device, loan.arguments());
                        loan.restore();
                    },
                    nanos);
        } catch (RuntimeException | AssertionError e) {
            // The measurement meets it again, and reports it.
            Log.write(Level.DEBUG, way.name() + " of " + operation + " failed in rehearsal on " + device.name(), e);
        }
    }

    /** The first run does not count, since it compiles the kernels. */
    private static void repeat(Runnable work, long nanos) {
        work.run();
        for (long start = System.nanoTime(); System.nanoTime() - start < nanos; ) {
            work.run();
        }
    }
}
