package dev.gatun.rtl;

import dev.gatun.lanes.ImageCache;
import dev.gatun.lanes.InvalidImageException;
import dev.gatun.rtl.codegen.DesignCompiler;
import dev.gatun.rtl.model.FourState;
import dev.gatun.rtl.netlist.Netlist;
import dev.gatun.rtl.netlist.PackedNetlist;
import dev.gatun.rtl.netlist.Packer;
import dev.gatun.rtl.run.Compiled;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a netlist is compiled, and where the result is kept. */
record Recipe(
        int lanes,
        int laneNodes,
        boolean fourState,
        @Nullable ImageCache cache) {
    Compiled compile(byte[] netlist, String name, boolean allWires) {
        byte[] key = cache == null
                ? new byte[0]
                : new Packer()
                        .number(lanes)
                        .number(laneNodes)
                        .flag(allWires)
                        .flag(fourState)
                        .bytes(netlist)
                        .toBytes();
        Optional<byte[]> cached = cache == null ? Optional.empty() : cache.get(key);
        try {
            if (cached.isPresent()) return Compiled.of(cached.get());
        } catch (InvalidImageException _) {
            // The new entry replaces it.
        }
        Netlist cells = PackedNetlist.unpack(netlist, true);
        Compiled compiled = DesignCompiler.compile(fourState ? FourState.of(cells) : cells, allWires, lanes, laneNodes);
        if (cache != null) cache.put(key, name, compiled.toBytes());
        return compiled;
    }
}
