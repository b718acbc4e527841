package dev.gatun.runtime.cuda;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import java.util.function.ToIntBiFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Makes the driver's calls that answer through pointers. Each is named as the bindings name it. */
final class Queries {
    private Queries() {}

    static int integer(Context context, String function, ToIntFunction<MemorySegment> call) {
        return (int) pair(context, function, (first, _) -> call.applyAsInt(first))[0];
    }

    /** Each answer has room for a long, and an int is its low half. */
    static long[] pair(Context context, String function, ToIntBiFunction<MemorySegment, MemorySegment> call) {
        return Objects.requireNonNull(pairUnless(Integer.MIN_VALUE, context, function, call));
    }

    /** Returns null for one error code. */
    static long @Nullable [] pairUnless(
            int expected, Context context, String function, ToIntBiFunction<MemorySegment, MemorySegment> call) {
        Driver.require(function);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment answers = arena.allocate(ValueLayout.JAVA_LONG, 2);
            int[] result = new int[1];
            // The call may have classes to load, and so could park between the context and the driver.
            OnCarrier.run(context, () -> {
                result[0] = call.applyAsInt(answers, answers.asSlice(Long.BYTES));
                if (result[0] != expected) {
                    Driver.check(function.replace("_v2", ""), result[0]);
                }
            });
            return result[0] == expected ? null : answers.toArray(ValueLayout.JAVA_LONG);
        }
    }
}
