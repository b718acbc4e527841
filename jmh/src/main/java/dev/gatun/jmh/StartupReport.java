package dev.gatun.jmh;

import dev.gatun.compile.CompileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** How long {@link FirstResult} takes in fresh JVMs. */
final class StartupReport {
    private static final int RUNS = 5;

    private StartupReport() {}

    static void print(String device) throws IOException {
        System.out.printf(
                "From main to the first result: median of %d fresh JVMs, with the least and the most%n", RUNS);
        ProcessBuilder program = Subprocess.java(FirstResult.class.getName(), device);
        program.environment().put("GATUN_CACHE_DIR", "off");
        if (device.startsWith("cuda")) {
            program.environment().put("CUDA_CACHE_DISABLE", "1");
            measure("no store, driver's cache disabled", program, null);
            program.environment().put("CUDA_CACHE_DISABLE", "0");
        }
        measure("no store", program, null);

        Path folder = Files.createTempDirectory("gatun-store");
        CompileStore store = CompileStore.in(folder);
        try {
            program.environment().put("GATUN_CACHE_DIR", folder.toString());
            measure("empty store", program, store);
            measure("warm store", program, null);
        } finally {
            store.clear();
            Files.deleteIfExists(folder.resolve("store"));
            Files.delete(folder);
        }
    }

    private static void measure(String label, ProcessBuilder program, @Nullable CompileStore emptied)
            throws IOException {
        // A first run fills the caches of the file system and the driver.
        Subprocess.output(program);
        double[] seconds = new double[RUNS];
        for (int run = 0; run < RUNS; run++) {
            if (emptied != null) {
                emptied.clear();
            }
            seconds[run] = Double.parseDouble(Subprocess.output(program).strip()) / 1e9;
        }
        Arrays.sort(seconds);
        System.out.printf("%-36s %10.3f s  (%.3f to %.3f)%n", label, seconds[RUNS / 2], seconds[0], seconds[RUNS - 1]);
    }
}
