package dev.gatun.conformance;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded test data: ordinary values with some edge values among them. As outputs, they show up stray stores. */
public final class Samples {
    private final Random random;

    public Samples(long seed) {
        random = new Random(seed * 0x9e3779b97f4a7c15L);
    }

    public Object value(Primitive type) {
        if (random.nextInt(10) == 0)
            return type.edges().get(random.nextInt(type.edges().size()));
        long bits = random.nextLong() >> (random.nextBoolean() ? 0 : random.nextInt(62));
        double real = Math.scalb(random.nextDouble() - 0.5, random.nextInt(12));
        return switch (type) {
            case BOOLEAN -> (Object) random.nextBoolean();
            case BYTE -> (Object) (byte) bits;
            case SHORT -> (Object) (short) bits;
            case CHAR -> (Object) (char) bits;
            case INT -> (Object) (int) bits;
            case LONG -> (Object) bits;
            case FLOAT -> (Object) (float) real;
            case DOUBLE -> (Object) real;
        };
    }

    public boolean[] booleans(int n) {
        return (boolean[]) array(Primitive.BOOLEAN, n);
    }

    public byte[] bytes(int n) {
        return (byte[]) array(Primitive.BYTE, n);
    }

    public short[] shorts(int n) {
        return (short[]) array(Primitive.SHORT, n);
    }

    public char[] chars(int n) {
        return (char[]) array(Primitive.CHAR, n);
    }

    public int[] ints(int n) {
        return (int[]) array(Primitive.INT, n);
    }

    public long[] longs(int n) {
        return (long[]) array(Primitive.LONG, n);
    }

    public float[] floats(int n) {
        return (float[]) array(Primitive.FLOAT, n);
    }

    public double[] doubles(int n) {
        return (double[]) array(Primitive.DOUBLE, n);
    }

    /** A number from {@code low} to {@code high}, both included. */
    public int between(int low, int high) {
        return low + random.nextInt(high - low + 1);
    }

    public int[] permutation(int n) {
        return shuffled(IntStream.range(0, n).boxed().toList()).stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    <T> List<T> atMost(int count, List<T> values) {
        return values.size() <= count ? values : shuffled(values).subList(0, count);
    }

    private <T> List<T> shuffled(List<T> values) {
        List<T> copy = new ArrayList<>(values);
        Collections.shuffle(copy, random);
        return copy;
    }

    private Object array(Primitive type, int n) {
        Object array = Array.newInstance(type.type(), n);
        for (int i = 0; i < n; i++) Array.set(array, i, value(type));
        return array;
    }
}
