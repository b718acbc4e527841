package dev.gatun.kernels;

import dev.gatun.DeviceArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.IntCondition;
import dev.gatun.LongArray;
import dev.gatun.dispatch.Arguments;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.OperationProvider;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleBinaryOperator;
import java.util.stream.IntStream;

/**
 * The library's primitives as operations, for a {@link dev.gatun.dispatch.Judge} and a {@link dev.gatun.dispatch.Router}. Profiling one
 * also tunes it at those sizes. The command {@code gatun tune} has them all.
 *
 * <table>
 *   <caption>The operations</caption>
 *   <tr><th>Name<th>Element types<th>Extents<th>Arguments
 *   <tr><td>sum, min, max<td>int, long, float, double<td>n<td>values, result
 *   <tr><td>argmax<td>the same<td>n<td>values, result of longs
 *   <tr><td>inclusive sum, exclusive sum, sort<td>the same<td>n<td>values
 *   <tr><td>sort pairs<td>the same<td>n<td>keys, values of ints
 *   <tr><td>select<td>int<td>n<td>values, an {@link IntCondition}, kept, count of longs
 *   <tr><td>histogram<td>int<td>n<td>values, counts
 *   <tr><td>uniform, normal<td>float<td>n<td>values, a {@code Long} seed
 *   <tr><td>transpose, softmax<td>float<td>rows, columns<td>source, result
 *   <tr><td>multiply<td>float, double, half, bfloat16<td>rows, columns, depth<td>a, b, c
 * </table>
 */
public final class KernelOperations implements OperationProvider {
    private static final List<Operation> ALL = all();

    /** For the service loader. */
    public KernelOperations() {}

    /**
     * {@return one operation}
     *
     * @param name as in the table above
     * @param type one of its element types
     * @throws IllegalArgumentException if there is no such operation
     */
    public static Operation named(String name, ElementType type) {
        return ALL.stream()
                .filter(operation -> operation.name().equals(name) && operation.elementType() == type)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no operation " + name + " on " + type + " among " + ALL));
    }

    @Override
    public List<Operation> operations() {
        return ALL;
    }

    private static List<Operation> all() {
        List<Operation> all = new ArrayList<>();
        for (ElementType type : List.of(ElementType.INT, ElementType.LONG, ElementType.FLOAT, ElementType.DOUBLE)) {
            all.add(reduction(
                    "sum",
                    type,
                    Double::sum,
                    (device, call) -> Reductions.sum(device, array(call, 0), array(call, 1))));
            all.add(reduction(
                    "min", type, Math::min, (device, call) -> Extremes.min(device, array(call, 0), array(call, 1))));
            all.add(reduction(
                    "max", type, Math::max, (device, call) -> Extremes.max(device, array(call, 0), array(call, 1))));
            all.addAll(List.of(argMax(type), scan(type, true), scan(type, false), sort(type), sortPairs(type)));
        }
        all.addAll(List.of(select(), histogram(), random(false), random(true), transpose(), softmax()));
        for (ElementType type : List.of(ElementType.FLOAT, ElementType.DOUBLE, ElementType.HALF, ElementType.BFLOAT16))
            all.add(multiply(type));
        return List.copyOf(all);
    }

    private static Operation reduction(
            String name, ElementType type, DoubleBinaryOperator reference, Operation.Implementation code) {
        return build(
                Operation.named(name, type)
                        .reads(Samples.classOf(type))
                        .writes(Samples.classOf(type))
                        .inputs(n -> List.of(Samples.of(type, n), Samples.of(type, 1)))
                        .reference(call -> new double[] {
                            Arrays.stream(Samples.numbers(call, 0, type))
                                    .reduce(reference)
                                    .orElse(0)
                        }),
                1,
                code);
    }

    private static Operation argMax(ElementType type) {
        return build(
                Operation.named("argmax", type)
                        .reads(Samples.classOf(type))
                        .writes(LongArray.class)
                        .inputs(n -> List.of(Samples.of(type, n), new long[1]))
                        .reference(call -> {
                            double[] values = Samples.numbers(call, 0, type);
                            int best = 0;
                            for (int k = 0; k < values.length; k++)
                                best = Double.compare(values[k], values[best]) > 0 ? k : best;
                            return new double[] {best};
                        }),
                1,
                (device, call) -> Extremes.argMax(device, array(call, 0), call.get(1, LongArray.class)));
    }

