package dev.gatun.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.IntArray;
import dev.gatun.LongArray;
import dev.gatun.runtime.mpi.Job;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MpiTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpich"})
    void twoProcessesKeepTheContractAndTheJvmKeepsItsSignals(String kind) throws Exception {
        Path launcher = Path.of("/usr/bin/mpirun." + kind);
        assumeTrue(Files.exists(launcher), "needs " + launcher);
        List<String> command = new ArrayList<>(List.of(launcher.toString()));
        if (kind.equals("openmpi"))
            command.addAll(List.of("--allow-run-as-root", "--oversubscribe", "--bind-to", "none"));
        command.addAll(List.of(
                "-n",
                "2",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Rank.class.getName(),
                String.valueOf(Boolean.getBoolean("gatun.test.full"))));
        Path log = folder.resolve("log");
        Process job = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        job.getOutputStream().close();
        try {
            assertTrue(job.waitFor(240, TimeUnit.SECONDS));
        } finally {
            job.destroy();
        }
        String output = Files.readString(log);
        assertEquals(0, job.exitValue(), output);
        assertTrue(output.contains("Rank 1 left while rank 0 waited for it"), output);
    }

    @Test
    void ranksShareOutTheProcessorsThatTheyMayUseOnTheirOwnMachine() {
        long[][] all = {{0x0F, 7}, {0xFF, 8}, {0x0F, 7}, {0xF0, 7}, {0, 1, 7}};
        assertEquals(new Node(1, 4, 2), Node.among(2, all));
        assertEquals(new Node(3, 4, 1), Node.among(4, all));
        assertEquals(new Node(0, 1, 1), Node.among(1, all));
        assertEquals(
                List.of(2, 1),
                List.of(Node.among(0, all).lanes(4), Node.among(0, all).lanes(1)));
    }

    @Test
    void onlyALaunchersVariablesMakeAProcessARank() {
        assertFalse(new Job(Map.of("SLURM_NTASKS", "4", "GATUN_MPI", "libmpi.so")).isLaunched());
        assertFalse(new Job(Map.of("PMI_RANK", "0", "GATUN_MPI", "off")).isLaunched());
        assertTrue(new Job(Map.of("PMIX_RANK", "0")).isLaunched());
    }

    /** What each rank runs. */
    static final class Rank {
        private static volatile int[] absent;

        private Rank() {}

        public static void main(String[] args) {
            assertTrue(Communicator.isLaunched());
            try (Communicator ranks = Communicator.mpi(Duration.ofMinutes(2));
                    Device device =
                            Device.open(ranks.deviceName(ranks.rank() == 0 ? "jvm" : "cpu"), ranks.deviceOptions())) {
                int rank = ranks.rank();
                assertEquals(List.of(2, 2), List.of(ranks.size(), ranks.ranksOnNode()));
                assertThrows(IllegalStateException.class, () -> Communicator.mpi(Duration.ofMinutes(2)));
                assertEquals(10, nullChecksInCompiledCode());
                // From threads of any kind.
                for (int count : new int[] {0, 47, 48, 100_000}) {
                    long[] mine = rank == 0
                            ? new long[] {5}
                            : LongStream.range(0, count).toArray();
                    long[][] all = CompletableFuture.supplyAsync(
                                    () -> ranks.allGather(mine), Thread::startVirtualThread)
                            .join();
                    assertArrayEquals(
                            new long[][] {{5}, LongStream.range(0, count).toArray()}, all);
                }
                swap(ranks, device, Boolean.parseBoolean(args[0]) ? (1L << 28) + 5 : (3 << 20) + 5);
                LongArray one = device.longs(1);
                assertEquals(rank == 1, ranks.exchange(rank ^ 1, rank == 0 ? one : null, device.longs(1)));
                DeviceArray<?> unlike = rank == 0 ? one : device.doubles(1);
                assertThrows(IllegalArgumentException.class, () -> ranks.exchange(rank ^ 1, unlike, unlike));
                if (rank == 0)
                    System.out.println(assertThrows(CollectiveException.class, ranks::allGather)
                            .getMessage());
            }
        }

        /** Rank 0 sends many chunks, past 2 GiB in a full run, and rank 1 fewer. */
        private static void swap(Communicator ranks, Device device, long many) {
            int rank = ranks.rank();
            long[] lengths = {many, many / 3};
            try (LongArray out = device.longs(lengths[rank]);
                    LongArray in = device.longs(lengths[rank ^ 1]);
                    IntArray wrong = device.ints(1)) {
                device.forEachLong(out.length(), i -> out.set(i, 2 * i + rank));
                assertTrue(ranks.exchange(rank ^ 1, out, in));
                device.forEachLong(in.length(), i -> {
                    if (in.get(i) != 2 * i + (rank ^ 1)) wrong.atomicAdd(0, 1);
                });
                assertEquals(0, wrong.get(0));
            }
        }

        /** Each is a SIGSEGV. */
        @SuppressWarnings("CatchNullPointerException")
        private static int nullChecksInCompiledCode() {
            int caught = 0;
            for (int k = 1; k <= 1_000_000; k++) {
                absent = k % 100_000 == 0 ? null : new int[1];
                try {
                    caught += absent.length - 1;
                } catch (NullPointerException expected) {
                    caught++;
                }
            }
            return caught;
        }
    }
}
