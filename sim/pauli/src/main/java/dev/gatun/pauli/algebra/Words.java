package dev.gatun.pauli.algebra;

/** Longs by index, so that one method can read a Java array on the host and a device array in a kernel. */
@FunctionalInterface
public interface Words {
    long get(int index);
}
