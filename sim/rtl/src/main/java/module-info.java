/** A cycle simulator for Verilog and SystemVerilog. Start with {@link dev.gatun.rtl}. */
module dev.gatun.rtl {
    requires com.fasterxml.jackson.core;
    requires de.siegmar.fastcsv;
    requires transitive dev.gatun.runtime;
    requires org.objectweb.asm;
    requires static org.jspecify;

    exports dev.gatun.rtl;

    opens dev.gatun.rtl.batch to
            dev.gatun.runtime;
}
