/**
 * The bytecode lifter: it interprets a kernel's bytecode on abstract values, inlines every call, and writes IR.
 *
 * <p>Numbers become nodes. References never do: a reference is a choice among <em>targets</em>, the objects that are
 * reachable from the lambda or from static fields, so every call has known code and every field is a slot of the
 * parameter block. What only builds an exception is not lifted but <em>deferred</em> to the host, which does it after a
 * fault. This is the only package that reads bytecode or reflects on users' objects.
 */
@NullMarked
package dev.gatun.jit.lift;

import org.jspecify.annotations.NullMarked;
