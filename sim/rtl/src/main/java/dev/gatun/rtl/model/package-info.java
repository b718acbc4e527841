/** Turns a netlist into a model: the state that a design has, and an expression for each thing that may change it. */
@NullMarked
package dev.gatun.rtl.model;

import org.jspecify.annotations.NullMarked;
