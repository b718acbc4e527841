package dev.gatun.runtime.backend;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;

/**
 * Treats a Java array of any primitive type as a run of bytes, with one byte for a {@code boolean}. Offsets and sizes
 * are in bytes, and are multiples of the element's size. A {@link MemorySegment} may stand in for an array of bytes.
 */
@SuppressWarnings("IfChainToSwitch") // Linking a pattern switch would add milliseconds to the first launch.
public final class JavaArrays {
    /** The collector waits for a bulk copy, so one takes well under a millisecond. */
    private static final int PIECE_BYTES = 1 << 20;

    private JavaArrays() {}

    public static long byteSize(Object array) {
        return array.getClass().isArray()
                ? Array.getLength(array) * layout(array).byteSize()
                : ((MemorySegment) array).byteSize();
    }

    /** Returns a segment over the array, which must not be a {@code boolean[]}: the JDK has no such segment. */
    public static MemorySegment segment(Object array) {
        if (array instanceof float[] floats) {
            return MemorySegment.ofArray(floats);
        } else if (array instanceof int[] ints) {
            return MemorySegment.ofArray(ints);
        } else if (array instanceof double[] doubles) {
            return MemorySegment.ofArray(doubles);
        } else if (array instanceof long[] longs) {
            return MemorySegment.ofArray(longs);
        } else if (array instanceof byte[] bytes) {
            return MemorySegment.ofArray(bytes);
        } else if (array instanceof short[] shorts) {
            return MemorySegment.ofArray(shorts);
        }
        return MemorySegment.ofArray((char[]) array);
    }

    /** Whether only one thread may touch the memory. */
    public static boolean isConfined(Object memory) {
        return !memory.getClass().isArray() && !((MemorySegment) memory).isAccessibleBy(Stranger.THREAD);
    }

    /** A thread that never runs, and so owns no arena. */
    private static final class Stranger {
        static final Thread THREAD = new Thread(null, null, "gatun-stranger", 0, false);

        static {
            THREAD.setContextClassLoader(null);
        }
    }

    public static void copyOut(Object array, long arrayOffset, MemorySegment target, long targetOffset, long bytes) {
        if (array instanceof MemorySegment segment) {
            copy(segment, arrayOffset, target, targetOffset, bytes);
            return;
        }
        if (array instanceof boolean[] flags) {
            MemorySegment slice = target.asSlice(targetOffset, bytes);
            for (int i = 0; i < (int) bytes; i++) {
                slice.set(ValueLayout.JAVA_BYTE, i, flags[(int) arrayOffset + i] ? (byte) 1 : 0);
            }
            return;
        }
        ValueLayout layout = layout(array);
        int shift = Long.numberOfTrailingZeros(layout.byteSize());
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            int count = (int) (Math.min(PIECE_BYTES, bytes - done) >> shift);
            MemorySegment.copy(
                    array, (int) ((arrayOffset + done) >> shift), target, layout, targetOffset + done, count);
        }
    }

    public static void copyIn(MemorySegment source, long sourceOffset, Object array, long arrayOffset, long bytes) {
        if (array instanceof MemorySegment segment) {
            copy(source, sourceOffset, segment, arrayOffset, bytes);
            return;
        }
        if (array instanceof boolean[] flags) {
            MemorySegment slice = source.asSlice(sourceOffset, bytes);
            for (int i = 0; i < (int) bytes; i++) {
                flags[(int) arrayOffset + i] = slice.get(ValueLayout.JAVA_BYTE, i) != 0;
            }
            return;
        }
        ValueLayout layout = layout(array);
        int shift = Long.numberOfTrailingZeros(layout.byteSize());
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            int count = (int) (Math.min(PIECE_BYTES, bytes - done) >> shift);
            MemorySegment.copy(
                    source, layout, sourceOffset + done, array, (int) ((arrayOffset + done) >> shift), count);
        }
    }

    public static void zero(MemorySegment memory) {
        for (long done = 0; done < memory.byteSize(); done += PIECE_BYTES) {
            memory.asSlice(done, Math.min(PIECE_BYTES, memory.byteSize() - done))
                    .fill((byte) 0);
        }
    }

    /** The ranges may overlap, so the pieces go from the end if the target is the later one. */
    private static void copy(MemorySegment source, long from, MemorySegment target, long to, long bytes) {
        long distance = target.address() + to - (source.address() + from);
        boolean backwards = distance > 0 && distance < bytes;
        for (long done = 0; done < bytes; done += PIECE_BYTES) {
            long piece = Math.min(PIECE_BYTES, bytes - done);
            long at = backwards ? bytes - done - piece : done;
            MemorySegment.copy(source, from + at, target, to + at, piece);
        }
    }

    private static ValueLayout layout(Object array) {
        if (array instanceof float[]) {
            return ValueLayout.JAVA_FLOAT;
        } else if (array instanceof int[]) {
            return ValueLayout.JAVA_INT;
        } else if (array instanceof double[]) {
            return ValueLayout.JAVA_DOUBLE;
        } else if (array instanceof long[]) {
            return ValueLayout.JAVA_LONG;
        } else if (array instanceof byte[] || array instanceof boolean[]) {
            return ValueLayout.JAVA_BYTE;
        } else if (array instanceof short[]) {
            return ValueLayout.JAVA_SHORT;
        }
        return ValueLayout.JAVA_CHAR;
    }
}
