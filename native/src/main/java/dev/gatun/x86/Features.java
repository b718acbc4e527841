package dev.gatun.x86;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** What a processor must have to run generated code, read from CPUID. */
public final class Features {
    /** The CPUID instruction, which gives EAX, EBX, ECX and EDX. */
    public interface Cpuid {
        int[] query(int leaf, int subleaf);
    }

    private record Flag(String name, int leaf, int register, int bit) {}

    private static final int EXTENDED = 0x80000000;
    private static final List<Flag> NEEDED = List.of(
            new Flag("AVX", 1, 2, 28),
            new Flag("AVX2", 7, 1, 5),
            new Flag("FMA", 1, 2, 12),
            new Flag("BMI2", 7, 1, 8),
            new Flag("POPCNT", 1, 2, 23),
            new Flag("LZCNT", EXTENDED + 1, 2, 5),
            new Flag("OSXSAVE", 1, 2, 27));

    private Features() {}

    /** Why the processor cannot run generated code, if it cannot. {@code xcr0} is asked only where that is legal. */
    public static Optional<String> missing(Cpuid cpuid, LongSupplier xcr0) {
        List<String> absent = new ArrayList<>();
        for (Flag flag : NEEDED) {
            if (!has(cpuid, flag.leaf()) || (cpuid.query(flag.leaf(), 0)[flag.register()] >> flag.bit() & 1) == 0)
                absent.add(flag.name());
        }
        if (!absent.isEmpty()) return Optional.of("the processor lacks " + String.join(", ", absent));
        return (xcr0.getAsLong() & 6) == 6 ? Optional.empty() : Optional.of("the operating system has not enabled AVX");
    }

    /** The processor's name for itself. */
    public static String model(Cpuid cpuid) {
        if (!has(cpuid, EXTENDED + 4)) return "x86-64";
        ByteBuffer name = ByteBuffer.allocate(48).order(ByteOrder.LITTLE_ENDIAN);
        for (int leaf = EXTENDED + 2; leaf <= EXTENDED + 4; leaf++) {
            for (int register : cpuid.query(leaf, 0)) name.putInt(register);
        }
        return new String(name.array(), StandardCharsets.US_ASCII).trim();
    }

    private static boolean has(Cpuid cpuid, int leaf) {
        return Integer.compareUnsigned(cpuid.query(leaf & EXTENDED, 0)[0], leaf) >= 0;
    }
}