    private static Operation scan(ElementType type, boolean inclusive) {
        return build(
                Operation.named(inclusive ? "inclusive sum" : "exclusive sum", type)
                        .updates(Samples.classOf(type))
                        .inputs(n -> List.of(Samples.of(type, n)))
                        .reference(call -> {
                            double[] values = Samples.numbers(call, 0, type);
                            double sum = 0;
                            for (int k = 0; k < values.length; k++) {
                                double before = sum;
                                sum += values[k];
                                values[k] = inclusive ? sum : before;
                            }
                            return values;
                        }),
                1,
                (device, call) ->
                        Scan.sum(Column.ofNumbers(array(call, 0)), inclusive).run(device));
    }

    private static Operation sort(ElementType type) {
        return build(
                Operation.named("sort", type)
                        .updates(Samples.classOf(type))
                        .inputs(n -> List.of(Samples.keys(type, n)))
                        .reference(call -> Arrays.stream(Samples.numbers(call, 0, type))
                                .sorted()
                                .toArray()),
                1,
                (device, call) -> Sort.run(device, array(call, 0), null));
    }

    private static Operation sortPairs(ElementType type) {
        return build(
                Operation.named("sort pairs", type)
                        .updates(Samples.classOf(type))
                        .updates(IntArray.class)
                        .inputs(n -> List.of(Samples.keys(type, n), Samples.of(ElementType.INT, n)))
                        .reference(call -> {
                            double[] keys = Samples.numbers(call, 0, type);
                            int[] values = call.get(1, int[].class);
                            List<Integer> order = IntStream.range(0, keys.length)
                                    .boxed()
                                    .sorted(Comparator.comparingDouble(k -> keys[k]))
                                    .toList();
                            return Samples.tabulate(
                                    2 * keys.length,
                                    k -> k < keys.length ? keys[order.get(k)] : values[order.get(k - keys.length)]);
                        }),
                1,
                (device, call) -> Sorts.sortPairs(device, array(call, 0), array(call, 1)));
    }

    private static Operation select() {
        IntCondition odd = value -> (value & 1) != 0;
        return build(
                Operation.named("select", ElementType.INT)
                        .reads(IntArray.class)
                        .takes(IntCondition.class)
                        .updates(IntArray.class)
                        .writes(LongArray.class)
                        .inputs(n -> List.of(
                                Samples.of(ElementType.INT, n), odd, Samples.of(ElementType.INT, n), new long[1]))
                        .reference(call -> {
                            int[] passed = Arrays.stream(call.get(0, int[].class))
                                    .filter(call.get(1, IntCondition.class)::test)
                                    .toArray();
                            int[] kept = call.get(2, int[].class);
                            return Samples.tabulate(
                                    kept.length + 1,
                                    k -> k < passed.length ? passed[k] : k < kept.length ? kept[k] : passed.length);
                        }),
                1,
                (device, call) -> Selections.select(
                        device,
                        call.get(0, IntArray.class),
                        call.get(1, IntCondition.class),
                        call.get(2, IntArray.class),
                        call.get(3, LongArray.class)));
    }

    private static Operation histogram() {
        return build(
                Operation.named("histogram", ElementType.INT)
                        .reads(IntArray.class)
                        .writes(IntArray.class)
                        .inputs(n -> List.of(Samples.of(ElementType.INT, n), new int[Samples.LIMIT]))
                        .reference(call -> {
                            double[] counts = new double[call.get(1, int[].class).length];
                            for (int bin : call.get(0, int[].class)) {
                                if (bin >= 0 && bin < counts.length) counts[bin]++;
                            }
                            return counts;
                        }),
                1,
                (device, call) -> Histograms.count(device, call.get(0, IntArray.class), call.get(1, IntArray.class)));
    }

