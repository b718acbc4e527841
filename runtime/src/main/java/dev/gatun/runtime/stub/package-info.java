/**
 * Turns the methods of a user's interface into launches of foreign kernels: lays the arguments out as C does, checks them
 * against a kernel, and has ByteBuddy write the class. Only {@code StubClass} touches ByteBuddy.
 */
@NullMarked
package dev.gatun.runtime.stub;

import org.jspecify.annotations.NullMarked;
