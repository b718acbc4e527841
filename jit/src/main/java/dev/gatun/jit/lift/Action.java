package dev.gatun.jit.lift;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One step of building an exception, which the host runs after the fault. */
sealed interface Action {
    @Nullable
    Object run(@Nullable Object[] operands) throws ReflectiveOperationException;

    /** Calls a method, whose receiver is the first operand if it has one, or a constructor. */
    record Call(Executable callee) implements Action {
        @Override
        public @Nullable Object run(@Nullable Object[] operands) throws ReflectiveOperationException {
            if (!(callee instanceof Method method)) return ((Constructor<?>) callee).newInstance(operands);
            if (Modifier.isStatic(method.getModifiers())) return method.invoke(null, operands);
            return method.invoke(operands[0], Arrays.copyOfRange(operands, 1, operands.length));
        }
    }

    /** Calls a method of a string builder that holds the first operand, and gives what it holds then. */
    record Edit(Method method) implements Action {
        @Override
        @SuppressWarnings("UnnecessaryStringBuilder") // It is the receiver of the reflective call.
        public Object run(@Nullable Object[] operands) throws ReflectiveOperationException {
            StringBuilder builder = new StringBuilder(String.valueOf(operands[0]));
            method.invoke(builder, Arrays.copyOfRange(operands, 1, operands.length));
            return builder.toString();
        }
    }

    /** Joins strings by one of javac's patterns, in which \1 stands for an operand and \2 for a constant. */
    record Join(String pattern, List<Object> constants) implements Action {
        @Override
        public Object run(@Nullable Object[] operands) {
            StringBuilder text = new StringBuilder();
            int operand = 0;
            int constant = 0;
            for (int k = 0; k < pattern.length(); k++) {
                char c = pattern.charAt(k);
                text.append(c == '\1' ? operands[operand++] : c == '\2' ? constants.get(constant++) : (Object) c);
            }
            return text.toString();
        }
    }

    /** Makes an array of the operands. */
    record Collect(Class<?> component) implements Action {
        @Override
        public Object run(@Nullable Object[] operands) {
            Object array = Array.newInstance(component, operands.length);
            for (int k = 0; k < operands.length; k++) Array.set(array, k, operands[k]);
            return array;
        }
    }

    /** Gives its one operand, which the host has boxed. */
    record Box() implements Action {
        @Override
        public @Nullable Object run(@Nullable Object[] operands) {
            return operands[0];
        }
    }

    /** Stands for a local object that the host cannot make again. A {@code throw} that needs it is refused. */
    record Impossible() implements Action {
        @Override
        public Object run(@Nullable Object[] operands) {
            throw new AssertionError("no recipe has this step");
        }
    }
}
