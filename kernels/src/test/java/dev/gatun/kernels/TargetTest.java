package dev.gatun.kernels;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import dev.gatun.Recording;
import dev.gatun.ShortArray;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Streams, recordings, slices and misuse. */
class TargetTest extends LibrarySuite {
    private static void work(LaunchTarget target, IntArray values, IntArray sum, LongArray index) {
        Randoms.uniform(target, values, 5, 0);
        Sorts.sort(target, values);
        Scans.inclusiveSum(target, values);
        Reductions.sum(target, values, sum);
        Extremes.argMax(target, values, index);
    }

    @Test
    void aStreamAndARecordingGiveWhatPlainJavaDoesOnASlice() {
        int n = 70_001;
        int[] expected = IntStream.range(0, n)
                .map(k -> Randoms.uniformInt(5, k))
                .sorted()
                .toArray();
        Arrays.parallelPrefix(expected, Integer::sum);
        try (DeviceStream stream = device.newStream();
                IntArray whole = device.ints(n + 2);
                IntArray sum = device.ints(1);
                LongArray index = device.longs(1)) {
            IntArray values = whole.slice(1, n);
            try (Recording recording = device.record(into -> work(into, values, sum, index))) {
                for (int round = 0; round < 3; round++) {
                    stream.fill(sum, 0);
                    if (round == 0) work(stream, values, sum, index);
                    else stream.replay(recording);
                    stream.sync();
                    assertArrayEquals(expected, values.toArray());
                    assertEquals(Arrays.stream(expected).sum(), sum.get(0));
                    assertEquals(Arrays.stream(expected).max().orElseThrow(), expected[(int) index.get(0)]);
                }
            }
            assertEquals(List.of(0, 0), List.of(whole.get(0), whole.get(n + 1)));
        }
        assertEquals(0, device.memoryUsage().arrays());
    }

    private static void refused(String part, Runnable call) {
        String message = assertThrows(IllegalArgumentException.class, call::run).getMessage();
        assertTrue(message.contains(part), message);
    }

    @Test
    void misuseIsRefusedBeforeAnythingIsWritten() {
        try (IntArray ints = device.ints(new int[] {3, 2, 1, 0});
                FloatArray floats = device.floats(4);
                ShortArray shorts = device.shorts(4);
                Device other = Device.open("jvm");
                IntArray foreign = other.ints(4)) {
            refused("must have 4 elements", () -> Sorts.sortPairs(device, ints, floats.slice(0, 3)));
            refused("must not overlap", () -> Sorts.sortPairs(device, ints.slice(0, 2), ints.slice(1, 2)));
            refused("does not hold ints", () -> Sorts.sortPairs(device, ints, shorts));
            refused("not of the open device", () -> Sorts.sortPairs(device, ints, foreign));
            refused("different types", () -> Reductions.sum(device, ints, floats.slice(0, 1)));
            refused("must have 1 elements", () -> Reductions.sum(device, ints, ints));
            refused("must not overlap", () -> Histograms.count(device, ints, ints));
            refused("no room", () -> Selections.select(device, ints, x -> true, ints.slice(0, 1)));
            refused(
                    "A, of 2 x 3, must have 6",
                    () -> Matrices.multiply(device, Product.of(2, 2, 3), floats, floats, floats));
            refused("must not overlap", () -> Matrices.multiply(device, Product.of(2, 2, 2), floats, floats, floats));
            refused("-2 x -2", () -> Matrices.transpose(device, -2, -2, ints, ints));
            refused(
                    "must not overlap",
                    () -> Matrices.softmaxRows(device, 1, 3, floats.slice(0, 3), floats.slice(1, 3)));
            refused("-1 rows", () -> Product.of(-1, 1, 1));
            int[] twice = {2, 1};
            refused("must not overlap", () -> Sorts.sortPairs(device, twice, twice));
            IntArray closed = device.ints(0);
            closed.close();
            assertThrows(IllegalStateException.class, () -> Scans.inclusiveSum(device, closed));
            assertArrayEquals(new int[] {3, 2, 1, 0}, ints.toArray());
        }
    }
}
