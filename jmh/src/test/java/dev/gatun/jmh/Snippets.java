package dev.gatun.jmh;

import dev.gatun.FloatArray;
import dev.gatun.dispatch.ElementType;
import dev.gatun.dispatch.Operation;
import dev.gatun.jmh.support.DeviceState;
import java.nio.file.Path;
import java.util.List;

/** What several of the manual's snippets need. It is public, since they have a class loader of their own. */
public final class Snippets {
    public static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private Snippets() {}

    public static DeviceState deviceState() {
        DeviceState state = new DeviceState();
        state.open();
        return state;
    }

    public static Operation saxpy() {
        return Operation.named("saxpy", ElementType.FLOAT)
                .takes(Float.class)
                .reads(FloatArray.class)
                .updates(FloatArray.class)
                .inputs(extents -> List.of(2f, new float[(int) extents[0]], new float[(int) extents[0]]))
                .reference(call -> new double[(int) call.extent(0)])
                .implementation("plain", (device, call) -> {
                    float a = call.get(0, Float.class);
                    FloatArray x = call.get(1, FloatArray.class);
                    FloatArray y = call.get(2, FloatArray.class);
                    device.forEach(call.extent(0), i -> y.set(i, a * x.get(i) + y.get(i)));
                })
                .size(2)
                .build();
    }
}
