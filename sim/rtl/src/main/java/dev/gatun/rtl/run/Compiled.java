package dev.gatun.rtl.run;

import dev.gatun.lanes.InvalidImageException;
import dev.gatun.lanes.LaneImage;
import dev.gatun.rtl.netlist.Packer;
import dev.gatun.rtl.netlist.Unpacker;

/** A design's code, and the layout of its state. */
public record Compiled(Layout layout, LaneImage image) {
    public static Compiled of(byte[] bytes) throws InvalidImageException {
        Unpacker in = new Unpacker(bytes);
        return new Compiled(Layout.of(in.bytes()), LaneImage.of(in.bytes()));
    }

    public byte[] toBytes() {
        return new Packer().bytes(layout.toBytes()).bytes(image.toBytes()).toBytes();
    }
}
