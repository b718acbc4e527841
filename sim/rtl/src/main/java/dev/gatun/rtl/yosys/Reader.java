package dev.gatun.rtl.yosys;

/** The ways in which Yosys can read sources. */
public enum Reader {
    /** {@code read_verilog -sv}. */
    SYSTEM_VERILOG,
    /** {@code read_verilog}, for sources that use SystemVerilog's keywords as names. */
    VERILOG,
    SLANG
}
