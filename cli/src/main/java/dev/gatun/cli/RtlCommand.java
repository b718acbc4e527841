package dev.gatun.cli;

import picocli.CommandLine.Command;

@Command(
        name = "rtl",
        description = "Simulates Verilog and SystemVerilog.",
        subcommands = {RtlRunCommand.class, RtlBatchCommand.class, RtlCompileCommand.class})
final class RtlCommand {}
