package dev.gatun.pauli.algebra;

/** The unitary exp(-i t G / 2) for a Pauli string G. */
public final class Rotation implements Gate {
    /** How far from a multiple of a right angle rounding can leave an angle, also one that was printed with 15 digits. */
    private static final double ROUNDING = 1e-14;

    /** Past this, an angle's own last bit is too coarse to say that it is a multiple. */
    private static final double LARGEST_SNAPPED = 1000;

    private final int[] generator;
    private final double cos;
    private final double sin;

    private Rotation(int[] generator, double cos, double sin) {
        this.generator = generator;
        this.cos = cos;
        this.sin = sin;
    }

    /** Takes the factors of G, on different qubits */
    public static Rotation of(double angle, int... generator) {
        if (!Double.isFinite(angle)) throw new IllegalArgumentException("An angle must be finite, not " + angle);
        double cos = StrictMath.cos(angle);
        double sin = StrictMath.sin(angle);
        double slack = ROUNDING * Math.clamp(Math.abs(angle), 0.1, LARGEST_SNAPPED);
        boolean clifford = Math.min(Math.abs(cos), Math.abs(sin)) < slack;
        return clifford ? new Rotation(generator, Math.rint(cos), Math.rint(sin)) : new Rotation(generator, cos, sin);
    }

    @Override
    public int[] qubits() {
        int[] qubits = new int[generator.length];
        for (int k = 0; k < qubits.length; k++) qubits[k] = generator[k] >> 2;
        return qubits;
    }

    @Override
    public boolean isClifford() {
        return cos == 0 || sin == 0;
    }

    @Override
    public boolean isNoise() {
        return false;
    }

    @Override
    public Action action(boolean backwards) {
        int[][] probes = {generator};
        double[] diagonal = {1, cos};
        int changed = sin == 0 && cos > 0 ? 0 : 0b10;
        return sin == 0
                ? new Action(probes, diagonal, new int[0][], new double[0][], changed, changed)
                : new Action(probes, diagonal, probes, new double[][] {{0, backwards ? sin : -sin}}, changed, changed);
    }

    @Override
    public void prependInverse(Tableau tableau, boolean backwards) {
        Signed axis = tableau.map(generator).negatedIf(backwards == (sin > 0));
        for (int factor : generator) {
            for (int letter = Keys.X; letter <= Keys.Z; letter++) {
                if ((factor & 3) == letter) continue;
                int bit = Tableau.bit(factor >> 2, letter);
                Signed image = tableau.image(bit);
                tableau.setImage(bit, sin == 0 ? image.negatedIf(cos < 0) : axis.times(image));
            }
        }
    }

    @Override
    public Gate inverse() {
        return new Rotation(generator, cos, -sin);
    }

    @Override
    public long fingerprint(long start) {
        long hash = start;
        for (int factor : generator) hash = Keys.random(hash, factor);
        return Gate.mix(Gate.mix(hash, cos), sin);
    }
}
