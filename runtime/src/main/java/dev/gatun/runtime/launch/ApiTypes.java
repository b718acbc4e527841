package dev.gatun.runtime.launch;

import dev.gatun.jit.Kernel;
import dev.gatun.jit.ir.Setting;
import dev.gatun.runtime.backend.GroupItem;
import org.jspecify.annotations.Nullable;

/** What the launch path has to know about the public API, whose insides it cannot see. */
public interface ApiTypes extends GroupItem.Caller {
    /** Lifts a body that implements the space's kernel interface, or throws the compiler's refusal. */
    Kernel lift(Object body, Setting setting);

    /** Returns null unless the value is a device array. */
    @Nullable
    Allocation allocationOf(Object value);

    /** The state behind a device of the public API. */
    Launcher launcherOf(Object device);
}
