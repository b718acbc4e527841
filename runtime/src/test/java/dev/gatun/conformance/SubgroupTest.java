package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Atomics;
import dev.gatun.Grid;
import dev.gatun.LongBinaryOp;
import dev.gatun.Subgroup;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Subgroup operations, for whole subgroups, short ones and scattered members. No case has a race or a fault. */
class SubgroupTest extends HostModelSuite {
    /** Two whole subgroups of the largest size, and a part of a third. */
    private static final int SIZE = 69;

    private static final int GROUPS = 3;
    private static final int ITEMS = GROUPS * SIZE;

    private interface Operation extends Serializable {
        long apply(Subgroup subgroup, long value);
    }

    /** What one item sees: its index, and each member's index and value. */
    private record View(int index, NavigableMap<Integer, Long> members) {
        LongStream all() {
            return of(members);
        }

        LongStream below(boolean inclusive) {
            return of(members.headMap(index, inclusive));
        }

        long at(int from) {
            return members.getOrDefault(from, members.get(index));
        }

        private static LongStream of(Map<Integer, Long> values) {
            return values.values().stream().mapToLong(Long::longValue);
        }
    }

    /** The first group is whole, the second lacks a few items and the third lacks most. */
    private void check(Operation operation, ToLongFunction<View> model) {
        long[] in = any.longs(ITEMS), out = new long[ITEMS];
        int[] stays = IntStream.range(0, ITEMS)
                .map(i -> any.between(0, 4) >= 2 * (i / SIZE) - 1 ? 1 : 0)
                .toArray();
        device.launch(Grid.of(GROUPS, SIZE), item -> {
            int i = item.globalX();
            if (stays[i] != 0) out[i] = operation.apply(item.subgroup(), in[i]);
        });
        int size = device.subgroupSize();
        for (int i = 0; i < ITEMS; i++) {
            int index = i % SIZE % size;
            NavigableMap<Integer, Long> members = new TreeMap<>();
            for (int k = 0; k < size && i % SIZE - index + k < SIZE; k++) {
                if (stays[i - index + k] != 0) members.put(k, in[i - index + k]);
            }
            assertEquals(
                    stays[i] == 0 ? 0 : model.applyAsLong(new View(index, members)),
                    out[i],
                    "item " + i + " among " + members.keySet());
        }
    }

    @Test
    void subgroupsAreRunsOfTheLocalIndex() {
        int size = device.subgroupSize();
        assertTrue(Integer.bitCount(size) == 1 && size <= 32);
        int[] out = new int[5 * 3 * 5];
        device.launch(Grid.of(1, 1, 1, 5, 3, 5), item -> {
            Subgroup s = item.subgroup();
            out[item.localIndex()] = s.index() | s.id() << 8 | s.count() << 16 | s.size() << 24;
        });
        assertEach(out, i -> i % size | (i / size) << 8 | Math.ceilDiv(out.length, size) << 16 | size << 24);
    }

    @Test
    void votesCountTheMembersAlone() {
        check(
                (s, v) -> s.ballot(v < 0),
                view -> view.members.entrySet().stream()
                        .mapToInt(e -> e.getValue() < 0 ? 1 << e.getKey() : 0)
                        .sum());
        check(
                (s, v) -> (s.any(v % 16 == 1) ? 1 : 0)
                        + (s.all(v % 16 != 2) ? 2 : 0)
                        + (s.all(true) ? 4 : 0)
                        + (s.any(false) ? 8 : 0),
                view -> (view.all().anyMatch(v -> v % 16 == 1) ? 1 : 0)
                        + (view.all().allMatch(v -> v % 16 != 2) ? 2 : 0)
                        + 4);
    }

    @Test
    void aShuffleReadsAMemberOrElseTheItemsOwnValue() {
        check((s, v) -> s.shuffle(v, (int) v % 40), view -> view.at((int) view.at(view.index) % 40));
        check((s, v) -> s.shuffle((int) v, 2), view -> (int) view.at(2));
        check((s, v) -> s.shuffle(v, (int) v), view -> view.at((int) view.at(view.index)));
    }

