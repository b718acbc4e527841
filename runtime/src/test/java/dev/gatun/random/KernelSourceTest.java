package dev.gatun.random;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.conformance.Launch;
import dev.gatun.conformance.Oracle;
import dev.gatun.conformance.SourceLoader;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Keeps the generator worth running. */
class KernelSourceTest {
    @Test
    void aSeedAlwaysGivesTheSameKernel() {
        assertEquals(KernelSource.of(7), KernelSource.of(7));
        assertNotEquals(KernelSource.of(7).replace("Kernel7", "Kernel8"), KernelSource.of(8));
    }

    @Test
    void mostKernelsFinishAndSomeFault() throws ClassNotFoundException {
        int count = 100;
        Map<String, String> sources = new HashMap<>();
        for (int seed = 0; seed < count; seed++) sources.put(KernelSource.className(seed), KernelSource.of(seed));
        SourceLoader loader = new SourceLoader(sources);
        int faulted = 0;
        try (Device jvm = Device.open("jvm")) {
            for (int seed = 0; seed < count; seed++) {
                var factory = loader.method(KernelSource.className(seed), "launch");
                Oracle.Outcome outcome = Oracle.check(jvm, (Launch) SourceLoader.call(factory, new Inputs(jvm, seed)));
                if (outcome.thrown() != null) faulted++;
                else assertTrue(outcome.wrote(), "kernel " + seed + " writes nothing");
            }
        }
        assertTrue(faulted >= 4 && faulted <= 20, faulted + " kernels fault");
    }
}
