/** Shows a profile as text, JSON and HTML. Measures nothing and writes no file. */
@NullMarked
package dev.gatun.cli.report;

import org.jspecify.annotations.NullMarked;
