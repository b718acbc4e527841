/**
 * Pauli strings as bits, Clifford maps, and what each gate does to a string. It touches no device, and kernels call the methods
 * that say so.
 */
@NullMarked
package dev.gatun.pauli.algebra;

import org.jspecify.annotations.NullMarked;
