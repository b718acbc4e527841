package dev.gatun;

import static dev.gatun.StreamTest.add;
import static dev.gatun.StreamTest.assertAllAre;
import static dev.gatun.StreamTest.read;
import static dev.gatun.StreamTest.triple;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;

class RecordingTest {
    @OnRealDevices
    void nothingRunsUntilItIsReplayedOnAnyStream(String name) {
        try (Device device = TestDevices.open(name)) {
            IntArray x = device.ints(1000);
            Recording recording = device.record(stream -> {
                for (int k = 1; k <= 2; k++) {
                    add(stream, x, k);
                    triple(stream, x);
                }
            });
            assertEquals(4, recording.size());
            assertAllAre(0, x);
            int expected = 0;
            for (int round = 0; round < 3; round++) {
                try (DeviceStream stream = device.newStream()) {
                    for (int k = 0; k < 300; k++) {
                        stream.replay(recording);
                        add(stream, x, k);
                        expected = ((expected + 1) * 3 + 2) * 3 + k;
                    }
                }
            }
            assertAllAre(expected, x);
        }
    }

    @OnRealDevices
    void aFaultSkipsTheRestAndIsTheReplayingStreamsAlone(String name) {
        try (Device device = TestDevices.open(name);
                DeviceStream first = device.newStream();
                DeviceStream second = device.newStream()) {
            IntArray x = device.ints(10);
            IntArray index = device.ints(new int[] {10});
            Recording recording = device.record(stream -> {
                add(stream, x, 1);
                read(stream, x, index);
                add(stream, x, 10);
            });
            first.replay(recording);
            first.replay(recording);
            assertThrows(IndexOutOfBoundsException.class, first.recordEvent()::await);
            assertAllAre(1, x);
            index.set(0, 3);
            second.replay(recording);
            second.sync();
            var fault = assertThrows(IndexOutOfBoundsException.class, first::sync);
            assertEquals("Index 10 out of bounds for length 10", fault.getMessage());
            first.replay(recording);
            first.sync();
            assertAllAre(23, x);
        }
    }

    @OnRealDevices
    void itHoldsClosedArraysAndMayBeClosedWhileQueued(String name) {
        try (Device device = TestDevices.open(name);
                DeviceStream stream = device.newStream()) {
            IntArray input = device.ints(new int[] {5, 5, 5});
            IntArray output = device.ints(3);
            Recording recording = device.record(s -> s.forEach(3, i -> output.atomicAdd(i, input.get(i))));
            input.close();
            add(device, device.ints(3), 100);
            for (int k = 0; k < 50; k++) stream.replay(recording);
            recording.close();
            assertThrows(IllegalStateException.class, () -> stream.replay(recording));
            stream.sync();
            assertAllAre(250, output);
        }
    }

    @OnRealDevices
    void anEmptyOneDoesNothingAndMisuseIsRefused(String name) {
        try (Device device = TestDevices.open(name);
                Device other = Device.open("jvm")) {
            DeviceStream[] kept = new DeviceStream[1];
            Recording empty = device.record(stream -> kept[0] = stream);
            device.defaultStream().replay(empty);
            device.defaultStream().sync();
            assertThrows(IllegalStateException.class, () -> kept[0].forEach(1, _ -> {}));
            assertThrows(IllegalStateException.class, () -> device.record(DeviceStream::sync));
            assertThrows(IllegalStateException.class, () -> device.record(DeviceStream::recordEvent));
            assertThrows(
                    IllegalArgumentException.class, () -> other.defaultStream().replay(empty));
        }
    }

    @Test
    void aRecordingThatFailsLetsGoOfItsArrays() {
        InterpreterBackend backend = new InterpreterBackend();
        try (Device device = new Device(backend)) {
            IntArray x = device.ints(3);
            int[] onHost = new int[3];
            assertThrows(
                    IllegalArgumentException.class,
                    () -> device.record(stream -> {
                        add(stream, x, 1);
                        stream.forEach(3, i -> onHost[i]++);
                    }));
            x.close();
            assertEquals(0, backend.liveBuffers.get());
        }
    }
}
