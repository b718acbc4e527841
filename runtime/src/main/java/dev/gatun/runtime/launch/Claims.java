package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.InitialiserCheck;
import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** What one launch holds while it runs: a use of each device array, and a turn on the Java arrays that it writes. */
final class Claims {
    private List<Allocation> held = new ArrayList<>();
    private final Turn turn = new Turn();

    private boolean confined;
    private boolean hostMemory;

    /** Throws if the array is closed or is not the device's. The name is the kernel's for it. */
    void hold(Allocation allocation, Inventory device, String name) {
        if (!allocation.belongsTo(device)) {
            throw new IllegalArgumentException("A kernel on " + device.deviceName() + " cannot use " + name + ": this "
                    + allocation + " belongs to another device. Each Device.open gives a device of its own.");
        }
        if (!allocation.tryBeginUse()) {
            throw new IllegalStateException("A kernel cannot use " + name + ": this " + allocation + " is closed");
        }
        held.add(allocation.root());
    }

    /** Holds an array of any device, or throws because it is closed. */
    void holdAny(Allocation allocation) {
        if (!allocation.tryBeginUse()) {
            throw new IllegalStateException(allocation + " is closed");
        }
        held.add(allocation.root());
    }

    int usesOf(Allocation allocation) {
        return Collections.frequency(held, allocation);
    }

    /** Hands the uses of device arrays to claims that last longer, and have none yet. */
    void moveTo(Claims other) {
        List<Allocation> empty = other.held;
        other.held = held;
        held = empty;
    }

    /** Whether it has met a Java array that may be written, or a segment. */
    boolean usesHostMemory() {
        return hostMemory;
    }

    /** May be called by another thread, under the lock of the inventory that is watching these claims. */
    void holdIfOpen(Allocation allocation) {
        if (allocation.tryUse()) {
            held.add(allocation);
        }
    }

    void willWrite(Object javaArray) {
        hostMemory = true;
        turn.add(javaArray);
    }

    /** Throws if the caller could not use the segment. The name is the kernel's for it. */
    void check(MemorySegment segment, String name) {
        if (!segment.isAccessibleBy(Thread.currentThread()) || !segment.scope().isAlive()) {
            Transfers.checkAccess(segment, "A kernel cannot use " + name);
        }
    }

    /** Slices may overlap in any way, so launches that write native memory of one arena take turns. */
    void use(MemorySegment segment, boolean written) {
        hostMemory = true;
        confined |= JavaArrays.isConfined(segment);
        if (written && !segment.isReadOnly()) {
            turn.add(segment.heapBase().orElse(segment.scope()));
        }
    }

    /** Which threads may run the kernel as plain Java: only the caller, if it has a confined segment. */
    InitialiserCheck threads(InitialiserCheck otherwise) {
        return confined ? InitialiserCheck.CALLER_ONLY : otherwise;
    }

    void awaitTurn() {
        turn.await();
    }

    /** See {@link Turn#needsCarrier}. */
    boolean needsCarrier() {
        return turn.needsCarrier();
    }

    /** Gives up everything, which makes this object ready for another launch. */
    void release() {
        turn.end();
        confined = false;
        hostMemory = false;
        for (int i = 0; i < held.size(); i++) {
            held.get(i).endUse();
        }
        held.clear();
    }
}
