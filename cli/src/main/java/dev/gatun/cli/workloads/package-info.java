/** The built-in operations of the judge, written on the public API as a user's would be. */
@NullMarked
package dev.gatun.cli.workloads;

import org.jspecify.annotations.NullMarked;
