package dev.gatun.jmh;

import dev.gatun.Device;
import dev.gatun.DeviceOptions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/** How long a first launch takes once the JVM has compiled Gatun itself: lifting, compiling and loading, without a store. */
final class CompileReport {
    private static final int ROUNDS = 600;
    private static final int SIDE = 32;

    private CompileReport() {}

    static void print(String name) {
        int n = SIDE * SIDE;
        int side = SIDE;
        float[] x = new float[n];
        float[] y = new float[n];
        Map<String, Consumer<Device>> kernels = new LinkedHashMap<>();
        kernels.put("saxpy", device -> device.forEach(n, i -> y[i] += 2 * x[i]));
        kernels.put(
                "5 x 5 blur",
                device -> device.forEach(side, side, (column, row) -> {
                    float sum = 0;
                    for (int k = 0; k < 25; k++)
                        sum += x[
                                Math.clamp(row + k / 5 - 2, 0, side - 1) * side
                                        + Math.min(Math.max(column + k % 5 - 2, 0), side - 1)];
                    y[row * side + column] = sum;
                }));
        kernels.put(
                "divergent loop",
                device -> device.forEach(n, i -> {
                    float z = 0;
                    for (int step = 0; step < side && z < 4; step++) z = z * z + x[i];
                    y[i] = z;
                }));
        kernels.put(
                "exp and log", device -> device.forEach(n, i -> y[i] = (float) (Math.exp(x[i]) * Math.log(x[i] + 2))));

        int rounds = name.equals("cpu") ? ROUNDS : ROUNDS / 30;
        Map<String, long[]> nanos = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            try (Device device = Device.open(name, DeviceOptions.defaults().withoutStore())) {
                for (Map.Entry<String, Consumer<Device>> kernel : kernels.entrySet()) {
                    long start = System.nanoTime();
                    kernel.getValue().accept(device);
                    nanos.computeIfAbsent(kernel.getKey(), _ -> new long[rounds])[round] = System.nanoTime() - start;
                }
            }
        }
        System.out.printf("A first launch on a new device, the median of the last fifth of %d%n", rounds);
        nanos.forEach((kernel, times) -> {
            Arrays.sort(times, rounds - rounds / 5, rounds);
            System.out.printf("%-16s %6.2f ms%n", kernel, (double) times[rounds - rounds / 10] / 1e6);
        });
    }
}
