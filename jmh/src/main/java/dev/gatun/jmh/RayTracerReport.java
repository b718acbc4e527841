package dev.gatun.jmh;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The example's ray tracer over records, beside the same code with bare floats, on a device and as parallel streams. */
final class RayTracerReport {
    private RayTracerReport() {}

    static void print(String device) throws IOException {
        boolean gpu = device.startsWith("cuda");
        String width = gpu ? "3840" : "960";
        String height = gpu ? "2160" : "540";
        System.out.printf("Ray tracer, %s x %s pixels of 4 rays, 32 spheres: best times in ms%n", width, height);
        // Java's launcher compiles a program together with the sources beside it.
        Path folder = Files.createTempDirectory("gatun-baseline");
        Path example = folder.resolve("RayTracer.java");
        Path program = folder.resolve("FlatRayTracer.java");
        String output;
        try {
            Files.copy(Baseline.sources().resolve("../../examples/RayTracer.java"), example);
            Files.copy(Baseline.sources().resolve("FlatRayTracer.java"), program);
            output = Subprocess.output(Subprocess.java(program.toString(), device, width, height));
        } finally {
            Files.deleteIfExists(example);
            Files.deleteIfExists(program);
            Files.delete(folder);
        }
        Timings gatun = Timings.parse(output, "gatun");
        Timings stream = Timings.parse(output, "stream");
        System.out.printf("%-15s %10s %10s %10s%n", "", "gatun", "stream", "vs stream");
        gatun.byWorkload()
                .forEach((form, time) -> System.out.printf(
                        "%-15s %10.3f %10.3f %9.2fx%n", form, time, stream.of(form), stream.of(form) / time));
        System.out.printf("With records it takes %.3f times as long%n", gatun.of("records") / gatun.of("floats"));
    }
}
