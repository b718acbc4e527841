package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Atomics;
import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.TestDevices;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Each atomic operation on each type, in a Java array, a device array and a shared array. The kernels are written from one
 * template, since Java cannot abstract over primitive types.
 */
class AtomicTest extends HostModelSuite {
    private static final int CELLS = 5;

    private static final String TEMPLATE = """
            import dev.gatun.*;

            public class $Name {
                public static void java(Device device, $t[] cells, int[] at, $t[] values, $t[] olds) {
                    device.forEach(at.length, i -> olds[i] = Atomics.$op(cells, at[i], values[i]));
                }

                public static void oneCell(Device device, $t[] cells, int[] at, $t[] values, $t[] olds) {
                    int cell = at[0];
                    java.util.Arrays.fill(at, cell);
                    device.forEach(at.length, i -> olds[i] = Atomics.$op(cells, cell, values[i]));
                }

                public static void unused(Device device, $t[] cells, int[] at, $t[] values, $t[] olds) {
                    device.forEach(at.length, i -> Atomics.$op(cells, at[i], values[i]));
                }

                public static void device(Device device, $t[] cells, int[] at, $t[] values, $t[] olds) {
                    try ($TArray array = device.$ts(cells)) {
                        device.forEach(at.length, i -> olds[i] = array.atomic$Op(at[i], values[i]));
                        array.copyTo(cells);
                    }
                }

                public static void host(Device device, $t[] cells, int[] at, $t[] values, $t[] olds) {
                    try ($TArray array = device.$ts(cells)) {
                        for (int i = 0; i < at.length; i++) olds[i] = array.atomic$Op(at[i], values[i]);
                        array.copyTo(cells);
                    }
                }

                public static void shared(Device device, $t[] cells, int[] at, $t[] values, $t[] olds) {
                    device.launch(Grid.of(1, at.length), item -> {
                        $t[] shared = item.shared$Ts(cells.length);
                        int i = item.localX();
                        if (i < cells.length) shared[i] = cells[i];
                        item.barrier();
                        olds[i] = Atomics.$op(shared, at[i], values[i]);
                        item.barrier();
                        if (i < cells.length) cells[i] = shared[i];
                    });
                }

                public static $t model($t a, $t b) {
                    return $model;
                }
            }
            """;

    private static final Map<String, String> MODELS = new TreeMap<>(Map.of(
            "add",
            "a + b",
            "min",
            "Math.min(a, b)",
            "max",
            "Math.max(a, b)",
            "and",
            "a & b",
            "or",
            "a | b",
            "xor",
            "a ^ b",
            "exchange",
            "b"));

    private record Case(Primitive type, String op) {
        String name() {
            return capital(op) + capital(type.toString());
        }

        String source() {
            return TEMPLATE.replace("$Name", name())
                    .replace("$t", type.toString())
                    .replace("$T", capital(type.toString()))
                    .replace("$op", op)
                    .replace("$Op", capital(op))
                    .replace("$model", MODELS.get(op));
        }

        private static String capital(String word) {
            return Character.toUpperCase(word.charAt(0)) + word.substring(1);
        }
    }

    private static final List<Case> CASES = Stream.of(Primitive.INT, Primitive.LONG, Primitive.FLOAT, Primitive.DOUBLE)
            .flatMap(type -> MODELS.keySet().stream().map(op -> new Case(type, op)))
            .filter(c -> !c.type.floating() || !Set.of("and", "or", "xor").contains(c.op))
            .toList();

    private static final SourceLoader KERNELS =
            new SourceLoader(CASES.stream().collect(Collectors.toMap(Case::name, Case::source)));

    @TestFactory
    Stream<DynamicTest> theUpdatesOfEachCellFormOneChain() {
        return Concurrently.run(TestDevices.sample(
                deviceName,
                CASES.stream()
                        .flatMap(c -> Stream.of("java", "oneCell", "unused", "device", "host", "shared")
                                .filter(form -> !form.equals("unused") || !c.op.equals("exchange"))
                                .map(form -> DynamicTest.dynamicTest(c.name() + ", " + form, () -> check(c, form))))
                        .toList())
                .stream());
    }

