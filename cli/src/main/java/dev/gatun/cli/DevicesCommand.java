package dev.gatun.cli;

import dev.gatun.Device;
import dev.gatun.DeviceInfo;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "devices", description = "Lists each device, and for each missing back end the reason.")
final class DevicesCommand implements Runnable {
    private static final String ROW = "%-8s %s%n";

    @Override
    public void run() {
        List<DeviceInfo> devices;
        try {
            devices = Device.list();
        } catch (IllegalArgumentException e) {
            throw new BadInputException(String.valueOf(e.getMessage()));
        }
        for (DeviceInfo device : devices) {
            System.out.printf(ROW, device.name(), device.description());
        }
        Device.unavailable().forEach((backEnd, reason) -> System.out.printf(ROW, backEnd, "unavailable: " + reason));
    }
}
