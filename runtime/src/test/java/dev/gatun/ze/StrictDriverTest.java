package dev.gatun.ze;

import static dev.gatun.ze.Messages.assertHas;
import static java.lang.foreign.MemorySegment.NULL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.gatun.ChildJvm;
import dev.gatun.Device;
import dev.gatun.DeviceStream;
import dev.gatun.IntArray;
import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_host_mem_alloc_desc_t;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other tests prove something only if the test driver and the loader catch what a GPU would punish. */
class StrictDriverTest {
    @Test
    @OnZeDriver
    void workIsDoneOnlyOnceItIsWaitedFor() throws InterruptedException {
        try (Device device = Device.open("ze:0");
                Arena arena = Arena.ofConfined();
                IntArray array = device.ints(new int[] {7});
                DeviceStream stream = device.newStream()) {
            MemorySegment pinned = device.allocatePinned(Integer.BYTES, arena);
            stream.copy(array, pinned);
            Thread.sleep(50);
            assertEquals(0, pinned.get(ValueLayout.JAVA_INT, 0));
            stream.sync();
            assertEquals(7, pinned.get(ValueLayout.JAVA_INT, 0));
        }
    }

    @Test
    @OnZeDriver
    void theLoadersValidationLayerIsOn() {
        try (Device device = Device.open("ze:0")) {
            // The driver itself would follow the null pointer.
            assertEquals(
                    Ze.ZE_RESULT_ERROR_INVALID_NULL_POINTER(),
                    Ze.zeDeviceGetProperties(ZeDevice.of(device).deviceHandle(), NULL));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "read, SIGSEGV",
        "leak, with 1 leaks of the kind allocation",
        "free, destroyed while 1 objects or queued commands use it"
    })
    void misuseEndsTheProcess(String misuse, String message) {
        ZeDriver.assumePresent();
        List<String> flags = List.of("-XX:-CreateCoredumpOnCrash", "-XX:+ErrorFileToStdout", "-XX:ErrorLogTimeout=5");
        assertHas(
                assertThrows(AssertionError.class, () -> ChildJvm.run(flags, Map.of(), Misuse.class, misuse))
                        .getMessage(),
                message);
    }

    static final class Misuse {
        public static void main(String[] arguments) {
            try (Device device = Device.open("ze:0");
                    Arena arena = Arena.ofConfined()) {
                MemorySegment context = ZeDevice.of(device).contextHandle();
                IntArray array = device.ints(1 << 20);
                MemorySegment address = MemorySegment.ofAddress(array.unsafeAddress());
                switch (arguments[0]) {
                    case "read" -> System.out.println(address.reinterpret(1).get(ValueLayout.JAVA_BYTE, 0));
                    case "leak" -> {
                        MemorySegment description = ze_host_mem_alloc_desc_t.allocate(arena);
                        ze_host_mem_alloc_desc_t.stype(description, Ze.ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC());
                        Ze.zeMemAllocHost(context, description, 8, 8, arena.allocate(ValueLayout.ADDRESS));
                    }
                    default -> {
                        device.newStream().copy(array, device.ints(1 << 20));
                        Ze.zeMemFree(context, address);
                    }
                }
            }
        }
    }
}
