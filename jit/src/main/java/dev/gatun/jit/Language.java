package dev.gatun.jit;

import dev.gatun.jit.lift.Intrinsics;
import java.lang.reflect.AccessibleObject;
import java.util.function.Predicate;

/**
 * What kernels are written against.
 *
 * @param kernelInterface has the one abstract method that is lifted
 * @param opener calls {@code trySetAccessible} from the module to which users open their packages
 */
public record Language(Class<?> kernelInterface, Intrinsics intrinsics, Predicate<AccessibleObject> opener) {}
