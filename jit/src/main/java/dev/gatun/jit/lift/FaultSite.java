package dev.gatun.jit.lift;

import dev.gatun.jit.ir.FaultRecord;
import dev.gatun.jit.ir.Position;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A place at which an item can fault, and how to make the exception from the values that it recorded. */
public final class FaultSite {
    /** Makes the exception, from a {@link FaultRecord} and the launch's objects. */
    interface Cause {
        Throwable make(long[] record, @Nullable Object[] objects);
    }

    /** The faults that the JVM raises by itself. An index fault records the index and the length. */
    public enum Builtin implements Cause {
        JAVA_INDEX,
        DEVICE_INDEX,
        ZERO_DIVISOR,
        NEGATIVE_LENGTH,
        NULL,
        CAST,
        ARRAY_STORE;

        @Override
        public Throwable make(long[] record, @Nullable Object[] objects) {
            String outOfBounds = "Index " + record[1] + " out of bounds for length " + record[2];
            return switch (this) {
                case JAVA_INDEX -> new ArrayIndexOutOfBoundsException(outOfBounds);
                case DEVICE_INDEX -> new IndexOutOfBoundsException(outOfBounds);
                case NEGATIVE_LENGTH -> new NegativeArraySizeException(Long.toString(record[1]));
                case ZERO_DIVISOR -> new ArithmeticException("/ by zero");
                case ARRAY_STORE -> new ArrayStoreException("A kernel stored an object in an array of another class");
                case NULL -> new NullPointerException("A kernel used a null reference");
                case CAST -> new ClassCastException("A kernel cast an object to a class that it does not have");
            };
        }
    }

    /** A failed cast or array store, of an object whose class is known. */
    record WrongClass(Builtin kind, String found, String wanted) implements Cause {
        @Override
        public Throwable make(long[] record, @Nullable Object[] objects) {
            return kind == Builtin.ARRAY_STORE
                    ? new ArrayStoreException(found)
                    : new ClassCastException("class " + found + " cannot be cast to class " + wanted);
        }
    }

    private final @Nullable Position position;
    private final Cause cause;

    FaultSite(@Nullable Position position, Cause cause) {
        this.position = position;
        this.cause = cause;
    }

    /** Whether the code itself throws here. */
    public boolean isThrow() {
        return cause instanceof Recipe;
    }

    /** Which of the JVM's own faults this is, if it is one. */
    public @Nullable Builtin builtin() {
        if (cause instanceof WrongClass wrong) return wrong.kind();
        return cause instanceof Builtin builtin ? builtin : null;
    }

    /** The exception, with the kernel's frames on top of those of the thread that launched it. */
    @SuppressWarnings("ReferenceEquality") // A user's equals must not run here.
    public Throwable explain(long[] record, @Nullable Object[] objects) {
        Throwable thrown = cause.make(record, objects);
        for (Object captured : objects) {
            // An exception that was made before the launch keeps its trace, as it does on the JVM.
            if (captured == thrown) return thrown;
        }
        List<StackTraceElement> frames = position == null ? new ArrayList<>() : position.frames();
        // Stand-ins for the JDK's methods are no part of the program.
        frames.removeIf(frame -> frame.getClassName().startsWith(FaultSite.class.getPackageName() + "."));
        StackTraceElement[] callers = new Throwable().getStackTrace();
        frames.addAll(Arrays.asList(callers).subList(Math.min(2, callers.length), callers.length));
        thrown.setStackTrace(frames.toArray(new StackTraceElement[0]));
        return thrown;
    }
}
