package dev.gatun.cli;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.gatun.cli.workloads.BuiltInOperations;
import dev.gatun.dispatch.Operation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    private static final Operation FLAT = builtIn("saxpy");
    private static final Operation PLANE = builtIn("blur");

    @ParameterizedTest
    @CsvSource({
        "4096,4096",
        "1e6,1000000",
        "2.5E3,2500",
        "2^20,1048576",
        "10^3,1000",
        "64Ki,65536",
        "1.5k,1500",
        "1G,1000000000",
        "1_000,1000",
        "' 7 ',7"
    })
    void aNumberMayBeWrittenInManyWays(String text, long size) {
        assertArrayEquals(new long[] {size}, Sizes.parse(text, FLAT));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "", "0", "000", "-5", "1.5", "1.000", "1e-3", "0^2", "1e30", "2^63", "big", "4x", "4MB", "1 000", "8x8"
            })
    void anythingElseIsRefusedByName(String text) {
        String message = assertThrows(BadInputException.class, () -> Sizes.parse(text, FLAT))
                .getMessage();
        assertTrue(message.startsWith("--size " + text), message);
    }

    @ParameterizedTest
    @CsvSource({"1920x1080,1920,1080", "2^4 X 1Ki,16,1024", "1Mi,1024,1024", "2^11,64,32", "1e6,1024,976", "1,1,1"})
    void oneNumberIsTheProductOfTheExtents(String text, long width, long height) {
        assertArrayEquals(new long[] {width, height}, Sizes.parse(text, PLANE));
    }

    private static Operation builtIn(String name) {
        return new BuiltInOperations()
                .operations().stream()
                        .filter(each -> each.name().equals(name))
                        .findFirst()
                        .orElseThrow();
    }
}
