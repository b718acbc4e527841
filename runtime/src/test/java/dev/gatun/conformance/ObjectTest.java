package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntSupplier;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Objects, arrays, lambdas and messages that an item makes for itself. */
class ObjectTest extends DeviceSuite {
    private sealed interface Shape {
        default int sides() {
            return 0;
        }
    }

    private record Circle(float radius) implements Shape {}

    private record Box(Vec low, Vec high) implements Shape {
        @Override
        public int sides() {
            return 4;
        }
    }

    private enum Mark implements Shape {
        DOT,
        CROSS {
            @Override
            public int sides() {
                return 2;
            }
        },
        STAR
    }

    private record Vec(float x, long y) {
        Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y);
        }
    }

    private static class Tally {
        int count;
        Vec last;

        void add(int value) {
            count += value;
            last = new Vec(value, count);
        }
    }

    private static final class DoubleTally extends Tally {
        @Override
        void add(int value) {
            super.add(2 * value);
        }
    }

    private static Shape shape(int i) {
        return switch (i % 6) {
            case 0 -> new Circle(i);
            case 1 -> new Box(new Vec(i, 1), new Vec(2, i));
            case 2 -> Mark.CROSS;
            case 3 -> i > 100 ? Mark.DOT : Mark.STAR;
            case 4 -> new Circle(-0.5f);
            default -> null;
        };
    }

    @Test
    void recordsAreCarriedAroundLoops() {
        float[] out = new float[N];
        same(i -> {
            Vec previous = new Vec(0, 1);
            Vec current = new Vec(1, i);
            Box best = null;
            for (int k = 0; k < i % 9; k++) {
                Vec next = current.plus(previous);
                previous = current;
                current = next;
                for (int n = 0; n < k; n++) {
                    if ((n + i) % 4 == 0)
                        best = new Box(
                                current, best == null ? previous : best.low().plus(next));
                }
            }
            out[i] = current.x()
                    + previous.y()
                    + (best == null ? 0.5f : best.high().x() * best.low().y());
        });
    }

    @Test
    @SuppressWarnings("ReferenceEquality")
    void recordsKeepTheirIdentityWherePathsJoin() {
        Vec captured = new Vec(1, 1);
        int[] out = new int[N];
        same(i -> {
            Vec first = new Vec(1, 1);
            Vec chosen = i % 3 == 0 ? first : i % 3 == 1 ? captured : new Vec(1, 1);
            for (int k = 0; k < i % 2; k++) chosen = chosen == first ? captured : first;
            out[i] = (chosen == first ? 1 : 0) + (chosen == captured ? 2 : 0);
        });
    }

    private static final class Loop {
        final Loop next;
        final int value;

        Loop(Loop other, int value) {
            Loop chosen = value % 2 == 0 ? this : other;
            this.next = chosen;
            this.value = value;
        }
    }

    @Test
    void anObjectThatIsChosenWhileItIsConstructedIsSeenWhole() {
        int[] out = new int[N];
        same(i -> out[i] = new Loop(new Loop(null, 4), i).next.next.value);
    }

    @Test
    void aMutableObjectIsSeenThroughEveryReferenceToIt() {
        long[] out = new long[N];
        same(i -> {
            Tally even = new Tally();
            Tally odd = i % 3 == 0 ? even : new DoubleTally();
            for (int k = 0; k < i % 7; k++) (k % 2 == 0 ? even : odd).add(k + i);
            out[i] = even.count * 1000L + odd.count + (odd.last == null ? 0 : odd.last.y()) + (odd == even ? 7 : 0);
        });
    }

    @Test
    void aMutableObjectMayPassToTheNextIterationThroughOneReference() {
        int[] out = new int[N];
        same(i -> {
            Tally tally = new Tally();
            for (int k = 0; k < i % 11; k++) {
                if (tally.count > 20) tally = k % 2 == 0 ? new Tally() : new DoubleTally();
                tally.add(k * k);
            }
            out[i] = tally.count + 1;
        });
    }

    @Test
    void patternsChooseAmongSealedTypesAndEnumConstants() {
        float[] out = new float[N];
        same(i -> out[i] = switch (shape(i)) {
            case null -> -1;
            case Circle(float radius) when radius > 50 -> radius;
            case Circle circle -> 2 * circle.radius();
            case Box(Vec(float x, var _), Vec high) -> x + high.y();
            case Mark.DOT -> 3;
            case Mark mark -> mark.sides() + 0.25f;
        });
        same(i -> out[i] = shape(i) instanceof Box(var low, var _) ? low.x() : 1);
        assertInstanceOf(NullPointerException.class, faults(N, i -> out[i] = shape(i).sides() + 9));
    }

    @Test
    void aSwitchOnAnEnumFollowsEachLaunchAndEachItem() {
        int[] out = new int[N];
        for (Mark mark : Mark.values()) {
            Arrays.fill(out, 0);
            same(i -> out[i] = switch (i % 3 == 0 ? mark : i % 3 == 1 ? Mark.STAR : Mark.CROSS) {
                case DOT -> 1;
                case CROSS -> i;
                case STAR -> 10 * Integer.signum(mark.compareTo(Mark.CROSS));
            });
        }
    }

    @Test
    void lambdasAndBoxesAreMadeAndCalled() {
        double[] out = new double[N];
        for (Integer offset : List.of(5, 5000)) {
            same(i -> {
                IntUnaryOperator shift = i % 2 == 0 ? v -> v + i : Math::abs;
                IntUnaryOperator twice = shift.andThen(shift);
                Function<Integer, Double> root = Math::sqrt;
                BiFunction<Float, Long, Vec> make = Vec::new;
                Tally tally = new Tally();
                IntSupplier next = () -> ++tally.count;
                out[i] = root.apply(twice.applyAsInt(offset))
                        + make.apply(1f, 3L).y()
                        + next.getAsInt() * 10
                        + next.getAsInt();
            });
        }
    }

    private static int sum(int... values) {
        int sum = 0;
        for (int value : values) sum = 3 * sum + value;
        return sum;
    }

    @Test
    void localArraysAreIndexedSortedAndPassedOn() {
        int[] out = new int[N];
        int[] captured = {4, 5, 6};
        same(i -> {
            int[] cells = new int[9];
            for (int k = 0; k < cells.length; k++) cells[k] = (i * 31 + k * k * 17) % 23;
            for (int k = 1; k < cells.length; k++) {
                for (int n = k; n > 0 && cells[n - 1] > cells[n]; n--) {
                    int moved = cells[n];
                    cells[n] = cells[n - 1];
                    cells[n - 1] = moved;
                }
            }
            byte[][] grid = new byte[2][3];
            grid[i % 2][i % 3] = (byte) (i * 3);
            Vec[] pair = {new Vec(1, i), new Vec(2, 7)};
            out[i] = sum(cells)
                    + sum(i % 2 == 0 ? cells : captured)
                    + sum(i, 1)
                    + sum()
                    + grid[1][2]
                    + (int) pair[i % 2].y();
        });
    }

    @Test
    @SuppressWarnings("NarrowCalculation") // The mixed widths are part of the case.
    void aLoopFillsALocalArrayWithNewMutableObjectsAndRows() {
        long[] out = new long[N];
        same(i -> {
            Tally[] tallies = new Tally[4];
            int[][] rows = new int[4][];
            for (int k = 0; k < 4 + i % 3; k++) {
                tallies[k % 4] = k == i % 5 ? new DoubleTally() : new Tally();
                rows[k % 4] = k % 2 == 0 ? new int[3] : new int[] {i, k};
                for (int n = 0; n <= k % 4; n++) {
                    tallies[n].add(k + i);
                    rows[k % 4][n % 2] += tallies[n].count;
                }
            }
            tallies[i % 4].add(1);
            for (int k = 0; k < 4; k++) out[i] = 31 * out[i] + tallies[k].last.y() + rows[k][i % 2] * rows[k].length;
        });
    }

    @Test
    void aLocalArrayFaultsAsAnyOther() {
        int[] out = new int[N];
        faults(N, i -> out[i] = new int[] {1, 2, 3}[i / 100]);
        Throwable thrown = assertThrows(
                Throwable.class,
                () -> device.forEach(N, i -> {
                    Object[] cells = i == 9 ? new Vec[1] : new Object[1];
                    cells[0] = new Circle(i);
                }));
        assertInstanceOf(ArrayStoreException.class, thrown);
    }

    private static void require(boolean holds, String message) {
        if (!holds) throw new IllegalStateException(message);
    }

    private static void log(int[] cells, int i, String text) {
        cells[i] = text == null ? 0 : 1;
    }

    private static String show(int[] cells, int i) {
        return "v=" + cells[i];
    }

    private static String digits(int value) {
        StringBuilder text = new StringBuilder();
        for (int rest = value; rest > 0; rest /= 10) text.append(rest % 10).append(' ');
        return text.toString().strip();
    }

    @Test
    void aMessageMayBeBuiltAheadChosenOrPassedOn() {
        Mark mark = Mark.STAR;
        int[] out = new int[N];
        faults(
                N,
                i -> require(i != 77, "bad " + mark + new Box(new Vec(i, 2), null) + Arrays.toString(new long[] {i})));
        faults(N, i -> require(i != 78, i % 2 == 0 ? String.format("%5d", i) : "odd"));
        faults(N, i -> {
            String problem = null;
            for (int k = 0; k < i % 5; k++) {
                if (i + k == 300) problem = "at " + k + " of " + i;
            }
            if (problem != null) throw new IllegalArgumentException(problem);
            out[i] = 1;
        });
    }

    @Test
    void buildingAMessageKeepsItsPlaceAmongLoadsAndStores() {
        int[] cells = new int[N];
        faults(N, i -> {
            if (i == 5) {
                log(cells, i, "bad " + i);
                cells[i] += 10;
                RuntimeException early = new IllegalStateException(show(cells, i));
                cells[i] = 3;
                throw early;
            }
        });
    }

    @Test
    void aMessageMayHaveManyOptionalPartsOrComeFromALoopOrACollection() {
        List<String> names = List.of("first", "second");
        faults(N, i -> {
            if (i != 299) return;
            StringBuilder flags = new StringBuilder("flags");
            if ((i & 1) != 0) flags.append(" a");
            if ((i & 2) != 0) flags.append(' ').append(i);
            if ((i & 4) != 0) flags.append(" c");
            if ((i & 8) != 0) flags.insert(0, 0.5f * i);
            throw new IllegalStateException(flags + digits(i) + names.get(i % 2));
        });
    }

    private static final class Broken {
        static final int VALUE = Integer.parseInt("broken");
    }

    @Test
    void aClassThatCannotBeInitialisedFailsOnlyTheItemsThatUseIt() {
        int[] out = new int[N];
        device.forEach(N, i -> out[i] = i > N ? Broken.VALUE : 2);
        assertEquals(2, out[N - 1]);
        assertThrows(LinkageError.class, () -> device.forEach(N, i -> out[i] = i == 3 ? Broken.VALUE : 1));
    }
}
