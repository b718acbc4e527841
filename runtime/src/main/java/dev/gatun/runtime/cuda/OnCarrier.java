package dev.gatun.runtime.cuda;

import dev.gatun.runtime.threads.Rethrow;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs code that may block with a context current throughout. The context belongs to the OS thread, so a virtual thread must
 * not leave its carrier meanwhile. From JDK 24 on, only a native frame on its stack holds it there: hence a call out to an
 * upcall stub, which calls straight back.
 */
final class OnCarrier implements Runnable {
    private static final class Trampoline {
        static final ThreadLocal<@Nullable Runnable> NEXT = new ThreadLocal<>();
        static final MethodHandle CALL = link();

        private static MethodHandle link() {
            try {
                MethodHandle back =
                        MethodHandles.lookup().findStatic(Trampoline.class, "back", MethodType.methodType(void.class));
                Linker linker = Linker.nativeLinker();
                FunctionDescriptor nothing = FunctionDescriptor.ofVoid();
                return linker.downcallHandle(linker.upcallStub(back, nothing, Arena.ofAuto()), nothing);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Trampoline.back is missing", e);
            }
        }

        @SuppressWarnings("UnusedMethod") // The stub calls it.
        private static void back() {
            Objects.requireNonNull(NEXT.get()).run();
        }
    }

    private final Context context;
    private final Runnable work;
    private @Nullable Throwable thrown;

    private OnCarrier(Context context, Runnable work) {
        this.context = context;
        this.work = work;
    }

    static void run(Context context, Runnable work) {
        OnCarrier call = new OnCarrier(context, work);
        if (Thread.currentThread().isVirtual()) {
            Trampoline.NEXT.set(call);
            try {
                Trampoline.CALL.invokeExact();
            } catch (Throwable e) {
                throw Rethrow.asItIs(e);
            } finally {
                Trampoline.NEXT.remove();
            }
        } else {
            call.run();
        }
        if (call.thrown != null) {
            throw Rethrow.asItIs(call.thrown);
        }
    }

    /** An exception that left an upcall would end the JVM. */
    @Override
    public void run() {
        try {
            context.enter();
            work.run();
        } catch (Throwable e) {
            thrown = e;
        }
    }
}
