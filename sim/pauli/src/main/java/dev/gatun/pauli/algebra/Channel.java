package dev.gatun.pauli.algebra;

/** A transfer matrix on particular qubits. Its probes are each qubit's Z and X, so a pattern is a local string. */
public final class Channel implements Gate {
    private final Transfer transfer;
    private final int[] qubits;

    public Channel(Transfer transfer, int... qubits) {
        this.transfer = transfer;
        this.qubits = qubits;
    }

    @Override
    public int[] qubits() {
        return qubits.clone();
    }

    @Override
    public boolean isClifford() {
        return transfer.isClifford();
    }

    @Override
    public boolean isNoise() {
        return transfer.isNoise();
    }

    @Override
    public Action action(boolean backwards) {
        int[][] probes = new int[2 * qubits.length][];
        for (int j = 0; j < probes.length; j++) probes[j] = factors(1 << (j ^ 1));
        int patterns = 1 << probes.length;
        double[][] byMask = new double[patterns][patterns];
        int used = 0;
        int changed = 0;
        int receiving = 0;
        for (int k = 0; k < transfer.size(); k++) {
            int from = transfer.from(k, backwards);
            int mask = from ^ transfer.to(k, backwards);
            boolean negative = Keys.isNegative(localKey(mask), localKey(from ^ mask));
            byMask[mask][from] = negative ? -transfer.element(k) : transfer.element(k);
            if (mask == 0) continue;
            used |= 1 << mask;
            changed |= 1 << from;
            receiving |= 1 << (from ^ mask);
        }
        for (int pattern = 0; pattern < patterns; pattern++) changed |= byMask[0][pattern] == 1 ? 0 : 1 << pattern;
        int[][] masks = new int[Integer.bitCount(used)][];
        double[][] amplitudes = new double[masks.length][];
        for (int e = 0; e < masks.length; e++, used &= used - 1) {
            masks[e] = factors(Integer.numberOfTrailingZeros(used));
            amplitudes[e] = byMask[Integer.numberOfTrailingZeros(used)];
        }
        return new Action(probes, byMask[0], masks, amplitudes, changed, changed | receiving);
    }

    @Override
    public void prependInverse(Tableau tableau, boolean backwards) {
        Signed[] images = new Signed[2 * qubits.length];
        for (int k = 0; k < transfer.size(); k++) {
            int to = transfer.to(k, backwards);
            if (Integer.bitCount(to) != 1) continue;
            images[Integer.numberOfTrailingZeros(to)] =
                    tableau.map(factors(transfer.from(k, backwards))).negatedIf(transfer.element(k) < 0);
        }
        for (int j = 0; j < images.length; j++) tableau.setImage(Tableau.bit(qubits[j / 2], 1 << (j % 2)), images[j]);
    }

    @Override
    public Gate inverse() {
        return new Channel(transfer.transposed(), qubits);
    }

    @Override
    public long fingerprint(long start) {
        long hash = start;
        for (int qubit : qubits) hash = Keys.random(hash, ~qubit);
        for (int k = 0; k < transfer.size(); k++) {
            hash = Gate.mix(
                    Keys.random(hash, 16L * transfer.from(k, true) + transfer.to(k, true)), transfer.element(k));
        }
        return hash;
    }

    private int[] factors(int local) {
        int[] factors = new int[qubits.length];
        for (int k = 0; k < factors.length; k++) factors[k] = Keys.factor(qubits[k], (local >> (2 * k)) & 3);
        return factors;
    }

    private static long[] localKey(int local) {
        return Keys.of(2, Keys.factor(0, local & 3), Keys.factor(1, local >> 2));
    }
}
