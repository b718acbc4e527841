package dev.gatun.pauli;

import dev.gatun.pauli.algebra.Channel;
import dev.gatun.pauli.algebra.Cliffords;
import dev.gatun.pauli.algebra.Gate;
import dev.gatun.pauli.algebra.Keys;
import dev.gatun.pauli.algebra.Rotation;
import dev.gatun.pauli.algebra.Transfer;
import dev.gatun.pauli.algebra.Unitary;
import dev.gatun.pauli.text.QasmParser;
import dev.gatun.pauli.text.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/** Gates and noise on numbered qubits, in the order in which they act on a state. A noise channel counts as a gate. */
public final class Circuit {
    private final int qubits;
    private final List<Gate> gates;

    private Circuit(int qubits, List<Gate> gates) {
        this.qubits = qubits;
        this.gates = gates;
    }

    /**
     * {@return a builder that starts with no gates}
     *
     * @param qubits from 1 to 1,024
     * @throws IllegalArgumentException if the number is out of range
     */
    public static Builder builder(int qubits) {
        return new Builder(Keys.requireQubits(qubits));
    }

    /**
     * Reads a file of OpenQASM 2 or 3. Qubits are numbered through the registers as declared, and {@code $n} is qubit n.
     *
     * @param file the file; others that it includes are sought beside it
     * @return the circuit, with each defined gate and each gate on three qubits or more replaced by its parts
     * @throws IOException if the file cannot be read
     * @throws PauliFormatException if it is not OpenQASM, is past a limit, or has what is not a fixed list of gates with measurements at the end
     */
    public static Circuit readQasm(Path file) throws IOException {
        return Texts.read(file, source -> of(QasmParser.parse(source, file)));
    }

    /**
     * Reads text as {@link #readQasm} does a file. It can include only the standard libraries.
     *
     * @param text OpenQASM 2 or 3
     * @return the circuit
     * @throws PauliFormatException as for a file
     */
    public static Circuit parseQasm(String text) {
        return Texts.read(() -> of(QasmParser.parse(new Source("", text), null)));
    }

    /** {@return the number of qubits} */
    public int qubits() {
        return qubits;
    }

    /** {@return the number of gates} */
    public int size() {
        return gates.size();
    }

    /**
     * {@return a run of this circuit's gates}
     *
     * @param from the index of the first
     * @param to the index after the last
     * @throws IndexOutOfBoundsException if there is no such run
     */
    public Circuit slice(int from, int to) {
        Objects.checkFromToIndex(from, to, size());
        return new Circuit(qubits, gates.subList(from, to));
    }

    /**
     * {@return the circuit that undoes this one}
     *
     * @throws IllegalStateException if this one has noise
     */
    public Circuit inverse() {
        List<Gate> inverses = new ArrayList<>();
        for (Gate gate : gates.reversed()) {
            if (gate.isNoise()) throw new IllegalStateException("A circuit with noise has no inverse");
            inverses.add(gate.inverse());
        }
        return new Circuit(qubits, inverses);
    }

    /**
     * {@return this circuit with noise after every gate that is not itself noise} A one-qubit channel acts on each qubit of the gate. A
     * two-qubit channel follows only the gates on two qubits.
     *
     * @param channels the noise, in the order in which it acts
     */
    public Circuit withNoise(Noise... channels) {
        List<Gate> noisy = new ArrayList<>();
        for (Gate gate : gates) {
            noisy.add(gate);
            if (gate.isNoise()) continue;
            int[] touched = gate.qubits();
            for (Noise noise : channels) {
                if (noise.qubits() == 2 && touched.length == 2) noisy.add(noise.on(touched));
                for (int k = 0; k < touched.length && noise.qubits() == 1; k++) noisy.add(noise.on(touched[k]));
            }
        }
        return new Circuit(qubits, noisy);
    }

    /** {@return text such as {@code a circuit of 12 gates on 3 qubits}} */
    @Override
    public String toString() {
        return "a circuit of " + size() + " gates on " + qubits + " qubits";
    }

