package dev.gatun.lanes;

import dev.gatun.jit.ir.Digest;
import dev.gatun.runtime.store.BuildIdentity;
import dev.gatun.runtime.store.DiskStore;
import dev.gatun.runtime.store.Store;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;

/**
 * A simulator's place in the {@linkplain dev.gatun.compile.CompileStore compile store}, for images and what they are made from. An entry
 * is found only by the same build of Gatun and of the simulator. It is thread-safe, and whatever goes wrong is a logged miss.
 */
public final class ImageCache {
    private static final ClassValue<Optional<String>> BUILDS = new ClassValue<>() {
        @Override
        protected Optional<String> computeValue(Class<?> anchor) {
            byte[] build = BuildIdentity.with(anchor);
            return build == null ? Optional.empty() : Optional.of(HexFormat.of().formatHex(build));
        }
    };

    private final Store store;
    private final Class<?> simulator;

    private ImageCache(Store store, Class<?> simulator) {
        this.store = store;
        this.simulator = Objects.requireNonNull(simulator);
    }

    /**
     * {@return the cache in the store that the environment asks for, which keeps nothing if that is off}
     *
     * @param simulator a class whose package, with those below it, has all the code that decides what is cached
     */
    public static ImageCache standard(Class<?> simulator) {
        return new ImageCache(Objects.requireNonNullElse(DiskStore.standard(), Store.NONE), simulator);
    }

    /**
     * {@return the cache in the store in a folder}
     *
     * @param folder as for {@link dev.gatun.compile.CompileStore#in(Path)}
     * @param simulator as for {@link #standard}
     */
    public static ImageCache in(Path folder, Class<?> simulator) {
        return new ImageCache(DiskStore.in(folder, DiskStore.USUAL_LIMIT), simulator);
    }

    /** {@return a hash of the classes of Gatun and of the simulator, unless they cannot be listed} Then nothing is cached. */
    public Optional<String> build() {
        return BUILDS.get(simulator);
    }

    /**
     * {@return what was stored under a key, if it is still there}
     *
     * @param key all that the content depends on, of any length
     */
    public Optional<byte[]> get(byte[] key) {
        return store.equals(Store.NONE) || build().isEmpty()
                ? Optional.empty()
                : Optional.ofNullable(store.read(Store.Kind.IMAGE, hash(key)));
    }

    /**
     * Stores something, unless it is over 64 MiB.
     *
     * @param key all that the content depends on, of any length
     * @param name for listings of the store
     * @param content the bytes
     */
    public void put(byte[] key, String name, byte[] content) {
        if (!store.equals(Store.NONE) && build().isPresent()) {
            store.write(Store.Kind.IMAGE, hash(key), name, "", content);
        }
    }

    private byte[] hash(byte[] key) {
        return Digest.of(Digest.of(build().orElseThrow()), key);
    }
}
