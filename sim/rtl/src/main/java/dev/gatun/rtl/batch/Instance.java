package dev.gatun.rtl.batch;

/** One instance of a design, whose registers are the fields of a generated subclass. Those methods that a design has no use for do nothing. */
public abstract class Instance {
    protected Instance() {}

    public abstract Instance fresh();

    /** Whether a cycle is known to be one round for each edge of one clock, so that it needs only {@link #cycle}. */
    public abstract boolean isDirect();

    public abstract void load(Cells cells);

    public abstract void save(Cells cells);

    public abstract void feed(Feed feed);

    public void cycle(Cells cells) {}

    /** Sets the clocks and the mode as a step of a {@link Timetable} says. */
    public void drive(long step) {}

    /** Returns 0 if the design has settled, 1 if it needs {@link #edge} and another round, and 2 if it has had too many. */
    public int detect(Cells cells) {
        return 0;
    }

    public void edge(Cells cells) {}

    /** 0, or one more than the number of an assertion that has failed. */
    public abstract int failed(Cells cells);

    public abstract int stops(Cells cells);

    /** Writes the outputs after the state. */
    public abstract void observe(Cells cells);
}
