package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.conformance.SourceLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CpuDeviceTest {
    private final Logger logger = Logger.getLogger("dev.gatun");
    private final List<String> log = new ArrayList<>();
    private final Handler recorder = new Handler() {
        @Override
        public void publish(LogRecord record) {
            log.add(record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
    };
    private Device cpu;

    @BeforeEach
    void open() {
        cpu = TestDevices.open("cpu");
        logger.setLevel(Level.FINE);
        logger.addHandler(recorder);
    }

    @AfterEach
    void close() {
        logger.removeHandler(recorder);
        logger.setLevel(null);
        if (cpu != null) cpu.close();
    }

    @Test
    void aKernelThatItsBarriersWouldBlowUpIsRefused() throws Exception {
        String steps = "if (x[0] > 0) { x[item.localX()]++; item.barrier(); }".repeat(500);
        String source = "public class Many { public static dev.gatun.GroupKernel of(int[] x) { return item -> {" + steps
                + "}; } }";
        var kernel = (GroupKernel)
                SourceLoader.call(new SourceLoader(Map.of("Many", source)).method("Many", "of"), new int[8]);
        try (Device device = TestDevices.open("cpu")) {
            var refused = assertThrows(KernelCompileException.class, () -> device.launch(Grid.of(1, 8), kernel));
            assertTrue(
                    refused.getMessage().startsWith("Many.java:1: a kernel cannot have this many barriers"),
                    refused.getMessage());
        }
    }

    @Test
    void aBoundedKernelWorksInPlace() {
        float[] x = new float[1 << 20];
        cpu.forEach(x.length, i -> x[i] = i);
        assertEquals(x.length - 1, (int) x[x.length - 1]);
        assertEquals(List.of(), log);
    }

    @Test
    void anUnboundedKernelCopiesAndSaysSoOnce() {
        long[] values = {6, 27};
        for (int round = 0; round < 2; round++) {
            cpu.forEach(2, i -> {
                long steps = 0;
                for (long v = values[i]; v != 1; v = v % 2 == 0 ? v / 2 : 3 * v + 1) steps++;
                values[i] = steps;
            });
        }
        assertArrayEquals(new long[] {3, 69}, values);
        assertEquals(1, log.size(), log.toString());
        assertTrue(log.getFirst().contains("(16 bytes), since an item may run too long"), log.getFirst());
    }

    @Test
    void aCopiedArrayIsWrittenBackAfterAFault() {
        boolean[] flags = new boolean[1];
        assertThrows(
                ArrayIndexOutOfBoundsException.class,
                () -> cpu.forEach(1, i -> {
                    flags[i] = true;
                    flags[i + 1] = true;
                }));
        assertTrue(flags[0]);
        assertTrue(log.getFirst().contains("boolean[]"), log.getFirst());
    }

    @Test
    void theUsesOfOneArrayStayTogetherPastTheLimitOnArraysInPlace() {
        int[] a = {1}, b = {1}, c = {1}, d = {1}, e = {1}, f = {1}, g = {1}, h = {1}, j = {1}, k = {1}, m = {1};
        int[] first = {0}, second = first;
        cpu.forEach(1, i -> {
            first[i] = a[i] + b[i] + c[i] + d[i] + e[i] + f[i] + g[i] + h[i] + j[i] + k[i] + m[i];
            second[i] *= 2;
        });
        assertEquals(22, first[0]);
        assertTrue(log.getFirst().contains("only 12 Java arrays"), log.getFirst());
    }

    @Test
    void arraysAreNotLimitedByDirectMemory() throws Exception {
        String output = ChildJvm.run(List.of("-XX:MaxDirectMemorySize=1m", "-Xmx32m"), Map.of(), OnCpu.class);
        assertEquals("16777215", output.lines().toList().getLast());
    }

    static final class OnCpu {
        public static void main(String[] arguments) {
            try (Device device = Device.open("cpu")) {
                IntArray array = device.ints(1 << 24);
                device.forEach(array.length(), i -> array.set(i, i));
                System.out.println(array.get(array.length() - 1));
            }
        }
    }
}
