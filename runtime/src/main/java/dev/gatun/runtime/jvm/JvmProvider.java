package dev.gatun.runtime.jvm;

import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.Provider;
import dev.gatun.runtime.lanes.LaneSettings;
import java.util.Optional;

/** The device that every machine has. */
public final class JvmProvider implements Provider {
    private final int subgroupSize;

    /** Subgroups are as large as a GPU's, so that a kernel written for one can be debugged here. */
    public JvmProvider() {
        this(32);
    }

    /** The size is a power of two, up to 32. */
    public JvmProvider(int subgroupSize) {
        this.subgroupSize = subgroupSize;
    }

    int subgroupSize() {
        return subgroupSize;
    }

    @Override
    public String name() {
        return "jvm";
    }

    @Override
    public Optional<String> problem() {
        return Optional.empty();
    }

    @Override
    public String description(int ordinal) {
        return "plain Java on " + System.getProperty("java.vm.name") + " " + System.getProperty("java.version") + ", "
                + Runtime.getRuntime().availableProcessors() + " processors";
    }

    @Override
    public Backend open(int ordinal, LaneSettings lanes) {
        return new JvmBackend(this, lanes);
    }
}
