/** Finds native libraries, and says why when it cannot. May call restricted methods, and nothing else of Gatun. */
@NullMarked
package dev.gatun.bindings;

import org.jspecify.annotations.NullMarked;
