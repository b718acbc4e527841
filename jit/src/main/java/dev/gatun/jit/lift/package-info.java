/**
 * The bytecode lifter: it interprets a kernel's bytecode on abstract values, inlines every call, and writes IR.
 *
 * <p>Numbers become nodes. References never do: a reference is a choice among <em>targets</em>, so every call has known
 * code. A <em>captured</em> target is reachable from the lambda or from a static field, and its fields are slots of the
 * parameter block. A <em>local</em> target is made by the item, and its fields are nodes. Strings and exceptions are
 * local too, but only as the operands from which the host makes them after a fault. This is the only package that
 * reads bytecode or reflects on users' objects.
 */
@NullMarked
package dev.gatun.jit.lift;

import org.jspecify.annotations.NullMarked;
