/**
 * Many instances of one design at once, each a work item. The model becomes a Java class whose fields are the registers, and an ordinary kernel
 * steps an object of it, which the compiler takes apart. There are no branches to win back: every multiplexer is a selection.
 */
@NullMarked
package dev.gatun.rtl.batch;

import org.jspecify.annotations.NullMarked;
