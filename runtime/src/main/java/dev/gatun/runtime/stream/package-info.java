/**
 * Asynchronous work, written once for all back ends: streams, their events, and recordings. It keeps what queued work
 * needs alive, and turns a queue's fault into the exception of the right wait.
 */
@NullMarked
package dev.gatun.runtime.stream;

import org.jspecify.annotations.NullMarked;
