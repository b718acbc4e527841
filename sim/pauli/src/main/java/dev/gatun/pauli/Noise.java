package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Channel;
import dev.gatun.pauli.algebra.Gate;
import dev.gatun.pauli.algebra.Transfer;
import java.util.Arrays;

/** A noise channel on one qubit or on two. Each factory throws {@link IllegalArgumentException} for a probability outside 0 to 1. */
public final class Noise {
    private final String name;
    private final Transfer transfer;

    private Noise(String name, Transfer transfer) {
        this.name = name;
        this.transfer = transfer;
    }

    /**
     * {@return X, Y or Z, each with a third of a probability} It scales those three by 1 - 4p/3.
     *
     * @param p the probability of an error
     */
    public static Noise depolarising(double p) {
        double scale = 1 - 4 * probability(p) / 3;
        return new Noise("depolarising(" + p + ")", Transfer.scaling(scale, scale, scale));
    }

    /**
     * {@return one of the 15 other strings on two qubits, each with a fifteenth of a probability} It scales them by 1 - 16p/15.
     *
     * @param p the probability of an error
     */
    public static Noise twoQubitDepolarising(double p) {
        double[] scales = new double[15];
        Arrays.fill(scales, 1 - 16 * probability(p) / 15);
        return new Noise("twoQubitDepolarising(" + p + ")", Transfer.scaling(scales));
    }

    /**
     * {@return Z with a probability} It scales X and Y by 1 - 2p.
     *
     * @param p the probability of an error
     */
    public static Noise dephasing(double p) {
        return new Noise("dephasing(" + p + ")", pauli(0, 0, p).transfer);
    }

    /**
     * {@return X, Y or Z, each with its own probability} It scales X by 1 - 2(py + pz), and likewise the others. The three must not add up
     * to more than 1.
     *
     * @param px the probability of X
     * @param py the probability of Y
     * @param pz the probability of Z
     */
    public static Noise pauli(double px, double py, double pz) {
        double sum = probability(px) + probability(py) + probability(pz);
        if (sum > 1 + 1e-15) throw new IllegalArgumentException("The probabilities add up to " + sum + ", more than 1");
        return new Noise(
                "pauli(" + px + ", " + py + ", " + pz + ")",
                Transfer.scaling(1 - 2 * (py + pz), 1 - 2 * (px + py), 1 - 2 * (px + pz)));
    }

    /**
     * {@return the decay of 1 to 0} Backwards it scales X and Y by the root of 1 - gamma, and makes Z into (1 - gamma) Z + gamma I.
     *
     * @param gamma the probability of a decay
     */
    public static Noise amplitudeDamping(double gamma) {
        return new Noise("amplitudeDamping(" + gamma + ")", Transfer.damping(probability(gamma)));
    }

    /** {@return 1 or 2} */
    public int qubits() {
        return transfer.qubits();
    }

    /** {@return the call that made it, such as {@code dephasing(0.01)}} */
    @Override
    public String toString() {
        return name;
    }

    Gate on(int... qubits) {
        return new Channel(transfer, qubits);
    }

    private static double probability(double p) {
        if (p >= 0 && p <= 1) return p;
        throw new IllegalArgumentException("A probability must be from 0 to 1, not " + p);
    }
}
