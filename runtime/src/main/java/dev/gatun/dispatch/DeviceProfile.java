package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.DeviceInfo;
import dev.gatun.runtime.threads.Log;
import dev.gatun.runtime.tuning.DeviceIdentity;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/**
 * The hardware that measurements hold for.
 *
 * @param name the device's name, such as {@code cuda:0}
 * @param backend its back end, which implies the vendor
 * @param hardware a GPU's model, capability and memory, or a CPU's model, instruction set and cores
 * @param target what code is compiled for, with the driver's version
 */
public record DeviceProfile(String name, String backend, String hardware, String target) {
    /**
     * {@return the profile of an open device}
     *
     * @param device the device to ask
     */
    public static DeviceProfile of(Device device) {
        DeviceIdentity identity = DeviceIdentity.of(device);
        return new DeviceProfile(device.name(), identity.backend(), identity.hardware(), identity.target());
    }

    /** {@return the profile of each device of this machine} It opens each for a moment, and leaves out one that fails to. */
    public static List<DeviceProfile> probe() {
        List<DeviceProfile> found = new ArrayList<>();
        for (DeviceInfo info : Device.list()) {
            try (Device device = Device.open(info.name())) {
                found.add(of(device));
            } catch (DeviceException e) {
                Log.write(Level.WARNING, "Cannot probe " + info.name(), e);
            }
        }
        return List.copyOf(found);
    }
}
