package dev.gatun.dispatch;

import dev.gatun.ByteArray;
import dev.gatun.Device;
import dev.gatun.DeviceOutOfMemoryException;
import dev.gatun.IntArray;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Measures the {@link Link}s that lead to one device, by making the loans that a {@link Router} would. */
final class LinkProbe {
    private static final List<Integer> SIZES = List.of(1 << 8, 1 << 15, 1 << 19, 1 << 22, 1 << 25);

    /** A GPU's copies reach their full rate only at about this size, and a line through the smaller ones takes a long copy for twice as slow. */
    private static final int LARGE_SIZE = 1 << 27;

    /** A profile with less work than this in each size is not worth the time and the heap of the large one. */
    private static final long LARGE_WORK = 1 << 22;

    /** Until the JVM has compiled the ways of a loan and of a launch, they take many times as long as they will. */
    private static final long WARM_UP_NANOS = 150_000_000;

    private static final int MOST_WARM_UPS = 20_000;
    private static final int SPREAD_ITEMS = 1 << 20;
    private static final long SPREAD_NANOS = 400_000_000;

    private LinkProbe() {}

    /** The bytes of the loans that suit a profile of these operations. */
    static List<Integer> sizesFor(List<Operation> operations, long heapBytes) {
        boolean large = operations.stream()
                .flatMap(operation -> operation.sizes().stream())
                .anyMatch(extents -> Arguments.work(extents) >= LARGE_WORK);
        List<Integer> sizes = new ArrayList<>(SIZES);
        if (large && heapBytes >= 8L * LARGE_SIZE) {
            sizes.add(LARGE_SIZE);
        }
        return sizes;
    }

    static List<Link> measure(Device device, List<Device> homes, List<Integer> sizes, long rehearsalNanos) {
        warmUp(device);
        List<Link> links = new ArrayList<>();
        add(links, null, device, sizes, rehearsalNanos);
        for (Device home : homes) {
            if (!home.equals(device)) {
                add(links, home, device, sizes, rehearsalNanos);
            }
        }
        return links;
    }

    private static void warmUp(Device device) {
        List<Parameter> updated = List.of(Parameter.ofArray(IntArray.class, true, true));
        Arguments call = Arguments.of(1, (Object) new int[1]);
        try (IntArray resident = device.ints(1)) {
            count(device, resident);
            long start = System.nanoTime();
            for (int run = 0; run < MOST_WARM_UPS && System.nanoTime() - start < WARM_UP_NANOS; run++) {
                count(device, resident);
                lend(updated, call, device);
            }
        }
        // Only a longer launch recruits lanes, whose cold code would make a CPU look slow where it competes with a GPU.
        try (IntArray spread = device.ints(SPREAD_ITEMS)) {
            long start = System.nanoTime();
            for (int run = 0; run < MOST_WARM_UPS && System.nanoTime() - start < SPREAD_NANOS; run++) {
                count(device, spread);
            }
        }
    }

    private static void count(Device device, IntArray array) {
        device.forEach(array.length(), i -> array.set(i, array.get(i) + 1));
    }

    /** A null home is Java's heap. */
    private static void add(
            List<Link> links, @Nullable Device home, Device device, List<Integer> sizes, long rehearsalNanos) {
        for (boolean output : new boolean[] {false, true}) {
            List<Parameter> parameters = List.of(Parameter.ofArray(ByteArray.class, !output, output));
            List<Link.Sample> samples = new ArrayList<>();
            for (int bytes : sizes) {
                try (ByteArray onDevice = home == null ? null : home.bytes(bytes)) {
                    Object array = onDevice == null ? new byte[bytes] : onDevice;
                    Arguments call = Arguments.of(bytes, array);
                    Runnable loan = () -> lend(parameters, call, device);
                    Rehearsal.wake(loan, rehearsalNanos);
                    samples.add(new Link.Sample(bytes, Judge.median(() -> {}, loan, Judge.WARM_UPS)));
                } catch (DeviceOutOfMemoryException e) {
                    // The smaller sizes do for a device that has no room for this one.
                    if (samples.size() < 2) {
                        throw e;
                    }
                    break;
                }
            }
            links.add(new Link(home == null ? Link.JAVA : home.name(), device.name(), output, samples));
        }
    }

    private static void lend(List<Parameter> parameters, Arguments call, Device device) {
        try (Loan loan = new Loan(parameters, call, device, false)) {
            loan.copyBack();
        }
    }
}
