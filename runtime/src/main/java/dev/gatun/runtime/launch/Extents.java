package dev.gatun.runtime.launch;

import dev.gatun.jit.Arguments;
import dev.gatun.jit.lift.ArrayUse;
import dev.gatun.jit.lift.Packing;
import dev.gatun.runtime.backend.JavaArrays;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The host memory behind each use of a Java array or a segment in one launch, as a range of bytes within a <em>base</em>:
 * a Java array, or all of native memory. A row's copy in its pool stands in for the row.
 */
final class Extents {
    private static final Object NATIVE = new Object();

    private final ArrayUse[] uses;
    private final Arguments arguments;
    private boolean found;
    private final @Nullable Object[] memory;
    private final @Nullable Object[] base;
    private final long[] start;
    private final long[] end;
    private final boolean[] written;

    Extents(ArrayUse[] uses, Arguments arguments) {
        this.uses = uses;
        this.arguments = arguments;
        memory = new Object[uses.length];
        base = new Object[uses.length];
        start = new long[uses.length];
        end = new long[uses.length];
        written = new boolean[uses.length];
    }

    /** Makes a segment the memory behind the use of a device array that wraps it. */
    void standIn(int k, MemorySegment segment) {
        memory[k] = segment;
        found = true;
    }

    /** Whether a use has memory of the host behind it. */
    boolean isOnHost(int k) {
        return !uses[k].device() || memory[k] != null;
    }

    boolean isNative(int k) {
        return NATIVE.equals(base[k]);
    }

    void find() {
        Packing packing = arguments.packing();
        for (int k = 0; k < uses.length; k++) {
            if (!isOnHost(k)) {
                continue;
            }
            found = true;
            Object array = original(k);
            memory[k] = array;
            if (!array.getClass().isArray()) {
                MemorySegment segment = (MemorySegment) array;
                base[k] = segment.isNative() ? NATIVE : arrayBehind(segment);
                start[k] = segment.address();
                written[k] = uses[k].written() && !segment.isReadOnly();
            } else {
                base[k] = array;
                start[k] = 0;
                written[k] = uses[k].written();
            }
            end[k] = start[k] + JavaArrays.byteSize(array);
            if (packing != null && packing.rows().contains(base[k])) {
                moveToPool(k, packing);
            }
        }
    }

    /** Forgets the user's arrays. */
    void clear() {
        if (found) {
            Arrays.fill(memory, null);
            Arrays.fill(base, null);
            found = false;
        }
    }

    /** A Java array or a segment. */
    Object memory(int k) {
        return Objects.requireNonNull(memory[k]);
    }

    long start(int k) {
        return start[k];
    }

    long end(int k) {
        return end[k];
    }

    boolean isWritten(int k) {
        return written[k];
    }

    @SuppressWarnings("ReferenceEquality") // Two equal segments need not be one.
    boolean overlap(int j, int k) {
        return base[j] == base[k] && start[j] < end[k] && start[k] < end[j];
    }

    /** Whether copying use {@code j} makes it needless to copy use {@code k}. Of two equal ones, the first is copied. */
    boolean covers(int j, int k) {
        boolean equal = start[j] == start[k] && end[j] == end[k];
        return overlap(j, k) && (equal ? j < k : start[j] <= start[k] && end[k] <= end[j]);
    }

    private Object original(int k) {
        return uses[k].device() ? memory(k) : arguments.array(k);
    }

    private void moveToPool(int k, Packing packing) {
        Object row = Objects.requireNonNull(base[k]);
        long shift = packing.share(row, written[k]);
        Object pool = packing.poolOf(row);
        base[k] = pool;
        start[k] += shift;
        end[k] += shift;
        memory[k] = JavaArrays.segment(pool).asSlice(start[k], end[k] - start[k]);
    }

    /** A read-only segment hides its array, which matters only if the launch reaches that in another way too. */
    private Object arrayBehind(MemorySegment segment) {
        Optional<Object> shown = segment.heapBase();
        if (shown.isPresent()) {
            return shown.get();
        }
        Packing packing = arguments.packing();
        List<Object> candidates = new ArrayList<>(packing == null ? Set.of() : packing.rows());
        for (int k = 0; k < uses.length; k++) {
            if (uses[k].kind() == ArrayUse.Kind.JAVA) {
                candidates.add(arguments.array(k));
            } else if (isOnHost(k) && original(k) instanceof MemorySegment other) {
                other.heapBase().ifPresent(candidates::add);
            }
        }
        for (Object array : candidates) {
            if (!(array instanceof boolean[])
                    && JavaArrays.segment(array).asOverlappingSlice(segment).isPresent()) {
                return array;
            }
        }
        return segment;
    }
}
