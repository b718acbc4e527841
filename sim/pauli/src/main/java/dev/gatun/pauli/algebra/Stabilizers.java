package dev.gatun.pauli.algebra;

import java.util.List;

/** Finds the Clifford map that takes the generators of a stabilizer state to products of Z. */
public final class Stabilizers {
    private Stabilizers() {}

    /**
     * Elimination gives each generator a bit that no other has. The one-letter string opposite that bit then anticommutes with this
     * generator alone, so it can be the image of X where the generator is that of Z.
     */
    public static Tableau toZeroState(List<Signed> generators) {
        Signed[] rows = generators.toArray(new Signed[0]);
        int length = Keys.length(rows.length);
        for (int a = 0; a < rows.length; a++) {
            for (int b = 0; b < a; b++) {
                if (Keys.anticommute(rows[a].key(), rows[b].key())) {
                    throw new IllegalArgumentException("The generators " + b + " and " + a + " do not commute");
                }
            }
        }
        long[][] opposites = new long[rows.length][length];
        for (int a = 0; a < rows.length; a++) {
            int word = 0;
            while (word < length && rows[a].key()[word] == 0) word++;
            if (word == length) {
                throw new IllegalArgumentException(
                        "The generator " + a + " is a product of those before it, up to its sign");
            }
            long pivot = Long.lowestOneBit(rows[a].key()[word]);
            opposites[a][word ^ 1] = pivot;
            for (int b = 0; b < rows.length; b++) {
                if (b != a && (rows[b].key()[word] & pivot) != 0) rows[b] = rows[a].times(rows[b]);
            }
        }
        Tableau fromZero = Tableau.identity(length);
        for (int a = 0; a < rows.length; a++) {
            for (int b = 0; b < a; b++) {
                if (Keys.anticommute(opposites[a], opposites[b])) opposites[a] = Keys.xor(rows[b].key(), opposites[a]);
            }
            fromZero.setImage(Tableau.bit(a, Keys.X), new Signed(opposites[a], false));
            fromZero.setImage(Tableau.bit(a, Keys.Z), rows[a]);
        }
        return fromZero.inverse();
    }
}
