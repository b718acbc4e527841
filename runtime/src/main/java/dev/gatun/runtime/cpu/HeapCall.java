package dev.gatun.runtime.cpu;

import dev.gatun.runtime.threads.Rethrow;
import dev.gatun.x86.Abi;
import dev.gatun.x86.Stubs;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * The downcall that gives a kernel the addresses of Java arrays. It keeps the collector from moving them by keeping it
 * from running, so it must be short.
 *
 * <p>There is one signature for any number of arrays, since linking each costs milliseconds. It leads to a stub that
 * stores the addresses where the arena's table says, and jumps to the kernel.
 */
final class HeapCall {
    /** The cycles that one call may take: about a millisecond. */
    static final long MAX_CYCLES = 3_000_000;

    /** Fills the arguments that a launch does not need. Being on the heap too keeps the JIT's type profile simple. */
    static final MemorySegment UNUSED = MemorySegment.ofArray(new float[0]);

    /** Links at the first call, so that a program with only device arrays never does. */
    private static final class Linked {
        static final MethodHandle HANDLE = link(Linker.Option.critical(true));
    }

    /** The same call for native segments alone. It keeps their arenas open, lets the collector run, and may be long. */
    private static final class LinkedPlainly {
        static final MethodHandle HANDLE = link();
    }

    private static final int LONG_ARGUMENTS = 4;

    private HeapCall() {}

    private static MethodHandle link(Linker.Option... options) {
        MemoryLayout[] arguments = new MemoryLayout[LONG_ARGUMENTS + Abi.HEAP_ARRAYS];
        Arrays.fill(arguments, ValueLayout.ADDRESS);
        Arrays.fill(arguments, 0, LONG_ARGUMENTS, ValueLayout.JAVA_LONG);
        CodePages stub = CodePages.map(Stubs.heapEntry().code());
        return Linker.nativeLinker().downcallHandle(stub.entry(), FunctionDescriptor.ofVoid(arguments), options);
    }

    /** There are exactly {@link Abi#HEAP_ARRAYS} segments, and none is on the heap. */
    static void invokePlainly(CodePages kernel, long arena, long begin, long end, MemorySegment[] h) {
        long entry = kernel.entry().address();
        try {
            LinkedPlainly.HANDLE.invokeExact(
                    arena, begin, end, entry, h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], h[8], h[9], h[10], h[11]);
        } catch (Throwable thrown) {
            throw Rethrow.asItIs(thrown);
        }
    }

    /** There are exactly {@link Abi#HEAP_ARRAYS} segments. */
    static void invoke(CodePages kernel, long arena, long begin, long end, MemorySegment[] h) {
        long entry = kernel.entry().address();
        try {
            Linked.HANDLE.invokeExact(
                    arena, begin, end, entry, h[0], h[1], h[2], h[3], h[4], h[5], h[6], h[7], h[8], h[9], h[10], h[11]);
        } catch (Throwable thrown) {
            throw Rethrow.asItIs(thrown);
        }
    }
}
