import dev.gatun.Device;
import dev.gatun.FloatArray;
import dev.gatun.Grid;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Multiplies two square matrices in tiles that a group keeps in shared memory, and compares with plain Java.
 *
 * <p>Usage: {@code gatun run examples/MatrixProduct.java [SIZE]}.
 */
public class MatrixProduct {
    /** A group computes TILE x TILE elements of the product. */
    private static final int TILE = 32;

    /** Each item computes this many of them, one above another, so that it uses each value of b several times. */
    private static final int ROWS = 8;

    public static void main(String[] args) {
        int n = (int) Argument.count(args, "MatrixProduct.java [SIZE]", 500, 8192);
        float[] a = random(n * n, 1);
        float[] b = random(n * n, 2);

        float[] product;
        try (Device device = Device.best();
                FloatArray left = device.floats(a);
                FloatArray right = device.floats(b);
                FloatArray result = device.floats(a.length)) {
            System.out.printf("matrices %d x %d%n", n, n);
            System.out.printf("device   %s%n", device.info());
            // The first launch compiles.
            multiply(device, n, left, right, result);
            long start = System.nanoTime();
            multiply(device, n, left, right, result);
            double nanos = (double) (System.nanoTime() - start);
            System.out.printf("gatun    %.3f ms, %.1f GFLOP/s%n", nanos / 1e6, 2.0 * n * n * n / nanos);
            product = result.toArray();
        }

        // Both add in the same order, so even the rounding is the same.
        if (!Arrays.equals(product, multiplyInJava(n, a, b))) {
            throw new AssertionError("the results differ");
        }
        System.out.println("results  equal");
    }

    static void multiply(Device device, int n, FloatArray a, FloatArray b, FloatArray c) {
        int tiles = Math.ceilDiv(n, TILE);
        device.launch(Grid.of(tiles, tiles, TILE, TILE / ROWS), item -> {
            float[] tileOfA = item.sharedFloats(TILE * TILE);
            float[] tileOfB = item.sharedFloats(TILE * TILE);
            int x = item.localX();
            int firstY = item.localY() * ROWS;
            int top = item.groupY() * TILE;
            int column = item.globalX();
            float[] sums = new float[ROWS];

            for (int from = 0; from < n; from += TILE) {
                for (int r = 0; r < ROWS; r++) {
                    int y = firstY + r;
                    tileOfA[y * TILE + x] = elementOrZero(a, n, top + y, from + x);
                    tileOfB[y * TILE + x] = elementOrZero(b, n, from + y, column);
                }
                item.barrier(); // The tiles are whole.
                for (int k = 0; k < TILE; k++) {
                    float factor = tileOfB[k * TILE + x];
                    for (int r = 0; r < ROWS; r++) {
                        sums[r] = Math.fma(tileOfA[(firstY + r) * TILE + k], factor, sums[r]);
                    }
                }
                item.barrier(); // No item still reads them.
            }

            for (int r = 0; r < ROWS; r++) {
                int row = top + firstY + r;
                if (row < n && column < n) {
                    c.set(row * n + column, sums[r]);
                }
            }
        });
    }

    static float elementOrZero(FloatArray matrix, int n, int row, int column) {
        return row < n && column < n ? matrix.get(row * n + column) : 0;
    }

    private static float[] multiplyInJava(int n, float[] a, float[] b) {
        float[] c = new float[n * n];
        IntStream.range(0, n).parallel().forEach(row -> {
            for (int k = 0; k < n; k++) {
                for (int column = 0; column < n; column++) {
                    c[row * n + column] = Math.fma(a[row * n + k], b[k * n + column], c[row * n + column]);
                }
            }
        });
        return c;
    }

    private static float[] random(int length, long seed) {
        var random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        return values;
    }
}
