package dev.gatun.runtime.trace;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

@Name("dev.gatun.Compile")
@Label("Kernel Compilation")
@Category("Gatun")
@Description("A step in turning a kernel into a device's code")
final class CompileEvent extends Event implements Trace.Compile {
    /** Asking it spares making an event that no recording wants. */
    private static final CompileEvent PROBE = new CompileEvent();

    @Label("Device")
    @Nullable
    String device;

    @Label("Kernel")
    String kernel = "";

    @Label("Step")
    @Description("lift turns bytecode into IR, and load turns IR into code on the device")
    String step = "";

    static Trace.@Nullable Compile start() {
        if (!PROBE.isEnabled()) {
            return null;
        }
        CompileEvent event = new CompileEvent();
        event.begin();
        return event;
    }

    @Override
    public void finish(@Nullable String device, String kernel, String step) {
        this.device = device;
        this.kernel = kernel;
        this.step = step;
        commit();
    }
}
