package dev.gatun.pauli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gatun.Device;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The devices that {@code gatun.test.devices} names, or all. Each is opened once, so that its kernels are compiled once. */
final class Devices {
    static final boolean FULL = Boolean.getBoolean("gatun.test.full");

    private static final String NAMED = System.getProperty("gatun.test.devices", "");
    private static final Map<String, Device> OPEN = new ConcurrentHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.values().forEach(Device::close)));
    }

    private Devices() {}

    static List<String> all() {
        List<String> all = List.of("jvm", "cpu", "cuda:0", "ze:0");
        List<String> named =
                all.stream().filter(List.of(NAMED.split(" *, *", -1))::contains).toList();
        return NAMED.isBlank() ? all : named.isEmpty() ? List.of("jvm") : named;
    }

    /** OpenCL, behind the test driver, takes seconds for each kernel, so a sampled run gives {@code ze:0} only one test. */
    static List<String> usual() {
        return all().stream()
                .filter(name -> !name.equals("ze:0") || FULL || !NAMED.isBlank())
                .toList();
    }

    /** For tests of the host's logic: the last usual device that this machine has. */
    static Device one() {
        return usual().reversed().stream()
                .filter(name -> lack(name) == null)
                .findFirst()
                .map(Devices::get)
                .orElseGet(() -> get("jvm"));
    }

    static Device get(String name) {
        String need = name.startsWith("cuda")
                ? "a GPU"
                : name.startsWith("ze") ? "an Intel GPU or scripts/with-test-driver" : "the device cpu";
        assumeTrue(lack(name) == null, "needs " + need + ": " + lack(name));
        return OPEN.computeIfAbsent(name, Device::open);
    }

    static Placement placement(Device device, int partitions) {
        return Placement.on(Collections.nCopies(partitions, device));
    }

    private static String lack(String name) {
        return Device.unavailable().get(name.replace(":0", ""));
    }
}
