package dev.gatun.jmh;

import dev.gatun.Device;
import java.util.Arrays;

/** A first program. Prints the nanoseconds from the start of {@code main} until it holds a kernel's result. */
public final class FirstResult {
    private FirstResult() {}

    public static void main(String[] args) {
        long start = System.nanoTime();
        float[] x = new float[1024];
        float[] y = new float[x.length];
        Arrays.fill(x, 3f);
        try (Device device = Device.open(args[0])) {
            device.forEach(x.length, i -> y[i] += 2f * x[i]);
            long elapsed = System.nanoTime() - start;
            for (float value : y) {
                if (value != 6f) {
                    throw new AssertionError("the kernel gave " + value);
                }
            }
            System.out.println(elapsed);
        }
    }
}
