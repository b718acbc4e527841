package dev.gatun.driver;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method, or each of a class's, in a JVM of its own whose CUDA driver is the {@link TestDriver}. The method has
 * no parameters, and its class no lifecycle methods and no fields that open a device. One on a method replaces its class's.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(ChildRun.class)
public @interface OnTestDriver {
    /** The functions that the driver lacks. */
    String[] without() default {};

    /** Options for the JVM. */
    String[] flags() default {};

    /** Whether the test may leave something of the driver's unreleased, as it may anyway after a sticky error. */
    boolean mayLeak() default false;
}
