package dev.gatun.bind;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Names the kernel that a bound method launches, where that is not the method's own name.
 *
 * {@snippet :
 * @KernelName("blas::scale<double>")
 * void scaleDoubles(Grid grid, int n, double factor, DoubleArray x);
 * }
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface KernelName {
    /** {@return a name as {@link dev.gatun.cuda.CudaModule#function} takes it} */
    String value();
}
