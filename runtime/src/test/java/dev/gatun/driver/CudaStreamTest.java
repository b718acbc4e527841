package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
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
import dev.gatun.compile.WarmUp;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

@OnTestDriver
class CudaStreamTest {
    private static void add(LaunchTarget target, IntArray x) {
        target.forEach(x.length(), i -> x.set(i, x.get(i) + 1));
    }

    @Test
    void queuedLaunchesWaitForNothingAndKeepWhatIsClosedUnderThem() {
        try (Device device = Device.open("cuda:0");
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(64);
            TestDriver.set("held", 1);
            for (int k = 0; k < 1000; k++) add(stream, x);
            x.close();
            DeviceEvent end = stream.recordEvent();
            assertFalse(end.isDone());
            assertEquals(0, TestDriver.get("kernels"));
            assertTrue(TestDriver.get("cuEventRecord") < 10);
            TestDriver.set("held", 0);
            end.await();
            assertEquals(1000, TestDriver.get("kernels"));
        }
    }

    @Test
    void aWarmUpLoadsTheFormThatALargeRangeTakes() {
        try (Device device = Device.open("cuda:0")) {
            IntArray x = device.ints(1 << 20);
            add(device, x.slice(0, 64));
            assertEquals(1, TestDriver.get("modules"));
            WarmUp.run(() -> add(device, x));
            assertEquals(2, TestDriver.get("modules"));
            add(device, x);
            assertEquals(2, TestDriver.get("modules"));
        }
    }

    @Test
    void aReplayIsOneGraphLaunchAndEachStreamHasItsOwnGraph() {
        try (Device device = Device.open("cuda:0");
                DeviceStream first = device.newStream();
                DeviceStream second = device.newStream()) {
            IntArray x = device.ints(64);
            Recording recording = device.record(stream -> {
                for (int k = 0; k < 100; k++) add(stream, x);
            });
            for (int k = 0; k < 5; k++) first.replay(recording);
            second.replay(recording);
            recording.close();
            first.sync();
            second.sync();
            assertEquals(600, TestDriver.get("kernels"));
            assertEquals(6, TestDriver.get("cuGraphLaunch"));
            assertEquals(2, TestDriver.get("cuGraphInstantiateWithFlags"));
            assertEquals(0, TestDriver.get("executables"));
        }
    }

    @Test
    @OnTestDriver(flags = {"-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1"})
    void aVirtualThreadThatWaitsLeavesTheOnlyCarrierToOthers() throws Exception {
        try (Device device = Device.open("cuda:0");
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(64);
            TestDriver.set("held", 1);
            TestDriver.set("forgetful", 1);
            add(stream, x);
            Thread waiter = Thread.startVirtualThread(stream::sync);
            CompletableFuture<Void> future = stream.completion();
            assertFalse(waiter.join(Duration.ofMillis(50)));
            Thread.startVirtualThread(() -> TestDriver.set("held", 0));
            waiter.join();
            future.get();
            assertEquals(1, TestDriver.get("kernels"));
        }
    }

    @Test
    void oneGpusStreamWaitsForAnothersWithoutTheHost() {
        try (Device one = Device.open("cuda:0");
                Device other = Device.open("cuda:1");
                DeviceStream first = one.newStream();
                DeviceStream second = other.newStream()) {
            IntArray x = one.ints(64);
            TestDriver.set("held", 1);
            add(first, x);
            second.waitFor(first.recordEvent());
            TestDriver.set("held", 0);
            second.sync();
            assertEquals(1, TestDriver.get("kernels"));
        }
    }

    @Test
    void aLostDeviceFailsItsWaitsAndFuturesAndStillCloses() {
        try (Device device = Device.open("cuda:0")) {
            DeviceStream stream = device.newStream();
            IntArray x = device.ints(64);
            TestDriver.set("held", 1);
            add(stream, x);
            DeviceEvent event = stream.recordEvent();
            CompletableFuture<Void> future = stream.completion();
            TestDriver.poison(0, 700);
            TestDriver.set("held", 0);
            assertInstanceOf(
                    DeviceLostException.class,
                    assertThrows(ExecutionException.class, future::get).getCause());
            assertThrows(DeviceLostException.class, event::await);
            assertThrows(DeviceLostException.class, stream::sync);
            assertThrows(DeviceLostException.class, () -> add(stream, x));
            stream.close();
        }
    }

    @Test
    void aFailedCaptureLeavesTheStreamUsable() {
        try (Device device = Device.open("cuda:0");
                DeviceStream stream = device.newStream()) {
            IntArray x = device.ints(64);
            Recording recording = device.record(recorder -> add(recorder, x));
            for (String call : List.of("cuLaunchKernel", "cuGraphInstantiateWithFlags")) {
                TestDriver.fail(call, 1);
                assertThrows(DeviceException.class, () -> stream.replay(recording));
            }
            stream.replay(recording);
            stream.sync();
            assertEquals(1, TestDriver.get("kernels"));
        }
    }
}
