package dev.gatun.cuda;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.ChildJvm;
import dev.gatun.Device;
import dev.gatun.DeviceLostException;
import dev.gatun.DeviceStream;
import dev.gatun.Grid;
import dev.gatun.IntArray;
import dev.gatun.TestDevices;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A sticky error lasts as long as its process, so the real GPU's is had in a JVM of its own. */
class LostDeviceTest {
    private static final String PTX = """
            .version 6.0
            .target sm_50
            .address_size 64
            .visible .entry fail() { trap; }
            """;

    public interface Kernels {
        void fail(DeviceStream stream, Grid grid);
    }

    @Test
    void afterAForeignKernelTrapsEveryCallSaysSoAndTheDeviceCloses() throws Exception {
        TestDevices.assumePresent("cuda:0");
        assertTrue(ChildJvm.run(List.of(), Map.of(), Child.class).contains("closed"));
    }

    static final class Child {
        public static void main(String[] args) {
            try (Device device = Device.open("cuda:0");
                    DeviceStream stream = device.newStream()) {
                IntArray x = device.ints(8);
                CudaDevice.of(device).loadPtx(PTX).bind(Kernels.class).fail(stream, Grid.of(1, 1));
                List<Runnable> calls = List.of(
                        stream::sync,
                        x::toArray,
                        () -> device.ints(1 << 20),
                        () -> device.forEach(8, i -> x.set(i, i)));
                for (Runnable call : calls) {
                    try {
                        call.run();
                    } catch (DeviceLostException e) {
                        continue;
                    }
                    throw new AssertionError("call " + calls.indexOf(call) + " did not say that the device is lost");
                }
            }
            System.out.println("closed");
        }
    }
}
