package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    @TempDir
    Path folder;

    /** The events of this thread, in the order in which they ended. */
    private List<RecordedEvent> record(String name, Runnable work) throws IOException {
        Path file = folder.resolve(name + ".jfr");
        try (var recording = new jdk.jfr.Recording()) {
            recording.start();
            work.run();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals("dev.gatun." + name))
                .filter(event -> event.getThread().getJavaThreadId()
                        == Thread.currentThread().threadId())
                .sorted(Comparator.comparing(RecordedEvent::getEndTime))
                .toList();
    }

    private static List<String> fields(List<RecordedEvent> events, String... names) {
        return events.stream()
                .map(event -> Stream.of(names)
                        .map(name -> Objects.toString(event.getValue(name)))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @OnRealDevices
    void eachLaunchIsAnEventEvenIfItFaults(String name) throws IOException {
        try (Device device = TestDevices.open(name);
                DeviceStream stream = device.newStream();
                IntArray x = device.ints(64)) {
            IndexKernel kernel = i -> x.set(i, i);
            List<RecordedEvent> events = record("Launch", () -> {
                device.forEach(64, kernel);
                assertThrows(IndexOutOfBoundsException.class, () -> device.forEach(65, kernel));
                stream.launch(Grid.of(2, 32), item -> x.set(item.globalX(), 1));
                try (Recording recording = device.record(recorded -> recorded.forEach(8, kernel))) {
                    stream.replay(recording);
                }
                stream.sync();
            });
            assertEquals(
                    List.of("64 0 BLOCKING", "65 0 BLOCKING", "64 32 QUEUED", "8 0 RECORDED", "0 0 QUEUED"),
                    fields(events, "items", "groupSize", "mode"));
            assertEquals(Set.of(name), Set.copyOf(fields(events, "device")));
            assertTrue(events.getFirst().getString("kernel").startsWith("FlightRecorderTest_"), events::toString);
            assertTrue(events.getFirst().getDuration().compareTo(Duration.ZERO) > 0);
        }
    }

    @Test
    void aKernelIsLiftedOnceAndLoadedOnEachDevice() throws IOException {
        IndexKernel kernel = _ -> {};
        List<RecordedEvent> events = record("Compile", () -> {
            for (int opened = 0; opened < 2; opened++) {
                try (Device device = new Device(new InterpreterBackend())) {
                    device.forEach(4, kernel);
                    device.forEach(4, kernel);
                }
            }
        });
        assertEquals(
                List.of(
                        "lift null",
                        "compile interpreter",
                        "load interpreter",
                        "compile interpreter",
                        "load interpreter"),
                fields(events, "step", "device"));
    }

    @OnRealDevices
    void eachCopyIsAnEvent(String name) throws IOException {
        try (Device device = TestDevices.open(name);
                IntArray x = device.ints(10);
                IntArray y = device.ints(10)) {
            List<RecordedEvent> events = record("Copy", () -> {
                x.copyFrom(2, new int[5], 0, 3);
                y.copyFrom(x);
                y.copyTo(MemorySegment.ofArray(new int[10]));
            });
            assertEquals(
                    List.of("TO_DEVICE 12 BLOCKING", "BETWEEN_ARRAYS 40 BLOCKING", "FROM_DEVICE 40 BLOCKING"),
                    fields(events, "direction", "bytes", "mode"));
        }
    }

    @Test
    void theJavaArraysThatALaunchCopiesAreEvents() throws IOException {
        float[] x = new float[10];
        double[] y = new double[10];
        try (Device device = TestDevices.open("interpreter")) {
            List<RecordedEvent> events = record("Copy", () -> device.forEach(10, i -> y[i] = x[i]));
            assertEquals(
                    List.of("FROM_DEVICE 80", "TO_DEVICE 40", "TO_DEVICE 80"),
                    fields(events, "direction", "bytes").stream().sorted().toList());
        }
    }

    @Test
    void withoutARecorderNoEventClassIsLoaded() throws IOException, InterruptedException {
        String loaded = ChildJvm.run(List.of("-verbose:class"), Map.of(), Launches.class);
        assertTrue(loaded.contains("dev.gatun.runtime.trace.Trace "));
        assertFalse(loaded.contains("jdk.jfr.Event ") || loaded.contains("LaunchEvent "));
    }

    @Test
    void theRecordersModuleIsNotNeeded() throws IOException, InterruptedException {
        assertEquals(
                "[0, 1, 2]",
                ChildJvm.run(List.of("--limit-modules", "java.base"), Map.of(), Launches.class)
                        .strip()
                        .lines()
                        .toList()
                        .getLast());
    }

    static final class Launches {
        public static void main(String[] args) {
            try (Device device = Device.open(Device.unavailable().containsKey("cpu") ? "jvm" : "cpu");
                    IntArray x = device.ints(3)) {
                device.forEach(3, i -> x.set(i, i));
                System.out.println(Arrays.toString(x.toArray()));
            }
        }
    }
}
