package dev.gatun.cli.workloads;

import dev.gatun.dispatch.Operation;
import dev.gatun.dispatch.OperationProvider;
import java.util.Arrays;
import java.util.List;

/** The operations that {@code gatun tune} always has: the six workloads that Gatun's speed is stated on. */
public final class BuiltInOperations implements OperationProvider {
    /** The least size is all launch overhead on every device. */
    private static final int LEAST_LOG2 = 8;

    /** For the service loader. */
    public BuiltInOperations() {}

    @Override
    public List<Operation> operations() {
        return List.of(
                build(Saxpy.operation(), 1, 24),
                build(Blur.operation(), 2, 22),
                build(NBody.operation(), 2, 24),
                build(Options.operation(), 1, 20),
                build(Mandelbrot.operation(), 2, 20),
                build(Scramble.operation(), 1, 20));
    }

    /** Each size is four times the last. The greatest leaves overhead far behind, and takes seconds on two cores. */
    private static Operation build(Operation.Builder operation, int rank, int mostLog2) {
        for (int log2 = LEAST_LOG2; log2 <= mostLog2; log2 += 2) {
            long[] extents = new long[rank];
            Arrays.fill(extents, 1L << (log2 / rank));
            operation.size(extents);
        }
        return operation.build();
    }
}
