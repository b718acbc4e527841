package dev.gatun.jmh;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A native program of {@code jmh/baselines}, with the commands that build it. No compiler may fuse a multiply-add. */
enum Baseline {
    ISPC_WORKLOADS(
            "ispc -O3 --target=avx2-i32x8 --opt=disable-fma --pic --wno-perf workloads.ispc -o workloads.o -h workloads_ispc.h",
            "g++ -O2 -fopenmp ispc_main.cpp workloads.o -o baseline"),
    CUDA_WORKLOADS("nvcc -O3 -fmad=false -arch=native workloads.cu -o baseline"),
    CUDA_LAUNCH("nvcc -O3 -arch=native launch.cu -ldl -o baseline");

    private final String script;

    Baseline(String... steps) {
        this.script = String.join("\n", steps);
    }

    /** The name of the compiler, which is also how the program labels its times. */
    String compiler() {
        return steps().getFirst().getFirst();
    }

    /** Builds and runs the program on the same hardware as {@code device}, or prints which tool is missing. */
    Optional<Timings> measure(String device, String... arguments) throws IOException {
        for (List<String> step : steps()) {
            if (!isOnPath(step.getFirst())) {
                System.out.printf("NO BASELINE: %s is not on the PATH%n", step.getFirst());
                return Optional.empty();
            }
        }
        Path folder = Files.createTempDirectory("gatun-baseline");
        try {
            for (Path source : filesIn(Path.of(System.getProperty("gatun.baselines", "jmh/baselines")))) {
                Files.copy(source, folder.resolve(source.getFileName()));
            }
            for (List<String> step : steps()) {
                Subprocess.output(new ProcessBuilder(step).directory(folder.toFile()));
            }
            ProcessBuilder run = new ProcessBuilder(folder.resolve("baseline").toString());
            run.command().addAll(List.of(arguments));
            if (device.startsWith("cuda:")) {
                // The programs use the first GPU that they see.
                int ordinal = Integer.parseInt(device.substring("cuda:".length()));
                run.environment()
                        .compute(
                                "CUDA_VISIBLE_DEVICES",
                                (_, visible) -> visible == null ? "" + ordinal : visible.split(",", -1)[ordinal]);
            }
            return Optional.of(Timings.parse(Subprocess.output(run), compiler()));
        } finally {
            for (Path file : filesIn(folder)) {
                Files.delete(file);
            }
            Files.delete(folder);
        }
    }

    private List<List<String>> steps() {
        return script.lines().map(step -> List.of(step.split(" ", -1))).toList();
    }

    private static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static boolean isOnPath(String program) {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
    }
}
