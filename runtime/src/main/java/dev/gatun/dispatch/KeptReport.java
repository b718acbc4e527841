package dev.gatun.dispatch;

import dev.gatun.Device;
import dev.gatun.DeviceException;
import dev.gatun.runtime.store.PrivateFolder;
import dev.gatun.runtime.threads.Log;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** A report in memory and in a folder, as {@link DispatchCache} describes. */
final class KeptReport {
    static final String FILE = "profile.tsv";

    private final @Nullable PrivateFolder folder;
    private final ReentrantLock lock = new ReentrantLock();

    // Guarded by the lock.
    private boolean known;
    private @Nullable ProfileReport report;

    KeptReport(@Nullable Path folder) {
        this.folder = folder == null ? null : new PrivateFolder(folder);
    }

    Optional<ProfileReport> get() {
        lock.lock();
        try {
            if (!known) {
                report = folder == null ? null : load(folder);
                known = true;
            }
            return Optional.ofNullable(report);
        } finally {
            lock.unlock();
        }
    }

    Optional<Path> store(ProfileReport newer) {
        if (!newer.machine().equals(ProfileReport.thisMachine())) {
            throw new IllegalArgumentException("This report is of a machine with " + newer.machine()
                    + ", and this one has " + ProfileReport.thisMachine());
        }
        lock.lock();
        try {
            report = newer;
            known = true;
            if (folder == null) {
                return Optional.empty();
            }
            folder.write(FILE, ReportFormat.encode(newer));
            return Optional.of(folder.path().resolve(FILE));
        } catch (IOException e) {
            Log.write(Level.WARNING, "The profile is kept for this process only: " + e);
            return Optional.empty();
        } finally {
            lock.unlock();
        }
    }

    void invalidate() {
        lock.lock();
        try {
            report = null;
            known = true;
            if (folder != null && folder.exists()) {
                Files.deleteIfExists(folder.path().resolve(FILE));
            }
        } catch (IOException e) {
            Log.write(Level.WARNING, "The stored profile cannot be removed: " + e);
        } finally {
            lock.unlock();
        }
    }

    private static @Nullable ProfileReport load(PrivateFolder folder) {
        try {
            byte[] bytes = folder.read(FILE, ReportFormat.MOST_BYTES);
            if (bytes == null) {
                return null;
            }
            ProfileReport stored =
                    ReportFormat.decode(bytes, folder.path().resolve(FILE).toString());
            if (stored.machine().equals(ProfileReport.thisMachine())
                    && stored.devices().stream().allMatch(KeptReport::isPresent)) {
                return stored;
            }
            Log.write(Level.INFO, "The stored profile is of other hardware or drivers; gatun tune makes a new one");
        } catch (IOException e) {
            Log.write(Level.WARNING, "The stored profile is not used: " + e.getMessage());
        }
        return null;
    }

    private static boolean isPresent(DeviceProfile profile) {
        try (Device device = Device.open(profile.name())) {
            return DeviceProfile.of(device).equals(profile);
        } catch (DeviceException | IllegalArgumentException absent) {
            return false;
        }
    }
}
