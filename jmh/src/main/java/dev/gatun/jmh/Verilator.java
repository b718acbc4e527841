package dev.gatun.jmh;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Builds {@code rtl/main.cpp} around a design's original Verilog, and runs it. */
final class Verilator {
    record Run(double seconds, long output) {}

    private Verilator() {}

    /** The command that leaves the program {@code Vtop} in a folder. */
    static ProcessBuilder build(String top, List<Path> files, String cFlags, Path work) {
        List<String> build = new ArrayList<>(List.of(
                ("verilator --cc --exe --build -j 0 -O3 --x-assign fast --x-initial fast --no-assert --no-timing -Wno-fatal -Wno-lint -Wno-style --quiet"
                                + " --prefix Vtop -DSYNTHESIS --top-module " + top)
                        .split(" ", -1)));
        build.addAll(
                List.of("-MAKEFLAGS", "-s OPT_FAST=-O3 OPT_GLOBAL=-O3", "-CFLAGS", cFlags, "--Mdir", work.toString()));
        build.add(RtlReport.sources().resolve("main.cpp").toString());
        for (Path file : files) build.add(file.toString());
        return new ProcessBuilder(build);
    }

    static Run run(Path program, Path folder, long cycles, String argument) throws IOException {
        ProcessBuilder run = new ProcessBuilder(program.toString(), "" + cycles, argument).directory(folder.toFile());
        String[] result = Subprocess.output(run).lines().toList().getLast().split(" ", -1);
        return new Run(Double.parseDouble(result[0]), Long.parseLong(result[1]));
    }
}
