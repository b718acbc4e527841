package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Keys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Which of 2<sup>p</sup> partitions owns each string. There are p <em>rows</em>, which are Pauli strings, and bit j of the owner says whether
 * the string anticommutes with row j. So a rotation whose generator commutes with all rows is local, and any other pairs each partition
 * with one other. Rows apply to the strings as they would be without the Cliffords since the scatter. They change no result.
 */
public final class Partitioning {
    private interface Rows {
        List<long[]> of(int qubits, int count);
    }

    private final Rows rows;

    private Partitioning(Rows rows) {
        this.rows = rows;
    }

    /**
     * {@return random rows} They balance any large sum, and make most gates remote.
     *
     * @param seed decides the rows
     */
    public static Partitioning seeded(long seed) {
        return new Partitioning((qubits, count) -> {
            SplittableRandom random = new SplittableRandom(seed);
            List<long[]> rows = new ArrayList<>();
            while (rows.size() < count) {
                int[] factors = new int[qubits];
                Arrays.setAll(factors, qubit -> Keys.factor(qubit, random.nextInt(4)));
                rows.add(Keys.of(Keys.length(qubits), factors));
                // There are only two independent rows for each qubit.
                if (rows.size() <= 2 * qubits && !areIndependent(rows)) rows.removeLast();
            }
            return rows;
        });
    }

    /**
     * {@return rows that follow a cut of the qubits into regions} Row j is X on the qubits whose region has bit j. Rotations about X are then
     * local, and so are those about ZZ, YY or any string with an even number of Y and Z within one region. The sum is balanced only if the
     * cuts run through the qubits where its strings vary.
     *
     * @param regions for each qubit, a number from 0 to less than the number of partitions
     */
    public static Partitioning cut(int... regions) {
        int[] copy = regions.clone();
        return new Partitioning((qubits, count) -> {
            if (copy.length != qubits) {
                throw new IllegalArgumentException("The cut has " + copy.length + " qubits, and the sum has " + qubits);
            }
            for (int qubit = 0; qubit < qubits; qubit++) {
                if (copy[qubit] >>> count != 0) {
                    throw new IllegalArgumentException("Qubit " + qubit + " is in region " + copy[qubit]
                            + ", but there are only " + (1 << count) + " partitions");
                }
            }
            return rowsOf(copy, qubits, count);
        });
    }

    /**
     * {@return a {@linkplain #cut cut} of a circuit's graph of qubits, whose regions meet at an observable} It suits circuits of RX and RZZ on
     * a lattice, where it leaves few gates remote. For other circuits it may put most terms on one partition.
     *
     * @param circuit its gates on several qubits are the edges
     * @param observable its strings give the centre
     */
    public static Partitioning cutAround(Circuit circuit, PauliSum observable) {
        ResidentSum.requireFits(circuit, observable.qubits());
        QubitGraph graph = new QubitGraph(circuit, observable);
        return new Partitioning(
                (qubits, count) -> cut(graph.regions(1 << count)).rows.of(qubits, count));
    }

    /**
     * {@return the given rows}
     *
     * @param strings p strings for 2<sup>p</sup> partitions, of which none is a product of others
     * @throws IllegalArgumentException if one is
     */
    public static Partitioning rows(PauliString... strings) {
        List<PauliString> copy = List.of(strings);
        if (!areIndependent(copy.stream().map(row -> row.key(Keys.MOST_QUBITS)).toList())) {
            throw new IllegalArgumentException(
                    "A row is the identity or a product of others, so partitions would stay empty");
        }
        return new Partitioning((qubits, count) -> {
            if (copy.size() != count) {
                throw new IllegalArgumentException(
                        (1 << count) + " partitions need " + count + " rows, not " + copy.size());
            }
            return copy.stream().map(row -> row.key(qubits)).toList();
        });
    }

    long[][] rows(int qubits, int count) {
        return rows.of(qubits, count).toArray(new long[0][]);
    }

    private static List<long[]> rowsOf(int[] regions, int qubits, int count) {
        List<long[]> rows = new ArrayList<>();
        for (int j = 0; j < count; j++) {
            int[] factors = new int[qubits];
            for (int qubit = 0; qubit < qubits; qubit++)
                factors[qubit] = Keys.factor(qubit, ((regions[qubit] >> j) & 1) * Keys.X);
            rows.add(Keys.of(Keys.length(qubits), factors));
        }
        return rows;
    }

    private static boolean areIndependent(List<long[]> rows) {
        List<BitSet> reduced = new ArrayList<>();
        for (long[] row : rows) {
            BitSet rest = BitSet.valueOf(row);
            for (BitSet earlier : reduced) {
                if (rest.get(earlier.nextSetBit(0))) rest.xor(earlier);
            }
            if (rest.isEmpty()) return false;
            reduced.add(rest);
        }
        return true;
    }
}
