/**
 * Machine code before it is bytes: the table of opcodes, instructions on virtual or real registers, and blocks of them.
 * Selection writes it, allocation rewrites it, and encoding reads it.
 */
@NullMarked
package dev.gatun.x86.machine;

import org.jspecify.annotations.NullMarked;
