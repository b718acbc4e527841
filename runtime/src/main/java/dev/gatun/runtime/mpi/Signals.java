package dev.gatun.runtime.mpi;

import dev.gatun.bindings.libc.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Keeps the JVM's signal handlers. It takes a SIGSEGV for each null check and safepoint, which MPI's handlers for crashes would make fatal.
 *
 * <p>Known libraries are told not to install any, since other threads run meanwhile. The handlers are put back all the same, for the rest.
 */
final class Signals {
    /** HUP, INT, QUIT, ILL, TRAP, ABRT, BUS, FPE, SEGV, USR2, PIPE, TERM and XFSZ. */
    private static final int[] KEPT = {1, 2, 3, 4, 5, 6, 7, 8, 11, 12, 13, 15, 25};

    /** More than any C library's struct sigaction. */
    private static final int ACTION_BYTES = 256;

    private static final Map<String, String> NO_HANDLERS = Map.of(
            "OMPI_MCA_opal_signal", "",
            "UCX_ERROR_SIGNALS", "",
            "UCX_DEBUG_SIGNO", "0",
            "IPATH_NO_BACKTRACE", "1",
            "HFI_NO_BACKTRACE", "1");

    private Signals() {}

    static <T> T keptAround(Supplier<T> call) {
        try (Arena arena = Arena.ofConfined()) {
            NO_HANDLERS.forEach((name, value) -> Libc.setenv(arena.allocateFrom(name), arena.allocateFrom(value), 1));
            MemorySegment[] saved = new MemorySegment[KEPT.length];
            for (int k = 0; k < KEPT.length; k++) {
                saved[k] = arena.allocate(ACTION_BYTES, Long.BYTES);
                Libc.sigaction(KEPT[k], MemorySegment.NULL, saved[k]);
            }
            try {
                return call.get();
            } finally {
                for (int k = 0; k < KEPT.length; k++) Libc.sigaction(KEPT[k], saved[k], MemorySegment.NULL);
            }
        }
    }
}
