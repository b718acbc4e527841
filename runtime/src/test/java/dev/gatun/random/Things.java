package dev.gatun.random;

import dev.gatun.IntOp;
import dev.gatun.conformance.Primitive;
import dev.gatun.conformance.Samples;
import java.util.Arrays;

/** The classes that generated kernels make objects of, and capture arrays of. */
public final class Things {
    public sealed interface Form {
        default int corners() {
            return -1;
        }
    }

    public record Pair(int a, float b) implements Form {
        public Pair plus(Pair other) {
            return new Pair(a + other.a, b + other.b);
        }

        public Pair larger(Pair other) {
            return a > other.a ? this : other;
        }
    }

    public record Nest(Pair pair, long c, Colour colour) implements Form {
        @Override
        public int corners() {
            return pair.a + colour.weight;
        }
    }

    public enum Colour implements Form {
        RED(3),
        GREEN(5) {
            @Override
            public int mix(int value) {
                return ~value;
            }
        },
        BLUE(11);

        public final int weight;

        Colour(int weight) {
            this.weight = weight;
        }

        public int mix(int value) {
            return value * weight;
        }
    }

    public static final class Tally {
        public long sum;
        public Pair last = new Pair(0, 0);

        public void add(Pair pair) {
            sum = 3 * sum + last.a;
            last = pair;
        }
    }

    public static final Pair UNIT = new Pair(1, 1);

    private Things() {}

    public static IntOp adding(int addend) {
        return value -> value + addend;
    }

    public static Pair pair(Samples any) {
        return new Pair((int) any.value(Primitive.INT), (float) any.value(Primitive.FLOAT));
    }

    public static Nest[] nests(Samples any) {
        Nest[] nests = new Nest[any.between(8, 11)];
        Arrays.setAll(nests, _ -> new Nest(pair(any), (long) any.value(Primitive.LONG), colour(any)));
        return nests;
    }

    /** Which classes there are among the elements, and whether there is a null, differs from one array to the next. */
    public static Form[] forms(Samples any) {
        Form[] choices = {pair(any), nests(any)[0], colour(any), null, pair(any), colour(any)};
        int last = any.between(0, choices.length - 1);
        Form[] forms = new Form[8];
        Arrays.setAll(forms, _ -> choices[any.between(last / 2, last)]);
        return forms;
    }

    /** Eight rows, none empty. */
    public static int[][] jagged(Samples any) {
        int[][] rows = new int[8][];
        Arrays.setAll(rows, _ -> any.ints(any.between(1, 6)));
        return rows;
    }

    private static Colour colour(Samples any) {
        return Colour.values()[any.between(0, 2)];
    }
}
