/** Runs Yosys as a subprocess, to make a netlist from Verilog. */
@NullMarked
package dev.gatun.rtl.yosys;

import org.jspecify.annotations.NullMarked;
