package dev.gatun.runtime.launch;

import java.util.ArrayList;
import java.util.List;

/** What one launch holds while it runs: a use of each device array, and a turn on the Java arrays that it writes. */
final class Claims {
    private final List<Allocation> held = new ArrayList<>();
    private final Turn turn = new Turn();

    /** Throws if the array is closed or is not the device's. The name is the kernel's for it. */
    void hold(Allocation allocation, Inventory device, String name) {
        if (!allocation.belongsTo(device)) {
            throw new IllegalArgumentException("A kernel on " + device.deviceName() + " cannot use " + name + ": this "
                    + allocation + " belongs to another device. Each Device.open gives a device of its own.");
        }
        if (!allocation.tryBeginUse()) {
            throw new IllegalStateException("A kernel cannot use " + name + ": this " + allocation + " is closed");
        }
        held.add(allocation);
    }

    /** May be called by another thread, under the lock of the inventory that is watching these claims. */
    void holdIfOpen(Allocation allocation) {
        if (allocation.tryUse()) {
            held.add(allocation);
        }
    }

    void willWrite(Object javaArray) {
        turn.add(javaArray);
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
        for (int i = 0; i < held.size(); i++) {
            held.get(i).endUse();
        }
        held.clear();
    }
}
