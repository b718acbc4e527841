package dev.gatun.runtime.backend;

import dev.gatun.jit.ir.Setting;
import dev.gatun.jit.ir.Space;

/** A device that calls the kernel object itself. */
public non-sealed interface JavaBackend extends Backend {
    /** Runs every item of a range that has some, inside a {@link KernelScope}, and throws the first exception. */
    void run(Object body, Space space, long width, long height, long depth, InitialiserCheck initialisers);

    /** Likewise for groups. Their items wait on virtual threads, so the calling thread must not be pinned to its carrier. */
    void run(Object body, Groups groups, GroupItem.Caller caller, InitialiserCheck initialisers);

    /** Runs a range or a grid, as the setting says. A grid's extents count groups. */
    default void run(
            Object body,
            Setting setting,
            GroupItem.Caller caller,
            long width,
            long height,
            long depth,
            InitialiserCheck initialisers) {
        if (setting.space() == Space.GRID) {
            Groups groups = new Groups(
                    (int) width, (int) height, (int) depth, setting.sizeX(), setting.sizeY(), setting.sizeZ());
            run(body, groups, caller, initialisers);
        } else {
            run(body, setting.space(), width, height, depth, initialisers);
        }
    }
}
