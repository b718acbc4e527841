package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.conformance.SourceLoader;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KernelCacheTest {
    private static final String PLUGIN = """
            public class Plugin implements java.util.function.IntUnaryOperator {
                public int applyAsInt(int i) { return 3 * i; }
                public static Object operator() { return new Plugin(); }
                public static void launch(dev.gatun.Device device, int[] out) {
                    device.forEach(out.length, i -> out[i] = 3 * i);
                }
            }
            """;

    private final InterpreterBackend backend = new InterpreterBackend();

    @Test
    void threadsThatLaunchANewKernelTogetherLoadItOnce() {
        try (Device device = new Device(backend)) {
            CountDownLatch go = new CountDownLatch(1);
            List<Task> tasks = Stream.generate(() -> Task.onPlatformThread(() -> {
                        int[] out = new int[2];
                        Eventually.opens(go);
                        device.forEach(2, i -> out[i] = i + 1);
                        assertArrayEquals(new int[] {1, 2}, out);
                    }))
                    .limit(8)
                    .toList();
            go.countDown();
            tasks.forEach(Task::finish);
            assertEquals(1, backend.loads.get());
        }
    }

    @Test
    void argumentsThatProveEverDifferentChecksGetFewVariants() {
        try (Device device = new Device(backend)) {
            for (int mask = 15; mask >= 0; mask--) {
                // An array of one element is safe only because the flags keep item 1 from it.
                int[] a = sized(mask & 1), b = sized(mask & 2), c = sized(mask & 4), d = sized(mask & 8);
                int[] flags = {1, 0};
                device.forEach(2, i -> {
                    if (flags[i] != 0) a[i] = 1 + b[i] + c[i] + d[i];
                });
                assertEquals(1, a[0]);
            }
            assertEquals(5, backend.loads.get());
        }
    }

    @Test
    void theCodeOfEvictedShapesIsReleasedAndTheyStillRun() {
        int shapes = 70;
        try (Device device = new Device(backend)) {
            for (int round = 0; round < shapes + 1; round++) {
                int shape = round % shapes;
                int[] out = new int[2];
                map(device, out, chain(shape));
                assertEquals(1 + shape, out[1]);
            }
            assertEquals(shapes + 1, backend.loads.get());
            assertEquals(64, backend.liveCode.get());
        }
    }

    @Test
    void theCacheDoesNotKeepAClosedDevice() {
        Reference<InterpreterBackend> closed = launchAndClose();
        Eventually.holdsAfterCollection("the back end is collected", () -> closed.refersTo(null));
    }

    @Test
    void codeIsReleasedWhenItsClassIsUnloaded() throws Exception {
        try (Device device = new Device(backend)) {
            launchFromPlugin(device, 4);
            assertEquals(1, backend.loads.get());
            Eventually.holdsAfterCollection("the code is released", () -> backend.liveCode.get() == 0);
        }
    }

    @Test
    void aShapeWithAPluginsClassLivesExactlyAsLongAsThePlugin() throws Exception {
        try (Device device = new Device(backend)) {
            Reference<ClassLoader> plugin = mapTwiceWithPlugin(device);
            assertEquals(1, backend.loads.get());
            Eventually.holdsAfterCollection(
                    "the plug-in and its code go", () -> plugin.refersTo(null) && backend.liveCode.get() == 0);
        }
    }

    @OnRealDevices
    void anOpenDeviceKeepsNoClassLoader(String name) throws Exception {
        try (Device device = TestDevices.open(name)) {
            List<Reference<ClassLoader>> plugins =
                    List.of(launchFromPlugin(device, 1 << 20), mapTwiceWithPlugin(device));
            Eventually.holdsAfterCollection(
                    "the loaders are collected", () -> plugins.stream().allMatch(plugin -> plugin.refersTo(null)));
        }
    }

    private static int[] sized(int flag) {
        return new int[flag == 0 ? 1 : 2];
    }

    private static void map(Device device, int[] out, IntUnaryOperator operator) {
        device.forEach(out.length, i -> out[i] = operator.applyAsInt(i));
    }

    /** Adds the number, by a chain of objects whose classes spell it in binary. */
    private static IntUnaryOperator chain(int number) {
        IntUnaryOperator operator = new Identity();
        for (int bit = 0; bit < 7; bit++) {
            operator = (number >> bit & 1) == 0 ? new Skip(operator) : new Add(operator, 1 << bit);
        }
        return operator;
    }

    private static Reference<InterpreterBackend> launchAndClose() {
        InterpreterBackend own = new InterpreterBackend();
        int[] out = new int[2];
        try (Device device = new Device(own)) {
            device.forEach(2, i -> out[i] = i);
        }
        assertTrue(own.loads.get() > 0);
        return new WeakReference<>(own);
    }

    private static Reference<ClassLoader> launchFromPlugin(Device device, int n) throws ClassNotFoundException {
        SourceLoader loader = new SourceLoader(Map.of("Plugin", PLUGIN));
        int[] out = new int[n];
        Thread thread = Thread.currentThread();
        ClassLoader usual = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            SourceLoader.call(loader.method("Plugin", "launch"), device, out);
        } finally {
            thread.setContextClassLoader(usual);
        }
        assertEquals(9, out[3]);
        return new WeakReference<>(loader);
    }

    private static Reference<ClassLoader> mapTwiceWithPlugin(Device device) throws ClassNotFoundException {
        SourceLoader loader = new SourceLoader(Map.of("Plugin", PLUGIN));
        IntUnaryOperator operator = (IntUnaryOperator) SourceLoader.call(loader.method("Plugin", "operator"));
        for (int round = 0; round < 2; round++) {
            int[] out = new int[3];
            System.gc();
            map(device, out, operator);
            assertArrayEquals(new int[] {0, 3, 6}, out);
        }
        return new WeakReference<>(loader);
    }

    private record Identity() implements IntUnaryOperator {
        @Override
        public int applyAsInt(int value) {
            return value;
        }
    }

    private record Skip(IntUnaryOperator inner) implements IntUnaryOperator {
        @Override
        public int applyAsInt(int value) {
            return inner.applyAsInt(value);
        }
    }

    private record Add(IntUnaryOperator inner, int amount) implements IntUnaryOperator {
        @Override
        public int applyAsInt(int value) {
            return inner.applyAsInt(value) + amount;
        }
    }
}
