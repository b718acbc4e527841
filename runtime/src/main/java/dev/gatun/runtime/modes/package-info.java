/** The state behind launch modes and statistics. With no override open, a launch reads two fields here and nothing else. */
@NullMarked
package dev.gatun.runtime.modes;

import org.jspecify.annotations.NullMarked;
