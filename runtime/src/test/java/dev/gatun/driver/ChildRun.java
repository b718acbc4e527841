package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.gatun.ChildMethod;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Both sides of {@link OnTestDriver}: the extension that starts the JVM, and that JVM's main method. */
final class ChildRun implements InvocationInterceptor {
    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws IOException, InterruptedException {
        invocation.skip();
        Method method = call.getExecutable();
        OnTestDriver settings = ChildMethod.settings(method, OnTestDriver.class);
        ChildMethod.run(
                method, Main.class, List.of(settings.flags()), DriverBuild.environment(List.of(settings.without())));
    }

    static final class Main {
        public static void main(String[] args) throws ReflectiveOperationException {
            Method method = ChildMethod.named(args);
            try {
                if (!ChildMethod.call(method)) return;
            } catch (Throwable failure) {
                failure.printStackTrace();
                System.err.println(TestDriver.violation());
                System.exit(1);
            }
            assertEquals("", TestDriver.violation());
            if (!ChildMethod.settings(method, OnTestDriver.class).mayLeak() && !TestDriver.isPoisoned()) {
                assertEquals(Map.of(), TestDriver.unreleased(), "leaks");
            }
        }
    }
}