    Gate gate(int index) {
        return gates.get(index);
    }

    /** The gate that a propagation comes to after so many others. */
    Gate gate(int ordinal, Direction direction) {
        return gates.get(direction == Direction.BACKWARDS ? size() - 1 - ordinal : ordinal);
    }

    /** The gates that a propagation comes to from one count up to another. */
    Circuit run(int from, int to, Direction direction) {
        return direction == Direction.BACKWARDS ? slice(size() - to, size() - from) : slice(from, to);
    }

    static int[] requireDistinct(int count, int... qubits) {
        BitSet seen = new BitSet();
        for (int qubit : qubits) {
            if (qubit < 0 || qubit >= count) {
                throw new IllegalArgumentException("There is no qubit " + qubit + " among " + count);
            }
            if (seen.get(qubit)) throw new IllegalArgumentException("Qubit " + qubit + " is named twice");
            seen.set(qubit);
        }
        return qubits;
    }

    private static Circuit of(QasmParser.Program program) {
        return new Circuit(program.qubits(), program.gates());
    }

    /**
     * Collects gates. Each method appends and returns this builder. It throws {@link IllegalArgumentException} for a qubit that the circuit
     * lacks or that is named twice, and for an angle that is not finite. An angle within rounding of a multiple of &pi;/2 makes a Clifford.
     */
    public static final class Builder {
        private final int qubits;
        private final List<Gate> gates = new ArrayList<>();

        private Builder(int qubits) {
            this.qubits = qubits;
        }

        /**
         * {@return this builder, after exp(-i angle G / 2)}
         *
         * @param generator G, of any weight
         * @param angle in radians
         */
        public Builder rotation(PauliString generator, double angle) {
            gates.add(Rotation.of(angle, generator.factors(qubits)));
            return this;
        }

        /**
         * {@return this builder, after any one-qubit unitary}
         *
         * @param qubit the qubit
         * @param real the real parts, as 2 rows of 2
         * @param imaginary the imaginary parts
         * @throws IllegalArgumentException if the matrix is further than 10<sup>-7</sup> from unitary
         */
        public Builder unitary(int qubit, double[][] real, double[][] imaginary) {
            return channel(Transfer.of(Unitary.of(1, real, imaginary)), qubit);
        }

        /**
         * {@return this builder, after any two-qubit unitary}
         *
         * @param first the qubit that is the higher bit of a row's or a column's index; in Qiskit's matrices it is the lower
         * @param second the other qubit
         * @param real the real parts, as 4 rows of 4
         * @param imaginary the imaginary parts
         * @throws IllegalArgumentException if the matrix is further than 10<sup>-7</sup> from unitary
         */
        public Builder unitary(int first, int second, double[][] real, double[][] imaginary) {
            return channel(Transfer.of(Unitary.of(2, real, imaginary)), first, second);
        }

        /**
         * {@return this builder, after a noise channel}
         *
         * @param noise the channel
         * @param on as many qubits as it acts on
         */
        public Builder noise(Noise noise, int... on) {
            if (on.length != noise.qubits()) {
                throw new IllegalArgumentException(noise + " acts on " + noise.qubits() + " qubits, not " + on.length);
            }
            gates.add(noise.on(requireDistinct(qubits, on.clone())));
            return this;
        }

        /**
         * {@return this builder, after the gates of another circuit}
         *
         * @param circuit one with no more qubits than this
         */
        public Builder append(Circuit circuit) {
            if (circuit.qubits > qubits) throw new IllegalArgumentException(circuit + " does not fit on " + qubits);
            gates.addAll(circuit.gates);
            return this;
        }

        /**
         * {@return this builder, after X}
         *
         * @param qubit the qubit
         */
        public Builder x(int qubit) {
            return turn("X", Math.PI, qubit);
        }

        /**
         * {@return this builder, after Y}
         *
         * @param qubit the qubit
         */
        public Builder y(int qubit) {
            return turn("Y", Math.PI, qubit);
        }

