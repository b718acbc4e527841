package dev.gatun.pauli.algebra;

/** The Clifford gates that are not one Pauli rotation. */
public final class Cliffords {
    public static final Transfer H = Transfer.of(Unitary.u(Math.PI / 2, 0, Math.PI));
    public static final Transfer CX = Transfer.of(Unitary.pauli(1, Keys.X).controlled());
    public static final Transfer CY = Transfer.of(Unitary.pauli(1, Keys.Y).controlled());
    public static final Transfer CZ = Transfer.of(Unitary.pauli(1, Keys.Z).controlled());
    public static final Transfer SWAP = Transfer.of(Unitary.real(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1));

    private Cliffords() {}
}
