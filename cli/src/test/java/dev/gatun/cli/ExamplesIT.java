package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.cuda.CudaDevice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each example compares its own result with plain Java's. These tests run them on the best device, and check the rest. */
class ExamplesIT {
    private static final String DEVICE = Device.list().getFirst().name();

    @TempDir
    Path folder;

    private Outcome run(String device, String example, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                "run", Outcome.ROOT.resolve("examples/" + example + ".java").toString()));
        command.addAll(List.of(arguments));
        return Outcome.ofGatun(folder, device, command.toArray(String[]::new));
    }

    @Test
    void aProductWhoseSizeIsNoMultipleOfTheTileEqualsJavas() {
        assertEquals(
                "results  equal", run(DEVICE, "MatrixProduct", "75").lines().getLast());
        run(DEVICE, "MatrixProduct", "1e3").assertBadInput("1e3 is not one whole number from 1 to 8192");
    }

    @Test
    void theExamplesForCudaCompileAndSayWhatTheyLack() {
        String lack = Device.unavailable().get("cuda");
        run(DEVICE, "ExistingKernel", "absent.ptx").assertBadInput(lack != null ? lack : "cannot read absent.ptx");
        run(DEVICE, "Cublas", "absent.so").assertBadInput(lack != null ? lack : "cannot be loaded as absent.so");
    }

    @Test
    void anExistingKernelGivesJavasResult() {
        assumeTrue(DEVICE.startsWith("cuda"), "needs a GPU");
        assumeTrue(CudaDevice.compilerUnavailable().isEmpty(), "needs NVRTC");
        String source = Outcome.ROOT.resolve("examples/smooth.cu").toString();
        assertEquals(
                "results    equal",
                run(DEVICE, "ExistingKernel", source).lines().getLast());
    }

    @Test
    void aTransposeIsRankedAmongAllItsCandidates() {
        List<String> lines = run(DEVICE, "TunedTranspose", "75").lines();
        assertEquals(4, lines.stream().filter(line -> line.endsWith(" ms")).count());
        assertEquals("results  equal", lines.getLast());
    }

    @Test
    void wavesCrossTheLanesAsInJava() {
        assertEquals("results  equal", run(DEVICE, "Ripples", "300").lines().getLast());
    }

    @Test
    void theHistogramCountsAFile() throws IOException {
        Files.writeString(folder.resolve("text"), "az\n".repeat(30_000));
        List<String> lines = run(DEVICE, "Histogram", "text").lines();
        assertEquals(
                List.of("00-0f 30000", "60-6f 30000", "70-7f 30000"),
                lines.stream()
                        .filter(line -> line.endsWith("*"))
                        .map(line -> line.replaceAll(" +", " ").replaceAll(" \\*+", ""))
                        .toList());
        assertEquals("results  equal", lines.getLast());
    }

    @Test
    void theHistogramTakesAnEmptyFileButNoMissingOne() throws IOException {
        Files.createFile(folder.resolve("empty"));
        assertEquals("results  equal", run(DEVICE, "Histogram", "empty").lines().getLast());
        run(DEVICE, "Histogram", "absent").assertBadInput("absent: no such file");
    }

    @Test
    void theSimulatedPriceIsTheSameOnJvmAndNearTheFormula() {
        List<String> lines = run(DEVICE, "MonteCarlo", "100_001").lines();
        assertEquals("results  agree", lines.getLast());
        assertEquals(run("jvm", "MonteCarlo", "100001").lines().get(2), lines.get(2));
    }
}