        /**
         * {@return this builder, after Z}
         *
         * @param qubit the qubit
         */
        public Builder z(int qubit) {
            return turn("Z", Math.PI, qubit);
        }

        /**
         * {@return this builder, after Hadamard's gate}
         *
         * @param qubit the qubit
         */
        public Builder h(int qubit) {
            return channel(Cliffords.H, qubit);
        }

        /**
         * {@return this builder, after S, the root of Z}
         *
         * @param qubit the qubit
         */
        public Builder s(int qubit) {
            return turn("Z", Math.PI / 2, qubit);
        }

        /**
         * {@return this builder, after the inverse of S}
         *
         * @param qubit the qubit
         */
        public Builder sdg(int qubit) {
            return turn("Z", -Math.PI / 2, qubit);
        }

        /**
         * {@return this builder, after the root of X}
         *
         * @param qubit the qubit
         */
        public Builder sx(int qubit) {
            return turn("X", Math.PI / 2, qubit);
        }

        /**
         * {@return this builder, after T, the root of S}
         *
         * @param qubit the qubit
         */
        public Builder t(int qubit) {
            return turn("Z", Math.PI / 4, qubit);
        }

        /**
         * {@return this builder, after the inverse of T}
         *
         * @param qubit the qubit
         */
        public Builder tdg(int qubit) {
            return turn("Z", -Math.PI / 4, qubit);
        }

        /**
         * {@return this builder, after a controlled X}
         *
         * @param control the control
         * @param target the target
         */
        public Builder cx(int control, int target) {
            return channel(Cliffords.CX, control, target);
        }

        /**
         * {@return this builder, after a controlled Y}
         *
         * @param control the control
         * @param target the target
         */
        public Builder cy(int control, int target) {
            return channel(Cliffords.CY, control, target);
        }

        /**
         * {@return this builder, after a controlled Z}
         *
         * @param control the control
         * @param target the target
         */
        public Builder cz(int control, int target) {
            return channel(Cliffords.CZ, control, target);
        }

        /**
         * {@return this builder, after a swap}
         *
         * @param first one qubit
         * @param second the other
         */
        public Builder swap(int first, int second) {
            return channel(Cliffords.SWAP, first, second);
        }

        /**
         * {@return this builder, after a rotation about X}
         *
         * @param qubit the qubit
         * @param angle in radians
         */
        public Builder rx(int qubit, double angle) {
            return turn("X", angle, qubit);
        }

        /**
         * {@return this builder, after a rotation about Y}
         *
         * @param qubit the qubit
         * @param angle in radians
         */
        public Builder ry(int qubit, double angle) {
            return turn("Y", angle, qubit);
        }

        /**
         * {@return this builder, after a rotation about Z}
         *
         * @param qubit the qubit
         * @param angle in radians
         */
        public Builder rz(int qubit, double angle) {
            return turn("Z", angle, qubit);
        }

        /**
         * {@return this builder, after a rotation about XX}
         *
         * @param first one qubit
         * @param second the other
         * @param angle in radians
         */
        public Builder rxx(int first, int second, double angle) {
            return turn("XX", angle, first, second);
        }

        /**
         * {@return this builder, after a rotation about YY}
         *
         * @param first one qubit
         * @param second the other
         * @param angle in radians
         */
        public Builder ryy(int first, int second, double angle) {
            return turn("YY", angle, first, second);
        }

        /**
         * {@return this builder, after a rotation about ZZ}
         *
         * @param first one qubit
         * @param second the other
         * @param angle in radians
         */
        public Builder rzz(int first, int second, double angle) {
            return turn("ZZ", angle, first, second);
        }

        /** {@return the circuit of the gates so far} */
        public Circuit build() {
            return new Circuit(qubits, List.copyOf(gates));
        }

        private Builder turn(String letters, double angle, int... on) {
            return rotation(PauliString.of(letters, requireDistinct(qubits, on)), angle);
        }

        private Builder channel(Transfer transfer, int... on) {
            gates.add(new Channel(transfer, requireDistinct(qubits, on)));
            return this;
        }
    }
}
