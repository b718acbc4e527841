package dev.gatun.driver;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Steers the stand-in for NVIDIA's driver, from a test that runs {@link OnTestDriver}. Its C sources are this package's
 * resources.
 *
 * <p>It has two GPUs. The current context belongs to the OS thread, the host cannot touch device memory, new memory is not
 * zero, and work is done only when someone waits for it. Copies and fills move real bytes, and each piece of work takes a
 * millisecond as events measure it. A kernel computes nothing, but one whose PTX has a {@code trap} causes a sticky error.
 *
 * <p>What the real driver might let pass is a <em>violation</em>, and fails the test at its end: a call without a context, a
 * stale handle, or memory or a module that goes before the queued work that uses it. So does a leak.
 */
public final class TestDriver {
    private static final SymbolLookup LIBRARY = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
    private static final MethodHandle GET = link("gatun_get", FunctionDescriptor.of(JAVA_LONG, ADDRESS));
    private static final MethodHandle SET = link("gatun_set", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG));

    /** A kernel that ran, with its grid, block and dynamic shared bytes as seven numbers, and its packed parameters. */
    public record Launch(String name, List<Integer> shape, ByteBuffer parameters) {}

    private TestDriver() {}

    /**
     * Reads a number: how often a function such as {@code cuMemAlloc_v2} was called; how many {@code contexts}, {@code
     * allocations}, {@code bytes}, {@code pinned}, {@code pinnedBytes}, {@code streams}, {@code events}, {@code modules},
     * {@code graphs} or {@code executables} there are; or how many {@code kernels}, {@code peerCopies} or {@code
     * pageableCopies} there have been.
     */
    public static long get(String name) {
        return (long) call(GET, text(name));
    }

    /**
     * Changes a setting: {@code gpus} (2), each one's {@code capacity} (256 MiB), the {@code version} (12040), or how many
     * {@code polls} find work unfinished (1). While {@code held} is 1, no work is done and waits block. While {@code
     * forgetful} is 1, each call leaves its thread without a context, as if a virtual thread had changed its carrier.
     */
    public static void set(String name, long value) {
        call(SET, text(name), value);
    }

    /** Lets the function's next call fail with an error code, and do nothing. */
    public static void fail(String function, int error) {
        fail(function, error, 0, 1);
    }

    /** Lets some calls of a function fail, after some more have succeeded. It replaces the function's earlier order. */
    public static void fail(String function, int error, long after, long times) {
        MethodHandle fail = link("gatun_fail", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG, JAVA_LONG));
        call(fail, text(function), error, after, times);
    }

    /** Gives a GPU a sticky error, as another library's kernel could. */
    public static void poison(int ordinal, int error) {
        call(link("gatun_poison", FunctionDescriptor.ofVoid(JAVA_INT, JAVA_INT)), ordinal, error);
    }

    /** The kernel that ran last, which is not one that is still queued. */
    public static Launch lastLaunch() {
        long bytes = (long) call(link("gatun_last_bytes", FunctionDescriptor.of(JAVA_LONG)));
        int[] shape = pointer("gatun_last_shape", 7 * Integer.BYTES).toArray(JAVA_INT);
        return new Launch(
                pointer("gatun_last_name", 256).getString(0),
                Arrays.stream(shape).boxed().toList(),
                ByteBuffer.wrap(pointer("gatun_last_parameters", bytes).toArray(JAVA_BYTE))
                        .order(ByteOrder.nativeOrder()));
    }

    /** How many there are of each kind of thing that has been made and not released. */
    public static Map<String, Long> unreleased() {
        Map<String, Long> counts = new TreeMap<>();
        for (String kind :
                List.of("contexts", "allocations", "pinned", "streams", "events", "modules", "graphs", "executables")) {
            if (get(kind) != 0) counts.put(kind, get(kind));
        }
        return counts;
    }

    /** The first violation, or an empty string. */
    static String violation() {
        return pointer("gatun_violation", 256).getString(0);
    }

    static boolean isPoisoned() {
        return (int) call(link("gatun_is_poisoned", FunctionDescriptor.of(JAVA_INT))) != 0;
    }

    private static MemorySegment pointer(String function, long bytes) {
        return ((MemorySegment) call(link(function, FunctionDescriptor.of(ADDRESS)))).reinterpret(bytes);
    }

    private static MemorySegment text(String text) {
        return Arena.ofAuto().allocateFrom(text);
    }

    private static MethodHandle link(String function, FunctionDescriptor type) {
        return Linker.nativeLinker().downcallHandle(LIBRARY.find(function).orElseThrow(), type);
    }

    private static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
