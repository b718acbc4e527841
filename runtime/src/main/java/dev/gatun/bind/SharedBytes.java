package dev.gatun.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks the {@code int} after the grid of a bound method as the bytes of dynamic shared memory
 * that each group gets: the third number in {@code <<<...>>>}. It is no argument of the kernel. A launch may ask for up to
 * {@link dev.gatun.Device#maxSharedBytes()}, less the kernel's own shared variables.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface SharedBytes {}
