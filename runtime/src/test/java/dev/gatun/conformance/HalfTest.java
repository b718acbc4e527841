package dev.gatun.conformance;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrowsExactly;

import dev.gatun.BFloat16Array;
import dev.gatun.HalfArray;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;

/** The 16-bit floating formats: every value, and the floats around every boundary of rounding. */
class HalfTest extends HostModelSuite {
    private static final int VALUES = 1 << 16;

    private static short[] everyValue() {
        short[] bits = new short[VALUES];
        for (int i = 0; i < VALUES; i++) bits[i] = (short) i;
        return bits;
    }

    /** Each value, the midpoint between it and the next, and the floats on both sides of that. */
    private static float[] boundaries(IntToDoubleFunction value, double beyondLargest) {
        float[] floats = new float[4 * VALUES];
        for (int i = 0; i < VALUES; i++) {
            double own = value.applyAsDouble(i), next = value.applyAsDouble(i + 1);
            float middle = (float) ((own + (Double.isInfinite(next) ? Math.copySign(beyondLargest, next) : next)) / 2);
            floats[4 * i] = (float) own;
            floats[4 * i + 1] = Math.nextDown(middle);
            floats[4 * i + 2] = middle;
            floats[4 * i + 3] = Math.nextUp(middle);
        }
        return floats;
    }

    @Test
    void everyHalfReadsAsItsFloat() {
        float[] out = new float[VALUES], expected = new float[VALUES];
        for (int i = 0; i < VALUES; i++) expected[i] = Float.float16ToFloat((short) i);
        try (HalfArray halves = device.halves(VALUES)) {
            halves.copyFrom(everyValue());
            device.forEach(VALUES, i -> out[i] = halves.get(i));
            assertArrayEquals(expected, out);
            assertArrayEquals(expected, halves.toFloats());
        }
    }

    @Test
    void floatsRoundToHalvesAsTheJdksDo() {
        for (float[] in : List.of(boundaries(i -> Float.float16ToFloat((short) i), 0x1p16), any.floats(N))) {
            try (HalfArray halves = device.halves(in.length);
                    HalfArray expected = device.halves(in)) {
                device.forEach(in.length, i -> halves.set(i, in[i]));
                assertArrayEquals(expected.toFloats(), halves.toFloats());
            }
        }
    }

    @Test
    void theJdksConversionsWorkOnJavaArraysOnUniformValuesAndUnderAMask() {
        float[] in = any.floats(N), out = new float[N];
        short[] bits = any.shorts(N);
        int[] signed = new int[N];
        same(i -> {
            if (i % 3 != 0) out[i] = Float.float16ToFloat(bits[i]) + Float.float16ToFloat(Float.floatToFloat16(in[7]));
            if (!Float.isNaN(in[i])) signed[i] = Float.floatToFloat16(in[i]);
        });
    }

    @Test
    void everyBFloat16ReadsAsTheUpperHalfOfAFloat() {
        float[] out = new float[VALUES];
        try (BFloat16Array array = device.bfloat16s(VALUES)) {
            array.copyFrom(everyValue());
            device.forEach(VALUES, i -> out[i] = array.get(i));
            for (int i = 0; i < VALUES; i++) assertEquals(Float.intBitsToFloat(i << 16), out[i]);
        }
    }

    @Test
    void floatsRoundToTheNearestBFloat16WithTiesToEven() {
        float[] in = boundaries(i -> Float.intBitsToFloat(i << 16), 0x1p128);
        in[0] = Float.intBitsToFloat(0x7f800001);
        in[1] = Float.intBitsToFloat(-1);
        try (BFloat16Array array = device.bfloat16s(in.length);
                BFloat16Array copied = device.bfloat16s(in)) {
            device.forEach(in.length, i -> array.set(i, in[i]));
            float[] out = array.toFloats();
            for (int i = 0; i < in.length; i++) {
                double step = Math.scalb(1.0, Math.max(Math.getExponent(in[i]), Float.MIN_EXPONENT) - 7);
                assertEquals((float) (Math.rint(in[i] / step) * step), out[i]);
            }
            assertArrayEquals(out, copied.toFloats());
        }
    }

    @Test
    void theHostAndKernelsReachValuesAndBitsAndAreChecked() {
        try (HalfArray halves = device.halves(3);
                BFloat16Array brains = device.bfloat16s(3)) {
            halves.set(0, -2);
            brains.setBits(0, (short) 0x3fc0);
            device.forEach(1, i -> {
                halves.setBits(i + 1, (short) (halves.getBits(i) + 1));
                brains.set(i + 1, brains.get(i) * halves.get(i) * halves.length());
            });
            assertArrayEquals(new short[] {(short) 0xc000, (short) 0xc001, 0}, halves.toArray());
            assertEquals(-9, brains.get(1));
            assertThrowsExactly(IndexOutOfBoundsException.class, () -> halves.get(3));
            assertThrowsExactly(IndexOutOfBoundsException.class, () -> device.forEach(4, i -> brains.set(i, 1)));
        }
    }
}
