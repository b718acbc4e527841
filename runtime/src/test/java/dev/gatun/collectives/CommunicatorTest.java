package dev.gatun.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.IntArray;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CommunicatorTest {
    private static <T> List<T> onEachRank(int ranks, Function<Communicator, T> work) {
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            List<CompletableFuture<T>> results = Communicator.inProcess(ranks).stream()
                    .map(communicator -> CompletableFuture.supplyAsync(() -> work.apply(communicator), threads))
                    .toList();
            return results.stream().map(CompletableFuture::join).toList();
        }
    }

    @Test
    void everyRankGetsEveryRanksNumbersEvenIfInterrupted() {
        assertEquals(Collections.nCopies(3, "[[], [0], [0, 1]] true"), onEachRank(3, communicator -> {
            Thread.currentThread().interrupt();
            return Arrays.deepToString(communicator.allGather(
                            LongStream.range(0, communicator.rank()).toArray())) + " " + Thread.interrupted();
        }));
    }

    @Test
    void peersSwapArraysAndAnEmptyExchangeWritesNothing() {
        assertEquals(List.of("true false [7, 1]", "true false [7, 0]"), onEachRank(2, communicator -> {
            int rank = communicator.rank();
            try (Device device = Device.open("jvm")) {
                IntArray in = device.ints(2);
                boolean first = communicator.exchange(rank ^ 1, device.ints(new int[] {7, rank}), in);
                boolean second =
                        communicator.exchange(rank ^ 1, rank == 0 ? device.ints(2) : null, rank == 0 ? in : null);
                return first + " " + second + " " + Arrays.toString(in.toArray());
            }
        }));
    }

    @Test
    void arraysThatDifferAreRefusedAndTheGroupGoesOn() {
        assertEquals(List.of(2, 2), onEachRank(2, communicator -> {
            try (Device device = Device.open("jvm")) {
                DeviceArray<?> array = communicator.rank() == 0 ? device.ints(2) : device.floats(2);
                assertThrows(
                        IllegalArgumentException.class,
                        () -> communicator.exchange(communicator.rank() ^ 1, array, array));
                return communicator.allGather().length;
            }
        }));
    }

    @Test
    void aRankThatLeavesOrStraysEndsTheOthersWaits() {
        assertEquals(
                "Rank 1 left while rank 0 waited for it",
                onEachRank(2, communicator -> {
                            if (communicator.rank() == 0)
                                return assertThrows(CollectiveException.class, communicator::allGather)
                                        .getMessage();
                            communicator.close();
                            return assertThrows(IllegalStateException.class, communicator::allGather)
                                    .getMessage();
                        })
                        .getFirst());
        assertEquals(
                3,
                onEachRank(
                                3,
                                communicator -> assertThrows(CollectiveException.class, () -> {
                                    if (communicator.rank() == 0) communicator.exchange(1, null, null);
                                    else communicator.allGather();
                                }))
                        .size());
    }
}
