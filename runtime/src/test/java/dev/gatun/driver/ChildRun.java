package dev.gatun.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.gatun.ChildJvm;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/** Both sides of {@link OnTestDriver}: the extension that starts the JVM, and that JVM's main method. */
final class ChildRun implements InvocationInterceptor {
    private static final String SKIPPED = "The test is skipped: ";

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context)
            throws IOException, InterruptedException {
        invocation.skip();
        Method method = call.getExecutable();
        OnTestDriver settings = settingsOf(method);
        List<String> flags = new ArrayList<>(List.of("-ea", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        flags.addAll(List.of(settings.flags()));
        Map<String, String> environment = DriverBuild.environment(List.of(settings.without()));
        String output = ChildJvm.run(
                flags, environment, Main.class, method.getDeclaringClass().getName(), method.getName());
        assumeFalse(
                output.contains(SKIPPED),
                () -> output.substring(output.indexOf(SKIPPED) + SKIPPED.length())
                        .strip());
    }

    private static OnTestDriver settingsOf(Method method) {
        OnTestDriver own = method.getAnnotation(OnTestDriver.class);
        return own != null ? own : method.getDeclaringClass().getAnnotation(OnTestDriver.class);
    }

    static final class Main {
        public static void main(String[] args) throws ReflectiveOperationException {
            Constructor<?> constructor = Class.forName(args[0]).getDeclaredConstructor();
            Method method = constructor.getDeclaringClass().getDeclaredMethod(args[1]);
            constructor.setAccessible(true);
            method.setAccessible(true);
            try {
                method.invoke(constructor.newInstance());
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof TestAbortedException skip) {
                    System.out.println(SKIPPED + skip.getMessage());
                    return;
                }
                e.getCause().printStackTrace();
                System.err.println(TestDriver.violation());
                System.exit(1);
            }
            assertEquals("", TestDriver.violation());
            if (!settingsOf(method).mayLeak() && !TestDriver.isPoisoned()) {
                assertEquals(Map.of(), TestDriver.unreleased(), "leaks");
            }
        }
    }
}
