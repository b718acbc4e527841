package dev.gatun.dispatch;

import dev.gatun.runtime.store.PrivateFolder;
import java.nio.file.Path;
import java.util.Optional;

/**
 * The one {@link ProfileReport} of this process, which is also kept in Gatun's cache folder for later ones. {@code gatun tune}
 * stores one. The methods are thread-safe, and trouble with the disk is logged and never thrown.
 */
public final class DispatchCache {
    private static final KeptReport KEPT = new KeptReport(PrivateFolder.standard());

    private DispatchCache() {}

    /**
     * {@return the report in memory, or else the one on disk} The disk is read at the first call only, which opens the report's
     * devices for a moment. A report that is damaged, or of another format or other hardware, is absent.
     */
    public static Optional<ProfileReport> report() {
        return KEPT.get();
    }

    /**
     * Replaces the report, in memory and on disk. To keep other operations' measurements, store what {@link ProfileReport#plus}
     * gives.
     *
     * @param report a report of this machine
     * @return the file, unless the cache folder is switched off or cannot be used
     * @throws IllegalArgumentException if the report was made on a machine with other devices
     */
    public static Optional<Path> store(ProfileReport report) {
        return KEPT.store(report);
    }

    /** Forgets the report, in memory and on disk. Routers that have been made keep theirs. */
    public static void invalidate() {
        KEPT.invalidate();
    }
}
