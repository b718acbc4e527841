package dev.gatun.rtl;

import dev.gatun.rtl.netlist.JsonNetlist;
import dev.gatun.rtl.netlist.PackedNetlist;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Compiles a tiny design while Yosys reads the real one, so that the compiler's classes are loaded and linked when it is needed. */
final class Rehearsal {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private static final String COUNTER = """
            {"modules": {"m": {
              "ports": {"c": {"direction": "input", "bits": [2]}, "o": {"direction": "output", "bits": [10, 11]}},
              "cells": {
                "a": {"type": "$add", "attributes": {"src": "m.v:1.1"}, "connections": {"A": [3, 4], "B": ["1"], "Y": [5, 6]}},
                "e": {"type": "$eq", "connections": {"A": [3, 4], "B": ["1"], "Y": [7]}},
                "x": {"type": "$pmux", "connections": {"A": [3, 4], "B": [5, 6], "S": [7], "Y": [8, 9]}},
                "r": {"type": "$dff", "parameters": {"CLK_POLARITY": "1"}, "connections": {"CLK": [2], "D": [8, 9], "Q": [3, 4]}},
                "m": {"type": "$mem_v2", "parameters": {"WIDTH": 2, "SIZE": 3, "ABITS": 2, "OFFSET": 0, "WR_CLK_ENABLE": "1"},
                      "connections": {"RD_EN": ["1"], "RD_ADDR": [3, 4], "RD_DATA": [10, 11], "WR_CLK": [2], "WR_EN": [7, 7],
                                      "WR_ADDR": [5, 6], "WR_DATA": [4, 3]}}},
              "netnames": {"n": {"bits": [3, 4]}}}}}
            """;

    private Rehearsal() {}

    static void once() {
        if (BEGUN.getAndSet(true)) return;
        try {
            byte[] netlist = PackedNetlist.pack(
                    JsonNetlist.read(new ByteArrayInputStream(COUNTER.getBytes(StandardCharsets.UTF_8)), "m", null));
            Design design = new Design(netlist, List.of(), new Recipe(1, 1, false, null), null);
            if (design.compiled(false).image().problem().isPresent()) return;
            try (Simulator simulator = design.newSimulator()) {
                simulator.step();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
