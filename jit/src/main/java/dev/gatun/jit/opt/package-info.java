/**
 * The optimiser: one pass to a file, and {@link dev.gatun.jit.opt.Optimiser} for their order. A pass changes a function
 * in place, keeps its results and faults bit for bit, and does not recurse over the graph.
 */
@NullMarked
package dev.gatun.jit.opt;

import org.jspecify.annotations.NullMarked;
