package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.compile.ModeOverride;
import dev.gatun.compile.ProcessMode;
import dev.gatun.compile.Statistics;
import dev.gatun.compile.StatisticsCollector;
import dev.gatun.conformance.SourceLoader;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What finds a stored kernel and what does not. Each {@link #run} compiles its source into a class loader of its own. */
class StoredKernelTest {
    private static final String PROGRAM = """
            import dev.gatun.*;
            public class Program {
                static final int SCALE = Integer.getInteger("gatun.test.scale", 3);
                static final int[] TABLE = new int[Integer.getInteger("gatun.test.table", 5)];
                static int offset = 1;
                public static int[] run(Device device, int n, KernelOption[] options) {
                    int[] out = new int[4];
                    IntOp op = x -> x * SCALE;
                    Shape shape = new Square();
                    Constant<Integer> times = Constant.of(Integer.getInteger("gatun.test.times", 1));
                    device.forEach(n, i -> {
                        if (i == 7) throw new IllegalStateException("item " + i + " of " + shape.getClass().getName());
                        int turn = switch (Helper.SIDE) { case LEFT -> 10; case RIGHT -> 20; };
                        out[i] = (op.apply(Helper.next(i)) + offset + TABLE.length + shape.corners() + turn) * times.get();
                    }, options);
                    return out;
                }
                // more of Program
            }
            enum Side { LEFT, RIGHT }
            class Shape { int corners() { return 0; } }
            class Polygon extends Shape { /* more of Polygon */ }
            class Square extends Polygon {}
            class Helper {
                static final Side SIDE = Side.LEFT;
                static int next(int i) { return i + 1; }
            }
            """;

    private static final List<Integer> RESULT = List.of(19, 22, 25, 28);

    private final MemoryStore store = new MemoryStore();
    private String device = "interpreter";
    private Statistics.Kernels counts;

    private List<Integer> run(String source, int n, KernelOption... options) throws Throwable {
        StatisticsCollector collector = new StatisticsCollector();
        var method = new SourceLoader(Map.of("Program", source)).method("Program", "run");
        try (Device opened = store.open(device);
                ModeOverride _ = collector.open(ProcessMode.EXECUTE)) {
            return Arrays.stream((int[]) method.invoke(null, opened, n, options))
                    .boxed()
                    .toList();
        } catch (java.lang.reflect.InvocationTargetException e) {
            throw e.getCause();
        } finally {
            counts = collector.reader().snapshot().kernels();
        }
    }

    private void assertCounts(int compiled, int loaded, int stored) {
        assertEquals(new Statistics.Kernels(1, compiled, loaded, 0, 0, 0, stored), counts);
    }

    @org.junit.jupiter.api.BeforeEach
    void storeTheProgram() throws Throwable {
        assertEquals(RESULT, run(PROGRAM, 4));
        assertCounts(1, 0, 1);
    }

    @OnRealDevices
    void theSameProgramLoadsItsKernelAndStoresNothing(String name) throws Throwable {
        device = name.equals("jvm") ? "interpreter" : name;
        run(PROGRAM, 4);
        assertEquals(RESULT, run(PROGRAM, 4));
        assertCounts(0, 1, 0);
    }

    @Test
    void afterAnUnrelatedEditItIsFoundByItsIrAndStoredUnderItsOwnKey() throws Throwable {
        String edited = "\n\n" + PROGRAM.replace("// more of Program", "static int unrelated() { return 1; }");
        assertEquals(RESULT, run(edited, 4));
        assertCounts(0, 1, 1);
        assertEquals(RESULT, run(edited, 4));
        assertCounts(0, 1, 0);
    }

    @Test
    void anEditOfAnyCodeThatItReachesIsAMiss() throws Throwable {
        Map<List<String>, Integer> edits = Map.of(
                List.of("return i + 1;", "return i + 2;"), 22,
                List.of("x * SCALE", "x + SCALE"), 20,
                List.of("/* more of Polygon */", "int corners() { return 4; }"), 23,
                List.of("new Square()", "new Shape() { int corners() { return 6; } }"), 25);
        for (var edit : edits.entrySet()) {
            assertEquals(
                    edit.getValue(),
                    run(PROGRAM.replace(edit.getKey().get(0), edit.getKey().get(1)), 4)
                            .getFirst());
            assertCounts(1, 0, 1);
        }
        assertEquals(RESULT, run(PROGRAM.replace("LEFT, RIGHT", "RIGHT, LEFT"), 4));
    }

    @Test
    void aFoldedConstantWithAnotherValueIsAMissThoughNoClassHasChanged() throws Throwable {
        for (var change : Map.of("scale", 18, "table", 16, "times", 38).entrySet()) {
            System.setProperty("gatun.test." + change.getKey(), "2");
            try {
                assertEquals(change.getValue(), run(PROGRAM, 4).getFirst());
                assertCounts(1, 0, 1);
                assertEquals(change.getValue(), run(PROGRAM, 4).getFirst());
                assertCounts(0, 1, 0);
            } finally {
                System.clearProperty("gatun.test." + change.getKey());
            }
        }
        assertEquals(RESULT, run(PROGRAM, 4));
        assertCounts(0, 1, 0);
    }

    @Test
    void anOptionIsAMiss() throws Throwable {
        for (KernelOption option : KernelOption.values()) {
            assertEquals(RESULT, run(PROGRAM, 4, option));
            assertCounts(1, 0, 1);
        }
    }

    @Test
    void aRestoredKernelIsLiftedForANewVariantAndForAFault() throws Throwable {
        for (int process = 0; process < 2; process++) {
            var fault = assertThrows(ArrayIndexOutOfBoundsException.class, () -> run(PROGRAM, 5));
            assertEquals("Index 4 out of bounds for length 4", fault.getMessage());
            assertEquals(14, fault.getStackTrace()[0].getLineNumber());
            assertCounts(1 - process, process, 1 - process);
        }
    }

    @Test
    void entriesThatMakeNoSenseAreMisses() throws Throwable {
        Map<List<Object>, byte[]> sound = new HashMap<>(store.entries);
        for (int length : new int[] {0, 3}) {
            sound.forEach((key, content) -> store.entries.put(key, Arrays.copyOf(content, length)));
            assertEquals(RESULT, run(PROGRAM, 4));
            assertEquals(1, counts.compiled());
        }
    }
}