    private static Operation random(boolean normal) {
        return build(
                Operation.named(normal ? "normal" : "uniform", ElementType.FLOAT)
                        .writes(FloatArray.class)
                        .takes(Long.class)
                        .inputs(n -> List.of(Samples.of(ElementType.FLOAT, n), 1L))
                        .reference(call -> {
                            long seed = call.get(1, Long.class);
                            return Samples.tabulate(
                                    Array.getLength(call.get(0, Object.class)),
                                    k -> normal ? Randoms.normalFloat(seed, k) : Randoms.uniformFloat(seed, k));
                        }),
                1,
                (device, call) -> {
                    if (normal) Randoms.normal(device, call.get(0, FloatArray.class), call.get(1, Long.class), 0);
                    else Randoms.uniform(device, call.get(0, FloatArray.class), call.get(1, Long.class), 0);
                });
    }

    private static Operation transpose() {
        return build(
                ofMatrix("transpose").reference(call -> {
                    float[] source = call.get(0, float[].class);
                    return Samples.tabulate(
                            source.length, k -> source[k % extent(call, 0) * extent(call, 1) + k / extent(call, 0)]);
                }),
                2,
                (device, call) ->
                        Matrices.transpose(device, extent(call, 0), extent(call, 1), array(call, 0), array(call, 1)));
    }

    private static Operation softmax() {
        return build(
                ofMatrix("softmax").errorFloor(1e-12).reference(call -> {
                    double[] values = Samples.numbers(call, 0, ElementType.FLOAT);
                    int columns = extent(call, 1);
                    for (int start = 0; start < values.length; start += columns) {
                        double largest = Arrays.stream(values, start, start + columns)
                                .max()
                                .orElseThrow();
                        double sum = Arrays.stream(values, start, start + columns)
                                .map(x -> Math.exp(x - largest))
                                .sum();
                        for (int k = start; k < start + columns; k++) values[k] = Math.exp(values[k] - largest) / sum;
                    }
                    return values;
                }),
                2,
                (device, call) -> Matrices.softmaxRows(
                        device,
                        extent(call, 0),
                        extent(call, 1),
                        call.get(0, FloatArray.class),
                        call.get(1, FloatArray.class)));
    }

    private static Operation.Builder ofMatrix(String name) {
        return Operation.named(name, ElementType.FLOAT)
                .reads(FloatArray.class)
                .writes(FloatArray.class)
                .inputs(size -> List.of(Samples.of(ElementType.FLOAT, size), Samples.of(ElementType.FLOAT, size)));
    }

    private static Operation multiply(ElementType type) {
        ElementType result = type == ElementType.DOUBLE ? type : ElementType.FLOAT;
        return build(
                Operation.named("multiply", type)
                        .reads(Samples.classOf(type))
                        .reads(Samples.classOf(type))
                        .writes(Samples.classOf(result))
                        .inputs(size -> List.of(
                                Samples.of(type, size[0], size[2]),
                                Samples.of(type, size[2], size[1]),
                                Samples.of(result, size[0], size[1])))
                        .reference(call -> product(
                                Samples.numbers(call, 0, type),
                                Samples.numbers(call, 1, type),
                                extent(call, 0),
                                extent(call, 1),
                                extent(call, 2))),
                3,
                (device, call) -> Product.of(extent(call, 0), extent(call, 1), extent(call, 2))
                        .of(device, Column.of(array(call, 2)).kind(), array(call, 0), array(call, 1), array(call, 2))
                        .run(device));
    }

    private static double[] product(double[] a, double[] b, int rows, int columns, int depth) {
        double[] c = new double[rows * columns];
        IntStream.range(0, rows).parallel().forEach(row -> {
            for (int k = 0; k < depth; k++) {
                for (int column = 0; column < columns; column++)
                    c[row * columns + column] += a[row * depth + k] * b[k * columns + column];
            }
        });
        return c;
    }

    /** From 2^12 elements to 2^20, or for a product from 32 on each side to 512. */
    private static Operation build(Operation.Builder operation, int rank, Operation.Implementation code) {
        for (int log2 = 12; log2 <= 20; log2 += 4) {
            long[] extents = new long[rank];
            Arrays.fill(extents, 1L << (rank == 1 ? log2 : rank == 2 ? log2 / 2 : log2 / 2 - 1));
            operation.size(extents);
        }
        return operation.implementation("library", code).build();
    }

    private static DeviceArray<?> array(Arguments call, int k) {
        return call.get(k, DeviceArray.class);
    }

    private static int extent(Arguments call, int k) {
        return Math.toIntExact(call.extent(k));
    }
}
