package dev.gatun.runtime.launch;

import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;
import org.jspecify.annotations.Nullable;

/** The settings that one device's launches have had lately, so that a launch need not allocate its own. */
final class Settings {
    private static final int BITS = 6;

    private final int subgroupSize;
    private final boolean tensorCores;

    /** A setting is immutable, so threads share these without any order. */
    private final @Nullable Setting[] recent = new Setting[1 << BITS];

    Settings(int subgroupSize, boolean tensorCores) {
        this.tensorCores = tensorCores;
        this.subgroupSize = subgroupSize;
    }

    @SuppressWarnings("EnumOrdinal") // A hash that never leaves this process.
    Setting of(Space space, int sizeX, int sizeY, int sizeZ, int options) {
        boolean fast = (options & Launcher.FAST_MATH) != 0;
        boolean unchecked = (options & Launcher.UNCHECKED_INDEXING) != 0;
        int hash = (((sizeX * 31 + sizeY) * 31 + sizeZ) * 31 + options) * 31 + space.ordinal();
        int place = (hash * 0x9e3779b9) >>> (Integer.SIZE - BITS);
        Setting setting = recent[place];
        if (setting == null || !setting.has(space, sizeX, sizeY, sizeZ, fast, unchecked)) {
            setting = new Setting(space, sizeX, sizeY, sizeZ, 1, false, fast, unchecked)
                    .withSubgroups(subgroupSize, tensorCores);
            recent[place] = setting;
        }
        return setting;
    }
}
