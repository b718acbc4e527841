package dev.gatun.ze;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;

/** Steers the driver that {@code scripts/with-test-driver} sets up. Its sources are in {@code src/test/c/ze}. */
final class ZeDriver {
    private static final String LIBRARY = System.getenv().getOrDefault("ZE_ENABLE_ALT_DRIVERS", "");

    private ZeDriver() {}

    static void assumePresent() {
        assumeTrue(LIBRARY.endsWith("libze_test.so"), "needs scripts/with-test-driver");
    }

    /** Lets one call of a function fail, after some have succeeded. */
    static void fail(String function, int skips, int result) {
        call(
                "gatun_fail",
                FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_INT),
                Arena.ofAuto().allocateFrom(function),
                skips,
                result);
    }

    /** Takes the order to fail back, and returns whether it had been carried out. */
    static boolean disarm() {
        boolean fired = (int) call("gatun_armed", FunctionDescriptor.of(JAVA_INT)) == 0;
        fail("", 0, 0);
        return fired;
    }

    /** How many objects have been created and not destroyed. */
    static int live() {
        return (int) call("gatun_live", FunctionDescriptor.of(JAVA_INT));
    }

    private static Object call(String function, FunctionDescriptor type, Object... arguments) {
        SymbolLookup library = SymbolLookup.libraryLookup(Path.of(LIBRARY), Arena.global());
        try {
            return Linker.nativeLinker()
                    .downcallHandle(library.find(function).orElseThrow(), type)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }
}
