package dev.gatun;

import dev.gatun.runtime.launch.Launcher;
import java.util.Objects;

/**
 * A guarantee that a launch gives up for speed. Each set of options has its own compiled code. The device {@code jvm}
 * ignores them.
 *
 * {@snippet :
 * device.forEach(n, i -> y[i] += a * x[i], KernelOption.FAST_MATH);
 * }
 */
public enum KernelOption {
    /**
     * Lets floating-point results differ from the JVM's in their last bits, and between devices. A product and a sum may be
     * fused, a GPU may approximate {@code float} division and square root, and a function of {@link Math} whose argument
     * and result are converted from and to {@code float} may become that of {@link FloatMath}.
     */
    FAST_MATH(Launcher.FAST_MATH),

    /**
     * Leaves out the checks of array indices. <strong>A bad index may then corrupt memory, crash the JVM, or make a GPU
     * unusable until the process ends.</strong> Most checks cost nothing, since they are proven before the launch, so
     * measure first.
     */
    UNCHECKED_INDEXING(Launcher.UNCHECKED_INDEXING);

    private final int bit;

    KernelOption(int bit) {
        this.bit = bit;
    }

    static int bits(KernelOption[] options) {
        int bits = 0;
        for (KernelOption option : options) {
            bits |= Objects.requireNonNull(option, "option").bit;
        }
        return bits;
    }
}