    @Test
    void relativeShufflesMoveEveryType() {
        for (int d : new int[] {0, 1, 3, 4, 31, 32, -1, Integer.MAX_VALUE}) {
            check(
                    (s, v) -> s.shuffleUp((int) v, d)
                            + 3 * s.shuffleUp(v, d)
                            + 5 * (long) s.shuffleUp((float) v, d)
                            + 7 * (long) s.shuffleUp((double) v, d),
                    view -> asEveryType(view.at(view.index - d)));
        }
        check(
                (s, v) -> s.shuffleDown((int) v, 3)
                        + 3 * s.shuffleDown(v, 3)
                        + 5 * (long) s.shuffleDown((float) v, 3)
                        + 7 * (long) s.shuffleDown((double) v, 3),
                view -> asEveryType(view.at(view.index + 3)));
        check(
                (s, v) -> s.shuffleXor((int) v, 5)
                        + 3 * s.shuffleXor(v, 5)
                        + 5 * (long) s.shuffleXor((float) v, 5)
                        + 7 * (long) s.shuffleXor((double) v, 5),
                view -> asEveryType(view.at(view.index ^ 5)));
    }

    private static long asEveryType(long v) {
        return (int) v + 3 * v + 5 * (long) (float) v + 7 * (long) (double) v;
    }

    @Test
    void integersReduce() {
        check(
                (s, v) -> s.sum((int) v) + 3 * s.sum(v),
                view -> (int) view.all().sum() + 3 * view.all().sum());
        check(
                (s, v) -> s.min((int) v) + 3 * s.min(v),
                view -> view.all().map(v -> (int) v).min().orElseThrow()
                        + 3 * view.all().min().orElseThrow());
        check(
                (s, v) -> s.max((int) v) + 3 * s.max(v),
                view -> view.all().map(v -> (int) v).max().orElseThrow()
                        + 3 * view.all().max().orElseThrow());
        check(
                (s, v) -> s.and(~(1 << v)) + 3 * s.and(~(1L << v)),
                view -> view.all().mapToInt(v -> ~(1 << v)).reduce(-1, (a, b) -> a & b)
                        + 3 * view.all().map(v -> ~(1L << v)).reduce(-1, (a, b) -> a & b));
        check(
                (s, v) -> s.or(1 << v) + 3 * s.or(1L << v),
                view -> view.all().mapToInt(v -> 1 << v).reduce(0, (a, b) -> a | b)
                        + 3 * view.all().map(v -> 1L << v).reduce(0, (a, b) -> a | b));
        check(
                (s, v) -> s.xor((int) v) + 3 * s.xor(v),
                view -> (int) view.all().reduce(0, (a, b) -> a ^ b)
                        + 3 * view.all().reduce(0, (a, b) -> a ^ b));
    }

    @Test
    void floatingValuesReduceAndScan() {
        check(
                (s, v) -> (long) (s.sum((float) (short) v) + 3 * s.sum((double) (int) v)),
                view -> view.all().map(v -> (short) v + 3L * (int) v).sum());
        check(
                (s, v) -> (long) (s.inclusiveSum((float) (short) v) + 3 * s.inclusiveSum((double) (int) v)),
                view -> view.below(true).map(v -> (short) v + 3L * (int) v).sum());
        check(
                (s, v) -> (long) (s.exclusiveSum((float) (short) v) + 3 * s.exclusiveSum((double) (int) v)),
                view -> view.below(false).map(v -> (short) v + 3L * (int) v).sum());
    }

    @Test
    void floatingMinAndMaxAreMaths() {
        check(
                (s, v) -> hash(s.min((float) awkward(v))) + 3 * hash(s.min(awkward(v))),
                view -> 4
                        * hash(view.all()
                                .mapToDouble(SubgroupTest::awkward)
                                .min()
                                .orElseThrow()));
        check(
                (s, v) -> hash(s.max((float) -awkward(v))) + 3 * hash(s.max(-awkward(v))),
                view -> 4 * hash(view.all().mapToDouble(v -> -awkward(v)).max().orElseThrow()));
    }

    private static double awkward(long v) {
        return v % 67 == 5 ? Double.NaN : v % 5 == 1 ? -0.0 : v & 3;
    }

    private static long hash(double value) {
        return Double.hashCode(value);
    }

