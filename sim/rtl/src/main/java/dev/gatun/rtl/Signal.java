package dev.gatun.rtl;

import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.run.Limbs;
import dev.gatun.rtl.run.Pieces;
import dev.gatun.rtl.run.Planes;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A port, register or wire of one {@link Simulator}. Reading one first settles the design. All that is set before that, or before the
 * next cycle, changes at the same moment.
 *
 * <p>With {@linkplain DesignSource#fourState four states}, reading a number throws {@link IllegalStateException} while any bit is x or z.
 */
public final class Signal {
    final Simulator simulator;
    final Netlist.Wire wire;

    /** With four states, the bits that are x or z. */
    final @Nullable Signal unknown;

    /** These change when the simulator gets other code. */
    Pieces source;

    @Nullable
    Pieces target;

    boolean computed;

    /** Whether the simulator drives some of its bits. */
    boolean clocked;

    private final int width;

    Signal(Simulator simulator, Netlist.Wire wire, Pieces source, @Nullable Signal unknown) {
        this.unknown = unknown;
        this.simulator = simulator;
        this.wire = wire;
        this.source = source;
        width = wire.bits().length;
    }

    /** {@return its hierarchical name} */
    public String name() {
        return wire.name();
    }

    /** {@return its number of bits} */
    public int width() {
        return width;
    }

    /** {@return whether it is declared {@code signed}} */
    public boolean isSigned() {
        return wire.signed();
    }

    /**
     * {@return its bits, with zeros above them}
     *
     * @throws IllegalStateException if it has more than 64
     */
    public long get() {
        if (width > Long.SIZE) throw new IllegalStateException(this + " has " + width + " bits; use getBig");
        return unknown == null ? source.get(simulator.current(computed)) : getBig().longValue();
    }

    /**
     * {@return its bits as a number in two's complement}
     *
     * @throws IllegalStateException if it has more than 64
     */
    public long getSigned() {
        return get() << -width >> -width;
    }

    /** {@return its bits as an unsigned number} */
    public BigInteger getBig() {
        return planes().number(width, this);
    }

    /** {@return all its bits as the digits 0, 1, x and z, with the highest first} */
    public String getBits() {
        return planes().digits(1, width);
    }

    /** {@return whether none of its bits is x or z} */
    public boolean isKnown() {
        return unknown == null || unknown.getBig().signum() == 0;
    }

    /**
     * Sets an input, or overwrites a register.
     *
     * @param value unsigned, or negative for two's complement
     * @throws IllegalArgumentException if it does not fit
     * @throws IllegalStateException if the design computes this signal, or the simulator drives it as a clock
     */
    public void set(long value) {
        if (width > Long.SIZE) {
            set(BigInteger.valueOf(value));
            return;
        }
        Limbs.requireFit(value, width, this);
        settable().set(simulator.changing(), value);
        if (unknown != null) unknown.set(0);
    }

    /**
     * As {@link #set(long)}, for any width.
     *
     * @param value unsigned, or negative for two's complement
     */
    public void set(BigInteger value) {
        long[] limbs = Limbs.of(value, width, this);
        settable().set(simulator.changing(), limbs);
        if (unknown != null) unknown.set(0);
    }

    /**
     * As {@link #set(long)}, with four states.
     *
     * @param bits the digits 0, 1, x and z, with the highest first. If there are too few, a first x or z is repeated, and else 0
     * @throws IllegalArgumentException if there are too many or others, or an x or z in a design with two states
     */
    public void setBits(String bits) {
        set(Planes.ofBits(bits, width, this));
    }

    /** {@return its name} */
    @Override
    public String toString() {
        return name();
    }

    void set(Planes planes) {
        if (unknown == null) planes.requireKnown(this);
        set(planes.value());
        if (unknown != null) unknown.set(planes.unknown());
    }

    private Planes planes() {
        BigInteger value = Limbs.toNumber(source.limbs(simulator.current(computed)));
        return new Planes(value, unknown == null ? BigInteger.ZERO : unknown.getBig());
    }

    private Pieces settable() {
        Pieces pieces = target;
        if (pieces == null)
            throw new IllegalStateException(this + " cannot be set: it is neither an input nor a register");
        if (clocked) throw new IllegalStateException(this + " cannot be set: the simulator drives it as a clock");
        return pieces;
    }
}
