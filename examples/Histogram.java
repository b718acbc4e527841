import dev.gatun.Atomics;
import dev.gatun.Device;
import dev.gatun.Grid;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Counts the bytes of a file with atomics, and compares with plain Java.
 *
 * <p>Usage: {@code gatun run examples/Histogram.java [FILE]}. Without a file it counts random bytes.
 */
public class Histogram {
    private static final int BINS = 256;
    private static final int BYTES_PER_GROUP = 64 * 1024;
    private static final long MOST_BYTES = 1L << 30;
    private static final int BINS_PER_BAR = 16;
    private static final int LONGEST_BAR = 50;

    public static void main(String[] args) {
        if (args.length > 1) {
            throw badInput("usage: gatun run examples/Histogram.java [FILE]");
        }
        byte[] data = args.length == 0 ? bellCurve(1 << 22) : read(Path.of(args[0]));

        int[] counts;
        try (Device device = Device.best()) {
            System.out.printf("bytes    %d%n", data.length);
            System.out.printf("device   %s%n", device.info());
            counts = count(device, data);
        }
        draw(counts);

        int[] expected = new int[BINS];
        for (byte value : data) {
            expected[value & 0xff]++;
        }
        if (!Arrays.equals(counts, expected)) {
            throw new AssertionError("the results differ");
        }
        System.out.println("results  equal");
    }

    /** Each group counts its part in shared memory, where atomics are cheap, and then adds each bin to the total once. */
    static int[] count(Device device, byte[] data) {
        int[] counts = new int[BINS];
        device.launch(Grid.of(Math.ceilDiv(data.length, BYTES_PER_GROUP), BINS), item -> {
            int[] bins = item.sharedInts(BINS);
            int start = item.groupX() * BYTES_PER_GROUP;
            int end = Math.min(start + BYTES_PER_GROUP, data.length);
            for (int i = start + item.localX(); i < end; i += BINS) {
                Atomics.add(bins, data[i] & 0xff, 1);
            }
            item.barrier();
            Atomics.add(counts, item.localX(), bins[item.localX()]);
        });
        return counts;
    }

    private static void draw(int[] counts) {
        long[] bars = new long[BINS / BINS_PER_BAR];
        for (int bin = 0; bin < BINS; bin++) {
            bars[bin / BINS_PER_BAR] += counts[bin];
        }
        long most = Math.max(1, Arrays.stream(bars).max().orElseThrow());
        for (int bar = 0; bar < bars.length; bar++) {
            String stars = "*".repeat((int) (bars[bar] * LONGEST_BAR / most));
            int first = bar * BINS_PER_BAR;
            System.out.printf("%02x-%02x %10d %s%n", first, first + BINS_PER_BAR - 1, bars[bar], stars);
        }
    }

    private static byte[] bellCurve(int length) {
        var random = new SplittableRandom(1);
        byte[] data = new byte[length];
        for (int i = 0; i < length; i++) {
            data[i] = (byte) Math.clamp(Math.round(random.nextGaussian(127.5, 35)), 0, 255);
        }
        return data;
    }

    private static byte[] read(Path file) {
        if (!Files.isRegularFile(file)) {
            throw badInput(file + (Files.exists(file) ? ": this is not a plain file" : ": no such file"));
        }
        try {
            if (Files.size(file) > MOST_BYTES) {
                throw badInput(file + ": this example reads at most 1 GiB");
            }
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw badInput(file + ": cannot be read: " + e);
        }
    }

    /** Does not return; callers throw its result so that the compiler knows. */
    private static Error badInput(String message) {
        System.err.println(message);
        System.exit(2);
        return new AssertionError();
    }
}
