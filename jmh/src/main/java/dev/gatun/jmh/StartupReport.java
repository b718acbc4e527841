package dev.gatun.jmh;

import java.io.IOException;
import java.util.Arrays;

/** How long {@link FirstResult} takes in fresh JVMs. */
final class StartupReport {
    private static final int RUNS = 5;

    private StartupReport() {}

    static void print(String device) throws IOException {
        System.out.printf(
                "From main to the first result: median of %d fresh JVMs, with the least and the most%n", RUNS);
        ProcessBuilder program = Subprocess.java(FirstResult.class.getName(), device);
        if (device.startsWith("cuda")) {
            program.environment().put("CUDA_CACHE_DISABLE", "0");
            measure("driver's cache warm", program);
            program.environment().put("CUDA_CACHE_DISABLE", "1");
            measure("driver's cache disabled", program);
        } else {
            measure(device, program);
        }
    }

    private static void measure(String label, ProcessBuilder program) throws IOException {
        // A first run fills the caches of the file system and the driver.
        Subprocess.output(program);
        double[] seconds = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            seconds[run] = Double.parseDouble(Subprocess.output(program).strip()) / 1e9;
        }
        Arrays.sort(seconds);
        System.out.printf("%-36s %10.3f s  (%.3f to %.3f)%n", label, seconds[RUNS / 2], seconds[0], seconds[RUNS - 1]);
    }
}
