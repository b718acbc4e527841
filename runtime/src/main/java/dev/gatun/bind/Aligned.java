package dev.gatun.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Raises the alignment of a record that is passed to a kernel, as {@code __align__} does for a struct.
 *
 * {@snippet :
 * @Aligned(8)
 * record Float2(float x, float y) {}      // CUDA's float2
 * }
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Aligned {
    /** {@return the alignment in bytes, a power of two up to 128} */
    int value();
}
