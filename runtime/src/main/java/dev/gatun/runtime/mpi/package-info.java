/** The calls to MPI, on plain memory. With the back ends, it is the only code above the bindings that calls them. */
@NullMarked
package dev.gatun.runtime.mpi;

import org.jspecify.annotations.NullMarked;