    /**
     * In any order of the updates, each reads what the one before it wrote. So the first value and those written are, as a
     * multiset, those read and the last.
     */
    private void check(Case c, String form) throws ClassNotFoundException {
        Method model = KERNELS.method(c.name(), "model");
        for (int seed = 0; seed < 3; seed++) {
            Samples samples = new Samples(seed);
            int n = form.equals("host") || seed == 0 ? 21 : N;
            int[] at = IntStream.range(0, n)
                    .map(_ -> samples.between(0, CELLS - 1))
                    .toArray();
            Object cells = values(c, samples, CELLS), values = values(c, samples, n), olds = values(c, samples, n);
            List<Object> first =
                    IntStream.range(0, CELLS).mapToObj(k -> Array.get(cells, k)).toList();
            SourceLoader.call(KERNELS.method(c.name(), form), device, cells, at, values, olds);
            for (int cell = 0; cell < CELLS; cell++) {
                List<Object> written = new ArrayList<>(List.of(first.get(cell))),
                        read = new ArrayList<>(List.of(Array.get(cells, cell)));
                Object inOrder = first.get(cell);
                for (int i = 0; i < n; i++) {
                    if (at[i] != cell) continue;
                    read.add(Array.get(olds, i));
                    written.add(SourceLoader.call(model, Array.get(olds, i), Array.get(values, i)));
                    inOrder = SourceLoader.call(model, inOrder, Array.get(values, i));
                }
                if (!c.op.equals("exchange")) assertEquals(inOrder, Array.get(cells, cell));
                if (!form.equals("unused")) assertEquals(counts(written), counts(read));
            }
        }
    }

    /** Floating sums are kept exact, so that their order does not matter. */
    private static Object values(Case c, Samples samples, int n) {
        Object array = Array.newInstance(c.type.type(), n);
        for (int i = 0; i < n; i++) {
            if (c.type.floating() && c.op.equals("add")) Array.setFloat(array, i, samples.between(-999, 999) / 4f);
            else Array.set(array, i, samples.value(c.type));
        }
        return array;
    }

    private static Map<Object, Long> counts(List<Object> values) {
        return values.stream().collect(Collectors.groupingBy(value -> value, Collectors.counting()));
    }

    @Test
    void floatingMinAndMaxAreMathsForEveryPairOfEdgeValues() {
        List<?> edges = Primitive.FLOAT.edges();
        int k = edges.size();
        float[] a = new float[k * k], b = new float[k * k];
        for (int i = 0; i < a.length; i++) {
            a[i] = (Float) edges.get(i / k);
            b[i] = (Float) edges.get(i % k);
        }
        float[] least = a.clone(), most = a.clone();
        double[] wideLeast = IntStream.range(0, a.length).mapToDouble(i -> a[i]).toArray(),
                wideMost = wideLeast.clone();
        device.forEach(a.length, i -> {
            Atomics.min(least, i, b[i]);
            Atomics.max(most, i, b[i]);
            Atomics.min(wideLeast, i, b[i]);
            Atomics.max(wideMost, i, b[i]);
        });
        for (int i = 0; i < a.length; i++) {
            assertEquals(Math.min(a[i], b[i]), least[i]);
            assertEquals(Math.max(a[i], b[i]), most[i]);
            assertEquals((double) Math.min(a[i], b[i]), wideLeast[i]);
            assertEquals((double) Math.max(a[i], b[i]), wideMost[i]);
        }
    }

    @Test
    void aLoopOfCompareAndSetLosesNoUpdate() {
        int n = 2000;
        int[] ints = {1, 1, 1};
        try (LongArray longs = device.longs(new long[] {1})) {
            device.forEach(n, i -> {
                int seen;
                do seen = Atomics.getAcquire(ints, i % 3);
                while (!Atomics.compareAndSet(ints, i % 3, seen, seen * (2 * i + 1)));
                long expected = 0;
                for (long found = 1;
                        found != expected;
                        found = longs.atomicCompareAndExchange(0, expected, expected * (2 * i + 1))) expected = found;
            });
            assertEach(ints, k -> IntStream.range(0, n).filter(i -> i % 3 == k).reduce(1, (p, i) -> p * (2 * i + 1)));
            assertEquals(LongStream.range(0, n).reduce(1, (p, i) -> p * (2 * i + 1)), longs.get(0));
        }
    }

