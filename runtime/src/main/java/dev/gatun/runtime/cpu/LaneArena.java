package dev.gatun.runtime.cpu;

import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.runtime.backend.Launch;
import dev.gatun.x86.Abi;
import java.lang.foreign.ValueLayout;

/** One lane's private memory: the kernel's parameters, its fault record, and its spills. It grows as kernels need. */
final class LaneArena {
    private long address;
    private long capacity;

    /** Makes the arena ready for calls of this launch. */
    void prepare(CpuCode code, Launch launch) {
        int slotCount = launch.variant().slotCount();
        long needed = Math.max(code.arenaBytes(), Abi.slotOffset(slotCount));
        if (needed > capacity) {
            free();
            long bytes = Math.ceilDiv(needed, NativeMemory.PAGE_BYTES) * NativeMemory.PAGE_BYTES;
            address = NativeMemory.allocate(bytes, Abi.ARENA_ALIGNMENT);
            capacity = bytes;
        }
        long[] slots = launch.slots();
        for (int slot = 0; slot < slotCount; slot++) {
            NativeMemory.ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address + Abi.slotOffset(slot), slots[slot]);
        }
        NativeMemory.ALL.set(ValueLayout.JAVA_LONG_UNALIGNED, address + Abi.FAULT_OFFSET, 0);
        int inPlace = launch.inPlaceCount();
        for (int k = 0; inPlace > 0 && k < Abi.HEAP_ARRAYS; k++) {
            int target = k < inPlace ? Abi.slotOffset(launch.inPlaceSlot(k)) : Abi.SPARE_OFFSET;
            long entry = address + Abi.HEAP_TABLE_OFFSET + (long) Integer.BYTES * k;
            NativeMemory.ALL.set(ValueLayout.JAVA_INT_UNALIGNED, entry, target);
        }
    }

    long address() {
        return address;
    }

    boolean hasFault() {
        return faultWord(0) != 0;
    }

    void readFault(long[] record) {
        for (int word = 0; word < FaultRecord.WORDS; word++) {
            record[word] = faultWord(word);
        }
    }

    void free() {
        if (capacity > 0) {
            NativeMemory.free(address);
            capacity = 0;
        }
    }

    private long faultWord(int word) {
        return NativeMemory.ALL.get(
                ValueLayout.JAVA_LONG_UNALIGNED, address + Abi.FAULT_OFFSET + (long) Long.BYTES * word);
    }
}
