/**
 * The tuner's insides: what tells one candidate and one machine from another, the measuring, and the stored ranking. It runs
 * candidates through the public API, as their authors would.
 */
@NullMarked
package dev.gatun.runtime.tuning;

import org.jspecify.annotations.NullMarked;
