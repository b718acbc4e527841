/** A quantum-circuit simulator by Pauli propagation. Start with {@link dev.gatun.pauli}. */
module dev.gatun.pauli {
    requires transitive dev.gatun.runtime;
    requires static org.jspecify;

    exports dev.gatun.pauli;

    opens dev.gatun.pauli.algebra to
            dev.gatun.runtime;
    opens dev.gatun.pauli.store to
            dev.gatun.runtime;
}
