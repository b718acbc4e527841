/** Events for the JDK Flight Recorder. It knows nothing else of Gatun, and works without the module {@code jdk.jfr}. */
@NullMarked
package dev.gatun.runtime.trace;

import org.jspecify.annotations.NullMarked;
