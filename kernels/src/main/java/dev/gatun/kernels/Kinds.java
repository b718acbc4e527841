package dev.gatun.kernels;

import dev.gatun.DoubleArray;
import dev.gatun.FloatArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.Unroll;
import dev.gatun.WorkItem;

/** The four {@link Kind}s. */
final class Kinds {
    static final Kind<Integer> INT = new Ints();
    static final Kind<Long> LONG = new Longs();
    static final Kind<Float> FLOAT = new Floats();
    static final Kind<Double> DOUBLE = new Doubles();

    private Kinds() {}

    private record Ints() implements Kind<Integer> {
        @Override
        public int bytes() {
            return Integer.BYTES;
        }

        @Override
        public boolean isFloating() {
            return false;
        }

        @Override
        public Class<IntArray> arrayType() {
            return IntArray.class;
        }

        @Override
        public Integer nearest(double value) {
            return (int) value;
        }

        @Override
        public long bits(Integer value) {
            return value;
        }

        @Override
        public Integer ofBits(long bits) {
            return (int) bits;
        }

        @Override
        public long rank(Integer value) {
            return value ^ Integer.MIN_VALUE;
        }

        @Override
        public Integer choose(boolean first, Integer a, Integer b) {
            int x = a;
            int y = b;
            return first ? x : y;
        }

        @Override
        public Integer add(Integer a, Integer b) {
            return a + b;
        }

        @Override
        public Integer min(Integer a, Integer b) {
            return Math.min(a, b);
        }

        @Override
        public Integer max(Integer a, Integer b) {
            return Math.max(a, b);
        }

        @Override
        public Cells<Integer> local(int length) {
            return new Cells<>(this, new int[length]);
        }

        @Override
        public Cells<Integer> shared(WorkItem item, int length) {
            return new Cells<>(this, item.sharedInts(length));
        }

        @Override
        public Integer get(Object array, int index) {
            return ((int[]) array)[index];
        }

        @Override
        public void set(Object array, int index, Integer value) {
            ((int[]) array)[index] = value;
        }
    }

    private record Longs() implements Kind<Long> {
        @Override
        public int bytes() {
            return Long.BYTES;
        }

        @Override
        public boolean isFloating() {
            return false;
        }

        @Override
        public Class<LongArray> arrayType() {
            return LongArray.class;
        }

        @Override
        public Long nearest(double value) {
            return (long) value;
        }

        @Override
        public long bits(Long value) {
            return value;
        }

        @Override
        public Long ofBits(long bits) {
            return bits;
        }

        @Override
        public long rank(Long value) {
            return value ^ Long.MIN_VALUE;
        }

        @Override
        public Long choose(boolean first, Long a, Long b) {
            long x = a;
            long y = b;
            return first ? x : y;
        }

        @Override
        public Long add(Long a, Long b) {
            return a + b;
        }

        @Override
        public Long min(Long a, Long b) {
            return Math.min(a, b);
        }

        @Override
        public Long max(Long a, Long b) {
            return Math.max(a, b);
        }

        @Override
        public Cells<Long> local(int length) {
            return new Cells<>(this, new long[length]);
        }

        @Override
        public Cells<Long> shared(WorkItem item, int length) {
            return new Cells<>(this, item.sharedLongs(length));
        }

        @Override
        public Long get(Object array, int index) {
            return ((long[]) array)[index];
        }

        @Override
        public void set(Object array, int index, Long value) {
            ((long[]) array)[index] = value;
        }
    }

    private record Floats() implements Kind<Float> {
        @Override
        public int bytes() {
            return Float.BYTES;
        }

        @Override
        public boolean isFloating() {
            return true;
        }

        @Override
        public Class<FloatArray> arrayType() {
            return FloatArray.class;
        }

        @Override
        public Float nearest(double value) {
            return (float) value;
        }

        @Override
        public long bits(Float value) {
            return Float.floatToRawIntBits(value);
        }

        @Override
        public Float ofBits(long bits) {
            return Float.intBitsToFloat((int) bits);
        }

        @Override
        public long rank(Float value) {
            int bits = Float.floatToRawIntBits(value);
            return (bits & Integer.MAX_VALUE) > 0x7f800000 ? -1 : bits ^ (bits >> 31 | Integer.MIN_VALUE);
        }

        @Override
        public Float choose(boolean first, Float a, Float b) {
            float x = a;
            float y = b;
            return first ? x : y;
        }

        @Override
        public Float add(Float a, Float b) {
            return a + b;
        }

        @Override
        public Float min(Float a, Float b) {
            return Math.min(a, b);
        }

        @Override
        public Float max(Float a, Float b) {
            return Math.max(a, b);
        }

        @Override
        public void multiplyAdd(Float factor, Cells<Float> cells, Cells<Float> sums) {
            float a = factor;
            float[] b = (float[]) cells.array();
            float[] c = (float[]) sums.array();
            Unroll.times(c.length, k -> c[k] = Math.fma(a, b[k], c[k]));
        }

        @Override
        public Cells<Float> local(int length) {
            return new Cells<>(this, new float[length]);
        }

        @Override
        public Cells<Float> shared(WorkItem item, int length) {
            return new Cells<>(this, item.sharedFloats(length));
        }

        @Override
        public Float get(Object array, int index) {
            return ((float[]) array)[index];
        }

        @Override
        public void set(Object array, int index, Float value) {
            ((float[]) array)[index] = value;
        }
    }

    private record Doubles() implements Kind<Double> {
        @Override
        public int bytes() {
            return Double.BYTES;
        }

        @Override
        public boolean isFloating() {
            return true;
        }

        @Override
        public Class<DoubleArray> arrayType() {
            return DoubleArray.class;
        }

        @Override
        public Double nearest(double value) {
            return value;
        }

        @Override
        public long bits(Double value) {
            return Double.doubleToRawLongBits(value);
        }

        @Override
        public Double ofBits(long bits) {
            return Double.longBitsToDouble(bits);
        }

        @Override
        public long rank(Double value) {
            long bits = Double.doubleToRawLongBits(value);
            return (bits & Long.MAX_VALUE) > 0x7ff0000000000000L ? -1 : bits ^ (bits >> 63 | Long.MIN_VALUE);
        }

        @Override
        public Double choose(boolean first, Double a, Double b) {
            double x = a;
            double y = b;
            return first ? x : y;
        }

        @Override
        public Double add(Double a, Double b) {
            return a + b;
        }

        @Override
        public Double min(Double a, Double b) {
            return Math.min(a, b);
        }

        @Override
        public Double max(Double a, Double b) {
            return Math.max(a, b);
        }

        @Override
        public void multiplyAdd(Double factor, Cells<Double> cells, Cells<Double> sums) {
            double a = factor;
            double[] b = (double[]) cells.array();
            double[] c = (double[]) sums.array();
            Unroll.times(c.length, k -> c[k] = Math.fma(a, b[k], c[k]));
        }

        @Override
        public Cells<Double> local(int length) {
            return new Cells<>(this, new double[length]);
        }

        @Override
        public Cells<Double> shared(WorkItem item, int length) {
            return new Cells<>(this, item.sharedDoubles(length));
        }

        @Override
        public Double get(Object array, int index) {
            return ((double[]) array)[index];
        }

        @Override
        public void set(Object array, int index, Double value) {
            ((double[]) array)[index] = value;
        }
    }
}
