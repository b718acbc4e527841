package dev.gatun.runtime.launch;

import dev.gatun.jit.Kernel;
import dev.gatun.jit.Language;
import dev.gatun.jit.ir.Digest;
import dev.gatun.jit.ir.Setting;
import dev.gatun.runtime.store.Store;
import dev.gatun.runtime.threads.Log;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps kernels' {@linkplain Kernel#plan plans} in a store. One entry has those of one class of lambda in one setting,
 * the latest first. Two processes that add to it at once may lose a plan, which costs a later process a lift.
 */
final class Plans {
    private static final ReentrantLock[] LOCKS = new ReentrantLock[16];

    static {
        for (int k = 0; k < LOCKS.length; k++) {
            LOCKS[k] = new ReentrantLock();
        }
    }

    private Plans() {}

    /** The key of a body's entry, or null if it can have none. Plans have the JDK's code in them. */
    static byte @Nullable [] key(Object body, Setting setting, Language language) {
        String identity = Kernel.identity(body, setting, language);
        return identity == null
                ? null
                : Digest.of(identity + " " + System.getProperty("java.runtime.version") + " "
                        + System.getProperty("java.vendor"));
    }

    static @Nullable Kernel restore(Store store, byte[] key, Object body, Setting setting, Language language) {
        try {
            for (byte[] plan : read(store, key)) {
                Kernel kernel = Kernel.restore(plan, body, setting, language);
                if (kernel != null) {
                    return kernel;
                }
            }
        } catch (RuntimeException e) {
            Log.write(Level.WARNING, "A stored plan cannot be read, so its kernel is lifted again", e);
        }
        return null;
    }

    /** Returns whether the store has gained the plan. */
    static boolean add(Store store, byte[] key, Kernel kernel) {
        byte[] plan = kernel.plan();
        if (plan == null) {
            return false;
        }
        ReentrantLock lock = LOCKS[key[0] & (LOCKS.length - 1)];
        lock.lock();
        try {
            List<byte[]> plans = read(store, key);
            int bytes = Integer.BYTES + plan.length;
            plans = plans.subList(0, Math.min(plans.size(), KernelCache.MAX_SHAPES - 1));
            for (byte[] other : plans) {
                if (Arrays.equals(other, plan)) {
                    return false;
                }
                bytes += Integer.BYTES + other.length;
            }
            ByteBuffer entry = ByteBuffer.allocate(bytes).putInt(plan.length).put(plan);
            for (byte[] other : plans) {
                entry.putInt(other.length).put(other);
            }
            return store.write(Store.Kind.PLAN, key, kernel.name(), "", entry.array());
        } finally {
            lock.unlock();
        }
    }

    private static List<byte[]> read(Store store, byte[] key) {
        byte[] content = store.read(Store.Kind.PLAN, key);
        List<byte[]> plans = new ArrayList<>();
        ByteBuffer entry = ByteBuffer.wrap(content == null ? new byte[0] : content);
        while (entry.remaining() >= Integer.BYTES) {
            int length = entry.getInt();
            if (length < 0 || length > entry.remaining()) {
                break;
            }
            plans.add(new byte[length]);
            entry.get(plans.getLast());
        }
        return plans;
    }
}
