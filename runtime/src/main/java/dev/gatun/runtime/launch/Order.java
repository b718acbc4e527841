package dev.gatun.runtime.launch;

import dev.gatun.jit.Arguments;
import dev.gatun.jit.Kernel;
import dev.gatun.runtime.backend.Queue;
import dev.gatun.runtime.backend.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A {@link Step} with all that must outlive it: the uses of its arrays and code, and what a fault would be explained
 * from. It is reusable.
 */
public final class Order {
    private final Step step = new Step();
    private final Claims claims = new Claims();
    private final List<Resource> held = new ArrayList<>();
    private @Nullable Kernel kernel;
    private @Nullable Object[] objects = {};
    private @Nullable Inventory watching;

    public Step step() {
        return step;
    }

    /** Takes over a use that the caller has begun. */
    public void hold(Resource resource) {
        held.add(resource);
    }

    /** Begins a use of an array of any device, or throws because it is closed. */
    public void use(Allocation allocation) {
        claims.holdAny(allocation);
    }

    /** How many uses of the array this has. */
    public int usesOf(Allocation allocation) {
        return claims.usesOf(allocation);
    }

    /** Makes the exception for a fault of this step, on any thread and at any later time. */
    public Supplier<Throwable> explainer(Queue.Fault fault) {
        Throwable thrown = fault.thrown();
        if (thrown != null) {
            return () -> thrown;
        }
        Kernel faulted = Objects.requireNonNull(kernel);
        @Nullable Object[] captured = objects.clone();
        return () -> faulted.explain(fault.record(), captured);
    }

    /** Ends every use, which makes this ready for another step. */
    public void release() {
        if (watching != null) {
            watching.unwatch(claims);
            watching = null;
        }
        step.clear();
        kernel = null;
        Arrays.fill(objects, null);
        claims.release();
        for (int i = 0; i < held.size(); i++) {
            held.get(i).endUse();
        }
        held.clear();
    }

    /** Holds an array that must be the device's, and returns its address. The name is the kernel's for it. */
    public long hold(Allocation allocation, Inventory device, String name) {
        claims.hold(allocation, device, name);
        return allocation.address();
    }

    Claims claims() {
        return claims;
    }

    /** See {@link Inventory#watch}. */
    void watch(Inventory device) {
        watching = device;
        device.watch(claims);
    }

    void remember(Kernel launched, Arguments arguments) {
        kernel = launched;
        @Nullable Object[] read = arguments.objects();
        if (objects.length < read.length) {
            objects = new Object[read.length];
        }
        System.arraycopy(read, 0, objects, 0, read.length);
    }
}
