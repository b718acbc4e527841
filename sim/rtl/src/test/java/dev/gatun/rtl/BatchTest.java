package dev.gatun.rtl;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.rtl.BatchResult.Status;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@ParameterizedClass(name = "on {0}")
@MethodSource("devices")
class BatchTest {
    private static final SimulatorOptions QUIET = SimulatorOptions.defaults().withPrinter(_ -> {});

    @Parameter
    String deviceName;

    @TempDir
    Path folder;

    private Device device;

    /** The other devices take seconds for each design, so a sampled run has them only if they are named. */
    static List<String> devices() {
        String named = System.getProperty("gatun.test.devices", Tools.FULL ? "jvm,cpu,cuda:0,ze:0" : "cpu,cuda:0");
        return List.of(named.split(" *, *", -1));
    }

    static IntStream seeds() {
        int first = Integer.getInteger("gatun.test.seed", 0);
        return IntStream.range(first, first + BatchDesigns.RANDOM);
    }

    @BeforeEach
    void open() {
        String lack = Device.unavailable().get(deviceName.replace(":0", ""));
        assumeTrue(lack == null, "needs " + (deviceName.startsWith("cuda") ? "a GPU" : deviceName) + ": " + lack);
        device = Device.open(deviceName);
    }

    @AfterEach
    void close() {
        if (device != null) device.close();
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRandomDesignEqualsTheSimulatorUnderTablesOfAnyLength(int seed) throws IOException {
        Design design = BatchDesigns.named(Integer.toString(seed));
        Map<String, Integer> clocks = new LinkedHashMap<>(Map.of("clk", 10));
        if (seed % 3 == 0) clocks.put("other_clk", 4 + seed % 23);
        List<Bench> benches = IntStream.range(0, 37)
                .mapToObj(k -> Bench.random(design, clocks, 1 + 2 * k, 1000L * seed + k))
                .toList();
        List<Stimulus> tables = new ArrayList<>();
        for (Bench bench : benches) {
            Stream<String> rows = bench.rows().stream()
                    .map(row -> row.values().stream().map(String::valueOf).collect(Collectors.joining(",")));
            tables.add(table(
                    design,
                    String.join(",", bench.rows().getFirst().keySet()) + "\n"
                            + rows.collect(Collectors.joining("\n"))));
        }
        Batch batch = design.newBatch().stimuli(tables);
        clocks.forEach(batch::clock);
        BatchResult result = batch.run(device);
        for (int k = 0; k < benches.size(); k++) {
            List<BigInteger> expected = Stream.of(
                            benches.get(k).trace(design).getLast().split(" ", -1))
                    .map(bits -> new BigInteger(bits, 2))
                    .toList();
            assertEquals(List.of(Status.COMPLETED, 1 + 2L * k, expected), row(result, k), "instance " + k);
        }
    }

    @Test
    void picorv32RunsAnotherProgramInEachInstanceUntilItTraps() throws IOException {
        Batch batch = BatchDesigns.named("attosoc")
                .newBatch()
                .clock("clk")
                .seeds(0, 300)
                .cycles(250)
                .memory("rom", BatchTest::program);
        BatchResult result = assertEqualsReplays(
                batch.stopOn("cpu.cpu_state", 0x80).outputs("led", "cpu.reg_pc", "cpu.reg_op1", "cpu.count_instr"));
        assertTrue(
                result.withStatus(Status.STOPPED).length > 20 && result.withStatus(Status.COMPLETED).length > 20,
                result::toString);
        assertTrue(IntStream.range(0, 300)
                        .mapToLong(k -> result.get(k, "cpu.reg_op1"))
                        .distinct()
                        .count()
                > 50);
    }

    /** Random operations on registers and immediates, of which a few are illegal. */
    private static long[] program(int seed) {
        int[] code = new Random(seed * 7919L)
                .ints(64)
                .map(bits -> (bits & 3) == 0
                        ? (bits & 0x0073F380) | 0x33
                        : (bits & 0xFFF3E380) | (bits % 37 == 0 ? 0 : 0x13))
                .toArray();
        return IntStream.range(0, 256)
                .mapToLong(k -> (code[k / 4] >>> (8 * k)) & 0xff)
                .toArray();
    }

    @Test
    void theCryptoCoreHashesRandomBlocksAtRandomTimes() throws IOException {
        Batch batch = BatchDesigns.named("sha256")
                .newBatch()
                .clock("clk")
                .seeds(-100, 301)
                .cycles(300);
        BatchResult result =
                assertEqualsReplays(batch.random("block").random("start", 0.1).random("rst", 0.002));
        assertTrue(IntStream.range(0, 301)
                        .mapToObj(k -> result.getBig(k, "digest"))
                        .distinct()
                        .count()
                > 290);
    }

    @Test
    void pinsecRunsUnderThreeClocks() throws IOException {
        assumeTrue(Tools.FULL, "is left to a full run");
        Design design = BatchDesigns.named("Pinsec");
        Batch batch = design.newBatch()
                .clock("io_axiClk")
                .clock("io_vgaClk", 14)
                .clock("io_jtag_tck", 40)
                .seeds(0, 20)
                .cycles(3000);
        batch.stimulus(table(design, "io_asyncReset\n" + "1\n".repeat(20) + "0"))
                .random("io_jtag_tms", "io_jtag_tdi", "io_gpioA_read", "io_uart_rxd");
        assertEqualsReplays(batch);
    }

    @Test
    void eachInstanceEndsForItsOwnReasonInPiecesOrWhole() throws IOException {
        Design design = BatchDesigns.named("counter");
        Batch batch = design.newBatch()
                .clock("clk")
                .seeds(5, 500)
                .cycles(6)
                .random("step", "wide")
                .stopOn("total", 100);
        batch.stimulus(table(design, "rst\n1\n0")).memory("words", k -> new long[] {k, -k, 3});
        BatchResult whole = assertEqualsReplays(batch);
        assertEquals(
                Set.of(Status.COMPLETED, Status.STOPPED, Status.FAILED),
                IntStream.range(0, 500).mapToObj(whole::status).collect(Collectors.toSet()));
        List<String> failures = IntStream.range(0, 500)
                .mapToObj(whole::failure)
                .flatMap(Optional::stream)
                .map(text -> text.replaceFirst(".*top.v", ""))
                .distinct()
                .sorted()
                .toList();
        assertEquals(List.of(":10: the assertion fails", ":9: the assertion never_200 fails"), failures);

        List<Double> progress = new ArrayList<>();
        BatchResult pieces = batch.atOnce(77).run(device, progress::add);
        for (int k = 0; k < 500; k++) assertEquals(row(whole, k), row(pieces, k));
        assertEquals(progress.stream().sorted().toList(), progress);
        assertTrue(progress.size() >= 7 && progress.getLast() == 1);
    }

    @Test
    void tablesMayBeLongEmptyOrHaveOtherColumns() throws IOException {
        Design design = BatchDesigns.named("counter");
        String many =
                IntStream.range(0, 9000).mapToObj(k -> k + ",-" + k % 2 * 8).collect(Collectors.joining("\n"));
        Batch batch = design.newBatch()
                .clock("clk")
                .stimuli(List.of(
                        table(design, "wide,step\n" + many), table(design, "step"), table(design, "step\n16\n32")));
        assertEquals(0, assertEqualsReplays(batch).cycles(1));
        assertEquals(9005, assertEqualsReplays(batch.cycles(5)).cycles(0));
    }

    @Test
    void memoriesLoadFromFilesAndABadOneIsNamed() throws IOException {
        List<Path> files = List.of(
                Files.writeString(folder.resolve("a.hex"), "@5 f00000000000000000000000a"),
                Files.writeString(folder.resolve("b.hex"), "1 2 3 4"));
        Batch batch = BatchDesigns.named("counter").newBatch().clock("clk").memoryFiles("words", files);
        assertEquals(4, assertEqualsReplays(batch).getBig(1, "word").intValue());
        Files.writeString(files.getLast(), "1\n2 3 4 5");
        Tools.assertRefused(DesignException.class, () -> batch.run(device), "b.hex:2", "no address 6");
    }

    @Test
    void withoutAClockACycleSettlesOrDoesNot() throws IOException {
        BatchResult result = assertEqualsReplays(BatchDesigns.named("loop")
                .newBatch()
                .seeds(0, 100)
                .random("go", "x")
                .cycles(8));
        assertEquals(
                Set.of(Status.COMPLETED, Status.UNSETTLED, Status.FAILED),
                IntStream.range(0, 100).mapToObj(result::status).collect(Collectors.toSet()));
    }

    @Test
    void aSeedMeansTheSameInEveryRelease() throws IOException {
        Batch batch = BatchDesigns.named("counter")
                .newBatch()
                .clock("clk")
                .seeds(42, 1)
                .random("wide")
                .cycles(2)
                .outputs("wide");
        assertEquals("315db3826f41fa7969", batch.run(device).getBig(0, "wide").toString(16));
    }

    @Test
    void anInterruptEndsARunAndFreesTheDevice() throws IOException {
        Batch batch = BatchDesigns.named("counter").newBatch().clock("clk").cycles(1L << 60);
        assertThrows(
                CancellationException.class,
                () -> batch.run(device, _ -> Thread.currentThread().interrupt()));
        assertTrue(Thread.interrupted());
        assertEquals(0, device.memoryUsage().used());
    }

    @Test
    void misuseIsNamed() throws IOException {
        Batch batch = BatchDesigns.named("counter").newBatch().clock("clk").random("step");
        Tools.assertRefused(IllegalArgumentException.class, () -> batch.random("clk"), "clk has two sources");
        Tools.assertRefused(IllegalArgumentException.class, () -> batch.random("wide", 0.5), "takes no probability");
        Tools.assertRefused(IllegalArgumentException.class, () -> batch.outputs("totl"), "totl");
        Tools.assertRefused(IllegalArgumentException.class, () -> batch.stopOn("total", 1 << 16), "does not fit total");
        batch.seeds(0, 3).memoryFiles("words", List.of(folder));
        Tools.assertRefused(IllegalArgumentException.class, () -> batch.run(device), "3 seeds but 1 files for words");
    }

    private BatchResult assertEqualsReplays(Batch batch) throws IOException {
        return assertEqualsReplays(batch, device);
    }

    static BatchResult assertEqualsReplays(Batch batch, Device device) throws IOException {
        BatchResult result = batch.run(device);
        for (int k = 0; k < result.size(); k++) {
            BatchResult replay = batch.replay(k, null, QUIET);
            assertEquals(row(replay, 0), row(result, k), "instance " + k);
            assertTrue(replay.failure(0).orElse("").startsWith(result.failure(k).orElse("")));
        }
        return result;
    }

    private static List<Object> row(BatchResult result, int k) {
        if (result.status(k) == Status.UNSETTLED) return List.of(Status.UNSETTLED, result.cycles(k));
        return List.of(
                result.status(k),
                result.cycles(k),
                result.outputs().stream().map(name -> result.getBig(k, name)).toList());
    }

    private Stimulus table(Design design, String text) throws IOException {
        return Stimulus.read(Files.writeString(folder.resolve("table.csv"), text), design);
    }
}
