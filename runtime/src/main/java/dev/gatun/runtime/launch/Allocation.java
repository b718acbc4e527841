package dev.gatun.runtime.launch;

import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.KernelScope;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state of one device array, apart from the public object so that it can be freed when that is unreachable.
 *
 * <p>Launches and copies hold a use. The host's access to an element holds none once there is a view of the memory,
 * since a view is safe by itself: if it loses a race with the disposal, it throws {@link IllegalStateException}.
 */
public final class Allocation extends Resource {
    private final Inventory inventory;
    private final Buffer buffer;
    private final Class<?> type;
    private final long length;

    /** Null before the host's first access, after closing, and for memory that the host cannot address. */
    private @Nullable MemorySegment view;

    Allocation(Inventory inventory, Buffer buffer, Class<?> type, long length) {
        this.inventory = inventory;
        this.buffer = buffer;
        this.type = type;
        this.length = length;
    }

    public long length() {
        return length;
    }

    /** Returns the bits of an element of this many bytes. */
    public long load(long index, int bytes) {
        MemorySegment memory = view;
        return memory == null ? loadInUse(index, bytes) : get(memory, Objects.checkIndex(index, length), bytes);
    }

    public void store(long index, int bytes, long bits) {
        MemorySegment memory = view;
        if (memory == null) {
            storeInUse(index, bytes, bits);
        } else {
            set(memory, Objects.checkIndex(index, length), bytes, bits);
        }
    }

    /** Checks an index, and returns the memory, or null if the host cannot address it. */
    public @Nullable MemorySegment viewFor(long index) {
        MemorySegment memory = view;
        if (memory == null) {
            beginUse();
            try {
                memory = openView();
            } finally {
                endUse();
            }
        }
        Objects.checkIndex(index, length);
        return memory;
    }

    /** The Java array must be of this array's element type. */
    public void copyFrom(Object source) {
        beginUse();
        try {
            checkSameLength(source);
            buffer.write(0, source);
        } finally {
            endUse();
        }
    }

    /** The Java array must be of this array's element type. */
    public void copyTo(Object target) {
        beginUse();
        try {
            checkSameLength(target);
            buffer.read(0, target);
        } finally {
            endUse();
        }
    }

    public void checkUsable() {
        beginUse();
        endUse();
    }

    @Override
    public void close() {
        if (!isClosed()) {
            inventory.beforeClosing(this);
            super.close();
            if (usesIfClosed() > 0) {
                inventory.onDeferredClose();
            }
        }
        view = null;
    }

    @Override
    public String toString() {
        return type.getSimpleName() + "[" + length + "] on " + inventory.deviceName();
    }

    @Override
    protected void dispose() {
        try {
            buffer.free();
        } finally {
            inventory.remove(this);
        }
    }

    boolean belongsTo(Inventory device) {
        return inventory.equals(device);
    }

    long address() {
        return buffer.address();
    }

    /** A kernel that runs as plain Java comes through here too, and its launch keeps a closed array alive for it. */
    boolean tryBeginUse() {
        return tryUse() || (KernelScope.isInside() && tryJoin());
    }

    private void beginUse() {
        if (!tryBeginUse()) {
            throw new IllegalStateException(this + " is closed");
        }
    }

    private long loadInUse(long index, int bytes) {
        beginUse();
        try {
            Objects.checkIndex(index, length);
            MemorySegment memory = openView();
            if (memory != null) {
                return get(memory, index, bytes);
            }
            byte[] element = new byte[bytes];
            buffer.read(index * bytes, element);
            long bits = 0;
            for (int i = 0; i < bytes; i++) {
                bits |= (element[i] & 0xffL) << (Byte.SIZE * i);
            }
            return bits;
        } finally {
            endUse();
        }
    }

    private void storeInUse(long index, int bytes, long bits) {
        beginUse();
        try {
            Objects.checkIndex(index, length);
            MemorySegment memory = openView();
            if (memory != null) {
                set(memory, index, bytes, bits);
                return;
            }
            // Every device that the host cannot address is little-endian.
            byte[] element = new byte[bytes];
            for (int i = 0; i < bytes; i++) {
                element[i] = (byte) (bits >>> (Byte.SIZE * i));
            }
            buffer.write(index * bytes, element);
        } finally {
            endUse();
        }
    }

    private @Nullable MemorySegment openView() {
        MemorySegment memory = buffer.view();
        if (memory != null && !isClosed()) {
            view = memory;
            // Either this sees a concurrent close, or that close clears the field later.
            VarHandle.fullFence();
            if (isClosed()) {
                view = null;
            }
        }
        return memory;
    }

    private void checkSameLength(Object javaArray) {
        int other = Array.getLength(javaArray);
        if (other != length) {
            throw new IllegalArgumentException(
                    "Cannot copy between " + this + " and a Java array of length " + other + ": the lengths differ");
        }
    }

    private static long get(MemorySegment memory, long index, int bytes) {
        return switch (bytes) {
            case Byte.BYTES -> memory.get(ValueLayout.JAVA_BYTE, index);
            case Short.BYTES -> memory.getAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index);
            case Integer.BYTES -> memory.getAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index);
            default -> memory.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index);
        };
    }

    /** The elements are aligned; the unaligned layouts only save checking that. */
    private static void set(MemorySegment memory, long index, int bytes, long bits) {
        switch (bytes) {
            case Byte.BYTES -> memory.set(ValueLayout.JAVA_BYTE, index, (byte) bits);
            case Short.BYTES -> memory.setAtIndex(ValueLayout.JAVA_SHORT_UNALIGNED, index, (short) bits);
            case Integer.BYTES -> memory.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, index, (int) bits);
            default -> memory.setAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, index, bits);
        }
    }
}
