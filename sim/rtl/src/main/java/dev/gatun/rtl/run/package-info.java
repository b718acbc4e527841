/** What a simulator needs of a compiled design, with no use of the compiler: where things are in the state, and the stored formats. */
@NullMarked
package dev.gatun.rtl.run;

import org.jspecify.annotations.NullMarked;
