package dev.gatun;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

class MisuseTest {
    private static final long PAST_INT = Integer.MAX_VALUE + 1L;

    @OnRealDevices
    void aNegativeOrOversizedRangeIsRefused(String name) {
        long most = Integer.MAX_VALUE;
        try (Device device = TestDevices.open(name)) {
            for (long bad : new long[] {-1, PAST_INT, Long.MIN_VALUE}) {
                assertThrows(IllegalArgumentException.class, () -> device.forEach(bad, _ -> {}));
                assertThrows(IllegalArgumentException.class, () -> device.forEach(bad, 0, (_, _) -> {}));
                assertThrows(IllegalArgumentException.class, () -> device.forEach(1, bad, (_, _) -> {}));
                assertThrows(IllegalArgumentException.class, () -> device.forEach(0, 1, bad, (_, _, _) -> {}));
            }
            assertThrows(IllegalArgumentException.class, () -> device.forEachLong(-1, _ -> {}));
            assertThrows(IllegalArgumentException.class, () -> device.forEach(most, most, 3, (_, _, _) -> {}));
            assertThrows(NullPointerException.class, () -> device.forEach(0, null));
        }
    }

    @OnRealDevices
    void aRangeWithoutItemsDoesNothing(String name) {
        int[] touched = new int[1];
        try (Device device = TestDevices.open(name)) {
            device.forEach(0, _ -> touched[0] = 1);
            device.forEachLong(0, _ -> touched[0] = 1);
            device.forEach(5, 0, (_, _) -> touched[0] = 1);
            device.forEach(5, 5, 0, (_, _, _) -> touched[0] = 1);
        }
        assertEquals(0, touched[0]);
    }

    @OnRealDevices
    void anImpossibleArrayIsRefusedAndTheDeviceGoesOn(String name) {
        try (Device device = TestDevices.open(name)) {
            assertThrows(IllegalArgumentException.class, () -> device.floats(-1));
            assertThrows(IllegalArgumentException.class, () -> device.bytes(Long.MAX_VALUE));
            assertThrows(IllegalArgumentException.class, () -> device.longs(1L << 61));
            String message = assertThrows(DeviceException.class, () -> device.bytes(1L << 48))
                    .getMessage();
            assertTrue(message.contains("out of memory") && message.contains(Long.toString(1L << 48)), message);
            assertEquals(0, device.floats(1).get(0));
        }
    }

    @OnRealDevices
    void aClosedArrayRefusesEverythingButItsLength(String name) {
        int[] touched = new int[4];
        try (Device device = TestDevices.open(name)) {
            IntArray array = device.ints(4);
            array.set(0, 1);
            array.close();
            array.close();
            assertEquals(4, array.length());
            assertThrows(IllegalStateException.class, () -> array.get(0));
            assertThrows(IllegalStateException.class, () -> array.set(0, 1));
            assertThrows(IllegalStateException.class, array::toArray);
            assertThrows(IllegalStateException.class, () -> array.copyFrom(touched));
            assertThrows(IllegalStateException.class, () -> array.copyTo(touched));
            String message = assertThrows(
                            IllegalStateException.class,
                            () -> device.forEach(4, i -> {
                                touched[i] = 1;
                                array.set(i, 1);
                            }))
                    .getMessage();
            assertTrue(message.contains("IntArray[4] on " + name + " is closed"), message);
        }
        assertArrayEquals(new int[4], touched);
    }

    @OnRealDevices
    void aClosedDeviceRefusesEvenAnEmptyRange(String name) {
        Device device = TestDevices.open(name);
        IntArray array = device.ints(4);
        device.close();
        device.close();
        assertThrows(IllegalStateException.class, () -> device.forEach(0, _ -> {}));
        assertThrows(IllegalStateException.class, () -> device.ints(0));
        assertThrows(IllegalStateException.class, () -> array.get(0));
        array.close();
        assertEquals(name, device.name());
    }

    @OnRealDevices
    void anArrayOfAnotherDeviceIsRefusedEvenUnderTheSameName(String name) {
        try (Device device = TestDevices.open(name);
                Device other = TestDevices.open(name)) {
            IntArray own = device.ints(4);
            IntArray foreign = other.ints(4);
            assertThrows(
                    IllegalArgumentException.class,
                    () -> device.forEach(4, i -> {
                        own.set(i, 1);
                        foreign.set(i, 1);
                    }));
            assertArrayEquals(new int[4], own.toArray());
            assertArrayEquals(new int[4], foreign.toArray());
        }
    }
}
