package dev.gatun.jmh;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import javax.tools.ToolProvider;
import org.openjdk.jmh.runner.RunnerException;

/** What the store and the compile queue save, in fresh JVMs that run {@link ManyKernels}. */
final class StoreReport {
    /** Each kernel of a set is one of these with a number of its own. */
    private static final List<String> BODIES = List.of(
            "y.set(i, %d.5f * x.get(i) + y.get(i));",
            "float s = 0; for (int j = -3; j <= 3; j++) s += x.get(Math.clamp(i + j, 0, n - 1)); y.set(i, s / %d);",
            "float a = x.get(i), b = 0; int c = 0;"
                    + " while (c < n && a * a + b * b < %d) { float t = a * a - b * b + 0.3f; b = 2 * a * b + 0.5f; a = t; c++; }"
                    + " y.set(i, c);",
            "y.set(i, (float) Math.exp(-x.get(i) * %d));",
            "y.set(i, x.get(Math.floorMod(mix(mix(i + %d)), n)));");

    private StoreReport() {}

    static void print(String device) throws IOException {
        Path folder = Files.createTempDirectory("gatun-store");
        try {
            writeKernels(folder);
            System.out.printf(
                    "First launches of %d kernels in a fresh JVM, device start aside; the counts include a tunable's%n",
                    ManyKernels.KERNELS);
            System.out.printf("%-16s %9s %9s %9s %12s %12s%n", "", "compiled", "loaded", "tuned", "median", "all");
            String[] first = launches("empty store", folder, device);
            for (int run = 0; run < 3; run++) {
                if (!launches("warm store", folder, device)[0].equals(first[0])) {
                    throw new IOException("the stored kernels give other results");
                }
            }
            System.out.printf("%nCompiling, loading and storing %d kernels, in ms%n", ManyKernels.KERNELS);
            System.out.printf("%-16s %9s %9s %9s   %s%n", "", "serial", "batch", "speed", "lifting, which is serial");
            List<String> serial =
                    output(folder, "serial", device, "serial").lines().toList();
            List<String> batch =
                    output(folder, "batch", device, "batch").lines().toList();
            for (int set = 0; set < ManyKernels.SETS; set++) {
                double one = Double.parseDouble(serial.get(set).split(" ", -1)[1]);
                String[] parts = batch.get(set).split(" ", -1);
                double all = Double.parseDouble(parts[1]);
                System.out.printf(
                        "%-16s %9.1f %9.1f %8.2fx   %s%n",
                        "set " + (set + 1) + " of a JVM", one, all, one / all, parts[0]);
            }
        } finally {
            try (var files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    static void printModes(String device) throws RunnerException {
        System.out.println("With no override open: what a launch does for modes and statistics, beside a whole launch");
        Measurement.Schedule schedule = new Measurement.Schedule(3, 4, 300);
        for (String method : List.of("nothing", "modes", "launch")) {
            System.out.printf(
                    "%-36s %10.1f ns%n",
                    method,
                    1000
                            * Measurement.of(ModeBenchmark.class, method, device, schedule)
                                    .micros());
        }
    }

    private static String[] launches(String label, Path folder, String device) throws IOException {
        String[] parts = output(folder, "store", device, "run").strip().split(" ", -1);
        System.out.printf("%-16s %9s %9s %9s %9s ms %9s ms%n", label, parts[1], parts[2], parts[5], parts[3], parts[4]);
        return parts;
    }

    private static String output(Path folder, String store, String device, String task) throws IOException {
        ProcessBuilder process = Subprocess.java(ManyKernels.class.getName(), device, task);
        int classPath = process.command().indexOf("-cp") + 1;
        process.command()
                .set(classPath, folder + File.pathSeparator + process.command().get(classPath));
        process.environment().put("GATUN_CACHE_DIR", folder.resolve(store).toString());
        process.environment().put("CUDA_CACHE_DISABLE", "1");
        return Subprocess.output(process);
    }

    private static void writeKernels(Path folder) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-cp", System.getProperty("java.class.path")));
        for (int set = 0; set < ManyKernels.SETS; set++) {
            StringJoiner kernels = new StringJoiner(",\n");
            for (int k = 0; k < ManyKernels.KERNELS; k++) {
                kernels.add(
                        "i -> { " + BODIES.get(k % BODIES.size()).formatted(3 + set * ManyKernels.KERNELS + k) + " }");
            }
            String source = """
                    import dev.gatun.*;
                    public class Kernels%d {
                        static int mix(int h) { h ^= h >>> 16; h *= 0x7feb352d; h ^= h >>> 15; return h * 0x846ca68b; }
                        public static IndexKernel[] of(FloatArray x, FloatArray y, int n) { return new IndexKernel[] {%s}; }
                    }
                    """.formatted(set, kernels);
            arguments.add(Files.writeString(folder.resolve("Kernels" + set + ".java"), source)
                    .toString());
        }
        if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments.toArray(new String[0])) != 0) {
            throw new IOException("the kernels do not compile");
        }
    }
}
