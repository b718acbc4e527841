/**
 * What the host works out before each launch, from that launch's own arguments: launch-invariant values, the ranges of
 * integers, which checks cannot fail, and how long an item can take. Each is compiled once into a flat program that
 * runs without allocating. It depends on the IR and its flow analyses.
 */
@NullMarked
package dev.gatun.jit.range;

import org.jspecify.annotations.NullMarked;
