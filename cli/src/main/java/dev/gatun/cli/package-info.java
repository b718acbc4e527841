/**
 * The gatun command, one class for each subcommand. Uses Gatun through its public API alone.
 *
 * <p>Results go to standard output and messages to standard error. Exit 0 is success, 2 is bad usage or input, and 1
 * is anything else.
 */
@NullMarked
package dev.gatun.cli;

import org.jspecify.annotations.NullMarked;
