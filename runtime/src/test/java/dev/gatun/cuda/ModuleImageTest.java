package dev.gatun.cuda;

import static dev.gatun.cuda.Fixtures.refused;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.bindings.cuda.Cuda;
import dev.gatun.runtime.image.ModuleImage;
import dev.gatun.runtime.image.Parameter;
import dev.gatun.runtime.image.Symbol;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What is read from PTX, binaries and mangled names before a driver sees them. */
class ModuleImageTest {
    private static final Map<String, List<Integer>> SIZES = Map.of(
            "saxpy",
            List.of(4, 4, 8, 8),
            "numbers",
            List.of(1, 2, 1, 8, 2, 8),
            "structs",
            List.of(1, 64),
            "nothing",
            List.of(),
            "fail",
            List.of(),
            "_ZN4blas5scaleIfEEvPT_S1_",
            List.of(8, 4),
            "_ZN4blas5scaleIiEEvPT_S1_",
            List.of(8, 4));

    private static Map<String, List<Integer>> sizes(ModuleImage image) {
        return image.kernels().entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        e -> e.getValue().stream().map(Parameter::bytes).toList()));
    }

    @Test
    void everyFormatTellsItsKernelsAndVariables() throws IOException {
        for (Path file : List.of(
                Fixtures.folder().resolve("kernels.ptx"),
                Fixtures.cubin(75),
                Fixtures.cubin(90),
                Fixtures.fatbin(90, false))) {
            ModuleImage image = ModuleImage.of("k", Files.readAllBytes(file));
            assertEquals(SIZES, sizes(image), file.toString());
            assertEquals(Set.of("offsets"), image.variables(), file.toString());
        }
        assertEquals(
                Map.of(),
                ModuleImage.of("k", Files.readAllBytes(Fixtures.fatbin(90, true)))
                        .kernels());
    }

    @Test
    void ptxMayBeSavedAsEditorsAndShellsSaveIt() {
        String ptx = Fixtures.ptx();
        byte[] plain = ModuleImage.ofPtx("k", ptx).bytes();
        String commented = ptx.replace("by hand", "by Zo\u00eb");
        List<byte[]> variants = List.of(
                ptx.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_8),
                ptx.replace("\n", "\r").getBytes(StandardCharsets.UTF_8),
                ("\ufeff" + commented + "\0").getBytes(StandardCharsets.UTF_8),
                ("\ufeff" + ptx).getBytes(StandardCharsets.UTF_16LE),
                ptx.getBytes(StandardCharsets.UTF_16),
                ptx.getBytes(StandardCharsets.UTF_16LE),
                commented.getBytes(StandardCharsets.ISO_8859_1),
                ptx.replace(' ', '\u00a0').getBytes(StandardCharsets.UTF_8));
        for (byte[] variant : variants)
            assertArrayEquals(plain, ModuleImage.of("k", variant).bytes());
    }

    @Test
    void whatIsNoModuleIsNamed() throws IOException {
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        refused(bad, () -> ModuleImage.of("a.ptx", new byte[0]), "a.ptx is empty");
        refused(bad, () -> ModuleImage.ofPtx("a.cu", Fixtures.text("kernels.cu")), "a.cu is CUDA C++", "compile");
        refused(bad, () -> ModuleImage.of("a.gz", new byte[] {0x1f, (byte) 0x8b, 8, 0}), "neither PTX");
        refused(
                bad,
                () -> ModuleImage.ofPtx("a.ptx", ".version 7.0\n/* \n */ .target sm\u201475"),
                "a.ptx:3",
                "U+2014");
        byte[] forCpu = Files.readAllBytes(Fixtures.cubin(75));
        forCpu[18] = 62;
        refused(bad, () -> ModuleImage.of("a.so", forCpu), "a.so", "for a CPU");
    }

    @Test
    void aBinaryThatIsCutAnywhereIsRefused() throws IOException {
        for (Path file : List.of(
                Fixtures.cubin(75), Fixtures.cubin(90), Fixtures.fatbin(90, false), Fixtures.fatbin(90, true))) {
            byte[] whole = Files.readAllBytes(file);
            for (int length = 4;
                    length < whole.length;
                    length += length < 100 || length > whole.length - 100 ? 1 : 37) {
                byte[] cut = Arrays.copyOf(whole, length);
                refused(IllegalArgumentException.class, () -> ModuleImage.of("k", cut), "cut short", length + " bytes");
            }
        }
    }

    @Test
    void aDamagedBinaryIsReadOrRefusedAndNothingElse() throws IOException {
        byte[] whole = Files.readAllBytes(Fixtures.fatbin(90, false));
        Random random = new Random(1);
        int refusals = 0;
        for (int round = 0; round < 2000; round++) {
            byte[] damaged = whole.clone();
            for (int k = 0; k < 8; k++) damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            try {
                ModuleImage.of("k", damaged);
            } catch (IllegalArgumentException e) {
                assertTrue(e.getMessage().startsWith("k"), e.getMessage());
                refusals++;
            }
        }
        assertTrue(refusals > 100, refusals + " refusals");
    }

    /** The symbols are nvcc's. */
    @Test
    void mangledNamesGiveTheirNamesAndTypes() {
        Map<String, String> symbols = Map.of(
                "_Z4fillIfLi4EEvPT_S0_PKS0_S1_y",
                        "fill<float, 4>(float*, float, const float*, float*, unsigned long long)",
                "_ZN2ns2in4deepEPKfS2_PfS3_1PPS4_", "ns::in::deep(const float*, const float*, float*, float*, P, P*)",
                "_ZN4blas5scaleIfEEvPT_S1_", "blas::scale<float>(float*, float)",
                "_Z3bigi3BigPc", "big(int, Big, char*)",
                "_Z4nonev", "none",
                "_ZN2ns7counterE", "ns::counter",
                "_Z4flagILb1ELin2EEvPv", "flag<true, -2>(void*)",
                "_Z4sortSt6vectorIiE", "sort");
        symbols.forEach((symbol, expected) ->
                assertEquals(expected + " [" + symbol + "]", Symbol.of(symbol).toString()));
        for (String odd : List.of("saxpy", "_Z", "_Z99x", "_ZNNNN", "_ZS_"))
            assertEquals(odd, Symbol.of(odd).name());
    }

    @Test
    void aNameMayLeaveOutNamespacesAndTemplateArguments() {
        List<String> symbols =
                List.of("_ZN4blas5scaleIfEEvPT_S1_", "_ZN4blas5scaleIiEEvPT_S1_", "_ZN4blas3dotEv", "_Z3dotv");
        Map<String, List<String>> meanings = Map.of(
                "scale",
                symbols.subList(0, 2),
                "blas::scale< int >",
                symbols.subList(1, 2),
                "blas::dot",
                symbols.subList(2, 3),
                "dot",
                symbols.subList(3, 4),
                "cale",
                List.of());
        meanings.forEach((name, expected) -> assertEquals(
                expected,
                Symbol.matching(name, symbols).stream().map(Symbol::symbol).toList()));
    }

    @Test
    void theAttributesHaveTheDriversNumbers() throws Throwable {
        for (CudaAttribute each : CudaAttribute.values())
            assertEquals(constant("CU_DEVICE_ATTRIBUTE_" + each), each.code());
        for (CudaFunction.Attribute each : CudaFunction.Attribute.values())
            assertEquals(constant("CU_FUNC_ATTRIBUTE_" + each), each.code());
    }

    private static int constant(String name) throws Throwable {
        return (int) MethodHandles.lookup()
                .findStatic(Cuda.class, name, MethodType.methodType(int.class))
                .invokeExact();
    }
}