    @Test
    void everyMemberGetsTheSameBitsOfAnInexactSum() {
        check(
                (s, v) -> {
                    int bits = Float.floatToRawIntBits(s.sum((int) v / 3f));
                    return s.max(bits) == s.min(bits) ? 1 : 0;
                },
                _ -> 1);
    }

    @Test
    void integersScan() {
        check(
                (s, v) -> s.inclusiveSum((int) v) + 3 * s.inclusiveSum(v),
                view -> (int) view.below(true).sum() + 3 * view.below(true).sum());
        check(
                (s, v) -> s.exclusiveSum((int) v) + 3 * s.exclusiveSum(v),
                view -> (int) view.below(false).sum() + 3 * view.below(false).sum());
    }

    @Test
    void anOperatorThatDoesNotCommuteSeesTheMembersInOrder() {
        LongBinaryOp captured = SubgroupTest::compose;
        check(
                (s, v) -> s.reduceLong(v | 1, captured),
                view -> view.all().map(v -> v | 1).reduce(SubgroupTest::compose).orElseThrow());
        check(
                (s, v) -> s.scanLong(v | 1, captured),
                view -> view.below(true)
                        .map(v -> v | 1)
                        .reduce(SubgroupTest::compose)
                        .orElseThrow());
        check(
                (s, v) -> s.reduceInt((int) v, (a, _) -> a) + 3L * s.scanInt((int) v, (a, _) -> a),
                view -> 4L * (int) view.at(view.members.firstKey()));
        check(
                (s, v) -> (long) s.reduceFloat((short) v, (_, b) -> b)
                        + 3 * (long) s.reduceDouble((short) v, (_, b) -> b),
                view -> 4L * (short) view.at(view.members.lastKey()));
    }

    /** Composes maps x -> low * x + high, which is associative. */
    private static long compose(long first, long second) {
        int scale = (int) second * (int) first, offset = (int) second * (int) (first >> 32) + (int) (second >> 32);
        return (long) offset << 32 | Integer.toUnsignedLong(scale);
    }

    @Test
    void anOperatorSeesOnlyValuesOfMembers() {
        check(
                (s, v) -> s.scanInt(1, (a, b) -> a + b + 0 / a + 0 / b),
                view -> view.below(true).count());
    }

    @Test
    void itemsThatWaitAtABarrierAreNoMembers() {
        int size = device.subgroupSize();
        int[] out = new int[2 * 64];
        device.launch(Grid.of(2, 64), item -> {
            int few = item.localX() % 4 == 1 ? item.subgroup().sum(1) : 0;
            item.barrier();
            out[item.globalX()] = 100 * few + item.subgroup().sum(1);
        });
        assertEach(out, i -> (i % 4 == 1 ? 100 * (size / 4) : 0) + size);
    }

    @Test
    void aLoopMayRunUntilNoMemberHasWork() {
        check(
                (s, v) -> {
                    int rounds = 0;
                    for (long left = v & 7; s.any(left > 0); left--) rounds++;
                    return rounds;
                },
                view -> view.all().map(v -> v & 7).max().orElseThrow());
    }

    @Test
    void membersMayEndInTheMiddleOfALoop() {
        check(
                (s, v) -> {
                    int seen = 0;
                    for (int round = 0; round <= (v & 3); round++) seen += s.sum(1);
                    return seen;
                },
                view -> view.all()
                        .map(v -> 1 + Math.min(v & 3, view.at(view.index) & 3))
                        .sum());
    }

    @Test
    void aGroupSumsThroughSubgroupsAndSharedMemory() {
        int[] in = any.ints(1000), total = new int[1];
        device.launch(Grid.covering(in.length, 64), item -> {
            Subgroup s = item.subgroup();
            int[] parts = item.sharedInts(s.count());
            int sum = item.globalX() < in.length ? in[item.globalX()] : 0;
            for (int distance = s.size() / 2; distance > 0; distance /= 2) sum += s.shuffleDown(sum, distance);
            if (s.index() == 0) parts[s.id()] = sum;
            item.barrier();
            if (s.id() == 0) {
                sum = 0;
                for (int k = s.index(); k < parts.length; k += s.size()) sum += parts[k];
                sum = s.sum(sum);
                if (s.index() == 0) Atomics.add(total, 0, sum);
            }
        });
        assertEquals(Arrays.stream(in).sum(), total[0]);
    }
}
