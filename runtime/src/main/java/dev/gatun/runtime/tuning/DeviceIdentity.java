package dev.gatun.runtime.tuning;

import dev.gatun.Device;
import dev.gatun.runtime.backend.Backend;
import dev.gatun.runtime.backend.CompiledBackend;
import dev.gatun.runtime.launch.Bridge;
import java.util.Objects;

/**
 * What a measurement holds for. It is the same for equal hardware under another ordinal or on another machine.
 *
 * @param backend such as {@code cuda}, which implies the vendor
 * @param hardware a GPU's model, capability and memory; a CPU's model, instruction set and cores; for {@code jvm}, the JVM too
 * @param target what code is compiled for, with the driver's version; for {@code jvm}, the processor's architecture
 */
public record DeviceIdentity(String backend, String hardware, String target) {
    public static DeviceIdentity of(Device device) {
        Backend backend = Bridge.launcherOf(device).backend();
        String target = backend instanceof CompiledBackend compiled ? compiled.target() : System.getProperty("os.arch");
        return new DeviceIdentity(
                backend.name().replaceFirst(":.*", ""), backend.description(), Objects.requireNonNullElse(target, ""));
    }

    @Override
    public String toString() {
        return backend + ": " + hardware + "; " + target;
    }
}
