/**
 * The x86-64 compiler as the runtime sees it: a function goes in, and an {@link dev.gatun.x86.Image} comes out. The
 * module makes no downcall, starts no thread and opens no file, so it builds and tests on any machine.
 */
@NullMarked
package dev.gatun.x86;

import org.jspecify.annotations.NullMarked;
