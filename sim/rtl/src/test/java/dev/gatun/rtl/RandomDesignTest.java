package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.lanes.LaneMachine;
import dev.gatun.rtl.yosys.LastAssignments;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The properties {@code gatun.test.seed} and {@code gatun.test.designs} choose the designs. A failure keeps its folder. */
class RandomDesignTest {
    private static final int CYCLES = 100;

    /** Other ways to make a netlist of the same design, which bring in the cells that the usual script does not. */
    private static final List<String> SCRIPTS = List.of(
            "proc; memory_collect; opt -keepdc",
            "proc; memory_dff; memory_collect; opt_dff -keepdc; opt_clean",
            "proc; memory_collect; opt -keepdc; simplemap",
            "proc; memory_collect; pmuxtree; opt_clean");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    static LongStream seeds() {
        long first = Long.getLong("gatun.test.seed", 0);
        return LongStream.range(first, first + Integer.getInteger("gatun.test.designs", Tools.FULL ? 1000 : 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void itEqualsIcarusOnAnyLanesAndFromOtherNetlists(long seed) throws Exception {
        DesignSource source = Tools.source(folder, RandomVerilog.of(seed));
        Design design = source.load();
        Map<String, Integer> clocks = new LinkedHashMap<>(Map.of("clk", 10));
        if (seed % 3 == 0) clocks.put("other_clk", 4 + (int) (seed % 23));
        Bench bench = Bench.random(design, clocks, CYCLES, seed);
        // As data it would change together with the other inputs, which is a race.
        bench.rows().forEach(row -> row.remove("other_clk"));
        List<String> trace = bench.trace(design);
        assertEquals(
                1,
                Icarus.assertAgree(
                        design,
                        Icarus.trace(folder, List.of(folder.resolve("top.v")), design, bench, "")
                                .orElseThrow(),
                        trace),
                "known in " + folder);

        Design split = source.lanes(2 + (int) (seed % 7)).laneNodes(1).load();
        for (LaneMachine.Mode mode : List.of(LaneMachine.Mode.SERIAL, LaneMachine.Mode.PARALLEL)) {
            assertEquals(
                    trace,
                    bench.trace(split, SimulatorOptions.defaults().withMode(mode), _ -> {}),
                    mode + " in " + folder);
        }

        String script = SCRIPTS.get((int) (seed % SCRIPTS.size()));
        Files.writeString(folder.resolve("mended.v"), LastAssignments.mend(RandomVerilog.of(seed)));
        assertEquals(
                0,
                Tools.run(folder, "yosys", "-q", "-p", "read_verilog -sv mended.v; " + script + "; write_json top.json")
                        .status());
        Icarus.assertAgree(
                design,
                trace,
                bench.trace(Design.from(folder.resolve("top.json")).noCache().load()));
    }
}
