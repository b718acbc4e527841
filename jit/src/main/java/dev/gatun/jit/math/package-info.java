/**
 * The functions of {@link java.lang.Math} that no processor computes exactly, written once in Java. The lifter inlines
 * them into kernels, so every back end gives the same bits. It finds each as the public static method with the name and
 * descriptor of the {@code Math} method. Each keeps the special cases, the error bound and the monotonicity that
 * {@code Math} specifies. The classes named {@code Float...} are their single-precision kin, which keep the special cases
 * and have bounds of their own.
 *
 * <p>This code is kernel code, and touches nothing outside this package but {@code Math}'s exact operations and raw bit
 * conversions. It has no objects and no recursion, its loops have constant bounds, and it never depends on the sign or
 * the payload of a NaN. Common paths are straight lines without table look-ups or conversions between integers and
 * doubles, which are slow in SIMD lanes.
 *
 * <p>A variable {@code aLow} holds what rounding dropped from {@code a}, so that their sum has about twice the
 * precision. {@code (a - sum) + b} is exactly the error of {@code sum = a + b} if {@code a} is the larger or is a
 * multiple of the ulp of {@code b}, and {@code fma(a, b, -product)} is exactly the error of a product.
 *
 * <p>Polynomials are nearly minimax fits on Chebyshev nodes. The error stated for each is that of its rounded
 * coefficients in exact arithmetic, relative to the function that the whole formula computes. Where terms
 * are paired, that shortens the chain of dependent operations, which is what limits a small kernel.
 */
@NullMarked
package dev.gatun.jit.math;

import org.jspecify.annotations.NullMarked;
