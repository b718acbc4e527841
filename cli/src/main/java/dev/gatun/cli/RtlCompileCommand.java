package dev.gatun.cli;

import dev.gatun.rtl.Design;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "compile",
        description = "Writes an image of a design, which runs without Yosys and without compiling.",
        sortOptions = false)
final class RtlCompileCommand implements Callable<Integer> {
    @Mixin
    private DesignOptions options = new DesignOptions();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The image. The default is the top module's name, with .image.")
    private @Nullable Path output;

    @Option(names = "--four-state", description = "Simulates x and z too. What has no initial value starts as x.")
    private boolean fourState;

    @Override
    public Integer call() {
        return Simulation.status(() -> {
            Design design = options.load(false, fourState);
            Path image = output != null ? output : Path.of(design.top().replaceAll("[^A-Za-z0-9_]", "_") + ".image");
            options.requireApart(image, List.of());
            design.save(image);
            System.err.println("Wrote " + image);
        });
    }
}
