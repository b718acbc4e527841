package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InstructionSetTest {
    @ParameterizedTest
    @EnumSource(InstructionSet.class)
    void aChosenSetIsNamedAndRunsKernels(InstructionSet set) {
        try (Device cpu = TestDevices.openCpu(set)) {
            assertTrue(
                    cpu.info().description().contains(", " + set.isa() + ", "),
                    cpu.info().description());
            int[] squares = new int[37];
            cpu.forEach(squares.length, i -> squares[i] = i * i);
            assertArrayEquals(IntStream.range(0, squares.length).map(i -> i * i).toArray(), squares);
        }
    }

    @Test
    void theVariableChoosesUnlessTheOptionsDo() throws Exception {
        TestDevices.assumePresent("cpu");
        String avx2 = described(" AVX2 ").getFirst();
        assertTrue(avx2.contains(", AVX2, "), avx2);
        List<String> avx512 = described("avx512");
        String expected = hasAvx512() ? ", AVX-512, " : "cpu is not available: GATUN_CPU asks for AVX-512, but the ";
        assertTrue(avx512.getFirst().contains(expected), avx512.getFirst());
        assertTrue(avx512.getLast().contains(", AVX2, "), avx512.getLast());
    }

    @Test
    void aBadValueOfTheVariableIsNamed() throws Exception {
        assertEquals(
                "GATUN_CPU: No instruction set is named \"sse\". The names are avx2, avx512.",
                described("sse").getFirst());
    }

    private static boolean hasAvx512() {
        return !Catalog.unavailable(DeviceOptions.defaults().withInstructionSet(InstructionSet.AVX512))
                .containsKey("cpu");
    }

    /** What opening cpu gives under a value of the variable: with no option, and then with that for AVX2. */
    private static List<String> described(String variable) throws Exception {
        List<String> lines = ChildJvm.run(List.of(), Map.of("GATUN_CPU", variable), Describe.class)
                .lines()
                .toList();
        return lines.subList(lines.size() - 2, lines.size());
    }

    static final class Describe {
        public static void main(String[] arguments) {
            DeviceOptions plain = DeviceOptions.defaults();
            for (DeviceOptions options : List.of(plain, plain.withInstructionSet(InstructionSet.AVX2))) {
                try (Device cpu = Device.open("cpu", options)) {
                    System.out.println(cpu.info().description());
                } catch (IllegalArgumentException | DeviceException e) {
                    System.out.println(e.getMessage());
                }
            }
        }
    }
}
