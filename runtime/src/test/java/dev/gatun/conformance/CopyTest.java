package dev.gatun.conformance;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** The JDK's methods that fill, copy and compare arrays and objects. */
class CopyTest extends DeviceSuite {
    private enum Side {
        LEFT,
        MIDDLE,
        RIGHT
    }

    private record Point(float x, long y, boolean seen) {}

    private record Line(Point from, Point to, Double length) {}

    private static final class Counter implements Cloneable {
        int count;

        Counter copy() throws CloneNotSupportedException {
            return (Counter) super.clone();
        }
    }

    private static final int[] PRIMES = {2, 3, 5, 7};

    @Test
    void arraysAreFilledWhollyOrInPart() {
        float[] cells = new float[4 * N];
        byte[][] rows = new byte[N][5];
        same(i -> {
            long[] own = new long[3];
            Arrays.fill(own, i);
            Arrays.fill(cells, 4 * i, 4 * i + i % 5, (float) own[i % 3]);
            Arrays.fill(rows[i], (byte) i);
        });
        faults(N, i -> Arrays.fill(cells, 4 * i + 1, 4 * i + 5, -1));
        faults(N, i -> Arrays.fill(rows[i], 2, i % 5, (byte) 1));
    }

    @Test
    void arraycopyMovesOverlappingPartsEitherWay() {
        int[] cells = any.ints(8 * N);
        int[][] rows = new int[N][6];
        same(i -> {
            System.arraycopy(cells, 8 * i + i % 4, cells, 8 * i + i / 4 % 4, i % 6);
            int[] own = new int[6];
            System.arraycopy(cells, 8 * i, own, 1, 4);
            System.arraycopy(own, 0, own, i % 3, 4);
            System.arraycopy(own, 0, rows[i], 0, own.length);
        });
        Point[] points = {new Point(1, 2, true), new Point(3, 4, false)};
        same(i -> {
            Object[] own = new Object[3];
            System.arraycopy(points, 0, own, i % 2, 2);
            cells[i] = own[2] instanceof Point point ? (int) point.y() : -1;
        });
    }

    @Test
    @SuppressWarnings("SuspiciousSystemArraycopy")
    void arraycopyThrowsWhatTheJvmDoesAndCopiesNothing() {
        short[] from = any.shorts(5);
        short[][] to = new short[1][4];
        for (int[] a :
                new int[][] {{-1, 0, 1}, {0, -2, 1}, {0, 0, -3}, {2, 0, 4}, {0, 1, 4}, {2, 2, Integer.MAX_VALUE}})
            faults(1, i -> System.arraycopy(from, a[0], to[i], a[1], a[2]));
        float[] floats = new float[4];
        faults(1, i -> System.arraycopy(from, 0, floats, 0, i));
        faults(1, i -> System.arraycopy(from, 0, to, 0, i));
        faults(1, i -> System.arraycopy(Side.LEFT, 0, from, 0, i));
        faults(1, i -> System.arraycopy(from, 0, null, 0, i));
    }

    @Test
    void aCopyIsIndependentOfItsOriginal() {
        int[] captured = {4, 5, 6};
        int[] out = new int[N];
        same(i -> {
            int[] own = {i, 1, 2};
            int[] twin = own.clone();
            int[] primes = PRIMES.clone();
            int[] longer = Arrays.copyOf(captured, 5);
            int[] part = Arrays.copyOfRange(own, 1, 4);
            twin[i % 3] = 77;
            primes[i % 4] = 0;
            longer[i % 5]++;
            for (int k = 0; k < 3; k++) out[i] = 7 * out[i] + own[k] + twin[k] + primes[k] + longer[k + 2] + part[k];
        });
        same(i -> out[i] = countApart(i));
        int[] triples = any.ints(3 * N - 1);
        same(i -> out[i] = Arrays.copyOfRange(triples, 3 * i, 3 * i + 3)[i % 4 % 3]);
    }

    private static int countApart(int i) {
        Counter counter = new Counter();
        counter.count = i;
        Counter twin = copyOf(counter);
        twin.count *= 3;
        return counter.count - twin.count;
    }

    @SuppressWarnings("unchecked")
    private static <E extends Exception> Counter copyOf(Counter counter) throws E {
        return ((Copier<E>) (Copier<CloneNotSupportedException>) Counter::copy).copy(counter);
    }

    private interface Copier<E extends Exception> {
        Counter copy(Counter counter) throws E;
    }

    @Test
    void anEnumListsItsConstants() {
        int[] out = new int[N];
        same(i -> {
            Side own = Side.values()[i % Side.values().length];
            for (Side side : Side.values()) out[i] = 3 * out[i] + (side == own ? 1 : side.compareTo(own));
        });
        faults(N, i -> out[i] = Side.values()[i].compareTo(Side.RIGHT));
    }

    @Test
    void recordsAreComparedAndHashedByTheirComponents() {
        float[] x = {0f, -0f, Float.NaN, 1};
        Line captured = new Line(new Point(Float.NaN, 1, true), null, 2.0);
        int[] out = new int[N];
        same(i -> {
            Point point = new Point(x[i % 4], i % 3, i % 5 > 0);
            Line line = new Line(point, i % 7 == 0 ? point : null, 2.0);
            Object other = i % 11 == 0 ? null : i % 11 == 1 ? line : new Point(x[i / 4 % 4], 1, true);
            out[i] = 4 * line.hashCode() + (line.equals(captured) ? 1 : 0) + (point.equals(other) ? 2 : 0);
        });
    }
}
