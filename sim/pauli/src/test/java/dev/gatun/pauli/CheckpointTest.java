package dev.gatun.pauli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.collectives.Communicator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
    private static final Circuit CIRCUIT = Circuit.builder(127)
            .append(Ising.circuit(5, Ising.KICK))
            .h(62)
            .cx(62, 63)
            .noise(Noise.amplitudeDamping(0.1), 62)
            .build();
    private static final Truncation POLICY = Truncation.cutoff(0.01);

    @TempDir
    Path folder;

    private static ResidentSum scatter(int partitions) {
        return Devices.placement(Devices.one(), partitions).scatter(Ising.Z62);
    }

    private void write(int partitions) {
        try (ResidentSum sum = scatter(partitions)) {
            sum.propagate(
                    CIRCUIT, Direction.BACKWARDS, PropagationOptions.of(POLICY).withCheckpoints(folder, 500));
        }
    }

    private void assertResumes(int partitions, int gate) throws IOException {
        try (ResidentSum whole = scatter(1);
                ResidentSum resumed = scatter(partitions)) {
            Progress expected = whole.propagate(CIRCUIT, Direction.BACKWARDS, POLICY);
            assertEquals(
                    gate,
                    resumed.restore(folder, CIRCUIT, Direction.BACKWARDS, POLICY)
                            .orElseThrow()
                            .gatesApplied());
            assertEquals(gate, resumed.gates());
            Progress end = resumed.resume(PropagationOptions.of(POLICY));
            assertEquals(whole.gather(), resumed.gather());
            assertEquals(List.of(expected.terms(), expected.peakTerms()), List.of(end.terms(), end.peakTerms()));
            assertEquals(expected.droppedNorm(), end.droppedNorm(), 1e-14);
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().toList();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void anyNumberOfPartitionsResumesToTheUninterruptedResult(int writers) throws IOException {
        Files.writeString(folder.resolve("notes.txt"), "mine");
        write(writers);
        assertEquals(2 + writers, files().size());
        for (int readers : new int[] {1, 2, 4, 8}) assertResumes(readers, 1000);
    }

    @Test
    void aCheckpointCountsOnlyOnceEveryPartIsWhole() throws IOException {
        AtomicInteger seen = new AtomicInteger();
        PropagationOptions failing = PropagationOptions.of(POLICY)
                .withCheckpoints(folder, 500)
                .withProbe((rank, phase) -> {
                    if (rank == 1 && phase == Phase.CHECKPOINT && seen.incrementAndGet() == 2)
                        throw new DeviceException("injected");
                });
        try (ResidentSum sum = scatter(2)) {
            assertEquals(Optional.empty(), sum.restore(folder, CIRCUIT, Direction.BACKWARDS, POLICY));
            assertThrows(PropagationException.class, () -> sum.propagate(CIRCUIT, Direction.BACKWARDS, failing));
            Files.writeString(
                    Files.createDirectory(folder.resolve("parts-0123456789abcdef"))
                            .resolve("0"),
                    "what a crash left");
            assertResumes(2, 500);
            sum.restore(folder, CIRCUIT, Direction.BACKWARDS, POLICY);
            sum.resume(PropagationOptions.of(POLICY).withCheckpoints(folder, 500));
        }
        assertEquals(3, files().size());
        assertResumes(1, 1000);
    }

    @Test
    void aDamagedOrMissingFileIsNamed() throws IOException {
        write(2);
        for (Path file : files()) {
            byte[] whole = Files.readAllBytes(file);
            for (int at : new int[] {0, 7, 19, 23, 33, whole.length / 2, whole.length - 1}) {
                byte[] damaged = whole.clone();
                damaged[at] ^= 0x11;
                Files.write(file, damaged);
                assertRefused(file.toString());
                Files.write(file, Arrays.copyOf(whole, at));
                assertRefused(file.toString());
            }
            Files.write(file, whole);
        }
        Files.delete(files().getLast());
        assertRefused("is missing");
    }

    private void assertRefused(String part) {
        try (ResidentSum sum = scatter(2)) {
            String message = assertThrows(
                            PauliFormatException.class, () -> sum.restore(folder, CIRCUIT, Direction.BACKWARDS, POLICY))
                    .getMessage();
            assertTrue(message.contains(part), message);
        }
    }

    @Test
    void aCheckpointOfAnotherRunIsRefusedAndTheSumStays() {
        write(1);
        try (ResidentSum sum = scatter(2);
                ResidentSum other = Placement.on(Devices.one()).scatter(Ising.Z62.times(2))) {
            Map.<String, Executable>of(
                            "another circuit", () -> sum.restore(folder, CIRCUIT, Direction.FORWARDS, POLICY),
                            "the truncation cutoff(0.01)",
                                    () -> sum.restore(folder, CIRCUIT, Direction.BACKWARDS, Truncation.none()),
                            "another observable", () -> other.restore(folder, CIRCUIT, Direction.BACKWARDS, POLICY))
                    .forEach((part, call) -> assertTrue(
                            assertThrows(IllegalArgumentException.class, call)
                                    .getMessage()
                                    .endsWith(part),
                            part));
            assertEquals(Ising.Z62, sum.gather());
        }
    }

    @Test
    void theSampleOfVersion1Resumes() throws IOException {
        try (ZipInputStream zip = new ZipInputStream(CheckpointTest.class.getResourceAsStream("checkpoint-1.zip"))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                if (entry.isDirectory()) Files.createDirectory(folder.resolve(entry.getName()));
                else Files.copy(zip, folder.resolve(entry.getName()));
            }
        }
        assertResumes(1, 1000);
    }

    @Test
    void ranksWithDifferentInputsAreRefusedBeforeTheFirstGate() {
        Device device = Devices.one();
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<CompletableFuture<PauliSum>> ends = Communicator.inProcess(2).stream()
                    .map(rank -> CompletableFuture.supplyAsync(() -> differ(rank, device), threads))
                    .toList();
            PauliSum expected = Placement.on(device).propagate(CIRCUIT, Ising.Z62, Direction.BACKWARDS, POLICY);
            assertEquals(
                    List.of(expected, expected),
                    ends.stream().map(CompletableFuture::join).toList());
        }
    }

    private static PauliSum differ(Communicator rank, Device device) {
        int k = rank.rank();
        try (rank;
                ResidentSum sum = Placement.across(rank, device).scatter(Ising.Z62)) {
            Map<String, Executable> calls = new TreeMap<>(Map.of(
                    "circuits", () -> sum.propagate(Ising.circuit(1, 0.3 + k * 1e-9), Direction.BACKWARDS, POLICY),
                    "truncations", () -> sum.propagate(CIRCUIT, Direction.BACKWARDS, Truncation.top(5 + k)),
                    "states", () -> sum.expectation(State.of(String.valueOf(k).repeat(127))),
                    "sums", () -> Placement.across(rank, device).scatter(Ising.Z62.times(1 + k)),
                    "calls", k == 0 ? sum::norm : sum::gather));
            calls.forEach((things, call) -> {
                String message =
                        assertThrows(IllegalArgumentException.class, call).getMessage();
                assertTrue(message.matches("Ranks 0 and 1 (have|made) different " + things + ".*"), message);
            });
            sum.propagate(CIRCUIT, Direction.BACKWARDS, POLICY);
            return sum.gather();
        }
    }
}
