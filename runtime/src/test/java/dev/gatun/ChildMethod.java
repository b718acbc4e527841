package dev.gatun;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.opentest4j.TestAbortedException;

/** Both sides of running one test method in a JVM of its own. */
public final class ChildMethod {
    private static final String SKIPPED = "The test is skipped: ";

    private ChildMethod() {}

    /** Starts {@code main}, which hands its arguments to {@link #named}. A skip there is one here. */
    public static void run(Method method, Class<?> main, List<String> flags, Map<String, String> environment)
            throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(List.of("-ea", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
        all.addAll(flags);
        String output =
                ChildJvm.run(all, environment, main, method.getDeclaringClass().getName(), method.getName());
        assumeFalse(
                output.contains(SKIPPED),
                () -> output.substring(output.indexOf(SKIPPED) + SKIPPED.length())
                        .strip());
    }

    public static Method named(String[] arguments) throws ReflectiveOperationException {
        return Class.forName(arguments[0]).getDeclaredMethod(arguments[1]);
    }

    /** Calls the method on a new instance. Returns whether it ran to its end, or was skipped. */
    public static boolean call(Method method) throws Throwable {
        Constructor<?> constructor = method.getDeclaringClass().getDeclaredConstructor();
        constructor.setAccessible(true);
        method.setAccessible(true);
        try {
            method.invoke(constructor.newInstance());
            return true;
        } catch (InvocationTargetException e) {
            if (!(e.getCause() instanceof TestAbortedException skip)) throw e.getCause();
            System.out.println(SKIPPED + skip.getMessage());
            return false;
        }
    }

    /** The method's annotation, or else its class's. */
    public static <A extends Annotation> A settings(Method method, Class<A> type) {
        A own = method.getAnnotation(type);
        return own != null ? own : method.getDeclaringClass().getAnnotation(type);
    }
}
