package dev.gatun.rtl;

import dev.gatun.lanes.LaneMachine;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** How a {@link Simulator} starts and runs. It is immutable. */
public final class SimulatorOptions {
    private static final SimulatorOptions DEFAULTS = new SimulatorOptions(null, null, LaneMachine.Mode.MEASURED);

    final @Nullable Long seed;
    final @Nullable Consumer<? super String> printer;
    final LaneMachine.Mode mode;

    private SimulatorOptions(@Nullable Long seed, @Nullable Consumer<? super String> printer, LaneMachine.Mode mode) {
        this.seed = seed;
        this.printer = printer;
        this.mode = mode;
    }

    /** {@return zeros for what has no initial value, prints to {@link System#out}, and lanes while they measure faster} */
    public static SimulatorOptions defaults() {
        return DEFAULTS;
    }

    /**
     * {@return these options, with random bits in the registers and memories that have no initial value}
     *
     * @param seed the same one gives the same state, with any number of lanes
     */
    public SimulatorOptions withRandomState(long seed) {
        return new SimulatorOptions(seed, printer, mode);
    }

    /**
     * {@return these options, with another place for {@code $display} and {@code $write}}
     *
     * @param printer takes each one's text, with its line end. It may not use the simulator
     */
    public SimulatorOptions withPrinter(Consumer<? super String> printer) {
        return new SimulatorOptions(seed, Objects.requireNonNull(printer), mode);
    }

    /**
     * {@return these options, with another use of lanes}
     *
     * @param mode when to use several threads
     */
    public SimulatorOptions withMode(LaneMachine.Mode mode) {
        return new SimulatorOptions(seed, printer, Objects.requireNonNull(mode));
    }
}
