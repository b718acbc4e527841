package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.DeviceEvent;
import dev.gatun.DeviceException;
import dev.gatun.DeviceLostException;
import dev.gatun.DeviceStream;
import dev.gatun.IntArray;
import dev.gatun.LaunchTarget;
import dev.gatun.Recording;
import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.cuda.CudaException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Streams, events and recordings on a driver that fails. */
@OnTestDriver
class StreamErrorTest {
    private static void touch(LaunchTarget target, IntArray array) {
        target.forEach(array.length(), i -> array.set(i, i));
    }

    /** Uses two streams, events, a future and a graph. */
    private static void work(Device device) {
        try (DeviceStream first = device.newStream();
                DeviceStream second = device.newStream();
                IntArray array = device.ints(8);
                Recording recording = device.record(stream -> touch(stream, array));
                DeviceEvent start = first.recordEvent()) {
            touch(first, array);
            first.replay(recording);
            try (DeviceEvent end = first.recordEvent()) {
                second.waitFor(end);
                touch(second, array);
                second.sync();
                assertTrue(end.since(start).toMillis() >= 2);
            }
        }
    }

    @Test
    void noFailingCallLeaksOrSpoilsTheDevice() {
        List<String> functions = List.of(
                "cuStreamCreate",
                "cuMemAlloc_v2",
                "cuMemAllocHost_v2",
                "cuMemsetD8Async",
                "cuEventCreate",
                "cuEventRecord",
                "cuEventSynchronize",
                "cuEventElapsedTime",
                "cuStreamWaitEvent",
                "cuModuleLoadDataEx",
                "cuLaunchKernel",
                "cuStreamBeginCapture_v2",
                "cuGraphInstantiateWithFlags",
                "cuGraphLaunch");
        for (String function : functions) {
            boolean seen = false;
            for (int after = 0; after < 4; after++) {
                try (Device device = Device.open("cuda")) {
                    TestDriver.fail(function, Cuda.CUDA_ERROR_UNKNOWN(), after, 1);
                    try {
                        work(device);
                    } catch (CudaException e) {
                        seen = true;
                    }
                    TestDriver.fail(function, 0, 0, 0);
                    work(device);
                }
                assertEquals("", TestDriver.violation(), function + " after " + after);
                assertEquals(Map.of(), TestDriver.unreleased(), function + " after " + after);
            }
            assertTrue(seen, function + " failed without an exception");
        }
    }

    @Test
    @OnTestDriver(without = "cuGraphLaunch")
    void aDriverWithoutGraphsSaysSoAndStillLaunches() {
        try (Device device = Device.open("cuda");
                IntArray array = device.ints(8)) {
            for (int attempt = 0; attempt < 2; attempt++) {
                String message =
                        assertThrows(DeviceException.class, () -> work(device)).getMessage();
                assertTrue(message.contains("has no function cuGraphLaunch"), message);
            }
            touch(device, array);
        }
    }

    @Test
    void aLostGpuEndsEveryWaitAndStillCloses() throws InterruptedException {
        Device device = Device.open("cuda");
        DeviceStream stream = device.newStream();
        IntArray array = device.ints(8);
        Recording recording = device.record(recorded -> touch(recorded, array));
        TestDriver.set("held", 1);
        touch(stream, array);
        DeviceEvent event = stream.recordEvent();
        CompletableFuture<Void> pending = stream.completion();
        TestDriver.poison(0, Cuda.CUDA_ERROR_LAUNCH_FAILED());
        TestDriver.set("held", 0);

        Throwable failure = assertThrows(ExecutionException.class, () -> pending.get(1, TimeUnit.MINUTES));
        assertInstanceOf(DeviceLostException.class, failure.getCause());
        List<Executable> uses = List.of(
                event::await,
                stream::sync,
                stream::sync,
                () -> touch(stream, array),
                () -> stream.replay(recording),
                stream::recordEvent,
                device::newStream);
        for (int k = 0; k < uses.size(); k++) assertThrows(DeviceLostException.class, uses.get(k), "use " + k);
        device.close();
        assertEquals(0, TestDriver.get("contexts"));
    }

    @Test
    void aStreamThatWaitsForALostGpuFailsButItsOwnGpuGoesOn() {
        try (Device lost = Device.open("cuda:0");
                Device sound = Device.open("cuda:1")) {
            DeviceStream source = lost.newStream();
            DeviceStream waiting = sound.newStream();
            touch(source, lost.ints(8));
            waiting.waitFor(source.recordEvent());
            TestDriver.poison(0, Cuda.CUDA_ERROR_ILLEGAL_ADDRESS());
            String message =
                    assertThrows(DeviceLostException.class, waiting::sync).getMessage();
            assertTrue(message.startsWith("cuda:0 is lost"), message);
            work(sound);
        }
    }

    @Test
    @OnTestDriver(flags = "-Djdk.virtualThreadScheduler.parallelism=4")
    void everyCallSetsItsContext() throws Exception {
        TestDriver.set("forgetful", 1);
        try (Device first = Device.open("cuda:0");
                Device second = Device.open("cuda:1");
                var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<?>> results = new ArrayList<>();
            for (Device device : List.of(first, second, first, second)) results.add(threads.submit(() -> work(device)));
            for (Future<?> result : results) result.get();
        }
        assertEquals(12, TestDriver.get("kernels"));
    }
}
