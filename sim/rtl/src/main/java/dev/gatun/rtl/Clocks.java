package dev.gatun.rtl;

import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Control;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;

/** The inputs that a simulator drives. Their phases are in the state, where the code advances them. */
final class Clocks {
    static final long USUAL_PERIOD = 10;

    private static final long MAX_PERIOD = 1L << 40;

    private final Design design;
    private final List<String> names = new ArrayList<>();
    private final List<Integer> nets = new ArrayList<>();

    Clocks(Design design) {
        this.design = design;
    }

    List<String> names() {
        return names;
    }

    boolean drives(Netlist.Wire wire) {
        for (int bit : wire.bits()) {
            if (nets.contains(bit)) return true;
        }
        return false;
    }

    /** Throws unless the name is that of an input's bit, and the period is possible. */
    int check(String name, long period) {
        if (period < 2 || period > MAX_PERIOD)
            throw new IllegalArgumentException(
                    "The clock " + name + " cannot have the period " + period + ", only 2 to 2^40");
        for (Port port : design.ports()) {
            Netlist.Wire wire = design.wires().get(port.name());
            if (wire == null || port.direction() != Port.Direction.INPUT || !name.startsWith(port.name())) continue;
            for (int k = 0; k < port.width(); k++) {
                if (name.equals(port.width() == 1 ? port.name() : port.name() + "[" + k + "]")) return wire.bits()[k];
            }
        }
        List<String> bits = new ArrayList<>();
        for (Port port : design.ports()) {
            if (port.direction() == Port.Direction.INPUT && port.width() == 1) bits.add(port.name());
        }
        throw new IllegalArgumentException(design + " has no input of one bit named " + name + ". It has "
                + (bits.isEmpty() ? "none" : String.join(", ", bits)));
    }

    /** Adds a clock, or starts one again with another period. */
    void set(Engine engine, Checkpoint.Clock clock) {
        int net = check(clock.name(), clock.period());
        if (!names.contains(clock.name())) {
            if (names.size() == Control.MAX_CLOCKS)
                throw new IllegalArgumentException("A simulator drives at most " + Control.MAX_CLOCKS + " clocks");
            names.add(clock.name());
            nets.add(net);
        }
        int index = names.indexOf(clock.name());
        int offset = engine.layout.offsets()[net];
        int mask = 1 << engine.layout.shifts()[net];
        engine.state.set(ValueLayout.JAVA_INT, Control.CLOCK_COUNT, names.size());
        engine.setLong(Control.clock(index, Control.TIME_LEFT), Math.clamp(clock.timeLeft(), 1, clock.period()));
        engine.setLong(Control.clock(index, Control.LOW_TIME), clock.period() - clock.period() / 2);
        engine.setLong(Control.clock(index, Control.HIGH_TIME), clock.period() / 2);
        engine.setLong(Control.clock(index, Control.LEVEL), clock.high() ? 1 : 0);
        engine.setLong(Control.clock(index, Control.CLOCK_OFFSET), offset);
        engine.setLong(Control.clock(index, Control.CLOCK_MASK), mask);
        byte others = (byte) (engine.state.get(ValueLayout.JAVA_BYTE, offset) & ~mask);
        engine.state.set(ValueLayout.JAVA_BYTE, offset, (byte) (clock.high() ? others | mask : others));
    }

    List<Checkpoint.Clock> phases(Engine engine) {
        List<Checkpoint.Clock> phases = new ArrayList<>();
        for (int k = 0; k < names.size(); k++) {
            long period = engine.getLong(Control.clock(k, Control.LOW_TIME))
                    + engine.getLong(Control.clock(k, Control.HIGH_TIME));
            phases.add(new Checkpoint.Clock(
                    names.get(k),
                    period,
                    engine.getLong(Control.clock(k, Control.TIME_LEFT)),
                    engine.getLong(Control.clock(k, Control.LEVEL)) != 0));
        }
        return phases;
    }

    void clear() {
        names.clear();
        nets.clear();
    }
}
