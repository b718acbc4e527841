import dev.gatun.Device;
import dev.gatun.rtl.Batch;
import dev.gatun.rtl.BatchResult;
import dev.gatun.rtl.Design;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Runs a queue under many seeds, of which about one in 50,000 reaches a planted bug, and replays the first that does.
 *
 * <p>Usage: {@code gatun run examples/BugHunt.java [DESIGN]}, where the design is {@code examples/rtl/fifo.v} or its image.
 */
public class BugHunt {
    private static final int SEEDS = 500_000;
    private static final int CYCLES = 1000;

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args.length == 0 ? "examples/rtl/fifo.v" : args[0]);
        if (args.length > 1 || !Files.isRegularFile(file)) {
            System.err.println(file + ": no such file\nusage: gatun run examples/BugHunt.java [DESIGN]");
            System.exit(2);
        }
        Batch batch =
                Design.from(file).load().newBatch().clock("clk").seeds(0, SEEDS).cycles(CYCLES);
        batch.random("push", 0.355).random("pop", 0.55);

        BatchResult result;
        try (Device device = Device.best()) {
            result = batch.run(device);
            System.out.println(device.info().name() + ": " + result);
        }
        int[] failed = result.withStatus(BatchResult.Status.FAILED);
        if (failed.length == 0) return;

        int seed = failed[0];
        System.out.printf(
                "seed %d, cycle %d: %s%n",
                seed, result.cycles(seed), result.failure(seed).orElseThrow());
        BatchResult replay = batch.replay(seed, Path.of("fifo.vcd"));
        System.out.printf(
                "replayed into fifo.vcd, cycle %d: %s%n",
                replay.cycles(0), replay.failure(0).orElseThrow());
    }
}
