package dev.gatun.runtime.tuning;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;

/**
 * Times runners in turn, so that a drift of the clock or of the load touches all alike. After the least number of rounds,
 * those far behind the leader drop out, and keep the time that they have.
 */
public final class Race {
    public static final int FEWEST_SAMPLES = 3;
    public static final int MOST_SAMPLES = 10;
    private static final double DROP_OUT = 1.5;

    /** Runs this long are told apart by few samples, and more would cost seconds. */
    private static final long BUDGET_NANOS = 1_000_000_000L;

    private Race() {}

    /**
     * Returns the median of each runner, the least first; of equal ones, the earlier runner.
     *
     * @param sample runs one and returns its time, or a negative number to take it out of the race
     */
    public static <T> Map<T, Long> run(List<T> runners, ToLongFunction<T> sample) {
        Map<T, List<Long>> samples = new LinkedHashMap<>();
        runners.forEach(runner -> samples.put(runner, new ArrayList<>()));
        List<T> running = new ArrayList<>(runners);
        long spent = 0;
        for (int round = 1; round <= MOST_SAMPLES && !running.isEmpty(); round++) {
            Map<T, Long> medians = new HashMap<>();
            for (T runner : running) {
                long nanos = sample.applyAsLong(runner);
                if (nanos < 0) {
                    samples.remove(runner);
                } else {
                    List<Long> own = Objects.requireNonNull(samples.get(runner));
                    own.add(nanos);
                    medians.put(runner, median(own));
                    spent += nanos;
                }
            }
            running.retainAll(medians.keySet());
            if (round >= FEWEST_SAMPLES && !running.isEmpty()) {
                double limit = DROP_OUT * Collections.min(medians.values());
                running.removeIf(runner -> medians.getOrDefault(runner, 0L) > limit);
                if (running.size() == 1 || spent > BUDGET_NANOS) {
                    break;
                }
            }
        }
        Map<T, Long> result = new LinkedHashMap<>();
        samples.entrySet().stream()
                .sorted(Comparator.comparingLong(each -> median(each.getValue())))
                .forEachOrdered(each -> result.put(each.getKey(), median(each.getValue())));
        return result;
    }

    /** Of an even number, the lower: disturbances only ever add time. */
    private static long median(List<Long> samples) {
        return samples.stream().sorted().toList().get((samples.size() - 1) / 2);
    }
}
