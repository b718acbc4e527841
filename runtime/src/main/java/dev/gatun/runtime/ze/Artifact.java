package dev.gatun.runtime.ze;

import dev.gatun.jit.ir.Function;
import dev.gatun.jit.spirv.Features;
import dev.gatun.jit.spirv.SpirvEmitter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/**
 * A kernel's native binary, with what a launch has to know of it.
 *
 * @param reservedSharedBytes what it needs beside the launch's, or -1 if it has no parameter for shared memory
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record Artifact(String entryName, int words, int reservedSharedBytes, boolean canFault, byte[] binary) {
    static Artifact compile(ZeContext context, Function function) {
        Features features = context.hardware().features();
        SpirvEmitter module = new SpirvEmitter(function, features, context.name());
        String flags = Program.LARGE_ARRAYS_FLAG + (features.roundedDivision() ? " " + SpirvEmitter.ROUNDING_FLAG : "");
        Program program = Program.ofSpirv(context, module.binary(), flags, "The kernel is " + function.name() + ".\n");
        try {
            int reserved = module.hasShared() ? module.reservedSharedBytes() : -1;
            return new Artifact(
                    module.entryName(), module.words(), reserved, module.canFault(), program.nativeBinary());
        } finally {
            program.destroy();
        }
    }

    static Artifact of(byte[] bytes) {
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes))) {
            return new Artifact(in.readUTF(), in.readInt(), in.readInt(), in.readBoolean(), in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] bytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataOutputStream out = new DataOutputStream(bytes)) {
            out.writeUTF(entryName);
            out.writeInt(words);
            out.writeInt(reservedSharedBytes);
            out.writeBoolean(canFault);
            out.write(binary);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
