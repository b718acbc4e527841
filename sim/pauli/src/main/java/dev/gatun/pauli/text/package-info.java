/** Parsers of what users write: OpenQASM, and sums of Pauli strings. They touch no device. */
@NullMarked
package dev.gatun.pauli.text;

import org.jspecify.annotations.NullMarked;
