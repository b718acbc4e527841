package dev.gatun.runtime.ze;

import dev.gatun.bindings.ze.Ze;
import dev.gatun.ze.ZeException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.List;
import java.util.function.ToIntBiFunction;

/** The conventions of Level Zero's calls, and what their results mean for a user. The numbers are those of {@code ze_result_t}. */
final class Calls {
    static final int SUCCESS = 0;
    static final int NOT_READY = 1;
    static final int DEVICE_LOST = 0x70000001;
    static final int OUT_OF_HOST_MEMORY = 0x70000002;
    static final int OUT_OF_DEVICE_MEMORY = 0x70000003;
    static final int REQUIRES_RESET = 0x70000006;
    static final int UNINITIALIZED = 0x78000001;
    static final int UNSUPPORTED_SIZE = 0x78000009;

    /** The bindings take addresses as segments, which each copy would have to allocate. */
    private static final class Copy {
        static final MethodHandle HANDLE = Linker.nativeLinker()
                .downcallHandle(
                        Ze.zeCommandListAppendMemoryCopy$address(),
                        FunctionDescriptor.of(
                                ValueLayout.JAVA_INT,
                                ValueLayout.ADDRESS,
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_LONG,
                                ValueLayout.JAVA_INT,
                                ValueLayout.JAVA_LONG));
    }

    private Calls() {}

    /** {@code zeCommandListAppendMemoryCopy} without events. */
    static int appendCopy(MemorySegment list, long target, long source, long bytes) {
        try {
            return (int) Copy.HANDLE.invokeExact(list, target, source, bytes, 0L, 0, 0L);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    /** A zeroed struct with the number of its type, which comes first in each. */
    static MemorySegment struct(Arena arena, MemoryLayout layout, int type) {
        MemorySegment struct = arena.allocate(layout);
        struct.set(ValueLayout.JAVA_INT, 0, type);
        return struct;
    }

    /** Makes a call that takes a count and an array twice: for the count, and for the elements. */
    static List<MemorySegment> list(
            Arena arena,
            String name,
            MemoryLayout element,
            int type,
            ToIntBiFunction<MemorySegment, MemorySegment> call) {
        MemorySegment count = arena.allocate(ValueLayout.JAVA_INT);
        check(name, call.applyAsInt(count, MemorySegment.NULL));
        int length = count.get(ValueLayout.JAVA_INT, 0);
        if (length == 0) {
            return List.of();
        }
        MemorySegment array = arena.allocate(element, length);
        array.elements(element).forEach(each -> each.set(ValueLayout.JAVA_INT, 0, type));
        check(name, call.applyAsInt(count, array));
        return array.elements(element).limit(count.get(ValueLayout.JAVA_INT, 0)).toList();
    }

    static List<MemorySegment> handles(String name, ToIntBiFunction<MemorySegment, MemorySegment> call) {
        try (Arena arena = Arena.ofConfined()) {
            return list(arena, name, ValueLayout.ADDRESS, 0, call).stream()
                    .map(cell -> cell.get(ValueLayout.ADDRESS, 0))
                    .toList();
        }
    }

    /** Makes a call that takes a size and a buffer twice: for the size, and for the bytes. */
    static byte[] bytes(String name, ToIntBiFunction<MemorySegment, MemorySegment> call) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
            check(name, call.applyAsInt(size, MemorySegment.NULL));
            MemorySegment bytes = arena.allocate(size.get(ValueLayout.JAVA_LONG, 0));
            if (bytes.byteSize() > 0) {
                check(name, call.applyAsInt(size, bytes));
            }
            return bytes.toArray(ValueLayout.JAVA_BYTE);
        }
    }

    static void check(String call, int result) {
        if (result != SUCCESS) {
            throw failure(call, result, "");
        }
    }

    /** The detail, such as a compiler's log, may be empty. */
    static ZeException failure(String call, int code, String detail) {
        String name = nameOf(code);
        return new ZeException(
                (call + " failed with " + name + ". " + hint(code) + "\n" + detail).strip(), call, code, name);
    }

    /** Level Zero has no function for this before 1.8, so the name is that of the bindings' constant. */
    private static String nameOf(int code) {
        for (Method constant : Ze.class.getMethods()) {
            try {
                if (constant.getName().startsWith("ZE_RESULT_")
                        && constant.invoke(null).equals(code)) {
                    return constant.getName();
                }
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(constant + " cannot be called", e);
            }
        }
        return "error 0x" + Integer.toHexString(code);
    }

    private static String hint(int code) {
        return switch (code) {
            case DEVICE_LOST, REQUIRES_RESET ->
                "The GPU was reset, after a foreign or unchecked kernel faulted or a kernel ran past the driver's time limit. The system's log says which.";
            case OUT_OF_HOST_MEMORY, OUT_OF_DEVICE_MEMORY -> "Close arrays that are no longer needed.";
            case 0x70000004, 0x70000005, 0x78000018 -> "The driver's compiler rejects the module.";
            case 0x70010000 -> "The user needs access to /dev/dri/render*, usually through the group render.";
            case 0x70020000 -> "A library that the driver needs is missing, such as Intel's graphics compiler.";
            case UNINITIALIZED ->
                "Install Intel's compute runtime, and see whether this user may open /dev/dri/render*.";
            case 0x78000002, 0x78000003 -> "This GPU or driver lacks the feature; a newer driver may have it.";
            case 0x7800000f -> "The binary was built for another GPU or driver.";
            case 0x78000013, 0x78000014 -> "Compare the grid with the limits of the device and the kernel.";
            default -> "The Level Zero specification lists what each call's results mean.";
        };
    }
}
