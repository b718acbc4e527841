/**
 * Lets the <em>ranks</em> of one computation agree on numbers and swap device arrays. Each rank has a {@link
 * dev.gatun.collectives.Communicator} and runs the same code. The ranks are threads of one process, or the processes of an MPI job.
 */
@NullMarked
package dev.gatun.collectives;

import org.jspecify.annotations.NullMarked;
