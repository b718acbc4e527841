package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

class WarmLaunchTest {
    private static final int BATCH = 2_000;
    private static final int MAX_BATCHES = 200;

    @OnRealDevices
    void aWarmLaunchOverADeviceArrayAllocatesNothing(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray counts = device.ints(100);
            int launches = launchUntilNothingIsAllocated(device, i -> counts.set(i, counts.get(i) + 1));
            assertEquals(launches, counts.get(99));
        }
    }

    @OnRealDevices
    void aWarmLaunchOverJavaArraysAllocatesNothing(String name) {
        int[] counts = new int[100];
        float[] steps = {1};
        try (Device device = TestDevices.open(name)) {
            int launches = launchUntilNothingIsAllocated(device, i -> counts[i] += (int) steps[0]);
            assertEquals(launches, counts[99]);
        }
    }

    /** Linking, and the JDK's own code before the JIT compiler has seen it, allocate for a while. */
    private static int launchUntilNothingIsAllocated(Device device, IndexKernel kernel) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long allocated = -1;
        int batches = 0;
        while (allocated != 0 && batches < MAX_BATCHES) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int launch = 0; launch < BATCH; launch++) device.forEach(100, kernel);
            allocated = threads.getCurrentThreadAllocatedBytes() - before;
            batches++;
        }
        assertEquals(0, allocated, "bytes allocated by " + BATCH + " launches");
        return batches * BATCH;
    }
}
