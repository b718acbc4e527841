package dev.gatun.runtime.cpu;

import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Provider;
import dev.gatun.runtime.lanes.LaneSettings;
import dev.gatun.x86.Features;
import dev.gatun.x86.Isa;
import java.util.Optional;

/** Finds out whether this machine can run the x86 compiler's code. */
public final class CpuProvider implements Provider {
    private static final class Probed {
        static final Optional<String> PROBLEM = probe(System.getProperty("os.name"), System.getProperty("os.arch"));
    }

    @Override
    public String name() {
        return "cpu";
    }

    @Override
    public Optional<String> problem() {
        return Probed.PROBLEM;
    }

    @Override
    public String description(int ordinal) {
        try (Processor processor = new Processor()) {
            return Features.model(processor) + ", AVX2, " + Runtime.getRuntime().availableProcessors() + " processors";
        }
    }

    @Override
    public Backend open(int ordinal, LaneSettings lanes) {
        return new CpuBackend(this, Isa.AVX2, lanes);
    }

    static Optional<String> probe(String system, String architecture) {
        if (!system.equals("Linux") || !(architecture.equals("amd64") || architecture.equals("x86_64"))) {
            return Optional.of("it needs Linux on x86-64, and this is " + system + " on " + architecture);
        }
        try (Processor processor = new Processor()) {
            return Features.missing(processor, processor);
        } catch (RuntimeException | LinkageError e) {
            Throwable cause = e instanceof ExceptionInInitializerError && e.getCause() != null ? e.getCause() : e;
            return Optional.of(cause instanceof IllegalCallerException ? deniedAccess() : cause.toString());
        }
    }

    private static String deniedAccess() {
        return "native access is denied; run java with --enable-native-access="
                + (CpuProvider.class.getModule().isNamed() ? "dev.gatun.runtime,dev.gatun.bindings" : "ALL-UNNAMED");
    }
}
