/** Annotations for the interfaces and records through which a module's {@code bind} launches existing kernels. */
@NullMarked
package dev.gatun.bind;

import org.jspecify.annotations.NullMarked;
