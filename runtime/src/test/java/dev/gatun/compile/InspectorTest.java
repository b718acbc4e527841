package dev.gatun.compile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Atomics;
import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import dev.gatun.GroupKernel;
import dev.gatun.IndexKernel;
import dev.gatun.KernelCompileException;
import dev.gatun.KernelOption;
import dev.gatun.compile.KernelReport.Access;
import dev.gatun.compile.KernelReport.Access.Pattern;
import dev.gatun.compile.KernelReport.Check;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The launches run on {@code jvm}, so these tests pass on any machine. */
class InspectorTest {
    private static final int N = 40;

    private final Device device = Device.open("jvm");

    @AfterEach
    void close() {
        device.close();
    }

    private static int line() {
        return StackWalker.getInstance()
                .walk(frames -> frames.skip(1).findFirst())
                .orElseThrow()
                .getLineNumber();
    }

    private KernelReport only(Target target, Runnable work) {
        List<KernelReport> reports = Inspector.inspect(device, target, work);
        assertEquals(1, reports.size(), reports::toString);
        return reports.getFirst();
    }

    private static Map<String, Pattern> patterns(KernelReport report) {
        return report.accesses().stream()
                .collect(Collectors.toMap(access -> access.kind() + " " + access.array(), Access::pattern));
    }

    @ParameterizedTest
    @EnumSource
    void eachAccessHasItsArrayAndPattern(Target target) {
        int[] same = {3};
        int[] order = IntStream.range(0, N).map(i -> N - 1 - i).toArray();
        int[] table = IntStream.range(0, N).toArray();
        int[] edge = new int[N];
        int[] out = new int[N];
        KernelReport report = only(
                target,
                () -> device.forEach(N, i -> out[order[i]] = same[0] * table[order[i]] + edge[Math.max(i - 1, 0)]));
        assertEquals(
                Map.of(
                        "LOAD same", Pattern.UNIFORM,
                        "LOAD order", Pattern.CONSECUTIVE,
                        "LOAD edge", Pattern.TESTED,
                        "LOAD table", Pattern.SCATTERED,
                        "STORE out", Pattern.SCATTERED),
                patterns(report));
        assertEquals(target, report.target());
        assertEquals(3 * (N - 1), out[N - 1], "the launch still runs");
        assertTrue(report.toString().contains("gathers from table"), report::toString);
        assertTrue(report.toString().contains("scatters to out"), report::toString);
    }

    private static final int DIVISION_LINE = line() + 3;

    private static int share(int total, int parts) {
        return Math.floorDiv(total, parts);
    }

    @Test
    void aCheckNamesTheUsersLineAndTheCallsToIt() {
        int[] parts = new int[N];
        Arrays.fill(parts, 2);
        int launchLine = line() + 1;
        KernelReport report = only(Target.AVX2, () -> device.forEach(N, i -> parts[i] = share(i, parts[i])));
        Check check = report.checks().getFirst();
        assertEquals(List.of(Check.Kind.DIVISOR), kinds(report));
        assertEquals(
                List.of(DIVISION_LINE, launchLine),
                check.frames().stream().map(StackTraceElement::getLineNumber).toList());
        assertEquals("InspectorTest.java:" + DIVISION_LINE + ": checks a divisor", check.toString());
        assertEquals(launchLine, report.start().orElseThrow().getLineNumber());
    }

    private static List<Check.Kind> kinds(KernelReport report) {
        return report.checks().stream().map(Check::kind).toList();
    }

    @Test
    void aThrowIsACheck() {
        int[] values = new int[N];
        IndexKernel kernel = i -> {
            if (values[i] < 0) throw new IllegalArgumentException("negative");
        };
        assertEquals(List.of(Check.Kind.THROW), kinds(only(Target.CUDA, () -> device.forEach(N, kernel))));
    }

    @Test
    void eachVariantIsReportedOnceWithTheChecksThatItsArgumentsLeave() {
        float[] x = new float[N];
        IndexKernel kernel = i -> x[i] += 1;
        List<KernelReport> reports = Inspector.inspect(device, Target.AVX2, () -> {
            device.forEach(0, kernel);
            device.forEach(N, kernel);
            device.forEach(N - 1, kernel);
            assertThrows(ArrayIndexOutOfBoundsException.class, () -> device.forEach(N + 1, kernel));
        });
        assertEquals(
                List.of(List.of(), List.of(Check.Kind.INDEX)),
                reports.stream().map(InspectorTest::kinds).toList());
    }

