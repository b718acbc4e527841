package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.DeviceArray;
import dev.gatun.LaunchTarget;
import dev.gatun.LongArray;
import java.io.Serializable;

/** The output of a scan that counts the elements which pass a test: each of those goes to its exclusive prefix. */
record Selection<S>(Column<S> kept, LongArray count, long last) implements Scan.Output<S, Long> {
    interface Test<S> extends Serializable {
        boolean passes(S element);
    }

    static <S> long count(Device device, Column<S> values, Test<S> test, DeviceArray<?> kept) {
        try (LongArray count = device.longs(1)) {
            run(device, values, test, kept, count);
            return count.toArray()[0];
        }
    }

    static <S> void run(LaunchTarget target, Column<S> values, Test<S> test, DeviceArray<?> kept, LongArray count) {
        Require.usable(target, values.array(), kept, count);
        Require.that(kept.length() >= values.length(), () -> kept + " has no room for all of " + values.array());
        Require.length(count, 1, "The count");
        Require.apart(kept, values.array());
        Require.apart(count, values.array());
        Require.apart(count, kept);
        if (values.length() == 0) target.forEach(1, _ -> count.set(0, 0));
        Input<S, Long> passed = new Input<>(values, (element, _) -> test.passes(element) ? 1L : 0L, true);
        new Scan<>(passed, Monoid.sum(Kinds.LONG), new Selection<>(values.with(kept), count, values.length() - 1))
                .run(target);
    }

    @Override
    public void put(long index, S element, Long exclusive, Long inclusive) {
        if (inclusive > exclusive) kept.set(exclusive, element);
        if (index == last) count.set(0, inclusive);
    }
}
