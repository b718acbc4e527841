/**
 * The pool between a device's arrays and its back end, and what is done when memory runs out. It uses the interfaces of
 * the back ends, and knows nothing of launches.
 */
@NullMarked
package dev.gatun.runtime.memory;

import org.jspecify.annotations.NullMarked;
