package dev.gatun;

import dev.gatun.jit.ir.Element;
import dev.gatun.runtime.backend.KernelScope;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** The atomic operations as the host and {@code jvm} do them. Operands and results are the bits of elements. */
enum AtomicOp {
    ADD,
    MIN,
    MAX,
    AND,
    OR,
    XOR,
    EXCHANGE,
    COMPARE_EXCHANGE,
    ACQUIRE,
    RELEASE;

    private static final VarHandle INTS = ValueLayout.JAVA_INT.varHandle();
    private static final VarHandle LONGS = ValueLayout.JAVA_LONG.varHandle();

    /** Returns the element's earlier bits. The index has been checked. */
    long on(MemorySegment memory, Element element, long index, long operand, long expected) {
        KernelScope.mayBeWaiting();
        boolean wide = element.bytes() == Long.BYTES;
        long offset = index * element.bytes();
        long old = wide ? (long) LONGS.getVolatile(memory, offset) : (int) INTS.getVolatile(memory, offset);
        while (this != ACQUIRE && (this != COMPARE_EXCHANGE || old == expected)) {
            long next = apply(element, old, operand);
            long seen = wide
                    ? (long) LONGS.compareAndExchange(memory, offset, old, next)
                    : (int) INTS.compareAndExchange(memory, offset, (int) old, (int) next);
            if (seen == old) {
                break;
            }
            old = seen;
        }
        return old;
    }

    /**
     * For memory that the host cannot address, where only a kernel's access is atomic against other kernels. A launch comes
     * after all that its caller has waited for, so an exchange serves as a release.
     */
    long inKernel(DeviceArray<?> array, long index, long operand, long expected) {
        long[] old = new long[1];
        array.device().always(1, _ -> old[0] = call(array, index, operand, expected));
        return old[0];
    }

    private long apply(Element element, long old, long operand) {
        if (this == EXCHANGE || this == COMPARE_EXCHANGE || this == RELEASE) {
            return operand;
        }
        return switch (element) {
            // A double holds a sum of floats so well that rounding it again gives the float sum.
            case FLOAT ->
                Float.floatToRawIntBits(
                        (float) apply(Float.intBitsToFloat((int) old), Float.intBitsToFloat((int) operand)));
            case DOUBLE ->
                Double.doubleToRawLongBits(apply(Double.longBitsToDouble(old), Double.longBitsToDouble(operand)));
            default ->
                switch (this) {
                    case ADD -> old + operand;
                    case MIN -> Math.min(old, operand);
                    case MAX -> Math.max(old, operand);
                    case AND -> old & operand;
                    case OR -> old | operand;
                    default -> old ^ operand;
                };
        };
    }

    private double apply(double old, double operand) {
        return this == ADD ? old + operand : this == MIN ? Math.min(old, operand) : Math.max(old, operand);
    }

    private long call(DeviceArray<?> array, long index, long operand, long expected) {
        return switch (array) {
            case IntArray ints -> call(ints, index, (int) operand, (int) expected);
            case LongArray longs -> call(longs, index, operand, expected);
            case FloatArray floats -> Float.floatToRawIntBits(call(floats, index, Float.intBitsToFloat((int) operand)));
            default -> Double.doubleToRawLongBits(call((DoubleArray) array, index, Double.longBitsToDouble(operand)));
        };
    }

    private int call(IntArray array, long index, int operand, int expected) {
        return switch (this) {
            case ADD -> array.atomicAdd(index, operand);
            case MIN -> array.atomicMin(index, operand);
            case MAX -> array.atomicMax(index, operand);
            case AND -> array.atomicAnd(index, operand);
            case OR -> array.atomicOr(index, operand);
            case XOR -> array.atomicXor(index, operand);
            case COMPARE_EXCHANGE -> array.atomicCompareAndExchange(index, expected, operand);
            case ACQUIRE -> array.getAcquire(index);
            default -> array.atomicExchange(index, operand);
        };
    }

    private long call(LongArray array, long index, long operand, long expected) {
        return switch (this) {
            case ADD -> array.atomicAdd(index, operand);
            case MIN -> array.atomicMin(index, operand);
            case MAX -> array.atomicMax(index, operand);
            case AND -> array.atomicAnd(index, operand);
            case OR -> array.atomicOr(index, operand);
            case XOR -> array.atomicXor(index, operand);
            case COMPARE_EXCHANGE -> array.atomicCompareAndExchange(index, expected, operand);
            case ACQUIRE -> array.getAcquire(index);
            default -> array.atomicExchange(index, operand);
        };
    }

    private float call(FloatArray array, long index, float operand) {
        return switch (this) {
            case ADD -> array.atomicAdd(index, operand);
            case MIN -> array.atomicMin(index, operand);
            case MAX -> array.atomicMax(index, operand);
            case ACQUIRE -> array.getAcquire(index);
            default -> array.atomicExchange(index, operand);
        };
    }

    private double call(DoubleArray array, long index, double operand) {
        return switch (this) {
            case ADD -> array.atomicAdd(index, operand);
            case MIN -> array.atomicMin(index, operand);
            case MAX -> array.atomicMax(index, operand);
            case ACQUIRE -> array.getAcquire(index);
            default -> array.atomicExchange(index, operand);
        };
    }
}
