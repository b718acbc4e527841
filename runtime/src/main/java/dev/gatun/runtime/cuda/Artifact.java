package dev.gatun.runtime.cuda;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.ptx.PtxEmitter;
import dev.gatun.jit.ptx.PtxEmitter.Form;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/**
 * A kernel compiled for one kind of GPU, with what a launch has to know of it.
 *
 * @param image a cubin, or PTX where the driver's linker would make slower code. The driver compiles that as it loads it, and keeps the
 *     result in a cache of its own.
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Artifact(
        String entryName, int sharedBytes, boolean canFault, int[] alignedSlots, byte[] unalignedPtx, byte[] image) {
    /** A group up to this size has room for the most registers that a thread can have. */
    private static final int ALWAYS_FITS = 256;

    /**
     * The linker spends all the registers that a stated size of group leaves it, which can halve the occupancy. So the size is stated
     * only if the code would not fit without.
     */
    static Artifact compile(Context context, Function function) {
        int architecture = context.architecture();
        String ptx = PtxEmitter.emit(function, new Form(architecture, true, false));
        byte[] image;
        if (PtxEmitter.leansOnSubroutines(function)) {
            image = PtxEmitter.emit(function, new Form(architecture, true, true))
                    .getBytes(StandardCharsets.US_ASCII);
        } else {
            image = Assembler.cubin(context, ptx);
            int items = function.setting().items();
            if (items > ALWAYS_FITS && items > context.mostThreads(image, PtxEmitter.entryName(function))) {
                image = Assembler.cubin(context, PtxEmitter.emit(function, new Form(architecture, true, true)));
            }
        }
        int[] alignedSlots = PtxEmitter.alignedSlots(function);
        String unaligned =
                alignedSlots.length == 0 ? "" : PtxEmitter.emit(function, new Form(architecture, false, true));
        return new Artifact(
                PtxEmitter.entryName(function),
                function.sharedBytes(),
                ptx.contains(PtxEmitter.FAULT_LABEL),
                alignedSlots,
                unaligned.getBytes(StandardCharsets.US_ASCII),
                image);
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
                (6 + alignedSlots.length) * Integer.BYTES + name.length + unalignedPtx.length + image.length);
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
                .putInt(image.length)
                .put(image)
                .array();
    }

    private static byte[] part(ByteBuffer in) {
        byte[] part = new byte[in.getInt()];
        in.get(part);
        return part;
    }
}
