package dev.gatun.runtime.cpu;

import dev.gatun.x86.Features;
import dev.gatun.x86.Stubs;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.LongSupplier;

/** Asks this machine's processor about itself, by running CPUID and XGETBV. That also proves that code can be mapped. */
final class Processor implements Features.Cpuid, LongSupplier, AutoCloseable {
    private static final int REGISTERS = 4;

    private final CodePages cpuid = CodePages.map(Stubs.cpuid().code());

    @Override
    public int[] query(int leaf, int subleaf) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.JAVA_INT, REGISTERS);
            PlainCall.invoke(cpuid, out.address(), Integer.toUnsignedLong(leaf), Integer.toUnsignedLong(subleaf));
            return out.toArray(ValueLayout.JAVA_INT);
        }
    }

    /** Returns XCR0, which says which registers the operating system saves. */
    @Override
    public long getAsLong() {
        CodePages xcr0 = CodePages.map(Stubs.xcr0().code());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ValueLayout.JAVA_LONG);
            PlainCall.invoke(xcr0, out.address(), 0, 0);
            return out.get(ValueLayout.JAVA_LONG, 0);
        } finally {
            xcr0.unmap();
        }
    }

    @Override
    public void close() {
        cpuid.unmap();
    }
}
