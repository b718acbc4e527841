package dev.gatun.runtime.launch;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.Buffer;
import dev.gatun.runtime.backend.KernelScope;
import dev.gatun.runtime.memory.Block;
import dev.gatun.runtime.trace.Trace;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import java.lang.ref.Cleaner;
import java.lang.ref.PhantomReference;
import java.lang.reflect.Array;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The state of one device array, apart from the public object so that it can be freed when that is unreachable.
 *
 * <p>Launches and copies hold a use of an array's <em>root</em>: the array itself, or the one that a slice was first cut
 * from. A slice owns nothing, and is open while it and all its parents are.
 *
 * <p>The host's access to an element holds no use once there is a view of the memory, since a view is safe by itself: if it
 * loses a race with the disposal, it throws {@link IllegalStateException}.
 */
public final class Allocation extends Resource {
    private final Inventory inventory;
    private final Buffer buffer;
    /** Null unless this is a root whose memory comes from the pool. */
    private final @Nullable Block block;

    private final Class<?> type;
    private final int elementBytes;
    private final long length;
    private final Allocation root;
    private final @Nullable Allocation parent;
    /** The first element's index in the root. */
    private final long first;

    /** For a root, a {@link PhantomReference} to its public object; for a slice, the public object of its parent. */
    private volatile @Nullable Object owner;

    private @Nullable Resource lender;

    /** Whether the inventory and the collector watch it. A slice needs neither, nor does a Java array wrapped for one call. */
    private boolean watched;

    /** Null before the host's first access, after closing, in a slice, and for memory that the host cannot address. */
    private @Nullable MemorySegment view;

    Allocation(Inventory inventory, Buffer buffer, @Nullable Block block, Class<?> type, Element element, long length) {
        this.inventory = inventory;
        this.buffer = buffer;
        this.block = block;
        this.type = type;
        this.elementBytes = element.bytes();
        this.length = length;
        this.root = this;
        this.parent = null;
        this.first = 0;
    }

    private Allocation(Allocation parent, Object parentsOwner, long offset, long length) {
        this.inventory = parent.inventory;
        this.buffer = parent.buffer;
        this.block = null;
        this.type = parent.type;
        this.elementBytes = parent.elementBytes;
        this.length = length;
        this.root = parent.root;
        this.parent = parent;
        this.first = parent.first + offset;
        this.owner = parentsOwner;
    }

    /** Sees to it that a root is closed when its public object is unreachable. Returns null if it needs no closing. */
    public Cleaner.@Nullable Cleanable closeWith(Object publicObject) {
        if (!watched) {
            return null;
        }
        owner = new PhantomReference<>(publicObject, null);
        return Cleanup.closeWhenUnreachable(publicObject, this);
    }

    /** Has the device close it at the latest. */
    void enlist() {
        watched = true;
        inventory.add(this);
    }

    /** The slice keeps this array's public object reachable. */
    public Allocation slice(Object publicObject, long offset, long count) {
        checkUsable();
        Objects.checkFromIndexSize(offset, count, length);
        return new Allocation(this, publicObject, offset, count);
    }

    public long length() {
        return length;
    }

    public long byteSize() {
        return length * elementBytes;
    }

    /** The array whose uses keep this one's memory. */
    public Allocation root() {
        return root;
    }

    public boolean overlaps(Allocation other) {
        MemorySegment own = wrapped();
        MemorySegment theirs = other.wrapped();
        if (own != null || theirs != null) {
            return own != null
                    && theirs != null
                    && own.asOverlappingSlice(theirs).isPresent();
        }
        return inventory.equals(other.inventory)
                && Math.max(address(), other.address())
                        < Math.min(address() + byteSize(), other.address() + other.byteSize());
    }

    /** The root's memory, in which this array starts at {@link #byteOffset}. It needs a use. */
    public Buffer buffer() {
        return buffer;
    }

    public long byteOffset() {
        return first * elementBytes;
    }

