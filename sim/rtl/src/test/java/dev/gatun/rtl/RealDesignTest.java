package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.lanes.LaneMachine;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealDesignTest {
    private static final SimulatorOptions PARALLEL = SimulatorOptions.defaults().withMode(LaneMachine.Mode.PARALLEL);

    @TempDir
    Path work;

    /** The processor's bus is brought out, so that more than the lamps is compared. Icarus needs one wire declared earlier. */
    @Test
    void picorv32RunsAttosocsFirmwareAsUnderIcarus() throws Exception {
        Path folder = Tools.realDesigns().resolve("attosoc");
        Files.copy(folder.resolve("firmware.hex"), work.resolve("firmware.hex"));
        String soc = Files.readString(folder.resolve("attosoc.v"))
                .replace("output reg [7:0] led\n);", "output reg [7:0] led, output [102:0] bus);")
                .replace("wire [31:0] mem_addr;", "")
                .replace("reg [7:0] rom ", "wire [31:0] mem_addr; reg [7:0] rom ")
                .replace(
                        "assign mem_rdata =",
                        "assign bus = {mem_valid, mem_instr, mem_ready, mem_addr, mem_wdata, mem_wstrb, mem_rdata};\nassign mem_rdata =");
        List<Path> files = List.of(Files.writeString(work.resolve("attosoc.v"), soc), folder.resolve("picorv32.v"));
        Design design = Tools.source(files).top("attosoc").load();
        Bench bench = new Bench(Map.of("clk", 10), Collections.nCopies(25_600, Map.of()));
        List<String> trace = bench.trace(design);
        assertTrue(Icarus.assertAgree(
                        design, Icarus.trace(work, files, design, bench, "").orElseThrow(), trace)
                > 0.7);

        List<String> lamps = new ArrayList<>();
        for (String line : trace) {
            if (lamps.isEmpty() || !line.startsWith(lamps.getLast())) lamps.add(line.substring(0, 8));
        }
        assertEquals(Files.readAllLines(folder.resolve("golden.txt")), lamps);
        assertEquals(
                trace,
                bench.trace(
                        Tools.source(files).top("attosoc").lanes(4).laneNodes(1).load(), PARALLEL, _ -> {}));
    }

    @Test
    void pinsecRunsAProgramUnderThreeClocksAsUnderIcarus() throws Exception {
        List<Path> files = List.of(Tools.realDesigns().resolve("Pinsec.v"));
        Design design = Tools.source(files).top("Pinsec").load();
        Map<String, Integer> clocks = new LinkedHashMap<>();
        clocks.put("io_axiClk", 10);
        clocks.put("io_vgaClk", 14);
        clocks.put("io_jtag_tck", 40);
        Bench bench = Bench.random(design, clocks, Tools.FULL ? 50_000 : 8000, 1);
        for (int cycle = 0; cycle < bench.rows().size(); cycle++) {
            bench.rows().get(cycle).put("io_asyncReset", BigInteger.valueOf(cycle < 20 ? 1 : 0));
        }
        List<Long> program = Files.readAllLines(Tools.ROOT.resolve("jmh/baselines/rtl/pinsec.hex")).stream()
                .skip(1)
                .map(line -> Long.parseLong(line, 0, 8, 16))
                .toList();
        StringBuilder loading = new StringBuilder();
        for (int k = 0; k < 4 * program.size(); k++)
            loading.append("dut.axi_ram.ram_symbol%d[%d] = %d;\n"
                    .formatted(k % 4, k / 4, program.get(k / 4) >> (k % 4 * 8) & 0xff));
        Consumer<Simulator> load = simulator -> {
            for (int k = 0; k < 4 * program.size(); k++)
                simulator.memory("axi_ram.ram_symbol" + k % 4).set(k / 4, program.get(k / 4) >> (k % 4 * 8) & 0xff);
        };
        List<String> trace = bench.trace(design, SimulatorOptions.defaults(), load);
        assertTrue(Icarus.assertAgree(
                        design,
                        Icarus.trace(work, files, design, bench, loading.toString())
                                .orElseThrow(),
                        trace)
                > 0.9);
        for (String busy :
                List.of("io_gpioA_write", "io_sdram_DQ_write", "io_uart_txd", "io_vga_hSync", "io_jtag_tdo")) {
            int column = Bench.outputs(design).stream().map(Port::name).toList().indexOf(busy);
            assertTrue(
                    trace.stream()
                                    .skip(100)
                                    .map(line -> line.split(" ", -1)[column])
                                    .distinct()
                                    .count()
                            > 1,
                    busy + " never changes");
        }
        assertEquals(
                trace,
                bench.trace(
                        Tools.source(files).top("Pinsec").lanes(5).laneNodes(1).load(), PARALLEL, load));
    }

    @Test
    void theCryptoCoreHashesAsTheJdkDoes() throws Exception {
        Design design = Tools.source(List.of(Tools.ROOT.resolve("examples/rtl/sha256.v")))
                .top("sha256_chain")
                .load();
        byte[] digest = new byte[32];
        try (Simulator simulator = design.newSimulator()) {
            simulator.run(2);
            for (int k = 0; k < 100; k++) {
                digest = MessageDigest.getInstance("SHA-256").digest(digest);
                simulator.run(66);
                assertEquals(
                        new BigInteger(1, digest), simulator.signal("digest").getBig());
            }
        }
    }
}
