package dev.gatun.runtime.memory;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The blocks that a pool keeps for later arrays, up to a number of bytes, at the cost of the oldest. Sizes are rounded up to
 * a <em>class</em>, so that arrays of nearly the same size can follow each other. It is not thread-safe.
 */
final class Cache {
    /** A GPU hands out no less anyway. */
    private static final long SMALLEST = 256;

    /** So many classes lie between two powers of two, which bounds the waste by that fraction. */
    private static final int STEPS = 8;

    /** Classes are no further apart than a GPU's large pages, so that large arrays can fill its memory. */
    private static final long LARGEST_STEP = 2 << 20;

    /** Many tiny blocks would cost more in bookkeeping than the limit on bytes suggests. */
    private static final int MOST_BLOCKS = 4096;

    private final long limit;
    private final Map<Long, Deque<Block>> bySize = new HashMap<>();
    private @Nullable Block oldest;
    private @Nullable Block newest;
    private long bytes;
    private int count;

    Cache(long limit) {
        this.limit = limit;
    }

    /** The size of the block for a request. One that could never be kept is not rounded. */
    long sizeFor(long requested) {
        long step = Math.clamp(Long.highestOneBit(requested) / STEPS, SMALLEST, LARGEST_STEP);
        long size = Math.max(1, Math.ceilDiv(requested, step)) * step;
        return size <= limit ? size : requested;
    }

    boolean accepts(Block block) {
        return !block.isViewed() && block.size > 0 && block.size <= limit && sizeFor(block.size) == block.size;
    }

    long bytes() {
        return bytes;
    }

    /** The newest block of this size, which is the likeliest to be in the processor's caches. */
    @Nullable
    Block take(long size) {
        Deque<Block> blocks = bySize.get(size);
        return blocks == null || blocks.isEmpty() ? null : unlink(blocks.removeLast());
    }

    void add(Block block) {
        bySize.computeIfAbsent(block.size, _ -> new ArrayDeque<>()).add(block);
        block.older = newest;
        if (newest == null) {
            oldest = block;
        } else {
            newest.newer = block;
        }
        newest = block;
        bytes += block.size;
        count++;
    }

    /** Removes the oldest block if there are too many, or with {@code all} if there is any. */
    @Nullable
    Block evict(boolean all) {
        if (oldest == null || !(all || bytes > limit || count > MOST_BLOCKS)) {
            return null;
        }
        return unlink(Objects.requireNonNull(bySize.get(oldest.size)).removeFirst());
    }

    private Block unlink(Block block) {
        if (block.older == null) {
            oldest = block.newer;
        } else {
            block.older.newer = block.newer;
        }
        if (block.newer == null) {
            newest = block.older;
        } else {
            block.newer.older = block.older;
        }
        block.older = null;
        block.newer = null;
        bytes -= block.size;
        count--;
        return block;
    }
}
