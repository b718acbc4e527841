package dev.gatun.runtime.launch;

import dev.gatun.jit.ir.Space;
import dev.gatun.jit.lift.Intrinsics;
import org.jspecify.annotations.Nullable;

/** What the launch path has to know about the public API, whose insides it cannot see. */
public interface ApiTypes {
    Intrinsics intrinsics();

    Class<?> kernelInterface(Space space);

    /** Returns null unless the value is a device array. */
    @Nullable
    Allocation allocationOf(Object value);
}
