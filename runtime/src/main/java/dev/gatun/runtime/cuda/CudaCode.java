package dev.gatun.runtime.cuda;

import dev.gatun.runtime.backend.Code;
import java.lang.foreign.MemorySegment;

/** A loaded module with one kernel. */
final class CudaCode implements Code {
    static final int USUAL_SHARED_BYTES = 48 << 10;

    private final Context context;
    private final MemorySegment module;
    private final MemorySegment function;

    CudaCode(Context context, String ptx, String entryName, int sharedBytes) {
        this.context = context;
        module = context.loadModule(ptx);
        try {
            function = context.function(module, entryName);
            if (sharedBytes > USUAL_SHARED_BYTES) {
                context.allowSharedBytes(function, sharedBytes);
            }
        } catch (RuntimeException | Error e) {
            context.unloadModule(module);
            throw e;
        }
    }

    MemorySegment function() {
        return function;
    }

    @Override
    public void release() {
        context.unloadModule(module);
    }
}
