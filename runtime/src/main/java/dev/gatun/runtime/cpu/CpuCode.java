package dev.gatun.runtime.cpu;

import dev.gatun.runtime.backend.Code;
import dev.gatun.runtime.lanes.Pace;
import dev.gatun.x86.Image;

/** A mapped kernel, and how fast it has run. */
final class CpuCode implements Code {
    private final CodePages pages;
    private final int arenaBytes;
    private final boolean waits;
    private final Pace pace = new Pace();
    private long pacedCost;

    CpuCode(Image image, boolean waits) {
        this.waits = waits;
        pages = CodePages.map(image.code());
        arenaBytes = image.arenaBytes();
    }

    CodePages pages() {
        return pages;
    }

    /** Whether an item may wait for another. */
    boolean waits() {
        return waits;
    }

    int arenaBytes() {
        return arenaBytes;
    }

    /** The last launch's pace, unless this launch's arguments make its items much heavier. */
    Pace pace(long itemCost) {
        if (itemCost != pacedCost) {
            if (itemCost / 2 > pacedCost) {
                pace.forget();
            }
            pacedCost = itemCost;
        }
        return pace;
    }

    @Override
    public void release() {
        pages.unmap();
    }
}
