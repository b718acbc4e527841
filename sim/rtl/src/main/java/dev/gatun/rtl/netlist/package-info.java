/** A flat netlist of Yosys's cells, and its two forms as bytes: Yosys's JSON, and the one in an image. */
@NullMarked
package dev.gatun.rtl.netlist;

import org.jspecify.annotations.NullMarked;
