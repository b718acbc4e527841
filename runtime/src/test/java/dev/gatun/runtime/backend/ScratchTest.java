package dev.gatun.runtime.backend;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ScratchTest {
    private static final long BUDGET = 1 << 20;

    private final Map<Long, Long> sizes = new HashMap<>();
    private final AtomicLong budget = new AtomicLong(BUDGET);
    private final Scratch.Source source = new Scratch.Source() {
        private long next;

        @Override
        public long allocateScratch(long bytes) {
            sizes.put(++next, bytes);
            return next;
        }

        @Override
        public void freeScratch(long address) {
            assertTrue(sizes.remove(address) > 0);
        }
    };

    @Test
    void memoryIsReusedUntilItIsTooSmall() {
        Scratch scratch = new Scratch(source, budget);
        long first = scratch.reserve(100_000);
        scratch.trim();
        assertEquals(first, scratch.reserve(1));
        long second = scratch.reserve(300_001);
        assertEquals(1, sizes.size());
        assertTrue(sizes.get(second) >= 300_001);
    }

    @Test
    void channelsTogetherKeepNoMoreThanTheBudget() {
        Scratch one = new Scratch(source, budget), other = new Scratch(source, budget);
        long kept = one.reserve(BUDGET * 3 / 4);
        other.reserve(BUDGET * 3 / 4);
        one.trim();
        other.trim();
        assertEquals(Map.of(kept, BUDGET * 3 / 4), sizes);
        one.free();
        assertEquals(BUDGET, budget.get());
    }
}
