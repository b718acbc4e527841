package dev.gatun;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.MultipleFailuresError;
import org.opentest4j.TestAbortedException;

/** Turns a refusal of what an Intel GPU may lack into a skip, so that its owner sees only real failures. */
public final class LackingHardware implements InvocationInterceptor {
    private static final Pattern REFUSAL = Pattern.compile(
            "on (ze:\\d+), which (has no double precision|has no 64-bit atomics|flushes subnormal floats)");

    private static final Pattern LARGE_GROUP =
            Pattern.compile("items is too large: the limit on (ze:\\d+) is (\\d{1,3})$");

    @Override
    public void interceptTestMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        run(test);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> test, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws Throwable {
        run(test);
    }

    @Override
    public void interceptDynamicTest(Invocation<Void> test, DynamicTestInvocationContext call, ExtensionContext context)
            throws Throwable {
        run(test);
    }

    private static void run(Invocation<Void> test) throws Throwable {
        try {
            test.proceed();
        } catch (Throwable failure) {
            Optional<String> lack = lack(failure);
            throw lack.isPresent() ? new TestAbortedException("needs another device: " + lack.get()) : failure;
        }
    }

    private static Optional<String> lack(Throwable failure) {
        if (failure instanceof MultipleFailuresError many) {
            boolean all =
                    many.getFailures().stream().allMatch(each -> lack(each).isPresent());
            return all ? lack(many.getFailures().getFirst()) : Optional.empty();
        }
        if (failure instanceof KernelCompileException) {
            Matcher refusal = REFUSAL.matcher(failure.getMessage());
            if (refusal.find()) return Optional.of(refusal.group(1) + " " + refusal.group(2));
        }
        if (failure instanceof IllegalArgumentException) {
            Matcher refusal = LARGE_GROUP.matcher(String.valueOf(failure.getMessage()));
            if (refusal.find())
                return Optional.of(refusal.group(1) + " has groups of only " + refusal.group(2) + " items");
        }
        return failure.getCause() == null ? Optional.empty() : lack(failure.getCause());
    }
}
