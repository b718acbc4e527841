package dev.gatun.random;

import dev.gatun.IndexKernel;
import dev.gatun.TestDevices;
import dev.gatun.conformance.Concurrently;
import dev.gatun.conformance.DeviceSuite;
import dev.gatun.conformance.Launch;
import dev.gatun.conformance.Oracle;
import dev.gatun.conformance.Samples;
import dev.gatun.conformance.SourceLoader;
import java.lang.reflect.Method;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Tests the analysis that drops index checks. A random index is run against an array that holds exactly the indexes that
 * occur, and then against arrays that lack the first or the last: a range that is one too narrow loses a fault.
 */
class RandomIndexTest extends DeviceSuite {
    private static final int BATCH = 20;
    private static final int LAUNCHES = 12;
    private static final int LONGEST_ARRAY = 5000;
    private static final Pattern HOLE = Pattern.compile("#");

    private static final List<String> OPERATIONS = List.of(
            "# + #",
            "# - #",
            "# * #",
            "-#",
            "~#",
            "# / 3",
            "# / -2",
            "# / (u | 1)",
            "# / (j & 3 | 1)",
            "# % 5",
            "# % (v | 1)",
            "# % (i + 1)",
            "# & #",
            "# & 7",
            "# | #",
            "# ^ #",
            "# << 2",
            "# << #",
            "# >> 1",
            "# >> #",
            "# >>> 28",
            "# >>> #",
            "Math.min(#, #)",
            "Math.max(#, #)",
            "Math.abs(#)",
            "Math.floorMod(#, 6)",
            "Math.floorDiv(#, 4)",
            "Math.clamp(#, -2, 9)",
            "(byte) #",
            "(char) #",
            "(short) (# << 12)",
            "(int) ((long) # * # + #)",
            "(int) (((long) # << 31) >> 30)",
            "(int) (# * 0.5f)",
            "# < # ? # : #",
            "Integer.bitCount(#)",
            "Integer.numberOfLeadingZeros(#)");

    private static final List<String> LOOPS = List.of(
            "for (int j = 0; j < 1; j++)",
            "for (int j = 0; j < (u & 7); j++)",
            "for (int j = u % 4; j <= v % 8; j++)",
            "for (int j = i; j < i + 3; j++)",
            "for (int j = 0; j < i; j += 3)",
            "for (int j = v % 9; j > u % 3; j -= 2)",
            "for (int j = u % 5; j <= v % 16; j += 4)",
            "for (int j = i & 1; j < (v & 31); j += 2 + (u & 3))",
            "for (int j = ~u, trip = 0; trip < 4 && j < ~v; j += 5, trip++)",
            "for (int j = i; j >= 0; j--)",
            "for (int j = 1; j < 20; j *= 2)",
            "for (int j = u, trip = 0; trip < 3 && j <= u + 2; j++, trip++)",
            "for (int j = 0; j != (v & 3); j++)");

    @TestFactory
    Stream<DynamicTest> anIndexJustOutsideItsArrayAlwaysFaults() {
        long first = Long.getLong("gatun.test.seed", 0);
        int batches = Math.ceilDiv(FULL ? 25 : 5, TestDevices.thinning(deviceName));
        return Concurrently.run(LongStream.range(0, batches).mapToObj(k -> batch(first + k * BATCH)));
    }

    private DynamicTest batch(long first) {
        return DynamicTest.dynamicTest("seeds from " + first + " on " + deviceName, () -> {
            SourceLoader loader = new SourceLoader(LongStream.range(first, first + BATCH)
                    .boxed()
                    .collect(Collectors.toMap(KernelSource::className, RandomIndexTest::source)));
            for (long seed = first; seed < first + BATCH; seed++) check(loader, seed);
        });
    }

    private void check(SourceLoader loader, long seed) throws ClassNotFoundException {
        Method survey = loader.method(KernelSource.className(seed), "survey");
        Method kernel = loader.method(KernelSource.className(seed), "kernel");
        Samples any = new Samples(seed);
        for (int launch = 0; launch < LAUNCHES; launch++) {
            int n = any.between(1, 20), u = operand(any), v = operand(any);
            IntSummaryStatistics indexes = new IntSummaryStatistics();
            for (int i = 0; i < n; i++) SourceLoader.call(survey, i, u, v, indexes);
            int span = Math.clamp((long) indexes.getMax() - indexes.getMin() + 1, 1, LONGEST_ARRAY);
            int[][] placings = {{span, 0}, {span - 1, 0}, {span - 1, 1}};
            for (int[] placing : placings) {
                int length = placing[0], origin = indexes.getMin() + placing[1];
                Object body = SourceLoader.call(kernel, any.ints(length), any.ints(n), u, v, origin);
                try {
                    Oracle.check(device, Launch.of(n, (IndexKernel) body));
                } catch (AssertionError e) {
                    throw new AssertionError(
                            "seed %d, n = %d, u = %d, v = %d, origin = %d, length = %d: %s\n%s"
                                    .formatted(seed, n, u, v, origin, length, e.getMessage(), source(seed)),
                            e);
                }
            }
        }
    }

    private static int operand(Samples any) {
        int extreme = any.between(0, 5) == 0 ? Integer.MIN_VALUE : 0;
        return extreme + any.between(-8, 12);
    }

    private static String source(long seed) {
        Dice dice = new Dice(seed);
        String subject = index(dice, dice.below(2));
        String guard = subject + dice.pick(" < ", " <= ", " > ", " >= ", " == ", " != ") + index(dice, dice.below(2));
        String head = dice.pick(LOOPS) + (dice.oneIn(2) ? "" : " if (" + guard + ")");
        String index = dice.oneIn(4) ? subject : index(dice, 1 + dice.below(2));
        return """
                public final class %s {
                    public static dev.gatun.IndexKernel kernel(int[] in, int[] out, int u, int v, int origin) {
                        return i -> { %s out[i] += in[%s - origin]; };
                    }

                    public static void survey(int i, int u, int v, java.util.IntSummaryStatistics indexes) {
                        %2$s indexes.accept(%3$s);
                    }
                }
                """.formatted(KernelSource.className(seed), head, index);
    }

    private static String index(Dice dice, int depth) {
        if (depth == 0) return dice.pick("i", "i", "j", "j", "u", "v", "(i + u)", "(v - i)", "3", "(-2)");
        return "(" + HOLE.matcher(dice.pick(OPERATIONS)).replaceAll(_ -> index(dice, dice.below(depth))) + ")";
    }
}
