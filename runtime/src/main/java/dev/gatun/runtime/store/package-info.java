/** What Gatun keeps between processes. It knows entries as bytes under keys, and nothing of what they mean. */
@NullMarked
package dev.gatun.runtime.store;

import org.jspecify.annotations.NullMarked;
