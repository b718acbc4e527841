package dev.gatun.cli;

import dev.gatun.rtl.Design;
import dev.gatun.rtl.Port;
import dev.gatun.rtl.Stimulus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import picocli.CommandLine.Option;

/** The option that names a design's clocks. */
final class ClockOptions {
    @Option(
            names = "--clock",
            paramLabel = "INPUT[=PERIOD]",
            description =
                    "An input to drive as a clock, with the period 10 unless one is given. Cycles count the first. Without any, rows only settle.")
    private List<String> clocks = new ArrayList<>();

    boolean isEmpty() {
        return clocks.isEmpty();
    }

    /** Hands over each clock's name and period. */
    void drive(ObjLongConsumer<String> driver) {
        for (String clock : clocks) {
            String[] parts = clock.split("=", 2);
            try {
                driver.accept(parts[0], parts.length == 1 ? 10 : Long.parseLong(parts[1]));
            } catch (IllegalArgumentException e) {
                throw new BadInputException("--clock " + clock + ": "
                        + (e instanceof NumberFormatException ? "the period is no whole number" : e.getMessage()));
            }
        }
    }

    /** Reads a table, which must leave the clocks alone. */
    Stimulus table(Path file, Design design) throws IOException {
        Stimulus table = Stimulus.read(file, design);
        for (Port column : table.columns()) {
            for (String clock : clocks) {
                if (clock.split("=", 2)[0].equals(column.name()) || clock.startsWith(column.name() + "[")) {
                    throw new BadInputException(file + ":1: " + column.name()
                            + " is a clock, so it cannot have a column. Each row is a whole cycle.");
                }
            }
        }
        return table;
    }
}
