package dev.gatun.runtime.launch;

import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.MemoryUsage;
import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.HostMemory;
import dev.gatun.runtime.backend.JavaArrays;
import dev.gatun.runtime.memory.Block;
import dev.gatun.runtime.memory.MemoryPool;
import dev.gatun.runtime.stream.Stream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Makes one device's arrays. Lengths are not negative, and a type is the public one that messages name. */
public final class Allocator {
    /** 256 TiB, which is past the usual 47 bits of address, and far from overflowing any sum of sizes. */
    private static final long MAX_BYTES = 1L << 48;

    private final Launcher device;
    private final Backend backend;
    private final Inventory inventory;

    Allocator(Launcher device, Backend backend, Inventory inventory) {
        this.device = device;
        this.backend = backend;
        this.inventory = inventory;
    }

    /** An array that has any content unless it is to be zero. */
    public Allocation allocate(Class<?> type, Element element, long length, boolean zero) {
        device.beginUse();
        try {
            Block block = inventory.pool().take(bytes(type, element, length), zero);
            return add(block.buffer(), block, type, element, length);
        } finally {
            device.endUse();
        }
    }

    /**
     * An array that a stream clears in its turn, or else passes over. That step holds the array, so no other stream can take its memory over
     * while work that used the memory before is still to run.
     */
    public Allocation allocateOn(Stream stream, Class<?> type, Element element, long length, boolean zero) {
        if (length == 0) {
            stream.discard(stream.begin());
            return allocate(type, element, 0, false);
        }
        Allocation array = allocateAfter(stream, type, element, length);
        try {
            Order order = stream.begin();
            try {
                order.use(array);
                long bytes = zero ? array.byteSize() : 0;
                order.step()
                        .setZero(array.address(), bytes, () -> array.buffer().zero(bytes));
            } catch (RuntimeException | Error e) {
                stream.discard(order);
                throw e;
            }
            stream.submit(order);
            return array;
        } catch (RuntimeException | Error e) {
            array.close();
            throw e;
        }
    }

    /** An array with any content, perhaps in the memory of a closed one that only the stream's earlier work uses. */
    private Allocation allocateAfter(Stream stream, Class<?> type, Element element, long length) {
        device.beginUse();
        try {
            long bytes = bytes(type, element, length);
            for (Allocation closed : inventory.closedInUse()) {
                Block block = closed.block();
                if (block == null || !inventory.pool().suits(block, bytes) || !stream.aloneHolds(closed)) {
                    continue;
                }
                // The use keeps the closed array from giving the block back to the pool in between.
                if (closed.tryJoin()) {
                    try {
                        if (inventory.closedInUse().remove(closed)) {
                            inventory.pool().share(block, bytes);
                            return add(block.buffer(), block, type, element, length);
                        }
                    } finally {
                        closed.endUse();
                    }
                }
            }
            return allocate(type, element, length, false);
        } finally {
            device.endUse();
        }
    }

    public Allocation wrap(Class<?> type, Element element, MemorySegment segment) {
        device.beginUse();
        try {
            Transfers.checkAccess(segment, "A segment cannot be wrapped");
            if (segment.byteSize() % element.bytes() != 0 || !isAligned(segment, element)) {
                throw new IllegalArgumentException("A " + type.getSimpleName() + " cannot wrap " + segment
                        + ": its size and its alignment must be multiples of " + element.bytes() + " bytes");
            }
            return add(new SegmentBuffer(segment), null, type, element, segment.byteSize() / element.bytes());
        } finally {
            device.endUse();
        }
    }

    /** An array of memory that is someone else's. If that is a resource's, the array has a use of it for its own life. */
    public Allocation borrow(Class<?> type, Element element, long address, long length, @Nullable Resource lender) {
        device.beginUse();
        try {
            long bytes = bytes(type, element, length);
            if (address % element.bytes() != 0 || address < 0 || (address == 0 && length > 0)) {
                throw new IllegalArgumentException("A " + type.getSimpleName() + " cannot start at the address 0x"
                        + Long.toHexString(address) + ", which is not a positive multiple of " + element.bytes());
            }
            Allocation allocation =
                    new Allocation(inventory, backend.borrow(address, bytes), null, type, element, length);
            if (lender != null) {
                allocation.keep(lender);
            }
            allocation.enlist();
            return allocation;
        } finally {
            device.endUse();
        }
    }

    public MemorySegment allocatePinned(long bytes, Arena arena) {
        device.beginUse();
        try {
            // No two blocks may have one address, so none is empty.
            long size = Math.max(1, bytes);
            Buffer buffer = bytes > Math.min(MAX_BYTES, HostMemory.capacity()) ? null : backend.allocatePinned(size);
            if (buffer == null) {
                throw new DeviceOutOfMemoryException(
                        "The host of " + backend.name(), bytes, MemoryPool.hostBytes(), HostMemory.capacity());
            }
            return Pinned.lend(buffer, bytes, arena);
        } finally {
            device.endUse();
        }
    }

    public MemoryUsage usage() {
        return inventory.pool().usage();
    }

    public void trim() {
        inventory.pool().trim();
    }

    /** Wraps a whole Java array for one blocking call. It has nothing to free, so it is spared all that sees to that. */
    public Allocation wrapForCall(Class<?> type, Element element, Object javaArray) {
        MemorySegment segment = JavaArrays.segment(javaArray);
        return new Allocation(
                inventory, new SegmentBuffer(segment), null, type, element, segment.byteSize() / element.bytes());
    }

    private Allocation add(Buffer buffer, @Nullable Block block, Class<?> type, Element element, long length) {
        Allocation allocation = new Allocation(inventory, buffer, block, type, element, length);
        allocation.enlist();
        return allocation;
    }

    private static long bytes(Class<?> type, Element element, long length) {
        if (length > MAX_BYTES / element.bytes()) {
            throw new IllegalArgumentException("A " + type.getSimpleName() + " cannot have " + length
                    + " elements: the limit is " + MAX_BYTES / element.bytes());
        }
        return length * element.bytes();
    }

    /** Before JDK 23, only trying tells how a heap segment is aligned. */
    private static boolean isAligned(MemorySegment segment, Element element) {
        try {
            return segment.asSlice(0, 0, element.bytes()).byteSize() == 0;
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
