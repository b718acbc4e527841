/** Expressions over bit vectors of up to 64 bits, simplified as they are made, and wider arithmetic in terms of them. */
@NullMarked
package dev.gatun.rtl.graph;

import org.jspecify.annotations.NullMarked;
