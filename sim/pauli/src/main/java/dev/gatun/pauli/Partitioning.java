package dev.gatun.pauli;

import dev.gatun.Device;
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
        List<long[]> of(PauliSum sum, int count, Device device);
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
        return new Partitioning((sum, count, _) -> random(seed, new ArrayList<>(), sum.qubits(), count));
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
        return new Partitioning((sum, count, _) -> {
            int qubits = sum.qubits();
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
     * {@return rows that are fitted to a circuit when a sum is scattered} A quick run with a coarse cutoff shows which rows would balance the
     * terms and leave the least work remote. Where it shows nothing better, they are those of {@code seeded(0)}.
     *
     * @param circuit the circuit that the sum will go through
     * @param direction the way that it will go
     */
    public static Partitioning fitted(Circuit circuit, Direction direction) {
        return new Partitioning((sum, count, device) -> {
            ResidentSum.requireFits(circuit, sum.qubits());
            List<long[]> rows = count == 0 ? null : Pilot.rows(circuit, direction, sum, device, count);
            return rows != null ? rows : seeded(0).rows.of(sum, count, device);
        });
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
        return new Partitioning((sum, count, _) -> {
            if (copy.size() != count) {
                throw new IllegalArgumentException(
                        (1 << count) + " partitions need " + count + " rows, not " + copy.size());
            }
            return copy.stream().map(row -> row.key(sum.qubits())).toList();
        });
    }

    /** All ranks call this, and get the rows of the first. */
    long[][] agreedRows(Team team, PauliSum sum, Device device) {
        int count = Integer.numberOfTrailingZeros(team.size());
        int length = Keys.length(sum.qubits());
        List<long[]> own = team.isCallers() ? rows.of(sum, count, device) : List.of();
        long[] message = new long[own.size() * length];
        for (int j = 0; j < own.size(); j++) System.arraycopy(own.get(j), 0, message, j * length, length);
        long[] first = team.agree(message)[0];
        long[][] agreed = new long[count][];
        Arrays.setAll(agreed, j -> Arrays.copyOfRange(first, j * length, (j + 1) * length));
        return agreed;
    }

    /** As many rows as there are new ones: the old ones first, and then such new ones as are independent of those. */
    static long[][] continued(long[][] old, long[][] fresh, int qubits) {
        List<long[]> rows = new ArrayList<>(Arrays.asList(old).subList(0, Math.min(old.length, fresh.length)));
        for (int j = rows.size(); j < fresh.length; j++) {
            rows.add(fresh[j]);
            if (!areIndependent(rows)) rows.removeLast();
        }
        return random(0, rows, qubits, fresh.length).toArray(new long[0][]);
    }

    /** Adds rows to a list until it has so many. */
    private static List<long[]> random(long seed, List<long[]> rows, int qubits, int count) {
        SplittableRandom random = new SplittableRandom(seed);
        // There are only two independent rows for each qubit.
        boolean choosy = areIndependent(rows);
        while (rows.size() < count) {
            int[] factors = new int[qubits];
            Arrays.setAll(factors, qubit -> Keys.factor(qubit, random.nextInt(4)));
            rows.add(Keys.of(Keys.length(qubits), factors));
            if (choosy && rows.size() <= 2 * qubits && !areIndependent(rows)) rows.removeLast();
        }
        return rows;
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
