/**
 * A cycle simulator for Verilog and SystemVerilog that needs no C++ compiler. Start at {@link dev.gatun.rtl.Design}.
 *
 * {@snippet :
 * Design design = Design.from(Path.of("counter.v")).top("counter").parameter("WIDTH", 12).load();
 * try (Simulator sim = design.newSimulator()) {
 *     Signal count = sim.signal("count");
 *     sim.signal("enable").set(1);
 *     sim.run(1000);
 *     assertEquals(1000, count.get());
 * }
 * }
 *
 * <p>Every bit is 0 or 1, and nothing takes time but the clocks.
 */
@NullMarked
package dev.gatun.rtl;

import org.jspecify.annotations.NullMarked;
