/**
 * Pooling, waiting, throwing and logging that suit virtual threads. It uses the JDK alone.
 */
@NullMarked
package dev.gatun.runtime.threads;

import org.jspecify.annotations.NullMarked;
