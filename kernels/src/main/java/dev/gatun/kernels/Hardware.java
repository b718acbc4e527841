package dev.gatun.kernels;

import dev.gatun.Device;
import dev.gatun.KernelOption;

/** The kinds of device that want different candidates. */
enum Hardware {
    /** Items that wait for each other cost microseconds there, so a group has one item. */
    JVM,
    CPU,
    CUDA,
    /** Any other GPU, which may lack 64-bit atomics. */
    GPU;

    static Hardware of(Device device) {
        if (device.isGpu()) return device.name().startsWith("cuda") ? CUDA : GPU;
        return device.name().equals("jvm") ? JVM : CPU;
    }

    /** The items of a group that is one vector. */
    static int lanes(Device device) {
        return of(device) == JVM ? 1 : device.subgroupSize();
    }

    /** {@code jvm} ignores the option. */
    static KernelOption[] options(boolean runsUsersCode) {
        return runsUsersCode ? new KernelOption[0] : new KernelOption[] {KernelOption.UNCHECKED_INDEXING};
    }
}
