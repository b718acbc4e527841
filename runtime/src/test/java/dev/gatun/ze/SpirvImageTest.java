package dev.gatun.ze;

import static dev.gatun.ze.Messages.assertHas;
import static dev.gatun.ze.Messages.assertRefused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.Device;
import dev.gatun.Grid;
import dev.gatun.SpirvTools;
import dev.gatun.compile.Inspector;
import dev.gatun.compile.KernelReport;
import dev.gatun.compile.Target;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.SpirvImage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Reading and writing modules, which needs no device. */
class SpirvImageTest {
    private static List<Integer> sizes(SpirvImage image, String kernel) {
        return image.kernels().get(kernel).parameters().stream()
                .map(Parameter::bytes)
                .toList();
    }

    @Test
    void parametersHaveTheirSizesInOpenClC() throws IOException {
        SpirvImage image = SpirvImage.of("sample", ZeModuleTest.sample());
        assertEquals(List.of(4, 4, 8, 8), sizes(image, "saxpy"));
        assertEquals(List.of(24, 16, 8), sizes(image, "unpack"));
        assertTrue(image.kernels().get("reverse").isShared(1) && image.needsDoubles());
    }

    @Test
    void theOtherByteOrderIsTheSameModule() throws IOException {
        byte[] little = ZeModuleTest.sample();
        ByteBuffer big = ByteBuffer.allocate(little.length);
        big.asIntBuffer()
                .put(ByteBuffer.wrap(little).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer());
        assertArrayEquals(
                SpirvImage.of("little", little).bytes(),
                SpirvImage.of("big", big.array()).bytes());
    }

    @Test
    void aModuleThatIsCutAnywhereIsRefused() throws IOException {
        byte[] whole = ZeModuleTest.sample();
        for (int length = 0; length < whole.length; length++) {
            byte[] cut = Arrays.copyOf(whole, length);
            assertRefused(IllegalArgumentException.class, () -> SpirvImage.of("cut.spv", cut), "cut.spv");
        }
    }

    @Test
    void damageGivesNoOtherException() throws IOException {
        byte[] whole = ZeModuleTest.sample();
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 5000; round++) {
            byte[] damaged = whole.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                SpirvImage.of("damaged.spv", damaged);
            } catch (IllegalArgumentException e) {
                assertHas(e.getMessage(), "damaged.spv");
                refused++;
            }
        }
        assertTrue(refused > 0);
    }

    @Test
    void aShaderAndAModuleWithShortAddressesAreRefused() {
        String module = """
                OpCapability Addresses
                OpCapability Kernel
                OpMemoryModel Physical32 OpenCL
                OpEntryPoint Kernel %f "f"
                %void = OpTypeVoid
                %type = OpTypeFunction %void
                %f = OpFunction %void None %type
                %start = OpLabel
                OpReturn
                OpFunctionEnd
                """;
        SpirvTools tools = new SpirvTools();
        byte[] narrow = tools.assemble(module);
        byte[] shader = tools.assemble(module.replace("Point Kernel", "Point GLCompute"));
        assertRefused(IllegalArgumentException.class, () -> SpirvImage.of("narrow", narrow), "64-bit addresses");
        assertRefused(IllegalArgumentException.class, () -> SpirvImage.of("shader", shader), "no shader for Vulkan");
    }

    @Test
    void theTextThatInspectionShowsAssemblesToAValidModule() {
        SpirvTools tools = new SpirvTools();
        float[] x = new float[64];
        double[] y = new double[64];
        try (Device device = Device.open("jvm")) {
            List<KernelReport> reports = Inspector.inspect(device, Target.ZE, () -> {
                device.forEach(64, i -> y[i] = Math.max(Math.exp(x[i] + Float.MIN_VALUE), Double.MIN_VALUE));
                device.launch(Grid.of(2, 32), item -> {
                    float[] tile = item.sharedFloats(32);
                    tile[(int) x[item.globalX()]] = item.subgroup().sum(1f);
                    item.barrier();
                    y[item.globalX()] = Float.floatToFloat16(tile[item.localX()]);
                });
            });
            assertEquals(2, reports.size());
            for (KernelReport report : reports) tools.validate(tools.assemble(report.code()));
        }
    }
}
