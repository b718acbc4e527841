package dev.gatun.runtime.trace;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

@Name("dev.gatun.Launch")
@Label("Kernel Launch")
@Category("Gatun")
@Description("The time that a thread spent in a launch, with any compiling and copying")
@StackTrace(false)
final class LaunchEvent extends Event implements Trace.Launch {
    private static final LaunchEvent PROBE = new LaunchEvent();

    @Label("Device")
    String device = "";

    @Label("Kernel")
    String kernel = "";

    @Label("Items")
    long items;

    @Label("Group Size")
    int groupSize;

    @Label("Mode")
    @Description("Only a BLOCKING launch's duration includes the kernel's")
    String mode = "";

    static Trace.@Nullable Launch start() {
        if (!PROBE.isEnabled()) {
            return null;
        }
        LaunchEvent event = new LaunchEvent();
        event.begin();
        return event;
    }

    @Override
    public void finish(String device, String kernel, long items, int groupSize, Trace.Mode mode) {
        this.device = device;
        this.kernel = kernel;
        this.items = items;
        this.groupSize = groupSize;
        this.mode = mode.name();
        commit();
    }
}
