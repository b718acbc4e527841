package dev.gatun.runtime.cuda;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ptx.PtxEmitter;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * A kernel's PTX, with what a launch has to know of it. The driver compiles that as it loads it, and keeps the machine code in a
 * cache of its own. Its linker would hand a cubin back, but compiles relocatable code, which takes up to 60% more registers.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Artifact(
        String entryName, int sharedBytes, boolean canFault, int[] alignedSlots, byte[] unalignedPtx, byte[] ptx) {
    static Artifact compile(Function function) {
        String ptx = PtxEmitter.emit(function);
        int[] alignedSlots = PtxEmitter.alignedSlots(function);
        String unaligned = alignedSlots.length == 0 ? "" : PtxEmitter.emitUnaligned(function);
        return new Artifact(
                PtxEmitter.entryName(function),
                function.sharedBytes(),
                ptx.contains(PtxEmitter.FAULT_LABEL),
                alignedSlots,
                unaligned.getBytes(StandardCharsets.US_ASCII),
                ptx.getBytes(StandardCharsets.US_ASCII));
    }

    static Artifact of(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        String entryName = new String(part(in), StandardCharsets.US_ASCII);
        int sharedBytes = in.getInt();
        boolean canFault = in.getInt() != 0;
        int[] alignedSlots = new int[in.getInt()];
        for (int k = 0; k < alignedSlots.length; k++) {
            alignedSlots[k] = in.getInt();
        }
        return new Artifact(entryName, sharedBytes, canFault, alignedSlots, part(in), part(in));
    }

    byte[] bytes() {
        byte[] name = entryName.getBytes(StandardCharsets.US_ASCII);
        ByteBuffer out = ByteBuffer.allocate(
                (6 + alignedSlots.length) * Integer.BYTES + name.length + unalignedPtx.length + ptx.length);
        out.putInt(name.length)
                .put(name)
                .putInt(sharedBytes)
                .putInt(canFault ? 1 : 0)
                .putInt(alignedSlots.length);
        for (int slot : alignedSlots) {
            out.putInt(slot);
        }
        return out.putInt(unalignedPtx.length)
                .put(unalignedPtx)
                .putInt(ptx.length)
                .put(ptx)
                .array();
    }

    private static byte[] part(ByteBuffer in) {
        byte[] part = new byte[in.getInt()];
        in.get(part);
        return part;
    }
}
