package dev.gatun.ze;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.ChildMethod;
import java.io.IOException;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Runs a test method, or each of a class's, in a JVM of its own with these settings of the {@link ZeDriver}. Whatever the method
 * leaves unreleased fails it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(OnZeDriver.Child.class)
@interface OnZeDriver {
    String lacks() default "";

    int devices() default 1;

    int group() default 1024;

    long memory() default 256 << 20;

    /** A call that fails, as {@code GATUN_ZE_FAIL} names it. */
    String fails() default "none:0:1";

    final class Child implements InvocationInterceptor {
        @Override
        public void interceptTestMethod(
                Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
                throws IOException, InterruptedException {
            invocation.skip();
            ZeDriver.assumePresent();
            OnZeDriver settings = ChildMethod.settings(call.getExecutable(), OnZeDriver.class);
            Map<String, String> environment = Map.of(
                    "GATUN_DEVICE",
                    "",
                    "GATUN_ZE_LACKS",
                    settings.lacks(),
                    "GATUN_ZE_DEVICES",
                    "" + settings.devices(),
                    "GATUN_ZE_GROUP",
                    "" + settings.group(),
                    "GATUN_ZE_MEMORY",
                    "" + settings.memory(),
                    "GATUN_ZE_FAIL",
                    settings.fails());
            ChildMethod.run(call.getExecutable(), Child.class, List.of(), environment);
        }

        public static void main(String[] arguments) {
            try {
                if (ChildMethod.call(ChildMethod.named(arguments))) assertEquals(0, ZeDriver.live(), "leaks");
            } catch (Throwable failure) {
                failure.printStackTrace();
                System.exit(1);
            }
        }
    }
}