    /** The address of the first element, for work that holds a use. An array that wraps a segment has none to give. */
    public long address() {
        if (buffer instanceof SegmentBuffer) {
            throw new IllegalArgumentException(this + " wraps a segment, which nothing but a blocking launch of a"
                    + " lambda that captures it can keep alive. Copy it to an array of the device.");
        }
        return buffer.address() + byteOffset();
    }

    /** This array's part of the segment that it wraps, or null if it wraps none. */
    public @Nullable MemorySegment wrapped() {
        if (!(buffer instanceof SegmentBuffer wrapper)) {
            return null;
        }
        return parent == null ? wrapper.view() : wrapper.view().asSlice(byteOffset(), byteSize());
    }

    /** Returns the bits of an element of this many bytes. */
    public long load(long index, int bytes) {
        MemorySegment memory = view;
        return memory == null ? loadSlowly(index, bytes) : get(memory, Objects.checkIndex(index, length), bytes);
    }

    public void store(long index, int bytes, long bits) {
        MemorySegment memory = view;
        if (memory == null) {
            storeSlowly(index, bytes, bits);
        } else {
            set(memory, Objects.checkIndex(index, length), bytes, bits);
        }
    }

    /** Checks an index, and returns this array's memory, or null if the host cannot address it. */
    public @Nullable MemorySegment viewFor(long index) {
        MemorySegment memory = view;
        if (parent != null) {
            memory = root.viewFor(inRoot(index));
            return memory == null ? null : memory.asSlice(byteOffset(), byteSize());
        }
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

    /** Copies elements to this array from a Java array of its type, or the other way. */
    public void copy(long index, Object javaArray, int from, int count, boolean inwards) {
        beginUse();
        try {
            Objects.checkFromIndexSize(index, count, length);
            Objects.checkFromIndexSize(from, count, Array.getLength(javaArray));
            long offset = (first + index) * elementBytes;
            long bytes = (long) count * elementBytes;
            Trace.Copy event = Trace.copy();
            if (inwards) {
                buffer.write(offset, javaArray, (long) from * elementBytes, bytes);
            } else {
                buffer.read(offset, javaArray, (long) from * elementBytes, bytes);
            }
            finish(event, Trace.Direction.of(inwards), bytes);
        } finally {
            root.endUse();
        }
    }

    /** Copies all elements to this array from a Java array of its type, or the other way. */
    public void copy(Object javaArray, boolean inwards) {
        int other = Array.getLength(javaArray);
        if (other != length) {
            checkUsable();
            throw new IllegalArgumentException(
                    "Cannot copy between " + this + " and a Java array of length " + other + ": the lengths differ");
        }
        copy(0, javaArray, 0, other, inwards);
    }

    /** Copies all elements to this array from a segment, or the other way. */
    public void copySegment(MemorySegment segment, boolean inwards) {
        beginUse();
        try {
            checkSameSize(segment);
            Trace.Copy event = Trace.copy();
            Transfers.copy(buffer, byteOffset(), segment, inwards);
            finish(event, Trace.Direction.of(inwards), byteSize());
        } finally {
            root.endUse();
        }
    }

    public void copyFrom(Allocation source) {
        beginUse();
        try {
            source.beginUse();
            try {
                checkLike(source);
                Trace.Copy event = Trace.copy();
                Transfers.copy(buffer, byteOffset(), source.buffer, source.byteOffset(), byteSize());
                finish(event, Trace.Direction.BETWEEN_ARRAYS, byteSize());
            } finally {
                source.root.endUse();
            }
        } finally {
            root.endUse();
        }
    }

    private void finish(Trace.@Nullable Copy event, Trace.Direction direction, long bytes) {
        if (event != null) {
            event.finish(inventory.deviceName(), direction, bytes, Trace.Mode.BLOCKING);
        }
    }

    public void checkSameSize(MemorySegment segment) {
        if (segment.byteSize() != byteSize()) {
            throw new IllegalArgumentException("Cannot copy between " + this + ", of " + byteSize()
                    + " bytes, and a segment of " + segment.byteSize() + ". Take a slice of the longer one.");
        }
    }

    /** Throws unless the arrays have one type and one length. */
    public void checkLike(Allocation other) {
        if (other.type != type || other.length != length) {
            throw new IllegalArgumentException("Cannot copy between " + this + " and " + other + ": the "
                    + (other.type != type ? "types differ" : "lengths differ. Take a slice of the longer one."));
        }
    }

    public void checkUsable() {
        beginUse();
        root.endUse();
    }

    @Override
    public void close() {
        if (!watched) {
            super.close();
        } else if (!isClosed()) {
            inventory.beforeClosing(this);
            super.close();
            if (usesIfClosed() > 0) {
                inventory.onDeferredClose(this);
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
        if (!watched) {
            return;
        }
        try {
            if (block == null) {
                buffer.free();
            } else {
                inventory.pool().release(block, byteSize());
            }
            if (lender != null) {
                lender.endUse();
            }
        } finally {
            inventory.remove(this);
        }
    }

    String deviceName() {
        return inventory.deviceName();
    }

    public boolean belongsTo(Inventory device) {
        return inventory.equals(device);
    }

    /** Holds what owns this array's memory, until this is disposed of. */
    void keep(Resource resource) {
        if (!resource.tryUse()) {
            throw new IllegalStateException("What holds the memory of " + this + " is closed");
        }
        lender = resource;
    }

    @Nullable
    Block block() {
        return block;
    }

    /** Whether the collector has found this root's public object unreachable. */
    boolean isAbandoned() {
        return owner instanceof PhantomReference<?> reference && reference.refersTo(null);
    }

    /**
     * Begins a use of the root. A kernel that runs as plain Java comes through here too, and its launch keeps a closed array
     * alive for it.
     */
    boolean tryBeginUse() {
        return (!isClosedSlice() && root.tryUse()) || (KernelScope.isInside() && root.tryJoin());
    }

    private boolean isClosedSlice() {
        for (Allocation slice = this; slice.parent != null; slice = slice.parent) {
            if (slice.isClosed()) {
                return true;
            }
        }
        return false;
    }

    private void beginUse() {
        if (!tryBeginUse()) {
            throw new IllegalStateException(this + " is closed");
        }
    }

    /** Checks an access to a slice, and returns the element's index in the root. */
    private long inRoot(long index) {
        if (isClosedSlice() || root.isClosed()) {
            checkUsable();
        }
        return first + Objects.checkIndex(index, length);
    }

    private long loadSlowly(long index, int bytes) {
        if (parent != null) {
            return root.load(inRoot(index), bytes);
        }
        beginUse();
        try {
            Objects.checkIndex(index, length);
            MemorySegment memory = openView();
            if (memory != null) {
                return get(memory, index, bytes);
            }
            byte[] element = new byte[bytes];
            buffer.read(index * bytes, element, 0, bytes);
            return get(MemorySegment.ofArray(element), 0, bytes);
        } finally {
            endUse();
        }
    }

    private void storeSlowly(long index, int bytes, long bits) {
        if (parent != null) {
            root.store(inRoot(index), bytes, bits);
            return;
        }
        beginUse();
        try {
            Objects.checkIndex(index, length);
            MemorySegment memory = openView();
            if (memory != null) {
                set(memory, index, bytes, bits);
                return;
            }
            // A device has its host's byte order.
            byte[] element = new byte[bytes];
            set(MemorySegment.ofArray(element), 0, bytes, bits);
            buffer.write(index * bytes, element, 0, bytes);
        } finally {
            endUse();
        }
    }

    private @Nullable MemorySegment openView() {
        MemorySegment memory = buffer.view();
        if (memory != null && block != null) {
            block.markViewed();
        }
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
