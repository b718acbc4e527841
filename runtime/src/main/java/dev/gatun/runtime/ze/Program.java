package dev.gatun.runtime.ze;

import dev.gatun.bindings.ze.Ze;
import dev.gatun.bindings.ze.ze_kernel_desc_t;
import dev.gatun.bindings.ze.ze_module_desc_t;
import dev.gatun.ze.ZeException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** A Level Zero module, with the kernels that have been made from it. One thread at a time makes those. */
final class Program {
    /** Without it, Intel's compiler addresses an array with 32 bits. */
    static final String LARGE_ARRAYS_FLAG = "-ze-opt-greater-than-4GB-buffer-required";

    private final ZeContext context;
    private final MemorySegment handle;
    private final String log;
    private final List<ZeKernel> kernels = new ArrayList<>();

    private Program(ZeContext context, int format, byte[] image, String flags, String heading) {
        this.context = context;
        context.requireAlive();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment description =
                    Calls.struct(arena, ze_module_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_MODULE_DESC());
            ze_module_desc_t.format(description, format);
            ze_module_desc_t.inputSize(description, image.length);
            ze_module_desc_t.pInputModule(
                    description, arena.allocate(image.length, 16).copyFrom(MemorySegment.ofArray(image)));
            ze_module_desc_t.pBuildFlags(description, arena.allocateFrom(flags));
            MemorySegment out = arena.allocate(ValueLayout.ADDRESS);
            MemorySegment logOut = arena.allocate(ValueLayout.ADDRESS);
            int result = Ze.zeModuleCreate(context.handle(), context.hardware().device(), description, out, logOut);
            log = takeLog(logOut.get(ValueLayout.ADDRESS, 0));
            if (result != Calls.SUCCESS) {
                throw context.exception("zeModuleCreate", result, heading + log);
            }
            handle = out.get(ValueLayout.ADDRESS, 0);
        }
    }

    /** A failure's message has the heading, and then the compiler's log. */
    static Program ofSpirv(ZeContext context, byte[] spirv, String flags, String heading) {
        return new Program(context, Ze.ZE_MODULE_FORMAT_IL_SPIRV(), spirv, flags, heading);
    }

    static Program ofNative(ZeContext context, byte[] binary) {
        return new Program(context, Ze.ZE_MODULE_FORMAT_NATIVE(), binary, "", "");
    }

    String log() {
        return log;
    }

    byte[] nativeBinary() {
        try {
            return Calls.bytes("zeModuleGetNativeBinary", (size, out) -> Ze.zeModuleGetNativeBinary(handle, size, out));
        } catch (ZeException e) {
            throw context.exception(e.call(), e.code(), "");
        }
    }

    ZeKernel kernel(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment description =
                    Calls.struct(arena, ze_kernel_desc_t.layout(), Ze.ZE_STRUCTURE_TYPE_KERNEL_DESC());
            ze_kernel_desc_t.pKernelName(description, arena.allocateFrom(name));
            ZeKernel kernel = new ZeKernel(
                    context, context.create("zeKernelCreate", out -> Ze.zeKernelCreate(handle, description, out)));
            kernels.add(kernel);
            kernel.allowIndirectAccess();
            return kernel;
        }
    }

    /** None of its kernels is queued. Does not throw. */
    void destroy() {
        kernels.forEach(ZeKernel::destroy);
        context.warn("zeModuleDestroy", Ze.zeModuleDestroy(handle));
    }

    private String takeLog(MemorySegment built) {
        if (built.address() == 0) {
            return "";
        }
        try {
            byte[] text = Calls.bytes(
                    "zeModuleBuildLogGetString", (size, out) -> Ze.zeModuleBuildLogGetString(built, size, out));
            return new String(text, StandardCharsets.UTF_8).replace("\0", "").strip();
        } catch (ZeException e) {
            return "The log cannot be read: " + e.getMessage();
        } finally {
            context.warn("zeModuleBuildLogDestroy", Ze.zeModuleBuildLogDestroy(built));
        }
    }
}
