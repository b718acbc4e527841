/** Turns a model into a lane program. It shares the updates among tasks and lanes, wins branches back from multiplexers, and lays out the state. */
@NullMarked
package dev.gatun.rtl.codegen;

import org.jspecify.annotations.NullMarked;