    @ParameterizedTest
    @CsvSource({"AVX2, vsqrtps ymm", "AVX512, vsqrtps zmm", "CUDA, sqrt.rn.f32", "ZE, %std sqrt"})
    void theCodeIsTheTargetsAndNamesJavaLines(Target target, String instruction) {
        try (FloatArray x = device.floats(N)) {
            String place = "InspectorTest.java:" + (line() + 1);
            KernelReport report = only(target, () -> device.forEach(N, i -> x.set(i, (float) Math.sqrt(x.get(i)))));
            assertTrue(report.code().contains(instruction), report::code);
            assertTrue(report.code().contains(place), report::code);
            assertTrue(report.ir().contains("// " + place) && report.ir().contains("sqrt"), report::ir);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"AVX2", "AVX512"})
    void theListingHasGathersOnlyWhereTheReportDoes(Target target) {
        int[] x = new int[2 * N];
        int[] y = new int[N];
        assertFalse(only(target, () -> device.forEach(N, i -> y[i] = x[i + 1]))
                .code()
                .contains("gather"));
        KernelReport strided = only(target, () -> device.forEach(N, i -> y[i] = x[2 * i]));
        assertEquals(Pattern.SCATTERED, patterns(strided).get("LOAD x"));
        assertTrue(strided.code().contains("gather"), strided::code);
    }

    @ParameterizedTest
    @EnumSource
    void aRowOfEightItemsIsConsecutiveOnlyWhereItFillsASubgroup(Target target) {
        int[] x = IntStream.range(0, 64).toArray();
        int[] total = new int[1];
        GroupKernel kernel = item -> {
            int[] tile = item.sharedInts(64);
            Atomics.add(tile, item.localIndex(), 1);
            item.barrier();
            Atomics.add(total, 0, tile[item.localIndex()] + x[item.localY() * 3 + item.localX()]);
        };
        KernelReport report = only(target, () -> device.launch(Grid.of(1, 1, 8, 8), kernel));
        Map<String, Pattern> patterns = patterns(report);
        assertEquals(Pattern.CONSECUTIVE, patterns.get("ATOMIC a shared array"));
        assertEquals(Pattern.UNIFORM, patterns.get("ATOMIC total"));
        assertEquals(target == Target.AVX2, patterns.get("LOAD x") == Pattern.CONSECUTIVE, report::toString);
    }

    @Test
    void aLoopOverWholeTilesNeedsNoCheck() {
        int[] x = new int[N];
        int[] sums = new int[8];
        IndexKernel kernel = i -> {
            for (int from = 0; from < x.length; from += sums.length) sums[i] += x[from + i];
        };
        assertEquals(List.of(), kinds(only(Target.CUDA, () -> device.forEach(sums.length, kernel))));
    }

    @Test
    void optionsShowInTheReport() {
        int[] order = new int[N];
        float[] x = new float[N];
        float[] y = new float[N];
        IndexKernel kernel = i -> y[i] += y[i] * x[order[i]];
        KernelReport plain = only(Target.CUDA, () -> device.forEach(N, kernel));
        KernelReport loose = only(
                Target.CUDA, () -> device.forEach(N, kernel, KernelOption.FAST_MATH, KernelOption.UNCHECKED_INDEXING));
        assertEquals(List.of(Check.Kind.INDEX), kinds(plain));
        assertEquals(List.of(), kinds(loose));
        assertFalse(plain.code().contains("fma."), plain::code);
        assertTrue(loose.code().contains("fma."), loose::code);
    }

    @Test
    void aKernelThatTheTargetRefusesIsRefusedOnJvmOnlyWhileInspected() {
        List<Integer> seen = new CopyOnWriteArrayList<>();
        IndexKernel kernel = seen::add;
        assertThrows(
                KernelCompileException.class,
                () -> Inspector.inspect(device, Target.CUDA, () -> device.forEach(1, kernel)));
        assertEquals(List.of(), seen);
        device.forEach(1, kernel);
        assertEquals(List.of(0), seen);
    }

    @Test
    void inspectSeesEveryThreadButOnlyItsDevice() {
        int[] mine = new int[N];
        int[] theirs = new int[N];
        try (Device other = Device.open("jvm")) {
            KernelReport report = only(Target.AVX2, () -> {
                other.forEach(N, i -> theirs[i] = i);
                CompletableFuture.runAsync(() -> device.forEach(N, i -> mine[i] = i))
                        .join();
            });
            assertEquals(Set.of("STORE mine"), patterns(report).keySet());
        }
    }

    @Test
    void watchAllReportsUntilItIsClosed() {
        List<KernelReport> reports = new CopyOnWriteArrayList<>();
        try (var _ = Inspector.watchAll(Target.CUDA, reports::add);
                Device opened = Device.open("jvm")) {
            opened.forEach(2, 2, (_, _) -> {});
        }
        device.forEach(1, _ -> {});
        assertEquals(1, reports.size());
        assertEquals(Optional.empty(), reports.getFirst().start());
    }
}
