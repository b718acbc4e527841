/** A cycle simulator for Verilog and SystemVerilog. Start with {@link dev.gatun.rtl}. */
module dev.gatun.rtl {
    requires com.fasterxml.jackson.core;
    requires de.siegmar.fastcsv;
    requires transitive dev.gatun.runtime;
    requires static org.jspecify;

    exports dev.gatun.rtl;
}
