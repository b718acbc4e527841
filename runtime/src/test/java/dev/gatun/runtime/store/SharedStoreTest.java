package dev.gatun.runtime.store;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.ChildJvm;
import dev.gatun.Device;
import dev.gatun.DeviceOptions;
import dev.gatun.TestDevices;
import dev.gatun.compile.CompileStore;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.store.Store.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** One store and several processes, some of which fail. */
class SharedStoreTest {
    private static final List<String> QUICK =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");
    private static final int KEYS = 12;
    private static final long SMALL_LIMIT = 1 << 20;

    @TempDir
    Path folder;

    /** Launches three kernels, checks them, and prints how many were compiled and how many loaded. */
    static final class Kernels {
        public static void main(String[] args) {
            StatisticsCollector collector = new StatisticsCollector();
            int[] x = new int[100];
            try (var _ = collector.open(ProcessMode.EXECUTE);
                    Device device = Device.open(args[0])) {
                device.forEach(x.length, i -> x[i] = i);
                device.forEach(x.length, i -> x[i] *= 3);
                device.forEach(x.length, i -> x[i] += i * i);
            }
            assertArrayEquals(IntStream.range(0, 100).map(i -> 3 * i + i * i).toArray(), x);
            Statistics.Kernels kernels = collector.reader().snapshot().kernels();
            System.out.println(kernels.compiled() + " compiled, " + kernels.loaded() + " loaded");
        }
    }

    /** Replaces and reads a few entries for a while, in a store so small that it is trimmed all the time. */
    static final class Churn {
        public static void main(String[] args) {
            DiskStore store = DiskStore.in(Path.of(args[0]), SMALL_LIMIT);
            for (int round = 0; round < Integer.parseInt(args[1]); round++) {
                int k = round % KEYS;
                assertTrue(store.write(Kind.CODE, Digest.of("" + k), "", "", content(k)));
                requireWholeOrAbsent(store, (k + 5) % KEYS);
                if (round == KEYS) System.out.println("under way");
            }
        }

        static byte[] content(int k) {
            byte[] bytes = new byte[100_000 + k];
            Arrays.fill(bytes, (byte) k);
            return bytes;
        }

        static void requireWholeOrAbsent(Store store, int k) {
            byte[] found = store.read(Kind.CODE, Digest.of("" + k));
            if (found != null) assertArrayEquals(content(k), found);
        }
    }

    private String launch(String device, String... wrapper) throws IOException, InterruptedException {
        TestDevices.assumePresent(device);
        List<String> command = new ArrayList<>(List.of(wrapper));
        command.addAll(ChildJvm.command(QUICK, Kernels.class, device));
        return ChildJvm.run(command, Map.of("GATUN_CACHE_DIR", folder.toString()))
                .strip();
    }

    private static List<String> eightAtOnce(Callable<String> process) throws Exception {
        try (var threads = Executors.newCachedThreadPool()) {
            List<String> outputs = new ArrayList<>();
            for (Future<String> output : threads.invokeAll(Collections.nCopies(8, process))) outputs.add(output.get());
            return outputs;
        }
    }

    static List<String> devices() {
        return TestDevices.real().stream().filter(name -> !name.equals("jvm")).toList();
    }

    @ParameterizedTest(allowZeroInvocations = true)
    @MethodSource("devices")
    void aSecondProcessCompilesNothingAndDamageCostsOnlyACompilation(String device) throws Exception {
        assertEquals("3 compiled, 0 loaded", launch(device));
        assertEquals("0 compiled, 3 loaded", launch(device));
        int cut = 0;
        for (CompileStore.Entry entry : CompileStore.in(folder).list()) {
            byte[] bytes = Files.readAllBytes(entry.file());
            bytes[bytes.length - 9] ^= 4;
            Files.write(entry.file(), Arrays.copyOf(bytes, bytes.length - cut++ % 2));
        }
        String output = launch(device);
        assertTrue(output.contains("checksum") && output.endsWith("3 compiled, 0 loaded"), output);
        assertEquals(List.of(), CompileStore.in(folder).verify());
    }

    @Test
    void eightProcessesThatCompileTheSameKernelsLeaveAWarmStore() throws Exception {
        TestDevices.assumePresent("cpu");
        for (String output : eightAtOnce(() -> launch("cpu"))) {
            assertTrue(output.matches("\\d compiled, \\d loaded"), output);
        }
        assertEquals("0 compiled, 3 loaded", launch("cpu"));
    }

    @Test
    void eightProcessesThatWriteReadAndTrimNeverSeeAPartOfAnEntry() throws Exception {
        List<String> outputs = eightAtOnce(() -> ChildJvm.run(QUICK, Map.of(), Churn.class, folder.toString(), "150"));
        assertEquals(
                Collections.nCopies(8, "under way"),
                outputs.stream().map(String::strip).toList(),
                "nothing is logged");
        assertEquals(List.of(), CompileStore.in(folder).verify());
    }

    @Test
    void aProcessThatIsKilledWhileItWritesLeavesOnlyWholeEntries() throws Exception {
        for (int delay = 0; delay < 4; delay++) {
            Process writer = new ProcessBuilder(ChildJvm.command(QUICK, Churn.class, folder.toString(), "1000000"))
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            try {
                assertEquals("under way", writer.inputReader().readLine());
                Thread.sleep(3L * delay);
            } finally {
                writer.destroyForcibly().waitFor();
            }
            assertEquals(List.of(), CompileStore.in(folder).verify());
            for (int k = 0; k < KEYS; k++) Churn.requireWholeOrAbsent(DiskStore.in(folder, SMALL_LIMIT), k);
        }
        assertFalse(CompileStore.in(folder).list().isEmpty());
    }

    /** The limit on a file's size makes writes fail part of the way, as a full disk does. The pipe spares the output. */
    @Test
    void aDiskThatFillsUpIsNoErrorAndKeepsNoPartOfAnEntry() throws Exception {
        String limited = "set -o pipefail; prlimit --fsize=200 \"$@\" 2>&1 | cat";
        String output = launch("cpu", "bash", "-c", limited, "bash");
        assertTrue(output.contains("cannot keep") && output.endsWith("3 compiled, 0 loaded"), output);
        assertEquals(List.of(), CompileStore.in(folder).verify());
        assertEquals(List.of(), List.of(folder.resolve("store").toFile().list((_, name) -> name.endsWith(".tmp"))));
    }

    @Test
    void optionsNameAnotherStore() throws IOException {
        TestDevices.assumePresent("cpu");
        DeviceOptions options = DeviceOptions.defaults().withStore(folder).withLanes(1);
        try (Device device = Device.open("cpu", options.withoutStore())) {
            device.forEach(1, _ -> {});
        }
        assertEquals(List.of(), CompileStore.in(folder).list());
        try (Device device = Device.open("cpu", options)) {
            device.forEach(1, _ -> {});
        }
        assertEquals(
                List.of("code", "plan"),
                CompileStore.in(folder).list().stream()
                        .map(CompileStore.Entry::kind)
                        .toList());
    }
}
