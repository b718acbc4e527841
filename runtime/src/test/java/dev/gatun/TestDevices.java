package dev.gatun;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * Opens the devices that tests run on, and turns an absent one into a skip with the reason.
 *
 * <p>Beside the real ones there is {@code interpreter}, which runs the IR, and {@code ptxas}, which does the same and
 * also assembles each kernel's PTX. The property {@code gatun.test.devices} narrows the lists of names.
 */
public final class TestDevices {
    private static final List<String> COMPILED = List.of("interpreter", "ptxas", "cpu", "cuda:0");

    /** Keeps the GPU's context alive between tests: making it again takes a good part of a second. */
    private static Device gpuKeeper;

    private TestDevices() {}

    /** The devices that run compiled kernels. */
    public static List<String> names() {
        return chosen(COMPILED.stream());
    }

    /** The devices that users can open. */
    public static List<String> real() {
        return chosen(Stream.of("jvm", "cpu", "cuda:0"));
    }

    public static Device open(String name) {
        return switch (name) {
            case "interpreter" -> new Device(new InterpreterBackend(name, _ -> {}));
            case "ptxas" -> new Device(new InterpreterBackend(name, Ptxas.onPath()::assemble));
            default -> {
                assumePresent(name);
                yield Device.open(name);
            }
        };
    }

    /** Skips the test unless this machine has the real device. */
    public static void assumePresent(String name) {
        if (name.startsWith("cuda")) {
            String reason = Device.unavailable().get("cuda");
            assumeTrue(reason == null, "needs a GPU: " + reason);
            keepGpu(name);
        } else if (!name.equals("jvm")) {
            String reason = Device.unavailable().get(name);
            assumeTrue(reason == null, "needs the device " + name + ": " + reason);
        }
    }

    private static synchronized void keepGpu(String name) {
        if (gpuKeeper == null) gpuKeeper = Device.open(name);
    }

    private static List<String> chosen(Stream<String> names) {
        String property = System.getProperty("gatun.test.devices", "");
        if (property.isBlank()) return names.toList();
        List<String> wanted =
                Arrays.stream(property.split(",")).map(String::strip).toList();
        for (String name : wanted) {
            if (!name.equals("jvm") && !COMPILED.contains(name)) {
                throw new IllegalArgumentException(
                        "gatun.test.devices names \"" + name + "\", which is not jvm or one of " + COMPILED);
            }
        }
        return names.filter(wanted::contains).toList();
    }
}