    @Test
    void exactlyOneItemWinsACompareAndSet() {
        int[] wins = new int[N];
        long[] wide = {-1L << 32};
        try (IntArray owner = device.ints(new int[] {-1})) {
            device.forEach(
                    N,
                    i -> wins[i] = (owner.atomicCompareAndSet(0, -1, i) ? 1 : 0)
                            + (Atomics.compareAndSet(wide, 0, 0, i) ? 2 : 0));
            int winner = owner.get(0);
            assertEach(wins, i -> i == winner ? 1 : 0);
            assertEquals(-1L << 32, wide[0]);
        }
    }

    @Test
    void onlyItemsThatReachAnAtomicDoIt() {
        int n = 100_003;
        int[] count = new int[1], kept = new int[n];
        device.forEach(n, i -> {
            if (i % 7 == 2) kept[Atomics.add(count, 0, 1)] = i;
        });
        assertArrayEquals(
                IntStream.range(0, n).filter(i -> i % 7 == 2).toArray(),
                Arrays.stream(kept, 0, count[0]).sorted().toArray());
    }

    @Test
    void anItemsPlainAndAtomicAccessesKeepTheirOrder() {
        int[] cells = new int[N], out = new int[N];
        device.forEach(N, i -> {
            cells[i] = i;
            int old = Atomics.add(cells, i, 10);
            int plain = cells[i];
            for (int k = 0; k < 3; k++) Atomics.add(cells, i, 1);
            out[i] = old + plain + cells[i];
        });
        assertEach(out, i -> 3 * i + 23);
    }

    @Test
    void anAtomicWorksOnALocalArray() {
        int[] out = new int[N];
        device.forEach(N, i -> {
            int[] few = new int[4], many = new int[100];
            out[i] = Atomics.add(few, i % 4, i) + Atomics.max(many, i % 100, i) + few[i % 4] + many[i % 100];
        });
        assertEach(out, i -> 2 * i);
    }

    @Test
    void acquireAndReleaseCarryEveryType() {
        float[] floats = new float[N];
        double[] doubles = new double[N], out = new double[N];
        long[] longs = new long[N];
        try (FloatArray f = device.floats(N);
                DoubleArray d = device.doubles(N);
                LongArray l = device.longs(N)) {
            device.forEach(N, i -> {
                Atomics.setRelease(floats, i, i + 0.5f);
                f.setRelease(i, Atomics.getAcquire(floats, i));
                Atomics.setRelease(doubles, i, f.getAcquire(i));
                d.setRelease(i, Atomics.getAcquire(doubles, i));
                Atomics.setRelease(longs, i, Double.doubleToRawLongBits(d.getAcquire(i)));
                l.setRelease(i, Atomics.getAcquire(longs, i));
                out[i] = Double.longBitsToDouble(l.getAcquire(i));
            });
            assertArrayEquals(IntStream.range(0, N).mapToDouble(i -> i + 0.5).toArray(), out);
            d.setRelease(3, -0.0);
            assertEquals(-0.0, d.getAcquire(3));
            assertFalse(l.atomicCompareAndSet(0, 7, 8));
            assertTrue(l.atomicCompareAndSet(0, Double.doubleToRawLongBits(0.5), 8));
            assertEquals(8, l.getAcquire(0));
        }
    }

    @Test
    void aBadIndexOrArrayThrowsAsAPlainAccessDoes() {
        int[] cells = new int[4];
        assertEquals(
                "Index 4 out of bounds for length 4",
                assertThrowsExactly(
                                ArrayIndexOutOfBoundsException.class,
                                () -> device.forEach(5, i -> Atomics.add(cells, i, 1)))
                        .getMessage());
        int[] none = null;
        assertThrows(NullPointerException.class, () -> device.forEach(1, i -> Atomics.or(none, i, 1)));
        FloatArray floats = device.floats(4);
        assertEquals(
                "Index -1 out of bounds for length 4",
                assertThrowsExactly(
                                IndexOutOfBoundsException.class,
                                () -> device.forEach(4, i -> floats.atomicMax(i - 1, 1)))
                        .getMessage());
        assertThrowsExactly(IndexOutOfBoundsException.class, () -> floats.atomicAdd(1L << 32, 1));
        floats.close();
        assertThrows(IllegalStateException.class, () -> floats.atomicAdd(0, 1));
    }
}
