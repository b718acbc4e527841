package dev.gatun.runtime.cpu;

import dev.gatun.runtime.threads.Rethrow;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;

/** The ordinary downcall into generated code. The collector runs meanwhile, so it may take any time. */
final class PlainCall {
    private static final MethodHandle HANDLE = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.ofVoid(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG));

    private PlainCall() {}

    static void invoke(CodePages code, long first, long second, long third) {
        invoke(code.entry(), first, second, third);
    }

    static void invoke(MemorySegment function, long first, long second, long third) {
        try {
            HANDLE.invokeExact(function, first, second, third);
        } catch (Throwable thrown) {
            throw Rethrow.asItIs(thrown);
        }
    }
}
