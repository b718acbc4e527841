/**
 * Register allocation on machine code in SSA form: one forward walk that evicts the value whose next use is furthest
 * away, with moves on the edges where two blocks disagree.
 */
@NullMarked
package dev.gatun.x86.alloc;

import org.jspecify.annotations.NullMarked;
