package dev.gatun.x86.machine;

/** The conditions of jumps, conditional moves and sets, by their names in the manuals. */
public enum Condition {
    B(2),
    AE(3),
    E(4),
    NE(5),
    BE(6),
    A(7),
    L(12),
    GE(13),
    LE(14),
    G(15);

    private final int code;

    Condition(int code) {
        this.code = code;
    }

    public int code() {
        return code;
    }

    public Condition negated() {
        for (Condition other : values()) {
            if (other.code == (code ^ 1)) return other;
        }
        throw new AssertionError(this);
    }
}
