package dev.gatun.runtime.trace;

import jdk.jfr.Category;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import org.jspecify.annotations.Nullable;

@Name("dev.gatun.Copy")
@Label("Array Copy")
@Category("Gatun")
@Description("The time that a thread spent on a copy to, from or between devices")
@StackTrace(false)
final class CopyEvent extends Event implements Trace.Copy {
    private static final CopyEvent PROBE = new CopyEvent();

    @Label("Device")
    String device = "";

    @Label("Direction")
    String direction = "";

    @Label("Size")
    @DataAmount
    long bytes;

    @Label("Mode")
    @Description("Only a BLOCKING copy is sure to be complete at the event's end")
    String mode = "";

    static Trace.@Nullable Copy start() {
        if (!PROBE.isEnabled()) {
            return null;
        }
        CopyEvent event = new CopyEvent();
        event.begin();
        return event;
    }

    @Override
    public void finish(String device, Trace.Direction direction, long bytes, Trace.Mode mode) {
        this.device = device;
        this.direction = direction.name();
        this.bytes = bytes;
        this.mode = mode.name();
        commit();
    }
}
