package dev.gatun.lanes;

import static dev.gatun.lanes.Programs.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TaskTest {
    private static final long[] NUMBERS = {
        0,
        1,
        -1,
        2,
        7,
        31,
        32,
        63,
        64,
        255,
        -256,
        Integer.MAX_VALUE,
        Integer.MIN_VALUE,
        0xffffffffL,
        0x123456789abcdefL,
        Long.MAX_VALUE,
        Long.MIN_VALUE
    };

    private record Operation(
            String name, BinaryOperator<Value> built, LongBinaryOperator onLongs, IntBinaryOperator onInts) {}

    private static final List<Operation> OPERATIONS = List.of(
            new Operation("add", Value::add, Long::sum, Integer::sum),
            new Operation("sub", Value::sub, (a, b) -> a - b, (a, b) -> a - b),
            new Operation("mul", Value::mul, (a, b) -> a * b, (a, b) -> a * b),
            new Operation("mulHigh", Value::mulHigh, Math::multiplyHigh, (a, b) -> (int) (((long) a * b) >> 32)),
            new Operation("div", Value::div, (a, b) -> b == 0 ? 0 : a / b, (a, b) -> b == 0 ? 0 : a / b),
            new Operation("rem", Value::rem, (a, b) -> b == 0 ? 0 : a % b, (a, b) -> b == 0 ? 0 : a % b),
            new Operation("and not", (a, b) -> a.and(b.not()), (a, b) -> a & ~b, (a, b) -> a & ~b),
            new Operation("or", Value::or, (a, b) -> a | b, (a, b) -> a | b),
            new Operation("xor", Value::xor, (a, b) -> a ^ b, (a, b) -> a ^ b),
            new Operation("<<", (a, b) -> a.shiftLeft(b.toInt()), (a, b) -> a << b, (a, b) -> a << b),
            new Operation(">>", (a, b) -> a.shiftRight(b.toInt()), (a, b) -> a >> b, (a, b) -> a >> b),
            new Operation(">>>", (a, b) -> a.shiftRightUnsigned(b.toInt()), (a, b) -> a >>> b, (a, b) -> a >>> b),
            new Operation(
                    "rotate",
                    (a, b) -> a.rotateLeft(b.toInt()),
                    (a, b) -> Long.rotateLeft(a, (int) b),
                    Integer::rotateLeft),
            new Operation(
                    "bitCount",
                    (a, b) -> a.bitCount().add(b),
                    (a, b) -> Long.bitCount(a) + b,
                    (a, b) -> Integer.bitCount(a) + b),
            new Operation("min", (a, b) -> a.lessThan(b).select(a, b), Math::min, Math::min),
            new Operation(
                    "below",
                    (a, b) -> a.below(b).select(a, b),
                    (a, b) -> Long.compareUnsigned(a, b) < 0 ? a : b,
                    (a, b) -> Integer.compareUnsigned(a, b) < 0 ? a : b),
            new Operation(
                    "test",
                    (a, b) -> a.and(b).eq(0).select(a, b),
                    (a, b) -> (a & b) == 0 ? a : b,
                    (a, b) -> (a & b) == 0 ? a : b));

    @ParameterizedTest
    @EnumSource(names = {"INT", "LONG"})
    void operationsMeanWhatTheyDoInJavaOnLoadedAndConstantOperands(Storage storage) {
        int n = NUMBERS.length;
        for (Operation operation : OPERATIONS) {
            LaneImage image = Programs.single(8 * (3 * n + 1 + n), code -> {
                Value a = code.load(storage, 0);
                for (int k = 0; k < n; k++) {
                    Value constant =
                            storage == Storage.INT ? code.constant((int) NUMBERS[k]) : code.constant(NUMBERS[k]);
                    int at = 8 * (1 + n + 3 * k);
                    code.store(
                            Storage.LONG,
                            at,
                            operation
                                    .built
                                    .apply(a, code.load(storage, 8 + 8 * k))
                                    .toLong());
                    code.store(
                            Storage.LONG,
                            at + 8,
                            operation.built.apply(a, constant).toLong());
                    code.store(
                            Storage.LONG,
                            at + 16,
                            operation.built.apply(constant, a).toLong());
                }
            });
            LongBinaryOperator java = storage == Storage.LONG
                    ? operation.onLongs
                    : (a, b) -> operation.onInts.applyAsInt((int) a, (int) b);
            try (LaneMachine machine = Programs.map(image)) {
                MemorySegment.copy(NUMBERS, 0, machine.state(), ValueLayout.JAVA_LONG, 8, n);
                for (long a : NUMBERS) {
                    machine.state().set(ValueLayout.JAVA_LONG, 0, a);
                    machine.entry("k").run();
                    long[] expected = LongStream.of(NUMBERS)
                            .flatMap(b -> LongStream.of(
                                    java.applyAsLong(a, b), java.applyAsLong(a, b), java.applyAsLong(b, a)))
                            .toArray();
                    assertArrayEquals(
                            expected,
                            machine.state().asSlice(8L * (1 + n)).toArray(ValueLayout.JAVA_LONG),
                            operation.name + " of " + a);
                }
            }
        }
    }

    @Test
    void doublesAndCastsAreJavas() {
        LaneImage image = Programs.single(32, code -> {
            Value x = code.load(Storage.DOUBLE, 0);
            code.store(Storage.DOUBLE, 8, x.mul(x).add(1).sqrt().div(x.sub(code.constant(0.5))));
            code.store(Storage.LONG, 16, x.toLong().add(x.toInt().toUnsignedLong()));
            code.store(
                    Storage.DOUBLE,
                    24,
                    x.lessThan(x.like(2)).toDouble().add(x.toLong().toDouble()));
        });
        try (LaneMachine machine = Programs.map(image)) {
            MemorySegment state = machine.state();
            for (double x : new double[] {0.5, -3.75, 1e12, -1e300, Double.NaN, Double.POSITIVE_INFINITY}) {
                state.set(ValueLayout.JAVA_DOUBLE, 0, x);
                machine.entry("k").run();
                assertEquals(Math.sqrt(x * x + 1) / (x - 0.5), state.get(ValueLayout.JAVA_DOUBLE, 8));
                assertEquals((long) x + Integer.toUnsignedLong((int) x), state.get(ValueLayout.JAVA_LONG, 16));
                assertEquals((x < 2 ? 1.0 : 0.0) + (double) (long) x, state.get(ValueLayout.JAVA_DOUBLE, 24));
            }
        }
    }

    @Test
    void loopsVariablesTablesAndChoicesWorkTogether() {
        long[] table = {3, 1, 4, 0xffff};
        LaneImage image = Programs.single(8, code -> {
            Variable sum = code.variable(code.constant(0));
            code.repeat(
                    code.load(Storage.INT, 0),
                    k -> code.when(
                            k.and(4).eq(0),
                            () -> sum.set(sum.get().add(code.lookUp(Storage.UNSIGNED_SHORT, table, k.and(3)))),
                            () -> sum.set(code.choose(
                                    k.eq(5),
                                    () -> sum.get().mul(k),
                                    () -> sum.get().sub(k)))));
            code.store(Storage.INT, 4, sum.get());
        });
        try (LaneMachine machine = Programs.map(image)) {
            for (int count : new int[] {-1, 0, 1, 6, 100}) {
                int sum = 0;
                for (int k = 0; k < count; k++)
                    sum = (k & 4) == 0 ? sum + (int) table[k & 3] : k == 5 ? sum * k : sum - k;
                machine.state().set(ValueLayout.JAVA_INT, 0, count);
                machine.entry("k").run();
                assertEquals(sum, machine.state().get(ValueLayout.JAVA_INT, 4));
            }
        }
    }

    @Test
    void noIndexReachesOutsideItsArrayWhateverItIsMadeOf() {
        List<UnaryOperator<Value>> forms = List.of(
                i -> i,
                Value::toInt,
                i -> i.and(7),
                i -> i.and(3).add(1),
                i -> i.and(3).add(-1),
                i -> i.and(3).shiftLeft(i.like(1).toInt()),
                i -> i.and(3).or(i.like(4)),
                i -> i.toInt().shiftRightUnsigned(i.like(32).toInt()),
                i -> i.toInt().and(Integer.MIN_VALUE).toLong(),
                i -> i.atMost(4),
                Value::bitCount);
        for (UnaryOperator<Value> form : forms) {
            LaneImage image = Programs.single(32, code -> {
                Value index = form.apply(code.load(Storage.LONG, 0));
                code.store(Storage.LONG, 8, index.toLong());
                code.store(Storage.UNSIGNED_BYTE, 20, 4, index, code.constant(1));
            });
            try (LaneMachine machine = Programs.map(image)) {
                for (long number : NUMBERS) {
                    machine.state().fill((byte) 0).set(ValueLayout.JAVA_LONG, 0, number);
                    String message = "";
                    try {
                        machine.entry("k").run();
                    } catch (IndexOutOfBoundsException e) {
                        message = e.getMessage();
                    }
                    long index = machine.state().get(ValueLayout.JAVA_LONG, 8);
                    boolean inside = index >= 0 && index < 4;
                    byte[] expected = new byte[16];
                    if (inside) expected[4 + (int) index] = 1;
                    assertEquals(inside ? "" : "Index " + index + " out of bounds for length 4 in the task t", message);
                    assertArrayEquals(expected, machine.state().asSlice(16).toArray(ValueLayout.JAVA_BYTE));
                }
            }
        }
    }

    @Test
    void misuseNamesTheTask() {
        refused("do not lie in the state", code -> code.load(Storage.LONG, 1));
        refused("do not lie in the state", code -> code.load(Storage.INT, 0, Integer.MAX_VALUE, code.constant(0)));
        refused("cannot mix the kinds INT and LONG", code -> code.constant(1).add(code.constant(1L)));
        refused("a condition cannot take", code -> code.when(code.constant(1), () -> {}));
        refused("cannot be negative", code -> code.exit(-1));
        refused("from a body that has ended", code -> {
            List<Value> escaped = new ArrayList<>();
            code.when(code.load(Storage.INT, 0).eq(0), () -> escaped.add(code.load(Storage.INT, 4)));
            code.store(Storage.INT, 0, escaped.getFirst());
        });
        refused("nests more than 200", code -> nest(code, 100_000));
        AtomicReference<Value> foreign = new AtomicReference<>();
        Programs.single(8, code -> foreign.set(code.load(Storage.INT, 0)));
        refused("of another task", code -> code.store(Storage.INT, 0, foreign.get()));
    }

    private static void nest(TaskBuilder code, int depth) {
        if (depth > 0) code.when(code.load(Storage.INT, 0).eq(depth), () -> nest(code, depth - 1));
    }

    private static void refused(String problem, Consumer<TaskBuilder> body) {
        assertRefused(IllegalArgumentException.class, () -> Programs.single(8, body), problem);
        assertRefused(IllegalArgumentException.class, () -> Programs.single(8, body), "The task t");
    }
}
