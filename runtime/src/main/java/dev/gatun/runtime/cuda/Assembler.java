package dev.gatun.runtime.cuda;

import dev.gatun.bindings.cuda.Cuda;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Has the driver turn PTX into a cubin for the context's GPU. Its linker is the one way to get those bytes back. */
final class Assembler {
    private static final int LOG_BYTES = 16 << 10;

    private Assembler() {}

    /** A failure's message has the compiler's log. */
    static byte[] cubin(Context context, String ptx) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            MemorySegment size = arena.allocate(ValueLayout.JAVA_LONG);
            MemorySegment text = arena.allocateFrom(ptx);
            MemorySegment log = arena.allocate(LOG_BYTES);
            MemorySegment options = arena.allocateFrom(
                    ValueLayout.JAVA_INT,
                    Cuda.CU_JIT_ERROR_LOG_BUFFER(),
                    Cuda.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES(),
                    Cuda.CU_JIT_GENERATE_LINE_INFO());
            // Each value takes the place of a pointer, whatever its type.
            MemorySegment values = arena.allocateFrom(ValueLayout.JAVA_LONG, log.address(), LOG_BYTES - 1L, 1);
            MemorySegment none = MemorySegment.NULL;
            int kind = Cuda.CU_JIT_INPUT_PTX();
            context.enter();
            Driver.check("cuLinkCreate", Cuda.cuLinkCreate_v2(3, options, values, out));
            MemorySegment state = out.get(ValueLayout.ADDRESS, 0);
            try {
                context.enter();
                check(
                        "cuLinkAddData",
                        Cuda.cuLinkAddData_v2(state, kind, text, text.byteSize(), none, 0, none, none),
                        log);
                context.enter();
                check("cuLinkComplete", Cuda.cuLinkComplete(state, out, size), log);
                return out.get(ValueLayout.ADDRESS, 0)
                        .reinterpret(size.get(ValueLayout.JAVA_LONG, 0))
                        .toArray(ValueLayout.JAVA_BYTE);
            } finally {
                if (context.tryEnter()) {
                    Context.warn("cuLinkDestroy", Cuda.cuLinkDestroy(state));
                }
            }
        }
    }

    private static void check(String call, int result, MemorySegment log) {
        if (result != Driver.SUCCESS) {
            throw Driver.exception(call, result, log.getString(0));
        }
    }
}
